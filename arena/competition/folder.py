"""Opens a competition's folder, or makes a new one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from arena.bots.packaging.locate import locate
from arena.competition.play.regulations import Regulations
from arena.errors import ArenaError
from arena.records.record import EntrantRole
from arena.records.results_folder import FILE_NAME
from arena.records.store import RunKind, Store
from arena.records.store.database import store_path
from arena.referee.conditions import PlayConditions
from arena.tournament.folder import claim_new, enter
from arena.tournament.settings import Settings

ANCHORS = ("steady", "bold", "novice")
# A competition that was stored without one of these keeps the default in `Regulations`.
_NEW_REGULATIONS = Regulations(
    table_bots="house", enough_boards=None, team_mib=500, reserve_mib=500, clean_up=True
)


@contextmanager
def open_competition(folder: Path, create: bool = False, write: bool = True) -> Iterator[Store]:
    if create and not store_path(folder).exists():
        conditions = PlayConditions(build_network=False)
        settings = Settings(conditions=conditions, competition=_NEW_REGULATIONS.model_dump()).as_json()
        with claim_new(folder):
            Store.create(
                folder,
                "Solo Whist competition",
                RunKind.COMPETITION,
                conditions.rules,
                settings,
                _enter_house_bots,
            )
    if not store_path(folder).exists() and (near := near_miss(folder)):
        raise ArenaError(f"there is no competition in {folder}. Did you mean {near}?")
    with Store.open(folder) as store:
        if store.kind is not RunKind.COMPETITION:
            raise ArenaError(f"{folder} holds a {store.kind}, not a competition. For its site: arena publish")
    with Store.open(folder, write) as store:
        yield store


def near_miss(folder: Path) -> Path | None:
    """A folder of results beside this one, whose name is much the same."""
    beside = {
        path.parent.name.casefold(): path.parent
        for path in folder.parent.glob(f"*/{FILE_NAME}")
        if path.parent != folder
    }
    return next((beside[name] for name in get_close_matches(folder.name.casefold(), beside, 1)), None)


def _enter_house_bots(store: Store) -> None:
    for name in ANCHORS:
        enter(store, replace(locate(name), name=f"{name} (house)"), EntrantRole.HOUSE)
