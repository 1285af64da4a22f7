"""A table as one viewer may see it, built up from a public part and the viewer's own."""

from functools import lru_cache
from typing import NamedTuple

from upcard.v1 import action_pb2
from upcard.v1 import table_pb2 as pb
from upcard_engine.actions import LegalAction, Unplayable
from upcard_engine.catalog import GAMES
from upcard_engine.game import Outcome
from upcard_engine.shuffle import commitment
from upcard_service.api.convert.common import (
    CACHED_PARTS,
    WIRE_LEVELS,
    WIRE_VERBS,
    Fields,
    cursor_of,
    outcome_fields,
    time_fields,
)
from upcard_service.api.convert.games import CONVERTERS
from upcard_service.api.convert.rules import rules_message
from upcard_service.api.wire.codecs import Codec
from upcard_service.tables.model import CODE_LENGTH, Seat, Setup, State, Table
from upcard_service.tables.repository import now_ms


class Public(NamedTuple):
    """The parts that every viewer gets."""

    table: bytes
    view: bytes


def encode_table(codec: Codec, table: Table, seat: int | None) -> bytes:
    return codec.whole(table_parts(codec, table, public_parts(codec, table), seat))


def public_parts(codec: Codec, table: Table) -> Public:
    setup = table.setup
    lasting = _lasting(
        codec, setup, table.seats, table.host_seat, table.state, table.outcome, table.rematch_id
    )
    seats = [
        codec.write(_seat_message(index, seat, awaited, deadline))
        if deadline
        else _untimed_seat(codec, index, seat, awaited)
        for index, seat, awaited, deadline in _seats(table)
    ]
    latest = codec.part(
        pb.Table,
        expire_time=time_fields(table.expire_time),
        last_sequence=table.last_sequence,
        cursor=cursor_of(table.position),
        server_time=time_fields(now_ms()),
    )
    view = b""
    if table.turns:
        view = CONVERTERS[setup.game_id].public(codec, table.game.view(table.game_state, None))
    return Public(lasting + codec.repeated(pb.Table, "seats", seats) + latest, view)


def table_parts(codec: Codec, table: Table, public: Public, seat: int | None) -> bytes:
    if not table.turns:
        return public.table + _choices(codec, seat, 0, (), ())
    game, state = table.game, table.game_state
    own = CONVERTERS[game.id].private(codec, game.view(state, seat))
    view = codec.nested(pb.Table, game.id, public.view + own)
    decision = table.decision_of(seat)
    legal = game.legal_actions(state, seat) if seat is not None and decision else ()
    refused = () if seat is None else game.unplayable(state, seat)
    return public.table + _choices(codec, seat, decision, legal, refused) + view


def summary_message(table: Table, player_id: str) -> pb.TableSummary:
    seat = table.seat_of(player_id)
    return pb.TableSummary(
        id=table.setup.id,
        game=table.setup.game_id,
        state=pb.TableState.Value(f"TABLE_STATE_{table.state.name}"),
        rules=rules_message(table.game, table.setup.rules),
        seats=seat_messages(table),
        my_turn=bool(table.decision_of(seat)),
        my_seat=seat,
        create_time=time_fields(table.setup.create_time),
        visibility=_visibility(table.setup),
    )


def seat_messages(table: Table) -> list[pb.Seat]:
    return [_seat_message(*each) for each in _seats(table)]


def fairness_fields(setup: Setup, seats: tuple[Seat, ...], state: State) -> Fields:
    fields: Fields = {
        "commitment": commitment(setup.seed),
        "entropy": [seat.entropy for seat in seats],
        "test_deal": setup.test_deal,
    }
    if state is State.FINISHED:
        fields |= {"seed": setup.seed.hex(), "top_cards": setup.top_cards}
    return fields


def _visibility(setup: Setup) -> pb.Visibility.ValueType:
    return pb.VISIBILITY_PUBLIC if setup.public else pb.VISIBILITY_PRIVATE


@lru_cache(CACHED_PARTS)
def _lasting(
    codec: Codec,
    setup: Setup,
    seats: tuple[Seat, ...],
    host_seat: int,
    state: State,
    outcome: Outcome | None,
    rematch_id: str,
) -> bytes:
    return codec.part(
        pb.Table,
        id=setup.id,
        game=setup.game_id,
        rules=rules_message(GAMES[setup.game_id], setup.rules),
        invite_code=setup.id[:CODE_LENGTH].upper(),
        host_seat=host_seat,
        visibility=_visibility(setup),
        hints=setup.hints,
        turn_timeout=time_fields(setup.turn_timeout),
        bot_delay=time_fields(setup.bot_delay),
        create_time=time_fields(setup.create_time),
        rematch_table_id=rematch_id,
        state=f"TABLE_STATE_{state.name}",
        outcome=outcome and outcome_fields(outcome),
        fairness=fairness_fields(setup, seats, state),
    )


def _seats(table: Table) -> list[tuple[int, Seat, bool, int]]:
    """Each seat with its index, whether it is awaited, and its deadline."""
    found = [(index, seat, False, 0) for index, seat in enumerate(table.seats)]
    for index, turn in enumerate(table.turns):
        if turn.awaited:
            seat = table.seats[index]
            found[index] = (index, seat, True, 0 if seat.automated else turn.deadline)
    return found


def _seat_message(index: int, seat: Seat, awaited: bool, deadline: int) -> pb.Seat:
    return pb.Seat(
        index=index,
        player_id=seat.player_id,
        display_name=seat.display_name,
        bot=WIRE_LEVELS[seat.bot] if seat.bot else action_pb2.BOT_LEVEL_UNSPECIFIED,
        awaited=awaited,
        autoplay=seat.autoplay,
        deadline=time_fields(deadline) if deadline else None,
        reserved=bool(seat.held_for),
    )


@lru_cache(CACHED_PARTS)
def _untimed_seat(codec: Codec, index: int, seat: Seat, awaited: bool) -> bytes:
    return codec.write(_seat_message(index, seat, awaited, 0))


@lru_cache(CACHED_PARTS)
def _choices(
    codec: Codec,
    seat: int | None,
    decision: int,
    legal: tuple[LegalAction, ...],
    refused: tuple[Unplayable, ...],
) -> bytes:
    return (
        _decision(codec, seat, decision)
        + codec.repeated(pb.Table, "legal_actions", [_family(codec, each) for each in legal])
        + codec.repeated(pb.Table, "refusals", [_refusal(codec, each) for each in refused])
    )


@lru_cache(CACHED_PARTS)
def _decision(codec: Codec, seat: int | None, decision: int) -> bytes:
    return codec.part(pb.Table, my_seat=seat, decision=decision)


@lru_cache(CACHED_PARTS)
def _family(codec: Codec, family: LegalAction) -> bytes:
    return codec.write(
        action_pb2.LegalAction(
            verb=WIRE_VERBS[family.verb],
            cards=family.cards,
            min_cards=family.min_cards,
            max_cards=family.max_cards,
            slots=family.slots,
        )
    )


@lru_cache(CACHED_PARTS)
def _refusal(codec: Codec, refused: Unplayable) -> bytes:
    return codec.write(action_pb2.Refusal(card=refused.card, reason=refused.reason.value))
