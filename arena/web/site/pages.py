"""Renders the pages, for the static site and the server alike."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from arena import __version__
from arena.analysis.highlights import BoardResult, best_and_worst, biggest_swings, rating_history
from arena.analysis.ratings.standings import Standing, Standings, by_secret, standings_of
from arena.analysis.stats import StatsBook
from arena.competition.notices import notices_of
from arena.inputs.text import printable
from arena.records.store import Store
from arena.records.store.game_tables import FaultRow
from arena.records.store.summaries import last_board_played, latest_faults_of_each
from arena.records.wording import contract_words, counted, holding_words, listed, pence, result_words, words
from arena.rules import SUITS, Contract, HouseRules
from arena.rules.settlement import amount
from arena.tournament.kinds import Run
from arena.web import public
from arena.web.site.answer import answer_in_words
from arena.web.site.charts import Scale
from arena.web.site.organisers_pages import read_pages
from arena.web.site.replay_data import FAULT_WORDS

if TYPE_CHECKING:
    from arena.web.site.markdown import Article

# More would make the grid and the chart unreadable, and the front page heavy.
_IN_THE_GRID = 12
_IN_THE_CHART = 8
_SWINGS = 6
_ROUNDS = 5
_BOARDS_OF_A_BOT = 5
_FAULTS_OF_A_BOT = 20


def _pence(value: float | None, places: int = 2) -> str:
    return pence(value, places).replace("-", "–" if value is None else "−")


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{max(1, round(size / 1e3))} kB"


def _stakes(rules: HouseRules) -> dict[Contract, int]:
    """What each defender pays when a contract is just made."""
    called = [contract for contract in Contract if contract >= Contract.PROP_AND_COP]
    return {contract: amount(contract, contract.tricks, rules) for contract in called}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("arena.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value, "\n") if type(value) is str else value,
    )
    templates.filters |= {"pence": _pence, "words": words, "counted": counted, "number": "{:,}".format}
    templates.filters |= {"contract_words": contract_words, "result_words": result_words}
    templates.filters |= {
        "holding_words": holding_words,
        "size": _size,
        "shell": shlex.quote,
        "listed": listed,
    }
    templates.globals |= {"Scale": Scale, "SUITS": SUITS, "version": __version__, "stakes_of": _stakes}
    templates.globals |= {"is_alone": False, "unfinished": None, "FAULT_WORDS": FAULT_WORDS}
    return templates


def render(template: str, title: str, live: Mapping[str, Any] | None, root: str = "", **facts: object) -> str:
    """`live` is what a server says of its competition. `root` leads from the page to the site's top."""
    usual = {
        "page": "index.html" if template == "comparison.html" else template,
        "pages": live["pages"] if live else {},  # the titles of the organiser's, by name
        "notices": live["notices"] if live else [],
    }
    return _templates().get_template(template).render(usual | facts, title=title, live=live, root=root)


def _versions_in_order(store: Store, table: Standings) -> dict[str, list[Standing]]:
    """The rows of each bot that has several versions in the table."""
    names, rows = store.names(), {row.name: row for row in table.standings}
    lines = defaultdict[str, list[Standing]](list)
    for entrant in store.entrants().values():
        if names[entrant.id] in rows:
            lines[entrant.name].append(rows[names[entrant.id]])
    return {name: line for name, line in lines.items() if len(line) > 1}


