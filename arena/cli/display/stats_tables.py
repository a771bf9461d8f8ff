"""Statistics, for a terminal."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from arena.analysis.choices import Choice
from arena.analysis.first_difference import call_words
from arena.analysis.integrity.leads import leg_sentences, synergy_sentences
from arena.analysis.stats import BotStats, Results, Stats
from arena.cli.console import print_result, print_table
from arena.records.wording import counted, figure, interval, pence, share_words, words
from arena.rules import Call

_SHORT = {"royal": "roy.", "declared": "decl.", "abundance": "abund."}
_CHOICES_LISTED = 10  # of the losses, and of the gains
_METRICS_LISTED = 24  # for each bot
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
        "Each bot's costliest call, against a rival with the same hand",
        ["Bot", "Choice", ">Hands", ">Pence a hand", ">95%"],
        [
            [bot.name, *_choice_row(choice)]
            for bot in bots
            for choice in [choice for choice in bot.choices if choice.difference < 0][:1]
        ],
    )
    _show_conduct(bots)
    for bot in bots:
        _show_metrics(bot)
    _show_synergy(stats)
    _show_later_legs(stats)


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
    losses = [choice for choice in bot.choices if choice.difference < 0][:_CHOICES_LISTED]
    listed = losses + [choice for choice in bot.choices if choice.difference >= 0][:_CHOICES_LISTED]
    _table(
        "Its calls against a rival's in the same position. A minus means that the rival did better",
        ["Choice", ">Hands", ">Pence a hand", ">95%", ">In all"],
        [[*_choice_row(choice), pence(choice.difference * choice.hands, 0)] for choice in listed],
    )
    if len(bot.choices) > len(listed):
        print_result(f"These are the largest of {len(bot.choices):,}. For them all, add: --json", "dim")
    _show_conduct([bot])
    _show_metrics(bot)
    if stats.synergy.leads or stats.synergy.soft_defences:
        _show_synergy(stats)
    if stats.later_legs.leads:
        _show_later_legs(stats)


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


def _choice_row(choice: Choice) -> list[str]:
    own, other = (call_words(Call.parse(call)) for call in (choice.call, choice.rival_call))
    what = f"{own} where {choice.rival} {other}"
    return [what, f"{choice.hands:,}", pence(choice.difference), interval(choice.low, choice.high)]


def _show_conduct(bots: Sequence[BotStats]) -> None:
    rows = []
    for bot in bots:
        used = bot.thinking
        faults = ", ".join(f"{count:,} {kind}" for kind, count in bot.faults.items())
        measured = [
            f"{1000 * used.cpu_seconds / max(used.decisions, 1):.3f} ms",
            "-" if bot.share_of_time is None else share_words(bot.share_of_time),
            f"{used.slowest_request_seconds:.2f} s",
            f"{used.startup_seconds / max(used.starts, 1):.2f} s",
            f"{used.peak_memory >> 20:,} MiB",
        ]
        conduct = f"{faults} ({bot.penalties:,}d)" if faults else "none"
        rows.append([bot.name, *(measured if used.starts else ["-"] * len(measured)), conduct])
    _table(
        "Thinking and faults",
        ["Bot", ">CPU/decision", ">Of limit", ">Slowest batch", ">Start", ">Memory", "Faults"],
        rows,
    )


def _show_metrics(bot: BotStats) -> None:
    listed = sorted(bot.metrics[:_METRICS_LISTED], key=lambda metric: (metric.name, metric.kind))
    rows = []
    for metric in listed:
        figures = [figure(value) for value in (metric.mean, metric.least, metric.most)]
        total = "-" if metric.total is None else figure(metric.total)
        rows.append([metric.name, metric.kind, f"{metric.decisions:,}", *figures, total])
    headings = ["Metric", "Decision", ">Times", ">Mean", ">Least", ">Most", ">Total"]
    _table(f"Metrics of {bot.name}", headings, rows)
    if len(bot.metrics) > len(listed):
        print_result(f"These are the most frequent of {len(bot.metrics):,}. For them all, add: --json", "dim")


def _show_synergy(stats: Stats) -> None:
    synergy = stats.synergy
    print_result("\nPair synergy\n", "bold")
    print_result(
        "\n".join(synergy_sentences(synergy)), "yellow" if synergy.leads or synergy.soft_defences else ""
    )
    if synergy.first_board > 1:
        print_result(f"There are too many versions to test, so this begins at board {synergy.first_board:,}.")


def _show_later_legs(stats: Stats) -> None:
    legs = stats.later_legs
    print_result("\nLater legs\n", "bold")
    print_result("\n".join(leg_sentences(legs)), "yellow" if legs.leads else "")
