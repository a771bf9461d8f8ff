"""What the organiser of a competition has laid down, beyond the house rules and the limits on bots."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena.errors import ArenaError, suggest
from arena.records.store import Store
from arena.records.teams import Team


class Regulations(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    deadline: float | None = None
    boards_each: int = Field(default=200, ge=1, le=100_000)  # that each bot plays in a round
    pause_minutes: float = Field(default=10, ge=0)  # between rounds, unless there is a new version
    upload_mib: float = Field(default=20, gt=0, le=4096)
    unpacked_mib: float = Field(default=100, gt=0, le=4096)
    upload_files: int = Field(default=2_000, ge=1, le=50_000)
    uploads_an_hour: int = Field(default=20, ge=1)
    tables: int = Field(default=8, ge=0, le=1_000)  # at which people may be playing at once

    @classmethod
    def of(cls, store: Store) -> Self:
        return cls.model_validate(store.settings["competition"])

    def changed(self, settings: Mapping[str, object]) -> Self:
        known = [key for key in type(self).model_fields if key != "deadline"]
        for key in settings:
            if key not in known:
                raise ArenaError(f"there is no setting '{key}'. {suggest(key, known)}")
        try:
            return self.model_validate(self.model_dump() | dict(settings))
        except ValidationError as error:
            found = error.errors()[0]
            raise ArenaError(f"{found['loc'][0]} cannot be {found['input']!r}. {found['msg']}.") from None

    def deadline_for(self, team: Team) -> float | None:
        """A team's own deadline can only give it longer."""
        return self.deadline and max(self.deadline, team.deadline or 0)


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
