"""The pile: what fits on it, and what burns it."""

import dataclasses
from collections.abc import Mapping
from functools import lru_cache
from typing import Final

from upcard_engine.cards import JOKER_RANK, RANK_VALUE, Card, Cards
from upcard_engine.shithead.rules import Rules, Ten

TWO: Final = "2"
TEN: Final = "T"
FOUR_ALIKE: Final = 4
NO_TOP: Final = ""


def is_transparent(rules: Rules, rank: str) -> bool:
    return rank in (JOKER_RANK, rules.transparent_rank)


def fits(rules: Rules, rank: str, top: str) -> bool:
    """Whether a rank may be played when ``top`` is the rank of the effective top."""
    if top == NO_TOP or rank == TWO or is_transparent(rules, rank):
        return True
    if rank == TEN and rules.ten is not Ten.BY_RANK:
        return rules.ten is Ten.ALWAYS or top != rules.lower_rank
    if top == rules.lower_rank:
        return RANK_VALUE[rank] <= RANK_VALUE[top]
    return RANK_VALUE[rank] >= RANK_VALUE[top]


def burns(rules: Rules, pile: Cards, played: Cards) -> bool:
    """Whether a play burns the pile, which already has the played cards on top."""
    rank = played[0][0]
    if rank == TEN or len(played) == FOUR_ALIKE:
        return True
    if not rules.four_in_a_row or len(pile) < FOUR_ALIKE:
        return False
    return all(card[0] == rank for card in pile[-FOUR_ALIKE:])


@dataclasses.dataclass(frozen=True, slots=True)
class Variant:
    """Rules, with the answers that every move needs worked out once."""

    rules: Rules
    transparent: frozenset[str] = dataclasses.field(compare=False, repr=False)
    # The ranks that fit, by the rank of the effective top.
    fitting: Mapping[str, frozenset[str]] = dataclasses.field(compare=False, repr=False)


@lru_cache(maxsize=1024)
def variant_of(rules: Rules) -> Variant:
    transparent = frozenset(rank for rank in RANK_VALUE if is_transparent(rules, rank))
    fitting = {
        top: frozenset(rank for rank in RANK_VALUE if fits(rules, rank, top))
        for top in (NO_TOP, *RANK_VALUE)
    }
    return Variant(rules, transparent, fitting)


def effective_top(variant: Variant, pile: Cards) -> Card | None:
    for card in reversed(pile):
        if card[0] not in variant.transparent:
            return card
    return None


def fitting_ranks(variant: Variant, pile: Cards) -> frozenset[str]:
    top = effective_top(variant, pile)
    return variant.fitting[top[0] if top else NO_TOP]
