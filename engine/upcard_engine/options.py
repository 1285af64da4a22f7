"""Options as data: each is defined once, as a field of a game's frozen ``Rules``."""

import dataclasses
from enum import StrEnum
from functools import cache
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

OptionValue: TypeAlias = bool | int | str
_Value = TypeVar("_Value", bound=OptionValue)


class RulesError(ValueError):
    """A value or combination that cannot be played. ``options`` names the ones at fault."""

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message)
        self.options = options


class Option(NamedTuple):
    name: str
    default: OptionValue
    description: str
    house_rule: bool
    bounds: tuple[int, int] | None
    choices: tuple[str, ...]

    @property
    def kind(self) -> Literal["bool", "int", "enum", "rank"]:
        if isinstance(self.default, bool):
            return "bool"
        if isinstance(self.default, int):
            return "int"
        return "enum" if isinstance(self.default, StrEnum) else "rank"

    def parse(self, value: object) -> OptionValue:
        """The value in its canonical form, or a ``RulesError`` that says what is allowed."""
        if self.kind == "bool":
            if isinstance(value, bool):
                return value
            allowed = "true or false"
        elif self.bounds:
            low, high = self.bounds
            if type(value) is int and low <= value <= high:
                return value
            allowed = f"from {low} to {high}"
        else:
            is_text = isinstance(value, str) or type(value) is int
            text = str(value).strip().upper().replace("10", "T") if is_text else None
            for choice in self.choices:
                if choice == text:
                    return choice
            allowed = "one of " + ", ".join(choice or "empty" for choice in self.choices)
        raise RulesError(f"{self.name} must be {allowed}, not {repr(value)[:40]}", self.name)


def option(
    default: _Value,
    description: str,
    *,
    house_rule: bool = False,
    bounds: tuple[int, int] | None = None,
    choices: tuple[str, ...] = (),
) -> _Value:
    """Declare a field of ``Rules``. Numbers need ``bounds``, and ranks need ``choices``."""
    if isinstance(default, StrEnum):
        choices = tuple(type(default))
    details = (description, house_rule, bounds, choices)
    return dataclasses.field(default=default, metadata={"option": details})


@cache
def options_of(rules_type: type[Any]) -> tuple[Option, ...]:
    fields: tuple[Any, ...] = dataclasses.fields(rules_type)
    return tuple(Option(each.name, each.default, *each.metadata["option"]) for each in fields)


def check_options(rules: object) -> None:
    """For ``Rules.__post_init__``: put each value in its canonical form, or refuse it."""
    rules_type: type = type(rules)
    for each in options_of(rules_type):
        object.__setattr__(rules, each.name, each.parse(getattr(rules, each.name)))
