"""Checks that published standings follow from the games. `claims.py` names whatever is not checked here."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.analysis.ratings.sittings import load_sittings
from arena.analysis.ratings.standings import Evidence, Standing, Standings, standings_of
from arena.audit.claims import Claims, TableClaims
from arena.audit.published import Published
from arena.audit.rounds import check_logged_rounds, check_stored_rounds
from arena.errors import CheckFailed
from arena.records.record import LEGS
from arena.records.store import Store
from arena.records.wording import counted, listed
from arena.results import run_of
from arena.results.log import team_of
from arena.tournament.kinds import Run

# The fields that must be just what the games give.
_OF_THE_TABLE = (
    *("kind", "boards", "games", "first_rated_board", "rated_boards", "duplicate_gain"),
    *("settled_places", "open_places", "against", "companions"),
)
_OF_A_ROW = ("games", "faults", "score", "low", "high", "rank", "team_rank")
_OF_A_PAIR = ("ahead", "behind", "difference", "low", "high")
_RANGES = ("best_rank", "worst_rank", "best_team_rank", "worst_team_rank")
# A range of ranks rests on random draws, which differ a little from one machine's arithmetic to another's.
_LESS_CAUTION, _MORE_CAUTION = 0.9, 1.1


class StandingsAudit(NamedTuple):
    table: str  # which one was checked, in words
    not_checked: list[str]


def audit_standings(store: Store, published: Published, path: Path, is_rebuilt: bool) -> StandingsAudit:
    """The store's games must have been audited. It `is_rebuilt` if it was made from a log and this file."""
    if not is_rebuilt and 0 < published.rounds_left_out < len(store.rounds()):
        store.begin_at(store.rounds()[published.rounds_left_out])
    claims, names, run = TableClaims(published), store.names(), run_of(store)
    seated = {
        round_.id: {names[entrant] for entrant in load_sittings(store, round_.boards).who_played()}
        for round_ in store.rounds()
    }
    try:
        evidence = _evidence(run, published, is_rebuilt)
        if is_rebuilt:
            check_logged_rounds(claims, run, seated)
        else:
            check_stored_rounds(claims, evidence.rounds)
        is_ended_unseen = is_rebuilt and _claims_an_end_with_no_final(evidence, published)
        if is_ended_unseen:
            evidence = replace(evidence, table="final", is_over=not any(r.stage for r in published.rounds))
        due = standings_of(evidence)
        _check_roles(claims, due, set[str]().union(*seated.values()))
        _check_rows(claims, due, evidence, run.has_teams)
        _check_pairs(claims, due)
        _check_table(claims, due, evidence)
        if not is_ended_unseen:
            claims.tick("table", "winners")
    except ValueError as error:
        raise CheckFailed(f"{path}: {error}.") from None
    return StandingsAudit(
        _table_in_words(evidence), [*_taken_on_trust(published), *run.beyond_audit, *claims.not_checked()]
    )


def _evidence(run: Run, published: Published, is_rebuilt: bool) -> Evidence:
    run = run.other_tables().get(published.table or "", run)
    evidence = run.evidence()
    ids = {name: entrant for entrant, name in evidence.names.items()}
    rows = [row.name for row in published.standings]
    strangers = [name for name in rows if name not in ids or rows.count(name) > 1]
    if strangers:
        raise ValueError(f"its row for '{strangers[0]}' is doubled, or is for no entrant")
    if not run.has_teams:
        unlisted = {evidence.names[entrant] for entrant in evidence.listed} - set(rows)
        if unlisted:
            raise ValueError(f"it has no row for '{min(unlisted)}', who played")
    elif is_rebuilt:
        # A log has only the names of versions.
        entrants = dict(evidence.entrants)
        for row in published.standings:
            if row.team != row.name:
                entrants[ids[row.name]] = entrants[ids[row.name]]._replace(name=team_of(row.name))
        evidence = replace(evidence, entrants=entrants)
    listed_ids = [ids[name] for name in rows]
    sittings = run.sittings_for(listed_ids) if run.has_teams else evidence.sittings
    if evidence.table == "provisional" and published.games != LEGS * len(sittings):
        # The second release rated the boards of a void final too, if a provisional round followed it.
        with_finals = load_sittings(run.store, run.rated_boards())
        if published.games == LEGS * len(with_finals):
            sittings = with_finals
    return replace(evidence, listed=listed_ids, sittings=sittings)


def _claims_an_end_with_no_final(evidence: Evidence, published: Published) -> bool:
    """A competition of the first release ended so, as does one with no entries left. No game can show it."""
    has_no_sealed_round = all(round_.secret is not None for round_ in published.rounds)
    return published.table == "final" and evidence.table == "provisional" and has_no_sealed_round


