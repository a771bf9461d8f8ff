"""The fields of a JSON game record, as the rules' types. Anything amiss is a `ValueError` that names it."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from arena.rules import SEATS, Card, Deal, HouseRules, Seat, make_deal
from arena.rules.house import parse_rules

_T = TypeVar("_T")
_REQUIRED: Any = object()


def field(fields: Mapping[str, Any], key: str, read: Callable[[Any], _T], default: _T = _REQUIRED) -> _T:
    value = fields.get(key)
    if value is None:
        if default is _REQUIRED:
            raise ValueError(f"'{key}' is missing")
        return default
    try:
        return read(value)
    except ValueError as error:
        raise ValueError(f"in '{key}', {str(error).rstrip('.')}") from None


def _refuse(value: object, wanted: str) -> ValueError:
    return ValueError(f"{repr(value)[:60]} is not {wanted}")


def whole_number(value: object) -> int:
    # Spreadsheets and data frames write 6 as 6.0.
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise _refuse(value, "a whole number")


def text(value: object) -> str:
    if not isinstance(value, str):
        raise _refuse(value, "text")
    return value


def table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _refuse(value, "an object")
    return value


def list_of(read: Callable[[Any], _T]) -> Callable[[object], list[_T]]:
    def read_list(value: object) -> list[_T]:
        if not isinstance(value, list):
            raise _refuse(value, "a list")
        return [read(item) for item in value]

    return read_list


def by_seat(read: Callable[[Any], _T], default: _T = _REQUIRED) -> Callable[[object], tuple[_T, ...]]:
    return lambda value: tuple(field(table(value), str(seat), read, default) for seat in SEATS)


def read_rules(fields: Mapping[str, Any]) -> HouseRules:
    def known_rules(value: object) -> HouseRules:
        given = {key: rule for key, rule in table(value).items() if key in HouseRules._fields}
        return parse_rules({key: whole_number(v) if type(v) is float else v for key, v in given.items()})

    return field(fields, "rules", known_rules, HouseRules())


def read_deal(fields: Mapping[str, Any]) -> Deal:
    dealer, turn_up = field(fields, "dealer", Seat.parse), field(fields, "turn_up", Card.parse)
    hands = field(fields, "hands", by_seat(list_of(Card.parse)))
    try:
        return make_deal(dealer, turn_up, hands)
    except ValueError as error:
        raise ValueError(f"the deal is impossible: {error}") from None
