"""What can be wrong with a server."""

import time
from enum import StrEnum

from arena.competition.health.pulse import Pulse
from arena.competition.play.phases import results_are_final
from arena.competition.storage.usage import room_left
from arena.records.store import Round, Store
from arena.records.store.teams import Teams
from arena.tournament.settings import Settings

OK = "ok"
_PULSE_SECONDS = 30  # it is saved every second
_DUTY_SECONDS = 300
_FAILURE_SECONDS = 90  # a duty that still fails has failed again by then
# Work is stuck once it has stood still for as long as a build may take, and this much more.
_SPARE_SECONDS = 900


class Problem(StrEnum):
    """Anyone may read these words."""

    STOPPED = "stopped"
    UNKNOWN = "unknown"
    DISK = "disk nearly full"
    STORE = "store unreadable"
    HUNG = "hung"
    NO_SANDBOX = "no sandbox"
    FAILING = "failing"
    CHECKS_STUCK = "checks stuck"
    ROUND_STUCK = "round stuck"


ADVICE = {
    Problem.STOPPED: "No server is running. Start one with: arena serve",
    Problem.UNKNOWN: "The server is just starting, or is of an older release, which does not say how it is.",
    Problem.DISK: "The disk is nearly full, so a server takes no uploads and plays no boards. Make room.",
    Problem.STORE: "The server cannot read its store. Its log says why.",
    Problem.HUNG: "The server shows no sign of life. Unless it is just starting, restart it.",
    Problem.NO_SANDBOX: "The server has no sandbox, so it takes no uploads. The start of its log says why.",
    Problem.FAILING: "Some of the server's work is failing, and it keeps trying. Its log says why.",
    Problem.CHECKS_STUCK: "Uploads are waiting, and no check has ended for a long time. Restart the server.",
    Problem.ROUND_STUCK: "The round in play has not moved for a long time. Restart the server.",
}


def problems_of(store: Store, pulse: Pulse | None) -> list[Problem]:
    """The likeliest cause of the others comes first. It is quick, so anyone may ask."""
    problems = [Problem.DISK] if room_left(store).is_nearly_full else []
    if pulse is None:
        return [Problem.STOPPED, *problems]
    if not pulse.taken:
        return [*problems, Problem.UNKNOWN]
    now = time.time()
    if now - pulse.taken > _PULSE_SECONDS or now - pulse.duties_seen > _DUTY_SECONDS:
        return [*problems, Problem.HUNG]
    if not pulse.takes_uploads and not results_are_final(store):
        return [*problems, Problem.NO_SANDBOX]
    if now - pulse.failed < _FAILURE_SECONDS:
        problems.append(Problem.FAILING)
    if Problem.DISK in problems:  # its work is paused, and not stuck
        return problems
    long_ago = now - Settings.of(store).conditions.limits.build_seconds - _SPARE_SECONDS
    waiting = Teams(store).waiting()
    if waiting and max(pulse.started, pulse.checked, waiting[0].received) < long_ago:
        problems.append(Problem.CHECKS_STUCK)
    playing = round_in_play(store)
    if playing and max(pulse.started, pulse.played, playing.began) < long_ago:
        problems.append(Problem.ROUND_STUCK)
    return problems


def in_a_word(problems: list[Problem]) -> str:
    return problems[0].value if problems else OK


def round_in_play(store: Store) -> Round | None:
    last = store.last_round()
    return last if last and not store.has_ended(last) else None