def _check_roles(claims: TableClaims, due: Standings, played: set[str]) -> None:
    """The games show the roles only of those that played, so not that there is no idle substitute."""
    for key, names in (("anchors", due.anchors), ("substitutes", due.substitutes)):
        given = claims.fields.get(key)
        if given is None or sorted(given) != sorted(names):  # their order means nothing
            claims.compare(key, names)
    if set(due.anchors) <= played:
        claims.tick("anchors")
    if due.substitutes and set(due.substitutes) <= played:
        claims.tick("substitutes")


def _check_rows(claims: TableClaims, due: Standings, evidence: Evidence, has_teams: bool) -> None:
    @cache
    def rows_with(caution: float) -> dict[str, Standing]:
        return {row.name: row for row in standings_of(evidence, caution).standings}

    rows = {row.name: row for row in due.standings}
    for given in claims.rows:
        row = rows[given.fields["name"]]
        given.require("games", "faults", "score", "low", "high", "rank")
        _check_reasons(given, row)
        for key in _OF_A_ROW:
            given.check(key, getattr(row, key))
        for key in _RANGES:
            value = getattr(row, key)
            if value is not None and given.fields.get(key, value) != value:
                ends = [getattr(rows_with(each)[row.name], key) for each in (_LESS_CAUTION, _MORE_CAUTION)]
                if given.fields[key] in range(min(ends), max(ends) + 1):
                    continue  # it may be right, and is named as not checked
            given.check(key, value)
        given.compare("team", row.team)
        if row.games:
            given.tick("name")
        # An early team's own name may end as a version's does.
        is_unclear = has_teams and row.team == row.name != team_of(row.name)
        if row.games and not is_unclear:
            given.tick("team")
    if [given.fields["name"] for given in claims.rows] != list(rows):
        raise ValueError("its rows are not in the order of their ranks")


def _check_reasons(given: Claims, row: Standing) -> None:
    """The games show that a ranked bot was rightly ranked, but not why another one is out."""
    given.compare("disqualified", row.disqualified)
    if not row.disqualified and row.games:
        given.tick("disqualified")
    if row.unranked is None:
        given.check("unranked", None)
    elif not given.fields.get("unranked"):
        given.compare("unranked", row.unranked)


def _check_pairs(claims: TableClaims, due: Standings) -> None:
    if len(claims.pairs) != len(due.head_to_head):
        raise ValueError("it does not have a head-to-head difference for each pair")
    for given, pair in zip(claims.pairs, due.head_to_head, strict=True):
        given.require(*_OF_A_PAIR)
        for key in _OF_A_PAIR:
            given.check(key, getattr(pair, key))


def _check_table(claims: TableClaims, due: Standings, evidence: Evidence) -> None:
    claims.compare("table", due.table)
    claims.compare("winners", due.winners)
    for key in _OF_THE_TABLE:
        claims.check(key, getattr(due, key))
    if claims.fields.get("places_in_words", "") == _released_places_in_words(due, evidence.is_over):
        claims.tick("places_in_words")
    else:
        claims.check("places_in_words", due.places_in_words)


def _released_places_in_words(due: Standings, is_over: bool) -> str | None:
    """The sentence as the second release published it, which stays true however ours is reworded."""
    clauses = []
    for places, state in ((due.settled_places, "settled"), (due.open_places, "too close to call")):
        if len(places) == 1:
            clauses.append(f"place {places[0]} is {state}")
        elif places:
            clauses.append(f"places {listed(places)} are {state}")
    if not clauses:
        return None
    opening = "" if is_over else "so far, "
    return f"{opening}{', and '.join(clauses)}.".capitalize()


def _table_in_words(evidence: Evidence) -> str:
    if evidence.table == "all":
        return "the table of all the boards" if evidence.is_over else "the table of all the boards so far"
    if evidence.table == "provisional":
        finals = [round_ for round_ in evidence.rounds if round_["stage"]]
        has_finals = any(round_["first_board"] in evidence.sittings.board for round_ in finals)
        return "the provisional table" + (", in which the boards of a void final count" if has_finals else "")
    if evidence.table != "final":
        return f"the table of a void final ({evidence.table})"
    if not any(round_["stage"] and not round_["voided"] for round_ in evidence.rounds):
        return "the table of the rounds, in a competition that has no final"
    return "the table of the final" if evidence.is_over else "the table of a final that is still in play"


def _taken_on_trust(published: Published) -> Iterator[str]:
    """What the games cannot show to be right."""
    rounds = published.rounds
    if published.rounds_left_out:
        left_out = counted(published.rounds_left_out, "round")
        yield f"what came before the final: these standings leave out {left_out}"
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
