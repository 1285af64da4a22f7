"""Rules of thumb for shooting the moon and for stopping it."""

from upcard_engine.hearts.bots.model import HEARTS, Board, Hand
from upcard_engine.hearts.bots.policy import duck

# The share of the penalty points from which their only taker is taken to be shooting.
THREAT = 0.7


def choose(board: Board, hand: Hand) -> int:
    """Duck, unless a moon is near: then the taker goes for it and its opponents resist."""
    taker = board.taker
    if taker < 0 or board.penalties[taker] < THREAT * board.values.variant.penalty_sum:
        return duck(board, hand)
    if taker == board.turn:
        return shoot(board, hand)
    if taker == board.values.partner[board.turn]:
        return duck(board, hand)
    return _resist(board, hand)


def _least_useful(board: Board, hand: Hand) -> int:
    """The lowest card, without a penalty if there is one."""
    penalty = board.values.penalty
    return min([mine[0] for mine in hand if mine], key=lambda card: 16 * penalty[card] + card % 16)


def shoot(board: Board, hand: Hand) -> int:
    """The card for a seat that wants every penalty card."""
    if board.trick:
        mine = hand[board.trick[0] >> 4]
        if not mine:
            return _least_useful(board, hand)
        is_last = len(board.trick) == board.seat_count - 1
        winners = [card for card in mine if card > board.best]
        if not winners:
            return mine[0]
        return winners[0] if is_last else winners[-1]

    masters = [
        mine
        for suit, mine in enumerate(hand)
        if mine
        and mine[-1] == board.unplayed[suit][-1]
        and not (suit == HEARTS and board.hearts_locked)
    ]
    return max(masters, key=len)[-1] if masters else _least_useful(board, hand)


def _resist(board: Board, hand: Hand) -> int:
    """Get one penalty card to any other seat, and keep the high cards that can win one."""
    hearts = hand[HEARTS]
    if not board.trick:
        if hearts and not board.hearts_locked and hearts[-1] == board.unplayed[HEARTS][-1]:
            return hearts[-1]
        return duck(board, hand)

    has_played = (board.turn - board.taker) % board.seat_count <= len(board.trick)
    beaten = has_played and board.best_seat != board.taker
    mine = hand[board.trick[0] >> 4]
    if not mine:
        return duck(board, hand) if beaten else _least_useful(board, hand)
    if beaten or not board.penalty_stake:
        return duck(board, hand)
    return mine[-1] if mine[-1] > board.best else mine[0]
