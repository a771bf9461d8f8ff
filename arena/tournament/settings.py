"""A run's settings, in the one form that the arena passes around and stores."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena.errors import ArenaError, suggest
from arena.records.store import Store
from arena.records.store.tables import Team
from arena.referee.conditions import PlayConditions


class Regulations(BaseModel):
    """What a competition's organiser has laid down, beyond the house rules and the limits on bots."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    deadline: float | None = None
    boards_each: int = Field(default=200, ge=1, le=100_000)  # that each bot plays in a round
    # The final's budget, as an average for each team. By default it follows `boards_each`.
    final_boards: int | None = Field(default=None, ge=1, le=1_000_000)
    final_places: int = Field(default=3, ge=0, le=200)  # to settle. With none, everyone plays alike
    pause_minutes: float = Field(default=10, ge=0)  # between rounds, unless there is a new version
    upload_mib: float = Field(default=20, gt=0, le=4096)
    unpacked_mib: float = Field(default=100, gt=0, le=4096)
    upload_files: int = Field(default=2_000, ge=1, le=50_000)
    uploads_an_hour: int = Field(default=20, ge=1)
    tables: int = Field(default=8, ge=0, le=1_000)  # at which people may be playing at once
    # Whom they may play. A new competition is made with "house". One that lacks the setting has "all".
    table_bots: Literal["house", "all"] = "all"
    hide_sample_bots: bool = False  # from teams' bots, which could otherwise import them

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

    @property
    def final_each(self) -> int:
        return self.final_boards or 10 * self.boards_each

    def in_force(self) -> dict[str, Any]:
        """The settings that an organiser can change, as they are shown."""
        return self.model_dump(exclude={"deadline"}) | {"final_boards": self.final_each}

    def deadline_for(self, team: Team) -> float | None:
        """A team's own deadline can only give it longer."""
        return self.deadline and max(self.deadline, team.deadline or 0)


class Settings(BaseModel):
    """All that was decided about a run, which is also all that a resumed run needs."""

    model_config = ConfigDict(frozen=True)

    conditions: PlayConditions = PlayConditions()
    margin: float = Field(default=0, ge=0)  # in a comparison, a smaller difference counts as equal
    competition: Regulations = Regulations()

    @classmethod
    def of(cls, store: Store) -> Self:
        try:
            stored = json.loads(store.settings_json)
            # A run that began before there was a bank for waiting goes on without one.
            conditions = {"rules": store.rules, "limits": {"wait_factor": None} | stored.get("limits", {})}
            settings = cls.model_validate(stored | {"conditions": stored | conditions})
        except (ValueError, TypeError):
            raise ArenaError(f"the settings in {store.path} are damaged. Restore it from a copy.") from None
        hidden = replace(settings.conditions, hides_samples=settings.competition.hide_sample_bots)
        return settings.model_copy(update={"conditions": hidden.hiding([store.folder])})

    def as_json(self) -> str:
        """The conditions are stored at the top level, without the rules, which have a column of their own."""
        stored = self.model_dump(mode="json", exclude={"conditions": {"rules", "is_timed", "hides_samples"}})
        return json.dumps(stored.pop("conditions") | stored)
