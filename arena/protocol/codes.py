"""The numbers that the protocol gives to cards."""

from mypy_extensions import i64


def card_code(card: i64) -> i64:
    return 16 * (card // 13 + 1) + card % 13 + 2


def card_number(code: i64) -> i64:
    """Gives -1 for a code that is no card's."""
    if not (16 <= code < 80 and 2 <= code & 15 <= 14):
        return -1
    return 13 * ((code >> 4) - 1) + (code & 15) - 2
