"""Checks that published standings follow from the games."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.analysis.ratings.standings import Evidence, Standing, standings_of
from arena.errors import CheckFailed
from arena.records.store import RunKind, Store
from arena.tournament.audit.published import Published
from arena.tournament.kinds import run_of

_FIGURES = ("games", "faults", "score", "low", "high", "rank")
# Standings from the first release lack some of these. Whichever are given are checked.
_RUN_FIGURES = ("games", "boards_planned", "duplicate_gain", "settled_places", "open_places", "rated_boards")
_TEAM_FIGURES = ("team", "team_rank", "best_team_rank", "worst_team_rank")
# A range of ranks rests on random draws, which differ a little from one machine's arithmetic to another's.
_LESS_CAUTION, _MORE_CAUTION = 0.9, 1.1


def audit_standings(store: Store, published: Published, path: Path) -> None:
    try:
        _check_counts(store, published)
        _check_figures(_evidence(store, published), published)
    except ValueError as error:
        raise CheckFailed(f"{path}: {error}.") from None


def taken_on_trust(store: Store, published: Published) -> Iterator[str]:
    """What the games cannot show to be right."""
    rounds = published.rounds
    for words, chosen in (
        ("the deals of {}, which came from a file", [r for r in rounds if r.deals_file]),
        (
            "the deals of {}, whose secret is still sealed",
            [r for r in rounds if not (r.secret or r.deals_file)],
        ),
        ("which boards were finished in {}", [r for r in rounds if r.abandoned or not r.secret]),
        (
            "who should have met whom in {}, which these standings do not say",
            [r for r in rounds if not r.field],
        ),
    ):
        if chosen:
            yield words.format(f"round{'s' * (len(chosen) > 1)} {', '.join(str(r.round) for r in chosen)}")
    out = {*published.disqualified, *(name for r in rounds for name in r.replaced)} | {
        row.name for row in published.standings if row.disqualified
    }
    if out:
        yield f"why these were disqualified or replaced: {', '.join(sorted(out))}"
    if store.kind is RunKind.COMPETITION:
        yield "which teams were withdrawn, and which version is each team's entry"
    if store.kind is RunKind.COMPARISON:
        yield "the comparison's verdict, and the board at which it stopped"


def _check_counts(store: Store, published: Published) -> None:
    played = store.boards_by_round()
    for given in published.rounds:
        if given.boards_played not in (None, found := played.get(given.round, 0)):
            raise ValueError(
                f"it gives round {given.round} {given.boards_played} boards, and the games have {found}"
            )
    if published.boards != store.boards_played():
        raise ValueError(f"it counts {published.boards} boards, and the games have {store.boards_played()}")


def _evidence(store: Store, published: Published) -> Evidence:
    run = run_of(store)
    evidence = run.other_tables().get(published.table or "", run).evidence()
    ids, listed = (
        {name: entrant for entrant, name in store.names().items()},
        [row.name for row in published.standings],
    )
    anchors: list[str] = []
    if store.kind is RunKind.COMPETITION:
        anchors = [store.names()[entrant] for entrant in evidence.anchors]
    elif unlisted := {store.names()[entrant] for entrant in evidence.listed} - set(listed):
        raise ValueError(f"it has no row for '{min(unlisted)}', who played")
    if published.anchors is not None and set(published.anchors) != set(anchors):
        raise ValueError("it does not measure the ratings against the house bots of this kind of run")
    if strangers := [name for name in listed if name not in ids or listed.count(name) > 1]:
        raise ValueError(f"its row for '{strangers[0]}' is doubled, or is for no entrant")
    return replace(evidence, listed=[ids[name] for name in listed], anchors=[ids[name] for name in anchors])


def _check_figures(evidence: Evidence, published: Published) -> None:
    narrow, wide = standings_of(evidence, _LESS_CAUTION), standings_of(evidence, _MORE_CAUTION)
    run = published.model_dump(exclude_unset=True)
    _compare("the run", run, {key: getattr(narrow, key) for key in _RUN_FIGURES if key in run})
    rows = {row.name: (row, other) for row, other in zip(narrow.standings, wide.standings, strict=True)}
    for given in published.standings:
        (row, cautious), figures = rows[given.name], given.model_dump(exclude_unset=True)
        _compare(f"'{row.name}'", figures, {key: getattr(row, key) for key in _FIGURES})
        _check_range(figures, row, cautious, "best_rank", "worst_rank")
        if published.table is not None or not figures.keys().isdisjoint(_TEAM_FIGURES):
            _compare(f"'{row.name}'", figures, {"team_rank": row.team_rank})
            _check_range(figures, row, cautious, "best_team_rank", "worst_team_rank")
            # A log has only the names of versions.
            if not (row.team and re.fullmatch(rf"{re.escape(given.team or '')}( v\d+)?", row.name)):
                _compare(f"'{row.name}'", figures, {"team": row.team})
    if [row.name for row in published.standings] != [row.name for row in narrow.standings]:
        raise ValueError("its rows are not in the order of their ranks")
    if published.winners or (published.winners is not None and narrow.winners):
        leaders = [row.team for row in published.standings if rows[row.name][0].team_rank == 1]
        _compare("the run", run, {"winners": leaders})
    if len(published.head_to_head) != len(narrow.head_to_head):
        raise ValueError("it does not have a head-to-head difference for each pair")
    for given_pair, pair in zip(published.head_to_head, narrow.head_to_head, strict=True):
        figures = {key: value for key, value in vars(pair).items() if key != "more_boards"}
        _compare(f"'{pair.ahead}' over '{pair.behind}'", given_pair, figures)


def _check_range(given: Mapping[str, Any], narrow: Standing, wide: Standing, *keys: str) -> None:
    for key in keys:
        ends = sorted(end for end in (getattr(narrow, key), getattr(wide, key)) if end is not None)
        if given.get(key) not in (range(ends[0], ends[-1] + 1) if ends else [None]):
            _compare(f"'{narrow.name}'", given, {key: getattr(narrow, key)})


def _compare(whose: str, given: Mapping[str, Any], due: Mapping[str, Any]) -> None:
    for key, value in due.items():
        claimed = given.get(key)
        are_numbers = isinstance(claimed, int | float) and isinstance(value, int | float)
        if not (value - 1e-6 <= claimed <= value + 1e-6 if are_numbers else claimed == value):
            raise ValueError(f"it gives {whose} the {key} {claimed!r}, and the games give {value!r}")
