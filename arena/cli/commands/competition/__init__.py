"""`arena competition ...`: the organiser's commands. They work while the competition is being served."""

import typer

from arena.cli.commands.competition import enrol, joining, notices, records, status, teams, terms
from arena.cli.options import TakesAField

competition = typer.Typer(
    name="competition",
    help="Teams, tokens, rules, deadlines and grades for `arena serve`.",
    no_args_is_help=True,
)
competition.command("set", cls=TakesAField)(terms.amend)
competition.command()(notices.announce)
for command in (
    *(
        status.status,
        enrol.enrol,
        teams.teams,
        teams.token,
        teams.revoke,
        teams.extend,
        teams.withdraw,
        teams.rename,
        teams.remove,
        teams.erase,
    ),
    *(joining.approve, joining.turn_away, joining.moderator),
    *(terms.abandon, terms.final, records.table, records.history, records.look_alikes, records.sources),
):
    competition.command()(command)
