"""Erases a team: all that it sent or was called goes, and its games stay under a neutral name."""

from shlex import quote

from arena.bots.building.clearing import forget_bot
from arena.bots.running.workspace import remove_tree
from arena.competition.outcome import Outcome
from arena.competition.play.phases import closing_time
from arena.competition.play.voiding import follow_deadlines
from arena.competition.storage.files import keeping_holders_out, remove_unlinked_files
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.erasure import (
    clear_free_pages,
    delete_events,
    erase_team,
    events_of_removed_teams,
    hashes_in_use,
)
from arena.records.store.tables import Event, Team
from arena.records.store.teams import Teams, name_key
from arena.tournament.folder import log_folders, stored_packages


def who_would_be_erased(store: Store, name: str) -> str:
    """The team's name as it is stored, for the question that is asked first."""
    _require_no_final(store)
    team = _team_called(store, name)
    return name if team is None else team.name


def erase(store: Store, name: str, by: str) -> Outcome:
    """If this is cut short, erasing the neutral name finishes it."""
    outcome = Outcome()
    with store.operation(by):
        _require_no_final(store)
        team, closed_at = _team_called(store, name), closing_time(store)
        delete_events(store, _left_by_removal(store, team.name if team else name))
        if team is None:
            neutral_name = name
            outcome.done = "The history of that removed team is erased."
            store.note("erased", "a team that had been removed")
        else:
            neutral_name = team.name if team.is_erased else _neutral_name(store, team)
            erase_team(store, team, neutral_name)
            store.note("erased", "its names, details, files, logs and notes", team.id)
            outcome.done = f"The team is erased. Its games stay, under the name '{neutral_name}'."
            outcome.warn(follow_deadlines(store, closed_at))  # its extension goes with it
    _remove_files(store)
    if not clear_free_pages(store):
        raise ArenaError(
            "the team is erased, but another program is reading the store, so old pages may still hold some "
            f"of it. Close that, and then run: arena competition erase {quote(str(store.folder))} "
            f"{quote(neutral_name)}"
        )
    outcome.warn(_what_is_not_touched(store))
    return outcome


def _require_no_final(store: Store) -> None:
    last = store.last_round()
    if last and last.stage and not last.is_revealed:
        raise ArenaError(
            "a final is in play, so nothing was erased. Wait until it is over, or abandon it. To take the "
            "team out of it now, use `arena competition withdraw`."
        )


def _team_called(store: Store, name: str) -> Team | None:
    """Nothing, for one that was removed and has left only its history."""
    try:
        return Teams(store).named_even_if_erased(name)
    except ArenaError:
        if _left_by_removal(store, name):
            return None
        raise


def _left_by_removal(store: Store, name: str) -> list[Event]:
    events = events_of_removed_teams(store)
    return [event for event in events if name_key(event.removed_team or "") == name_key(name)]


def _neutral_name(store: Store, team: Team) -> str:
    taken = {name_key(other.name) for other in Teams(store).all()}
    name = f"erased team {team.id}"
    while name in taken:  # an older release let a team be called so
        name += "'"
    return name


def _remove_files(store: Store) -> None:
    """It goes by what the store no longer names, so a file that another team also sent stays."""
    with keeping_holders_out(store.folder):
        in_use = hashes_in_use(store)
        for bot in stored_packages(store).glob("*"):
            if bot.name not in in_use and not bot.name.startswith(".new-"):
                forget_bot(bot.name)  # first, since only the folder still tells its hash
                remove_tree(bot)
        remove_unlinked_files(store.folder)
        entrants = store.entrants()
        for entrant, folder in log_folders(store).items():
            if entrant not in entrants or entrants[entrant].is_erased:
                remove_tree(folder)


def _what_is_not_touched(store: Store) -> str:
    words = (
        "Backups and published sites are not touched. Nor are your roster and file of tokens, the server's "
        "printed log, or your own pages and notices."
    )
    site = store.folder / "site"
    return f"{words} To renew the site in {site}, publish it again." if site.exists() else words
