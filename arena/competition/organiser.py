"""What the organiser does to a competition. It may be served meanwhile."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from arena.bots.packaging.locate import locate
from arena.competition.deadlines import parse_deadline, time_words
from arena.competition.play.phases import closing_time, current_final, has_closed
from arena.competition.play.regulations import Regulations
from arena.competition.play.voiding import ABANDONED, follow_deadlines, void_final
from arena.errors import ArenaError
from arena.records.record import EntrantRole
from arena.records.store import Round, RunKind, Store
from arena.records.store.database import FILE_NAME, store_path
from arena.referee.conditions import PlayConditions
from arena.tournament.folder import claim_new, enter
from arena.tournament.plan import RunOptions
from arena.tournament.settings import Settings
from arena.tournament.stages import all_series

ANCHORS = ("steady", "bold", "novice")


@contextmanager
def open_competition(folder: Path, create: bool = False, write: bool = True) -> Iterator[Store]:
    if create and not store_path(folder).exists():
        conditions = PlayConditions(build_network=False)
        settings = Settings(
            conditions=conditions, competition=Regulations(table_bots="house").model_dump()
        ).as_json()
        with claim_new(folder):
            Store.create(
                folder, "Solo Whist competition", RunKind.COMPETITION, conditions.rules, settings, _anchor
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


def _anchor(store: Store) -> None:
    for name in ANCHORS:
        enter(store, replace(locate(name), name=f"{name} (house)"), EntrantRole.HOUSE)


def check_terms(options: RunOptions, deadline: str | None, settings: Mapping[str, Any]) -> None:
    """Refuses what `amend` would refuse of any competition, so that none need be made to find out."""
    options.conditions()
    Regulations().changed(settings)
    if deadline is not None:
        parse_deadline(deadline)


def amend(store: Store, options: RunOptions, deadline: str | None, settings: Mapping[str, Any]) -> str | None:
    """Changes what the options give, and leaves the rest. Says what became of a final, if anything did."""
    with store.transaction():
        store.reload()
        before, earlier = Settings.of(store).conditions, Regulations.of(store)
        standing = RunOptions(rules=before.rules._asdict(), build_network=before.build_network)
        after = standing.overridden_by(options).conditions()
        after = replace(after, limits=before.limits.changed(options.limits))
        if after.rules != before.rules and store.rounds():
            raise ArenaError(
                "the house rules cannot change once a round has begun, since ratings span rounds."
            )
        regulations = Regulations.of(store).changed(settings)
        if deadline is not None:
            regulations = regulations.model_copy(update={"deadline": parse_deadline(deadline)})
        new_settings = Settings(conditions=after, competition=regulations.model_dump()).as_json()
        was, closed_at = _terms(store), closing_time(store)
        store.amend(options.name or store.name, after.rules, new_settings)
        for key, value in _terms(store).items():
            if value != was[key]:
                store.note(
                    "deadline" if key == "deadline" else "setting", f"{key}: from {was[key]} to {value}"
                )
        if _terms_of_play(before, earlier) == _terms_of_play(after, regulations):
            return follow_deadlines(store, closed_at)
        if current_final(store) and not follow_deadlines(store, closed_at):
            raise ArenaError(
                "the limits and the final's budget cannot change once the final has begun, so nothing was "
                "changed. Void the final first: abandon it if it is in play, or else set a later --deadline."
            )
        if store.confirm_void("its limits or settings have changed"):
            return (
                "Entries were reopened and the terms of play have changed, so the final is void for good. "
                "Another is played after the last deadline."
            )
        return None


def _terms_of_play(conditions: PlayConditions, regulations: Regulations) -> tuple[object, ...]:
    """What a final is played under."""
    return (
        conditions.limits,
        conditions.build_network,
        regulations.final_each,
        regulations.final_places,
        regulations.hide_sample_bots,
    )


def _terms(store: Store) -> dict[str, object]:
    conditions, regulations = Settings.of(store).conditions, Regulations.of(store)
    return {
        "name": store.name,
        "deadline": time_words(regulations.deadline) if regulations.deadline else "none",
        "build_network": conditions.build_network,
        **store.rules._asdict(),
        **asdict(conditions.limits),
        **regulations.in_force(),
    }


def abandon_round(store: Store) -> Round:
    """Ends the round in play. Its finished boards stay, and its secret is revealed."""
    with store.transaction():
        rounds = store.rounds()
        if not rounds or rounds[-1].is_revealed:
            raise ArenaError("no round is in play, so nothing was abandoned.")
        if not void_final(store, ABANDONED):
            store.abandon(rounds[-1])
    return rounds[-1]


def replay_final(store: Store, reason: str) -> None:
    """Voids the last final, so that the server plays another at once."""
    with store.transaction():
        rounds, finals = store.rounds(), all_series(store.rounds())
        if not has_closed(store) or not rounds:
            raise ArenaError("there is no final to play again: it comes after the last deadline.")
        if void_final(store, reason):
            return
        if finals and finals[-1].last == rounds[-1] and finals[-1].last.voided == ABANDONED:
            store.void(finals[-1].stages, f"{ABANDONED}, and {reason}")
        elif rounds[-1].was_closing_round:
            store.void(rounds[-1:], reason)
        else:
            raise ArenaError("the final has not been played yet. The server will play it.")
