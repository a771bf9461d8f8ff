"""A competition's deadlines, as people type them and read them."""

from datetime import UTC, datetime, timedelta

from arena.errors import ArenaError


def parse_deadline(text: str) -> float | None:
    """A time in ISO 8601, local unless it has a zone. A date alone means the end of that day."""
    if text.lower() == "none":
        return None
    try:
        moment = datetime.fromisoformat(text.strip())
        return (moment + timedelta(days=len(text.strip()) <= 10)).timestamp()
    except (ValueError, OverflowError):
        raise ArenaError(f"'{text}' is not a time. Write it like 2031-03-28 17:00, or say none.") from None


def time_words(moment: float) -> str:
    return datetime.fromtimestamp(moment).astimezone().strftime("%Y-%m-%d %H:%M %Z")


def time_code(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
