"""A competition's deadlines, as people type them and read them."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from arena.errors import ArenaError, suggest

_WITH_A_ZONE = re.compile(r"(.*\d)\s+\(?([a-z][\w/+:-]*)\)?", re.IGNORECASE)
_SHORT_HOUR = re.compile(r"(?<=\d[ T])(?=\d:)")
_OFFSET = re.compile(r"(?:UTC|GMT)([+-])(\d\d?):?(\d\d)?", re.IGNORECASE)


def parse_deadline(text: str) -> float | None:
    """A time in ISO 8601, local unless it has a zone. A date alone means the end of that day."""
    moment = _read_time(text)
    return None if moment is None else moment.timestamp()


def ambiguity_in(text: str) -> str | None:
    """A warning, if the clocks show this time twice. `parse_deadline` takes the first."""
    first = _read_time(text)
    if first is None:
        return None
    second = first.replace(fold=1)
    if first.timestamp() == second.timestamp():
        return None
    return (
        f"{text.strip()} occurs twice, since the clocks go back then. The first was taken, which is "
        f"{time_words(first.timestamp(), zone=first.tzinfo)}. "
        f"For the second, write '{time_words(second.timestamp(), zone=second.tzinfo)}'."
    )


def _read_time(text: str) -> datetime | None:
    text = text.strip()
    if text.lower() == "none":
        return None
    parts = _WITH_A_ZONE.fullmatch(text)
    clock, zone = parts.groups() if parts else (text, None)
    clock = _SHORT_HOUR.sub("0", clock)
    try:
        moment = datetime.fromisoformat(clock) + timedelta(days=len(clock) <= 10)
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=_zone(zone, moment) if zone else None)
        elif zone:
            raise ValueError
        if datetime.fromtimestamp(moment.timestamp(), moment.tzinfo) != moment:
            raise ArenaError(f"there is no {text}: the clocks go forward then. Choose another hour.")
        return moment
    except (ValueError, OverflowError, OSError):
        raise ArenaError(
            f"'{text}' is not a time. Write it like 2031-03-28 17:00 Europe/London, or say none."
        ) from None


def _zone(name: str, moment: datetime) -> tzinfo | None:
    if name.upper() in ("UTC", "GMT", "Z"):
        return UTC
    if offset := _OFFSET.fullmatch(name):
        return datetime.strptime(f"{offset[1]}{offset[2]:0>2}{offset[3] or '00'}", "%z").tzinfo
    # Letters such as CST mean different things in different countries, so only this machine's own are taken.
    for local in (moment.astimezone(), moment.replace(fold=1).astimezone()):
        if name.upper() == local.tzname():
            return local.tzinfo
    places = {zone.lower(): zone for zone in sorted(available_timezones()) if "/" in zone}
    if name.lower() not in places:
        advice = (
            suggest(name, places.values()) if "/" in name else "Give one such as Europe/London or UTC+01:00."
        )
        raise ArenaError(f"'{name}' is not a time zone that the arena can be sure of. {advice}")
    return ZoneInfo(places[name.lower()])


def time_words(moment: float, to_the_second: bool = False, zone: tzinfo | None = None) -> str:
    """In this machine's zone by default, and in a form that means the same when it is typed on any other."""
    local = datetime.fromtimestamp(moment, UTC).astimezone(zone)
    clock = local.isoformat(" ", "seconds" if to_the_second or local.second else "minutes")
    return f"{clock[:-6]} UTC{clock[-6:].replace('+00:00', '')}"


def time_code(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
