"""A table as one viewer may see it, built up from a public part and the viewer's own."""

from functools import cache, lru_cache
from typing import Any

from msgspec import Struct

from upcard.v1 import action_pb2
from upcard.v1 import table_pb2 as pb
from upcard_engine.actions import LegalAction, Unplayable, Verb
from upcard_engine.catalog import GAMES
from upcard_engine.game import AnyGame, Outcome
from upcard_engine.shuffle import commitment
from upcard_service.api.convert.common import (
    WIRE_LEVELS,
    WIRE_VERBS,
    ViewEncoder,
    cursor_of,
    outcome_fields,
)
from upcard_service.api.convert.games import CONVERTERS
from upcard_service.api.convert.rules import rules_message
from upcard_service.api.wire.codecs import Codec
from upcard_service.api.wire.parts import CACHED_PARTS, Fields, Parts, time_fields
from upcard_service.tables.model import CODE_LENGTH, Seat, Setup, State, Table, Turn
from upcard_service.tables.repository import now_ms


class Public(Struct):
    """The parts that every viewer gets."""

    table: Table
    game: AnyGame
    of_table: bytes
    of_view: bytes


class Viewer(Struct, gc=False):
    """A player, and its own parts as it last got them: most moves change neither."""

    player_id: str
    private_view: object = None
    of_private_view: bytes = b""
    waiting: object = None
    of_waiting: bytes = b""


class TableEncoder:
    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        table, seat = Parts(codec, pb.Table), Parts(codec, pb.Seat)
        self._lasting = table.cached(_lasting)
        self._expire_time = table.time("expire_time")
        self._server_time = table.time("server_time")
        self._last_sequence = table.field("last_sequence")
        self._cursor = codec.plain_text(pb.Table, "cursor")

        self._seat = seat.cached(_seat_fields)
        self._deadline = seat.time("deadline")
        self._seat_item = codec.item_maker(pb.Table, "seats")
        self._seat_list = codec.joiner(pb.Table, "seats")
        self._resting_seats = lru_cache(CACHED_PARTS)(self._seats_unawaited)

        self._turn = table.cached(lambda seat, decision: {"my_seat": seat, "decision": decision})
        family = Parts(codec, action_pb2.LegalAction)
        self._family_cards = family.listed("cards")
        self._family_terms = family.cached(_family_terms)
        self._family_item = codec.item_maker(pb.Table, "legal_actions")
        self._family_list = codec.joiner(pb.Table, "legal_actions")
        self._refusals = table.listed("refusals", _refusal)
        self._views: dict[str, tuple[ViewEncoder, Any]] = {
            game_id: (converter.view_encoder(codec), codec.nester(pb.Table, game_id))
            for game_id, converter in CONVERTERS.items()
        }

    def whole(self, table: Table, viewer: Viewer) -> bytes:
        seat = table.viewer_seat(viewer.player_id)
        return self._codec.whole(self.parts(self.public(table), seat, viewer))

    def public(self, table: Table) -> Public:
        game, seats = table.game, table.seats
        items = list(self._resting_seats(seats))
        for index, turn in enumerate(table.turns):
            if turn.awaited:
                seat = self._seat(index, seats[index], True)
                deadline = _deadline(seats[index], turn)
                items[index] = self._seat_item(
                    seat + self._deadline(deadline) if deadline else seat
                )
        of_table = (
            self._lasting(
                table.setup, seats, table.host_seat, table.state, table.outcome, table.rematch_id
            ),
            self._seat_list(items),
            self._expire_time(table.expire_time),
            self._last_sequence(table.last_sequence),
            self._cursor(cursor_of(table.position)),
            self._server_time(now_ms()),
        )
        of_view = b""
        if table.turns:
            of_view = self._views[game.id][0].public(game.view(table.game_state, None))
        return Public(table, game, b"".join(of_table), of_view)

    def parts(self, public: Public, seat: int | None, viewer: Viewer) -> bytes:
        table, game = public.table, public.game
        if not table.turns:
            return public.of_table + self._choices(seat, 0, (), ())
        state = table.game_state
        refused = () if seat is None else game.unplayable(state, seat)
        if seat is not None and (turn := table.turns[seat]).awaited:
            choices = self._choices(seat, turn.decision, game.legal_actions(state, seat), refused)
        else:
            if (seat, refused) != viewer.waiting:
                viewer.waiting = (seat, refused)
                viewer.of_waiting = self._choices(seat, 0, (), refused)
            choices = viewer.of_waiting
        encoder, nest = self._views[game.id]
        if (private := game.private_view(state, seat)) != viewer.private_view:
            viewer.private_view, viewer.of_private_view = private, encoder.private(private)
        view: bytes = nest(public.of_view + viewer.of_private_view)
        return public.of_table + choices + view

    def _seats_unawaited(self, seats: tuple[Seat, ...]) -> tuple[bytes, ...]:
        return tuple(self._seat_item(self._seat(*each, False)) for each in enumerate(seats))

    def _choices(
        self,
        seat: int | None,
        decision: int,
        legal: tuple[LegalAction, ...],
        refused: tuple[Unplayable, ...],
    ) -> bytes:
        families = self._family_list(map(self._family, legal))
        return self._turn(seat, decision) + families + self._refusals(refused)

    def _family(self, family: LegalAction) -> bytes:
        verb, cards, fewest, most, slots = family
        terms = self._family_terms(verb, fewest, most, slots)
        return self._family_item(terms + self._family_cards(cards))


