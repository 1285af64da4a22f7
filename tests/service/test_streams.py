from contextlib import ExitStack

import pytest

from tests.service.sites import ONE_DEAL, SHITHEAD, against_bots, kinds
from tests.support.clients import Refused, finished, legal_move, play_out, refused
from tests.support.streams import PLAYS, STREAMS, GrpcPlay, WebSocket
from upcard.v1.table_service_pb2 import PlayRequest

every_stream = pytest.mark.parametrize("kind", STREAMS)
every_play = pytest.mark.parametrize("kind", PLAYS)


def test_every_device_on_every_replica_gets_each_event_once_and_in_order(any_site):
    table_id, players = any_site.table()
    ann = players[0]
    with ExitStack() as stack:
        streams = [
            stack.enter_context(kind(server, ann.token, table_id))
            for kind in STREAMS
            for server in any_site.servers
        ]
        firsts = [next(stream).update for stream in streams]
        play_out(table_id, players)

        expected = ann.events(table_id)[firsts[0].table.last_sequence :]
        for stream, first in zip(streams, firsts, strict=True):
            assert (list(first.events), first.reset) == ([], False)
            assert first.cursor == first.table.cursor
            assert stream.events() == expected


@every_stream
def test_a_stream_resumes_from_its_cursor_on_the_other_replica(site, kind):
    table_id, players = site.table()
    ann = players[0]
    start = ann.get(table_id)
    cursor, seen = start.cursor, []
    for round_number in range(7):
        table = play_out(table_id, players, moves=8)
        with kind(site.servers[round_number % 2], ann.token, table_id, cursor) as stream:
            update = next(stream).update
        assert (update.reset, update.table.last_sequence) == (False, table.last_sequence)
        cursor, seen = update.cursor, [*seen, *update.events]

    assert finished(table)
    assert seen == ann.events(table_id)[start.last_sequence :]


@every_stream
def test_a_long_absence_is_caught_up_in_parts(site, kind):
    ann = site.player()
    start = against_bots(ann, {"hearts": {"max_deals": 4, "target_score": 200}})
    ann.LeaveTable(table_id=start.id)
    ann.wait_for(start.id, finished)
    with kind(site.server, ann.token, start.id, start.cursor) as stream:
        updates = [each.update for each in stream]

    assert [update.HasField("table") for update in updates] == [False, False, True]
    events = [event for update in updates for event in update.events]
    assert events == ann.events(start.id)[start.last_sequence :]


@every_stream
def test_a_cursor_from_another_history_gets_the_table_with_reset(site, kind):
    table_id, (ann, *_) = site.table()
    other_id, (other, *_) = site.table()
    for cursor in (other.get(other_id).cursor, "999-" + "0" * 12, "nonsense"):
        with kind(site.server, ann.token, table_id, cursor) as stream:
            update = next(stream).update
        assert (update.reset, list(update.events), update.table.id) == (True, [], table_id)


@every_stream
def test_a_refused_stream_receives_nothing(site, kind):
    table_id, (ann, *_) = site.table()
    for token, watched, reason in [
        ("", table_id, "TOKEN_MISSING"),
        (ann.token[:-2], table_id, "TOKEN_INVALID"),
        (site.player().token, table_id, "NOT_SEATED"),
        (ann.token, "0" * 24, "TABLE_NOT_FOUND"),
    ]:
        with kind(site.server, token, watched) as stream:
            with refused(reason):
                next(stream)
            assert list(stream) == []


@every_stream
def test_a_look_at_a_private_table_ends_when_it_starts(site, kind):
    ann, outsider = site.players(2)
    table_id = ann.CreateTable(rules=ONE_DEAL).id
    with kind(site.server, outsider.token, table_id) as stream:
        assert not stream.table().HasField("my_seat")
        ann.StartTable(table_id=table_id, fill_with_bots=True)
        with refused("NOT_SEATED"):
            stream.table()