class Report:
    """Renders the pages for one moment of a store. Only a comparison's front page needs it still open."""

    def __init__(self, run: Run, live: Mapping[str, Any] | None = None) -> None:
        store, evidence = run.store, run.evidence()
        self._notices = notices_of(store)
        self._pages = read_pages(store.folder).titles
        self.other_tables = list(run.other_tables())
        self._sittings = evidence.sittings
        self._rated_chairs = evidence.method.rated_chairs
        self.standings = standings_of(evidence)
        self.ids = {name: entrant for entrant, name in store.names().items()}
        self.live = live
        self._rules = store.rules
        self._has_anchors = bool(evidence.anchors)
        self._comparison = run.comparison()
        self._unfinished = run.unfinished()
        self._unplayed = run.unplayed_ranges()
        self._has_gauntlet = any(round_.companions for round_ in store.rounds())
        self._last_board = last_board_played(store)
        self._faults = latest_faults_of_each(store, _FAULTS_OF_A_BOT)
        self._has_copies = evidence.boards_with_copies() > 0
        self._answer = answer_in_words(self.standings, evidence.is_over, run.reservation())
        self.news = run.news()
        leaders = [row.name for row in self.standings.standings if row.score is not None][:_IN_THE_CHART]
        history = rating_history(evidence, [self.ids[name] for name in leaders])
        lines = {name: history[self.ids[name]] for name in leaders}
        self._history = {name: points for name, points in lines.items() if len(points) > 1}
        self._versions = _versions_in_order(store, self.standings)
        first_rated = int(self._sittings.board.min(initial=2**62))
        first_searched = self._last_board - run.boards_searched_for_swings + 1
        self._swings = biggest_swings(store, _SWINGS, max(first_rated, first_searched))
        self._gaps: dict[tuple[str, str], tuple[float, float, float]] = {}
        for pair in self.standings.head_to_head:
            self._gaps[pair.ahead, pair.behind] = (pair.difference, pair.low, pair.high)
            self._gaps[pair.behind, pair.ahead] = (-pair.difference, -pair.high, -pair.low)

    def standings_json(self) -> str:
        return json.dumps(public.STANDINGS.of(self.standings.as_json()))

    def front_page(self, downloads: Mapping[str, int]) -> str:
        """`downloads` has the size of each log."""
        measured = [row.name for row in self.standings.standings if row.low is not None]
        return self._render(
            "comparison.html" if self._comparison else "index.html",
            answer=self._answer,
            news=self.news,
            grid=measured[:_IN_THE_GRID],
            history=self._history,
            versions=self._versions,
            swings=self._swings,
            rules=self._rules,
            dealt=by_secret(self.standings.rounds),
            rounds=by_secret(self.standings.rounds)[-_ROUNDS:],
            downloads=downloads,
        )

    def table_page(self) -> str:
        """For a table that is not the present one."""
        measured = [row.name for row in self.standings.standings if row.low is not None]
        return self._render("table.html", root="../", grid=measured[:_IN_THE_GRID])

    def best_and_worst(self, entrant: int) -> tuple[list[BoardResult], list[BoardResult]]:
        return best_and_worst(self._sittings, entrant, _BOARDS_OF_A_BOT, self._rated_chairs)

    def latest_faults(self, entrants: Iterable[int]) -> list[FaultRow]:
        faults = [fault for entrant in entrants for fault in self._faults.get(entrant, [])]
        return sorted(faults, key=lambda fault: -fault.board)

    def bot_page(self, name: str, stats: StatsBook) -> str:
        best, worst = self.best_and_worst(self.ids[name])
        bot = stats.bot(self.ids[name]) if self.ids[name] in stats.names else None  # they may be older
        return self._render(
            "bot.html",
            root="../",
            name=name,
            row=next((row for row in self.standings.standings if row.name == name), None),
            bot=bot if bot and bot.hands else None,
            field=stats.field,
            best=best,
            worst=worst,
            faulted=self.latest_faults([self.ids[name]]),
        )

    def rules_page(self) -> str:
        return self._render("rules.html", rules=self._rules)

    def organisers_page(self, name: str, article: "Article") -> str:
        return self._render("article.html", root="../", article=article, page=f"pages/{name}.html")

    def replay_page(self) -> str:
        boards = self._sittings.board
        first = self._swings[0].board if self._swings else int(boards[0]) if len(boards) else 1
        if self._comparison and self._comparison.differed_most:
            first = self._comparison.differed_most[0].board
        return self._render(
            "replay.html",
            first=first,
            last=self._last_board,
            unplayed=self._unplayed,
            has_gauntlet=self._has_gauntlet,
        )

    def _render(self, template: str, root: str = "", **facts: object) -> str:
        table = self.standings
        facts |= {"table": table, "ids": self.ids, "gaps": self._gaps, "has_anchors": self._has_anchors}
        # In the grid a team goes by its place, and a house bot by a letter.
        marks: dict[str, object] = {row.name: place for place, row in enumerate(table.teams, start=1)}
        marks |= dict(
            zip((row.name for row in table.standings if not row.team), ascii_lowercase, strict=False)
        )
        facts |= {"other_tables": self.other_tables, "marks": marks, "has_copies": self._has_copies}
        facts |= {"comparison": self._comparison, "unfinished": self._unfinished}
        facts |= {"pages": self._pages, "notices": self._notices}
        return render(template, table.name, self.live, root, **facts)
