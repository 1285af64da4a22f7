"""Playing an imagined deal to its end with the rules of thumb."""

from upcard_engine.hearts.bots.model import CODE, NOBODY, SEVERAL, Board, Hand
from upcard_engine.hearts.bots.moon import choose, resist, shoot
from upcard_engine.hearts.scoring import NO_TRICKS_BONUS, moon_points


def exchange(board: Board, hands: list[Hand], passes: list[list[int]], offset: int) -> None:
    """Make every seat's pass, and give the turn to the opener."""
    for seat, cards in enumerate(passes):
        giver, receiver = hands[seat], hands[(seat + offset) % len(hands)]
        for card in cards:
            giver[card >> 4].remove(card)
            receiver[card >> 4].append(card)
            receiver[card >> 4].sort()
    lowest_club = CODE[board.values.variant.lowest_club]
    board.turn = next(seat for seat, hand in enumerate(hands) if lowest_club in hand[0])
    play(board, hands, lowest_club)


def play(board: Board, hands: list[Hand], card: int) -> None:
    hands[board.turn][card >> 4].remove(card)
    board.play(card)


def play_out(board: Board, hands: list[Hand], shooter: int, is_watched: bool) -> list[int]:
    """Finish the deal and score it.

    ``shooter``, unless it is NOBODY, goes for the moon as long as that is possible. If it is
    watched, its opponents resist at once instead of when they grow suspicious.
    """
    variant, penalty = board.values.variant, board.values.penalty
    while board.tricks_left == variant.hand_size and not variant.rules.points_on_first_trick:
        hand = hands[board.turn]
        if not hand[0]:
            harmless = [[card for card in mine if not penalty[card]] for mine in hand]
            hand = harmless if any(harmless) else hand
        play(board, hands, (shoot if board.turn == shooter else choose)(board, hand))

    while board.tricks_left:
        seat = board.turn
        hand = hands[seat]
        if shooter == NOBODY or board.taker not in (NOBODY, shooter):
            card = choose(board, hand)
        elif seat == shooter:
            card = shoot(board, hand)
        elif is_watched and seat != board.values.partner[shooter]:
            card = resist(board, hand, shooter)
        else:
            card = choose(board, hand)
        hand[card >> 4].remove(card)
        board.play(card)
    return _scores(board)


def _scores(board: Board) -> list[int]:
    variant, points = board.values.variant, board.points
    points[board.turn] += variant.last_trick_points
    if board.taker != SEVERAL:
        points[board.taker] -= variant.penalty_sum
        moon = moon_points(variant, board.taker)
        return [side + penalty for side, penalty in zip(points, moon, strict=True)]
    if variant.rules.no_tricks_bonus:
        return [
            p if board.winners >> seat & 1 else NO_TRICKS_BONUS for seat, p in enumerate(points)
        ]
    return points