@every_stream
def test_a_watcher_who_sits_down_gets_its_hand(site, kind):
    ann, bob = site.players(2)
    table_id = ann.CreateTable(rules=SHITHEAD, seat_count=2).id
    with kind(site.server, bob.token, table_id) as stream:
        stream.table()
        hand = bob.JoinTable(table_id=table_id).shithead.hand
        table = stream.table()
    assert (table.my_seat, table.shithead.hand, len(hand)) == (1, hand, 3)


def test_idle_streams_carry_heartbeats(site):
    table_id, (ann, *_) = site.table()
    with ExitStack() as stack:
        streams = [stack.enter_context(kind(site.server, ann.token, table_id)) for kind in STREAMS]
        for stream in streams:
            stream.table()
        for stream in streams:
            beat = next(stream).update
            assert not (beat.events or beat.HasField("table") or beat.reset)


@every_play
@pytest.mark.parametrize("rules", [ONE_DEAL, SHITHEAD], ids=["hearts", "shithead"])
def test_a_game_is_played_on_one_connection_with_one_answer_to_each_act(site, kind, rules):
    ann = site.player()
    table_id = against_bots(ann, rules).id
    sent, answered, events = [], [], []
    with kind(site.server, ann.token, table_id) as stream:
        for response in stream:
            table = response.update.table
            events += response.update.events
            answered += [response.decision] if response.decision else []
            if table.decision and table.decision not in sent:
                sent.append(table.decision)
                stream.act(**legal_move(table))

    assert finished(table)
    assert answered == sent == list(range(1, len(sent) + 1))
    assert events == ann.events(table_id)[-len(events) :]


@every_play
def test_a_refusal_or_a_repeat_leaves_the_stream_open(site, kind):
    table_id, (ann, *_) = site.table()
    with kind(site.server, ann.token, table_id) as stream:
        move = legal_move(stream.table())
        stream.act(7, move["action"])
        answer = stream.answer()
        assert (answer.decision, Refused(answer.refusal).reason) == (7, "STALE_DECISION")
        for nonsense in (b"\xff\xff", PlayRequest(), PlayRequest(open={})):
            stream.send(nonsense)
            assert Refused(stream.answer().refusal).reason == "INVALID_ARGUMENT"

        for expected in (["passed"], []):
            stream.act(**move)
            answer = stream.answer()
            assert (answer.decision, kinds(answer.update.events)) == (1, expected)
            assert answer.update.table.hearts.passed == move["action"]["cards"]


def test_an_unreadable_act_is_still_answered_under_its_decision(site):
    table_id, (ann, *_) = site.table()
    with WebSocket(site.server, ann.token, table_id) as stream:
        stream.send('{"act": {"decision": 1, "action": {"verb": "VERB_JUGGLE"}}}')
        answer = stream.answer()
    assert (answer.decision, Refused(answer.refusal).metadata) == (1, {"field": "act.action.verb"})


def test_play_goes_on_watching_after_the_client_has_sent_its_last(site):
    table_id, (ann, bob, *_) = site.table()
    with GrpcPlay(site.server, ann.token, table_id) as stream:
        stream.act(**legal_move(stream.table()))
        stream.done_sending()
        assert stream.answer().decision == 1
        bob.move(bob.get(table_id))
        assert not stream.table().seats[1].awaited


@every_play
def test_a_spectator_watches_but_cannot_act(site, kind):
    table_id, (ann, *_) = site.table(visibility="VISIBILITY_PUBLIC")
    move = legal_move(ann.get(table_id))
    with kind(site.server, site.player().token, table_id) as stream:
        stream.act(**move)
        assert Refused(stream.answer().refusal).reason == "NOT_SEATED"
        ann.ApplyAction(table_id=table_id, **move)
        (event,) = next(each.update.events for each in stream if each.update.events)
    assert (event.passed.count, list(event.passed.cards)) == (3, [])


@every_stream
def test_a_stream_opened_after_the_end_gives_the_result_and_ends(site, kind):
    ann = site.player()
    table = against_bots(ann)
    play_out(table.id, [ann])
    with kind(site.server, ann.token, table.id) as stream:
        assert [finished(each.update.table) for each in stream] == [True]
