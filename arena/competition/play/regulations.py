"""What a competition's organiser has laid down."""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic_core import PydanticCustomError

from arena.errors import ArenaError, suggest
from arena.records.store import Store
from arena.records.store.tables import Team
from arena.tournament.settings import Settings, damaged_settings

_NOT_SETTINGS = {"deadline", "private_companions"}  # these have options of their own
# It goes into commands that people paste, so it has nothing that a shell would act on.
WEB_ADDRESS = r"https?://([\w.-]+|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?(/[\w.~%+/-]*)?"
_ENOUGH_ROUNDS = 5
_PLACES = {"round_robin": 3, "gauntlet": 0}


class Regulations(BaseModel):
    """The terms of a competition, beyond the house rules and the limits on bots."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    deadline: float | None = None
    boards_each: int = Field(default=200, ge=1, le=100_000)  # that each bot plays in a round
    # After so many, an entry sits out. A new competition has None, for five rounds' worth. 0 is never.
    enough_boards: int | None = Field(default=0, ge=0, le=1_000_000)
    # The final's budget, as an average for each team. By default it follows `boards_each`.
    final_boards: int | None = Field(default=None, ge=1, le=1_000_000)
    final_kind: Literal["round_robin", "gauntlet"] = "round_robin"
    # How many it is to settle. With 0, everyone plays alike. By default it follows `final_kind`.
    final_places: int | None = Field(default=None, ge=0, le=200)
    # The entrants that keep company in a gauntlet in place of the house bots. `set --field` enters them.
    private_companions: tuple[int, ...] = ()
    pause_minutes: float = Field(default=10, ge=0)  # between rounds, unless there is a new version
    upload_mib: float = Field(default=20, gt=0, le=4096)
    unpacked_mib: float = Field(default=100, gt=0, le=4096)
    upload_files: int = Field(default=2_000, ge=1, le=50_000)
    uploads_an_hour: int = Field(default=20, ge=1)
    sign_up: Literal["closed", "approval", "open"] = "closed"  # whether strangers may join
    sign_ups_an_hour: int = Field(default=120, ge=1, le=1_000_000)  # from everyone together
    waiting_list: int = Field(default=200, ge=1, le=1_000)  # how many teams may wait for approval
    tables: int = Field(default=8, ge=0, le=1_000)  # at which people may be playing at once
    # Whom they may play. A new competition is made with "house". One that lacks the setting has "all".
    table_bots: Literal["house", "all"] = "all"
    hide_sample_bots: bool = False  # from teams' bots, which could otherwise import them
    # These three bound the use of the disk. They are off in a competition that was made without them.
    team_mib: float = Field(default=0, ge=0, le=1_000_000)  # of files that a team may keep. 0 is no limit
    reserve_mib: float = Field(default=0, ge=0, le=1e9)  # with less left on the disk, the server pauses
    clean_up: bool = False  # whether refused uploads, builds, logs and notes expire
    public_url: str | None = None  # where teams reach the server, for the commands on its pages

    @field_validator("public_url", mode="before")
    @classmethod
    def _as_address(cls, value: object) -> str | None:
        if value is None or str(value).lower() in ("", "none"):
            return None
        address = str(value)
        if not (address.isascii() and re.fullmatch(WEB_ADDRESS, address)) or address.endswith(".html"):
            advice = "Give the address of the site's top, such as https://example.org/whist/, or say none"
            raise PydanticCustomError("address", advice)
        return address.rstrip("/") + "/"

    @classmethod
    def of(cls, store: Store) -> Self:
        try:
            return cls.model_validate(Settings.of(store).competition)
        except ValidationError:
            raise damaged_settings(store) from None

    def changed(self, settings: Mapping[str, object]) -> Self:
        known = [key for key in type(self).model_fields if key not in _NOT_SETTINGS]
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

    @property
    def enough(self) -> int:
        return _ENOUGH_ROUNDS * self.boards_each if self.enough_boards is None else self.enough_boards

    @property
    def places(self) -> int:
        return _PLACES[self.final_kind] if self.final_places is None else self.final_places

    def in_force(self) -> dict[str, Any]:
        """The settings that an organiser can change, as they are shown."""
        return self.model_dump(exclude=_NOT_SETTINGS) | {
            "enough_boards": self.enough,
            "final_boards": self.final_each,
            "final_places": self.places,
        }

    def deadline_for(self, team: Team) -> float | None:
        """A team's own deadline can only give it longer."""
        return self.deadline and max(self.deadline, team.deadline or 0)
