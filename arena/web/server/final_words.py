"""What a team's page says of the final."""

from arena.analysis.ratings.standings import Standing
from arena.records.store.tables import Team
from arena.records.wording import listed
from arena.web.site.pages import Report


def final_words(report: Report, team: Team, row: Standing | None) -> str | None:
    """Whether it is to come, void, in play or over, and the team's part in it."""
    table, live = report.standings, report.live or {}
    if table.table != "final":
        starts = live.get("final_starts_words")
        when = starts and f"The {'next ' if report.news else ''}final starts after {starts}."
        return " ".join(filter(None, [report.news, when])) or None
    is_over = live.get("is_final")
    if not is_over:
        state = "The final is in play."
    elif team.name in table.winners:
        state = f"The final is over, and your team has won it{', jointly' if table.winners[1:] else ''}."
    elif table.winners:
        state = f"The final is over, and was won by {listed(table.winners)}."
    else:
        state = "The final is over."
    reason = _why_out(team, row)
    if reason:
        return f"{state} Your team is out of it: {reason}."
    return state if is_over else f"{state} Your team is in it, and its rank may still change."


def _why_out(team: Team, row: Standing | None) -> str | None:
    if team.is_withdrawn:
        return "it has been withdrawn"
    if row is None:
        return "it had no entry when the final began"
    if row.disqualified:
        return "its entry is disqualified"
    return row.unranked
