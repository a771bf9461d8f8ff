"""The commands with which a team gets its figure in a gauntlet final again, on its own machine."""

from dataclasses import asdict
from shlex import join
from typing import NamedTuple

from arena import __version__
from arena.bots.limits import Limits
from arena.competition.folder import ANCHORS
from arena.competition.play.phases import current_final
from arena.records.store import Entrant, Store
from arena.rules import HouseRules
from arena.tournament.settings import Settings
from arena.tournament.stages import Series, anchors_of


class AtHome(NamedTuple):
    words: str
    commands: list[str]


def final_at_home(store: Store, finalist: Entrant) -> AtHome | None:
    """Nothing until a gauntlet final is over, or for a version that has no figure in it."""
    final = current_final(store)
    if final is None or not final.last.companions or not final.last.is_revealed:
        return None
    if finalist.id not in final.stages[0].entrants or finalist.id in final.leavers(store):
        return None
    if list(final.last.companions) != anchors_of(store):
        return AtHome("The final’s companions are private, so only the organiser can repeat your grade.", [])

    commands = []
    for boards in _stretches(final, finalist.id):
        command = ["arena", "run", "my-bot", "--field", *ANCHORS, "--boards", str(len(boards))]
        command += ["--first-board", str(boards.start), "--seed", final.last.secret]
        commands.append(join(command + _terms(store)))
    words = (
        f"To get your rating in the final at home, use Solo Arena {__version__}, and put the path of your "
        f"version {finalist.version} in place of my-bot. The figure is the same if your bot repeats its "
        "choices."
    )
    if len(commands) > 1:
        words += " Your entry sat out some stages, so take the mean of these runs, weighted by their boards."
    return AtHome(words, commands)


def _stretches(final: Series, finalist: int) -> list[range]:
    """The boards that it played, with neighbouring stages joined."""
    stretches: list[range] = []
    for stage in final.stages:
        if finalist not in stage.entrants:
            continue
        if stretches and stretches[-1].stop == stage.first_board:
            stretches[-1] = range(stretches[-1].start, stage.boards.stop)
        else:
            stretches.append(stage.boards)
    return stretches


def _terms(store: Store) -> list[str]:
    """Options for the rules and limits that are not the defaults. Neither can change while a final stands."""
    limits = Settings.of(store).conditions.limits
    options = []
    for option, in_force, defaults in (
        ("--rule", store.rules._asdict(), HouseRules()._asdict()),
        ("--limit", asdict(limits), asdict(Limits())),
    ):
        for key, value in in_force.items():
            if value is not None and value != defaults[key]:
                options += [option, f"{key}={value}"]
    return options
