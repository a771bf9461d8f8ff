"""The sentence with which the front page opens: who leads, and whether that is certain."""

from arena.analysis.ratings.standings import Standings
from arena.records.wording import listed

_RIVALS_NAMED = 2


def answer_in_words(
    table: Standings, is_over: bool, reservation: str | None = None
) -> tuple[str, str] | None:
    """Nothing, if nobody has a rating. It rests on the same ranges of ranks as the table does."""
    rated = [row for row in table.teams if row.team_rank]
    if not rated:
        return None
    leaders = [row.name for row in rated if row.team_rank == 1]
    if leaders[1:]:
        return f"{_some_of(leaders)} are level at the top.", "The games do not tell them apart."
    leader, *others = rated
    news = f"{leader.name} {'comes first' if is_over else 'leads'}."
    rivals = [row.name for row in others if row.best_team_rank == 1]
    if len(table.teams) == 1:
        return news, "It has no rival."
    out = [row for row in table.teams if row.is_out]
    if len(out) == len(table.teams) - 1:
        state = "disqualified" if all(row.disqualified for row in out) else "out"
        names = _some_of([row.name for row in out])
        return news, f"It has no rival left: {names} {'are' if out[1:] else 'is'} {state}."
    if leader.worst_team_rank == 1 or 1 in table.settled_places:
        if reservation:
            return news, f"Its lead looks clear, but {reservation}."
        return news, "That is certain, with 95% confidence."
    if rivals:
        return news, f"That is not certain: it is too close to call against {_some_of(rivals)}."
    return news, "That is not certain: too few boards have been played."


def _some_of(names: list[str]) -> str:
    more = len(names) - _RIVALS_NAMED
    return listed([*names[:_RIVALS_NAMED], f"{more} others"] if more > 1 else names)
