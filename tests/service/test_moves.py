"""Each move takes effect once, and a refused one changes nothing."""

from functools import partial

import pytest

from tests.service.sites import ONE_DEAL, SHITHEAD, kinds, still
from tests.support.clients import Refused, at_once, finished, legal_move, play_out, refused
from upcard.v1.table_pb2 import TABLE_STATE_PLAYING

# Dealt round the table, these give seat 0 the 2C, TD, QS and AH.
TOP_CARDS = "2C 3C 4C 5C TD 2D 3D 4D QS 2S 3S 4S AH 2H 3H 4H".split()  # noqa: SIM905
KNOWN_DEAL = {"seed": "01" * 32, "top_cards": TOP_CARDS}


def passing(*cards):
    return {"verb": "VERB_PASS", "cards": cards}


def test_racing_joins_each_get_a_seat_of_their_own(any_site):
    for _ in range(3):
        host, *guests = any_site.players(8)
        table_id = host.CreateTable(rules=ONE_DEAL).id
        replies = at_once(*(partial(each.JoinTable, table_id=table_id) for each in guests))

        turned_away = [each.reason for each in replies if isinstance(each, Refused)]
        assert turned_away == ["TABLE_FULL"] * 4
        table = host.get(table_id)
        assert table.state == TABLE_STATE_PLAYING
        for guest, reply in zip(guests, replies, strict=True):
            assert isinstance(reply, Refused) or table.seats[reply.my_seat].player_id == guest.id
        assert kinds(host.events(table_id)).count("started") == 1


def test_simultaneous_passes_all_take_effect(any_site):
    for _ in range(3):
        table_id, players = any_site.table()
        updates = at_once(*(partial(each.move, each.get(table_id)) for each in players))

        assert [kinds(update.events)[0] for update in updates] == ["passed"] * 4
        happened = kinds(players[0].events(table_id))
        assert (happened.count("passed"), happened.count("received")) == (4, 4)


def test_of_rival_moves_for_one_decision_one_wins(any_site):
    table_id, (ann, *_) = any_site.table()
    hand = ann.get(table_id).hearts.hand
    rivals = [passing(*hand[n : n + 3]) for n in range(8)]
    replies = at_once(
        *(partial(ann.ApplyAction, table_id=table_id, decision=1, action=each) for each in rivals)
    )

    (winner,) = [n for n, reply in enumerate(replies) if not isinstance(reply, Refused)]
    assert {each.reason for each in replies if isinstance(each, Refused)} == {"NOT_YOUR_TURN"}
    assert ann.get(table_id).hearts.passed == hand[winner : winner + 3]


def test_one_move_sent_many_times_at_once_succeeds_everywhere_and_happens_once(any_site):
    table_id, (ann, *_) = any_site.table()
    move = legal_move(ann.get(table_id))
    updates = at_once(*(partial(ann.ApplyAction, table_id=table_id, **move) for _ in range(8)))

    assert sorted(len(update.events) for update in updates) == [0] * 7 + [1]
    assert kinds(ann.events(table_id)).count("passed") == 1


def test_the_last_move_can_be_repeated_after_the_game_has_ended(any_site):
    table_id, players = any_site.table()
    table = play_out(table_id, players, moves=4 + 51)
    last = players[next(seat.index for seat in table.seats if seat.awaited)]
    move = legal_move(last.get(table_id))
    ended = last.ApplyAction(table_id=table_id, **move).table
    assert finished(ended)

    for _ in any_site.doors:
        again = last.ApplyAction(table_id=table_id, **move)
        assert (list(again.events), still(again.table)) == ([], still(ended))
    with refused("TABLE_FINISHED"):
        last.ApplyAction(table_id=table_id, **move | {"decision": move["decision"] + 1})


@pytest.mark.parametrize(
    "typed", [("2c", " 10d ", "qs"), ("Q♠", "2♧", "10♦\ufe0f"), ("TD", "QS", "2C")]
)
def test_cards_are_taken_as_people_type_them_and_count_as_the_same_move(site, door, typed):
    table_id, (ann, *_) = site.table(test_deal=KNOWN_DEAL)
    act = partial(ann.at(door).ApplyAction, table_id=table_id, decision=1)

    assert sorted(act(action=passing(*typed)).table.hearts.passed) == ["2C", "QS", "TD"]
    assert not act(action=passing("2C", "TD", "QS")).events


