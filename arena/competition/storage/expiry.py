"""Which logs and notes have expired, and their removal."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from arena.records.record import EntrantRole
from arena.records.store import Round, Store
from arena.records.store.teams import Teams
from arena.tournament.folder import first_board_of, log_folders

ROUNDS_KEPT = 20
VERSIONS_KEPT = 5


def expired_rounds(store: Store) -> dict[int, list[Round]]:
    """For each entrant, the rounds whose logs and notes it keeps no longer, from the earliest on."""
    with store.transaction(write=False):
        rounds, old = store.rounds(), _old_versions(store)
        substitutes = store.with_role(EntrantRole.SUBSTITUTE)
    played = defaultdict[int, list[Round]](list)
    for round_ in rounds:
        is_final = round_.stage or round_.was_closing_round or round_.voided
        if not is_final:
            for entrant in {*round_.entrants, *round_.companions, *substitutes}:
                played[entrant].append(round_)
    expired = {}
    for entrant, own in played.items():
        past = own if entrant in old else own[:-ROUNDS_KEPT]
        expired[entrant] = [round_ for round_ in past if round_.is_revealed]
    return expired


def _old_versions(store: Store) -> set[int]:
    """A team may go back to an early version, and then needs its logs as much as any other's."""
    teams = Teams(store)
    old = {version for versions in teams.versions().values() for version in versions[:-VERSIONS_KEPT]}
    return old - {team.entry for team in teams.all()}


def remove_logs(store: Store, expired: Mapping[int, Collection[Round]]) -> None:
    for entrant, folder in log_folders(store).items():
        if entrant in expired:
            spans = [round_.boards for round_ in expired[entrant]]
            for log in list(folder.glob("from-board-*.log")):
                board = first_board_of(log)
                if any(board in span for span in spans):
                    log.unlink()
