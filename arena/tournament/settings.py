"""A run's settings, in the one form that the arena passes around and stores."""

import json
from dataclasses import replace
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from arena.errors import ArenaError
from arena.records.store import Store
from arena.referee.conditions import PlayConditions


def damaged_settings(store: Store) -> ArenaError:
    return ArenaError(f"the settings in {store.path} are damaged. Restore it from a copy.")


class Settings(BaseModel):
    """All that was decided about a run, which is also all that a resumed run needs."""

    model_config = ConfigDict(frozen=True)

    conditions: PlayConditions = PlayConditions()
    margin: float = Field(default=0, ge=0)  # in a comparison, a smaller difference counts as equal
    head_start: int = Field(default=0, ge=0)  # the boards that a comparison took over from a gauntlet
    competition: dict[str, Any] = {}  # a competition's `Regulations`

    @classmethod
    def of(cls, store: Store) -> Self:
        try:
            stored = json.loads(store.settings_json)
            # A run that began before there was a bank for waiting goes on without one.
            conditions = {"rules": store.rules, "limits": {"wait_factor": None} | stored.get("limits", {})}
            settings = cls.model_validate(stored | {"conditions": stored | conditions})
        except (ValueError, TypeError):
            raise damaged_settings(store) from None
        hides_samples = settings.competition.get("hide_sample_bots", False)
        hidden = replace(settings.conditions, hides_samples=hides_samples)
        return settings.model_copy(update={"conditions": hidden.hiding([store.folder])})

    def as_json(self) -> str:
        """The conditions are stored at the top level, without the rules, which have a column of their own."""
        stored = self.model_dump(mode="json", exclude={"conditions": {"rules", "is_timed", "hides_samples"}})
        return json.dumps(stored.pop("conditions") | stored)