@pytest.mark.parametrize(
    ("decision", "action", "reason", "status"),
    [
        (0, passing("2C", "TD", "QS"), "INVALID_ARGUMENT", "INVALID_ARGUMENT"),
        (2, passing("2C", "TD", "QS"), "STALE_DECISION", "ABORTED"),
        (2, passing("nonsense"), "STALE_DECISION", "ABORTED"),
        (1, None, "INVALID_ARGUMENT", "INVALID_ARGUMENT"),
        (1, passing("2C", "TD", "1X"), "INVALID_CARD", "INVALID_ARGUMENT"),
        (1, passing("2C", "2C", "TD"), "CARD_NOT_AVAILABLE", "FAILED_PRECONDITION"),
        (1, passing("2C", "TD", "3C"), "CARD_NOT_AVAILABLE", "FAILED_PRECONDITION"),
        (1, passing("2C", "TD"), "WRONG_CARD_COUNT", "FAILED_PRECONDITION"),
        (1, {"verb": "VERB_PLAY", "cards": ["2C"]}, "WRONG_VERB", "FAILED_PRECONDITION"),
    ],
)
def test_a_refused_move_is_named_and_changes_nothing(site, door, decision, action, reason, status):
    table_id, (ann, *_) = site.table(test_deal=KNOWN_DEAL)
    before = still(ann.get(table_id))
    with refused(reason) as caught:
        ann.at(door).ApplyAction(table_id=table_id, decision=decision, action=action)

    assert caught[0].status == status
    assert still(ann.get(table_id)) == before


def test_the_tables_state_and_the_turn_are_checked_before_the_move(site, door):
    ann, bob = (each.at(door) for each in site.players(2))
    table_id = ann.CreateTable(rules=SHITHEAD, seat_count=2).id
    with refused("NOT_SEATED"):
        bob.ApplyAction(table_id=table_id)
    with refused("NOT_STARTED"):
        ann.ApplyAction(table_id=table_id)
    bob.move(bob.JoinTable(table_id=table_id))
    with refused("NOT_YOUR_TURN"):
        bob.ApplyAction(table_id=table_id)


def test_each_card_is_offered_or_refused_with_the_reason_that_playing_it_gives(site):
    table_id, players = site.table(test_deal=KNOWN_DEAL)
    table, reasons = play_out(table_id, players, moves=4), set()
    for _ in range(12):
        player = players[next(seat.index for seat in table.seats if seat.awaited)]
        table = player.get(table_id)
        shown = [*table.legal_actions[0].cards, *(each.card for each in table.refusals)]
        assert sorted(shown) == sorted(table.hearts.hand)
        for each in table.refusals:
            action = {"verb": "VERB_PLAY", "cards": [each.card]}
            with refused(each.reason):
                player.ApplyAction(table_id=table_id, decision=table.decision, action=action)
            reasons.add(each.reason)
        table = player.move(table).table
    assert len(reasons) > 1


def test_a_replica_that_missed_some_moves_still_answers_rightly(site):
    table_id, players = site.table()
    here, there = site.doors[0], site.doors[3]
    opened = players[0].at(here).get(table_id)
    table = play_out(table_id, [each.at(there) for each in players], moves=4)
    leader = players[next(seat.index for seat in table.seats if seat.awaited)]

    # By the table that it saw last, this move is too early, and the other pass is in time.
    assert leader.at(here).move(leader.at(there).get(table_id)).events
    other_pass = passing(*opened.hearts.hand[-3:])
    with pytest.raises(Refused, match=r"NOT_YOUR_TURN|STALE_DECISION"):
        players[0].at(here).ApplyAction(table_id=table_id, decision=1, action=other_pass)


def test_events_come_in_pages_from_any_point(site, door):
    table_id, players = site.table()
    play_out(table_id, players)
    ann = players[0].at(door)
    whole = ann.events(table_id)

    for after in range(0, len(whole) + 3, 5):
        page = ann.ListEvents(table_id=table_id, after_sequence=after, page_size=7)
        assert page.events == whole[after : after + 7]
        assert bool(page.next_page_token) == (after + 7 < len(whole))
        if token := page.next_page_token:
            following = ann.ListEvents(table_id=table_id, after_sequence=after, page_token=token)
            assert following.events == whole[after + 7 : after + 107]
    with refused("INVALID_ARGUMENT", field="page_token"):
        ann.ListEvents(table_id=table_id, page_token="nonsense")
    with refused("INVALID_ARGUMENT", field="page_size"):
        ann.ListEvents(table_id=table_id, page_size=-1)
