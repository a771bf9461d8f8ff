"""The house rules: what the players arrange before they sit down."""

from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, Final, NamedTuple

from arena.errors import suggest

# Keeps every score and penalty well inside the protocol's 32 bits.
MAX_STAKE: Final = 1_000_000


class AllPass(StrEnum):
    REDEAL = "redeal"
    MOST_TRICKS = "most_tricks"
    LAST_TRICK = "last_trick"


class Dealing(StrEnum):
    THREES = "threes"
    SINGLY = "singly"


class HouseRules(NamedTuple):
    """Stakes are in pence."""

    unit: int = 6
    solo_stake: int = 6
    overtrick: int = 0
    undertrick: int = 0
    all_pass: AllPass = AllPass.REDEAL
    dealing: Dealing = Dealing.THREES


def parse_rules(settings: Mapping[str, object]) -> HouseRules:
    """House rules from plain values. A missing key has its default; a bad one is a `ValueError`."""
    checked: dict[str, Any] = {key: parse_rule(key, value) for key, value in settings.items()}
    return HouseRules(**checked)


def parse_rule(key: str, value: object) -> int | StrEnum:
    if key not in HouseRules._fields:
        raise ValueError(f"there is no rule '{key}'. {suggest(key, HouseRules._fields)}")
    default = HouseRules._field_defaults[key]
    if isinstance(default, StrEnum):
        options = {str(option): option for option in type(default)}
        if isinstance(value, str) and value in options:
            return options[value]
        raise ValueError(f"the rule {key} cannot be {value!r}. {suggest(str(value), options)}")
    least = 1 if default else 0
    if type(value) is int and least <= value <= MAX_STAKE:
        return value
    raise ValueError(
        f"the rule {key} must be a whole number of pence from {least} to {MAX_STAKE:,}, not {value!r}."
    )


def checked_rules(rules: HouseRules) -> HouseRules:
    """`HouseRules` holds whatever it is given, and a game would take `all_pass="redeal"` for another rule."""
    if not isinstance(rules, HouseRules):
        raise TypeError(f"the rules must be a HouseRules, such as HouseRules(unit=3), not {rules!r}")
    return _checked(*rules)


@lru_cache(typed=True)
def _checked(*values: object) -> HouseRules:
    return parse_rules(dict(zip(HouseRules._fields, values, strict=True)))
