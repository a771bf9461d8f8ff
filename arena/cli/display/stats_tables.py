"""Statistics, for a terminal."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from arena.analysis.integrity.later_legs import LaterLegs
from arena.analysis.integrity.synergy import Synergy
from arena.analysis.stats import BotStats, Results, Stats
from arena.cli.console import print_result, print_table
from arena.records.wording import counted, interval, pence, words

_SHORT = {"royal": "roy.", "declared": "decl.", "abundance": "abund."}
_ROLES = ("caller", "partner", "defender")


def show_field(stats: Stats) -> None:
    bots = [bot for bot in stats.bots if bot.hands]
    print_result(f"{counted(len(bots), 'bot')}, {counted(stats.boards, 'board')}", "bold")
    made = [call for call, count in stats.field.calls.items() if count]
    _table(
        "Calls made in 100 hands",
        ["Bot", *(">" + " ".join(_SHORT.get(word, word) for word in words(call).split()) for call in made)],
        [[bot.name, *(f"{100 * bot.calls[call] / bot.hands:.1f}" for call in made)] for bot in bots],
    )
    _table(
        "By role: games won, and pence a game",
        ["Bot", *(f">As {role}" for role in _ROLES)],
        [[bot.name, *(_brief(bot.roles.get(role)) for role in _ROLES)] for bot in bots],
    )
    declared = [
        [
            words(contract),
            f"{found.games // (2 if role == 'partner' else 1):,}",
            _percent(found),
            pence(found.mean),
        ]
        for contract, roles in stats.field.contracts.items()
        for role, found in roles.items()
        if role != "defender" and role != "all_passed"
    ]
    _table("By contract", ["Contract", ">Games", ">Made", ">Pence to a caller"], declared)
    places = list(stats.field.places)
    _table(
        "By seat: pence a game",
        ["Bot", *(f">{place.title()}" for place in places)],
        [[bot.name, *(pence(bot.places[place].mean) for place in places)] for bot in bots],
    )
    _table(
        "Passes with a hand that a rival called",
        ["Bot", ">Hands", ">Cost a hand", ">Cost a game"],
        [[bot.name, *_pass_cost(bot, list(bot.passes))] for bot in bots],
    )
    _show_conduct(bots)
    show_leads(stats.synergy, stats.later_legs)


def show_bot(stats: Stats, bot: BotStats) -> None:
    print_result(f"{bot.name}: {counted(bot.hands, 'hand')}", "bold")
    field = stats.field
    _table(
        "Calls",
        ["Call", ">Times", ">In 100 hands", ">The field"],
        [
            [
                words(call),
                f"{count:,}",
                f"{100 * count / bot.hands:.1f}",
                f"{100 * field.calls[call] / field.hands:.1f}",
            ]
            for call, count in bot.calls.items()
            if field.calls[call]
        ],
    )
    _show_results("By role", bot.roles, field.roles)
    _show_results("By contract", _by_contract(bot), _by_contract(field))
    _show_results("By seat", bot.places, field.places)
    _table(
        "Passes with a hand that a rival called. A negative cost is a good pass",
        ["The rival's call", ">Hands", ">Cost a hand", ">Cost a game"],
        [[words(call), *_pass_cost(bot, [call])] for call in bot.passes],
    )
    _show_conduct([bot])
    show_leads(stats.synergy, stats.later_legs)


def _table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str | Text]]) -> None:
    if rows:
        print_result(f"\n{title}\n", "bold")
        print_table(headings, rows)


def _percent(results: Results) -> str:
    return f"{results.success or 0:.0%}"


def _brief(results: Results | None) -> str:
    return "-" if results is None else f"{_percent(results)} {pence(results.mean):>7}"


def _by_contract(bot: BotStats) -> dict[str, Results]:
    return {
        contract if role == "all_passed" else f"{contract}, {role}": results
        for contract, roles in bot.contracts.items()
        for role, results in roles.items()
    }


def _show_results(title: str, own: Mapping[str, Results], field: Mapping[str, Results]) -> None:
    _table(
        title,
        ["", ">Games", ">Won", ">Pence", ">A game", ">The field"],
        [
            [
                words(label),
                f"{r.games:,}",
                _percent(r),
                pence(r.pence, 0),
                pence(r.mean),
                pence(field[label].mean),
            ]
            for label, r in own.items()
        ],
    )


def _pass_cost(bot: BotStats, calls: Sequence[str]) -> list[str]:
    hands, cost = sum(bot.passes[call].hands for call in calls), sum(bot.passes[call].cost for call in calls)
    return [f"{hands:,.0f}", pence(cost / hands if hands else None), pence(cost / bot.hands)]


def _show_conduct(bots: Sequence[BotStats]) -> None:
    rows = []
    for bot in bots:
        used = bot.thinking
        faults = ", ".join(f"{count:,} {kind}" for kind, count in bot.faults.items())
        measured = [
            f"{1000 * used.cpu_seconds / max(used.decisions, 1):.3f} ms",
            f"{used.slowest_request_seconds:.2f} s",
            f"{used.startup_seconds / max(used.starts, 1):.2f} s",
            f"{used.peak_memory >> 20:,} MiB",
        ]
        conduct = f"{faults} ({bot.penalties:,}d)" if faults else "none"
        rows.append([bot.name, *(measured if used.starts else ["-"] * len(measured)), conduct])
    _table(
        "Thinking and faults", ["Bot", ">CPU/decision", ">Slowest batch", ">Start", ">Memory", "Faults"], rows
    )


def show_leads(synergy: Synergy, later_legs: LaterLegs) -> None:
    _show_synergy(synergy)
    print_result("\nLater legs\n", "bold")
    for lead in later_legs.leads:
        print_result(
            f"{lead.bot} does better in a board's later legs than in its first: {pence(lead.pence)} "
            f"pence a game ({interval(lead.low, lead.high)}). It may be hearing about the cards.",
            "yellow",
        )
    outcome = "These are leads, not verdicts: read the games" if later_legs.leads else "Nothing unusual"
    tested = f"{outcome}. This allows for the {counted(later_legs.tests, 'test')} made."
    print_result(tested if later_legs.tests else "Too little evidence to test any bot.")


def _show_synergy(synergy: Synergy) -> None:
    print_result("\nPair synergy\n", "bold")
    if not synergy.tests:
        print_result("Too little evidence to test any pair.")
        return
    for soft in synergy.soft_defences:
        print_result(
            f"{soft.defender} defends softly against {soft.caller}: {soft.tricks:.2f} fewer tricks a game"
            f" ({soft.low:.2f} to {soft.high:.2f}).",
            "yellow",
        )
    for lead in synergy.leads:
        one, other = lead.bots
        claim = {
            "at_one_table": f"{one} and {other} each gain when they share a table",
            "at_expense": f"{one} gains at the expense of {other}",
            "as_partners": f"{one} and {other} each gain as partners",
        }[lead.kind]
        print_result(
            f"{claim}: {pence(lead.pence)} pence a game ({interval(lead.low, lead.high)}).", "yellow"
        )
    outcome = "These are leads, not verdicts: read the games"
    if not synergy.leads and not synergy.soft_defences:
        outcome = "Nothing unusual"
    print_result(f"{outcome}. This allows for the {counted(synergy.tests, 'test')} made.")
    if synergy.first_board > 1:
        print_result(f"There are too many versions to test, so this begins at board {synergy.first_board:,}.")
    if "at_expense" not in synergy.kinds_tested and synergy.leads:
        print_result("Among four bots, a pair that gains as partners cannot be told from the other two.")