@cache
def table_encoder(codec: Codec) -> TableEncoder:
    return TableEncoder(codec)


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
    turns = table.turns or (Turn(),) * len(table.seats)
    return [
        pb.Seat(
            **_seat_fields(index, seat, turn.awaited),
            deadline=time_fields(deadline) if (deadline := _deadline(seat, turn)) else None,
        )
        for index, (seat, turn) in enumerate(zip(table.seats, turns, strict=True))
    ]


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


def _lasting(
    setup: Setup,
    seats: tuple[Seat, ...],
    host_seat: int,
    state: State,
    outcome: Outcome | None,
    rematch_id: str,
) -> Fields:
    return {
        "id": setup.id,
        "game": setup.game_id,
        "rules": rules_message(GAMES[setup.game_id], setup.rules),
        "invite_code": setup.id[:CODE_LENGTH].upper(),
        "host_seat": host_seat,
        "visibility": _visibility(setup),
        "hints": setup.hints,
        "turn_timeout": time_fields(setup.turn_timeout),
        "bot_delay": time_fields(setup.bot_delay),
        "create_time": time_fields(setup.create_time),
        "rematch_table_id": rematch_id,
        "state": f"TABLE_STATE_{state.name}",
        "outcome": outcome and outcome_fields(outcome),
        "fairness": fairness_fields(setup, seats, state),
    }


def _deadline(seat: Seat, turn: Turn) -> int:
    return turn.deadline if turn.awaited and not seat.automated else 0


def _seat_fields(index: int, seat: Seat, awaited: bool) -> Fields:
    return {
        "index": index,
        "player_id": seat.player_id,
        "display_name": seat.display_name,
        "bot": WIRE_LEVELS[seat.bot] if seat.bot else action_pb2.BOT_LEVEL_UNSPECIFIED,
        "awaited": awaited,
        "autoplay": seat.autoplay,
        "reserved": bool(seat.held_for),
    }


def _family_terms(verb: Verb, fewest: int, most: int, slots: tuple[int, ...]) -> Fields:
    return {"verb": WIRE_VERBS[verb], "min_cards": fewest, "max_cards": most, "slots": slots}


def _refusal(refused: Unplayable) -> Fields:
    return {"card": refused.card, "reason": refused.reason.value}
