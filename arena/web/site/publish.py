"""Writes a tournament as a site that works from a file or any static host."""

import gzip
import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from typing import TextIO

from arena.analysis.stats import StatsBook
from arena.cache import lease, unless_leased
from arena.competition.play.phases import current_final
from arena.errors import ArenaError
from arena.records.formats.jsonl import write_jsonl
from arena.records.formats.pbn import write_pbn
from arena.records.formats.tabular import COLUMNS, game_rows, write_csv, write_csv_rows
from arena.records.store import Store
from arena.records.store.games import stored_deals, stored_games
from arena.results import run_of
from arena.web import STATIC, public
from arena.web.site.organisers_pages import PAGES, OrganisersPages, read_pages
from arena.web.site.pages import Report
from arena.web.site.replay_data import boards_script, file_of

_MARKER = "static/site.css"
# A site that an earlier release wrote may have a `pages` of its owner's, which lacks this.
_PAGES_MARKER = f"{PAGES}/published.txt"
# Publishing again replaces these, and leaves whatever else the folder has: a .git, say.
_OURS = (
    "static",
    "boards",
    "bots",
    "logs",
    "replay.html",
    "rules.html",
    "standings.json",
    "index.html",
    "tables",
)


def narrow_to_final(store: Store) -> set[int]:
    """Hides from this reader all that came before the final. Returns the entrants that it concerns."""
    final = current_final(store) if run_of(store).has_teams else None
    if final is None or not final.last.is_revealed:
        raise ArenaError(
            f"{store.folder} has no final that is over and counts. Without --table, all its results are "
            "published."
        )
    store.begin_at(final.stages[0])
    evidence = run_of(store).evidence()
    return {*evidence.listed, *evidence.sittings.who_played()}


def publish(
    store: Store,
    site: Path,
    with_notes: bool,
    progress: Callable[[int], None],
    entrants: Collection[int] | None = None,
) -> list[str]:
    """Returns warnings about the organiser's pages.

    `progress` hears how many boards have been written. If `entrants` are given, only they get pages.
    """
    written = read_pages(store.folder)
    public.withhold_boards(store)
    private = run_of(store).private_entrants()
    authors = {name for entrant, name in store.names().items() if with_notes and entrant not in private}
    with _drafting(site, has_pages=bool(written.articles)) as draft:
        for file in filter(Path.is_file, STATIC.rglob("*")):  # not their modes: the install may be read-only
            copy = draft / "static" / file.relative_to(STATIC)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        for folder in ("boards", "bots", "logs", "tables"):
            (draft / folder).mkdir()
        _write_games(store, draft, authors, progress)
        report, stats = Report(run_of(store)), StatsBook(store)
        downloads = {path.name: path.stat().st_size for path in sorted((draft / "logs").iterdir())}
        pages = {
            f"bots/{id_}.html": report.bot_page(name, stats)
            for name, id_ in report.ids.items()
            if entrants is None or id_ in entrants
        }
        pages |= {"index.html": report.front_page(downloads), "replay.html": report.replay_page()}
        pages["rules.html"] = report.rules_page()
        # Beside the log too, so that the front page's command works in a copy of that folder.
        pages["standings.json"] = pages["logs/standings.json"] = report.standings_json()
        for name, run in run_of(store).other_tables().items():
            other = Report(run)
            pages[f"tables/{name}.html"] = other.table_page()
            pages[f"tables/{name}.json"] = other.standings_json()
        for name, text in pages.items():
            (draft / name).write_text(text, encoding="utf-8")
        if written.articles:
            _write_organisers_pages(written, report, draft)
    return written.problems


def _write_organisers_pages(written: OrganisersPages, report: Report, draft: Path) -> None:
    (draft / PAGES).mkdir()
    (draft / _PAGES_MARKER).write_text("`arena publish` wrote this folder, and will replace it.\n")
    for name, article in written.articles.items():
        (draft / PAGES / f"{name}.html").write_text(report.organisers_page(name, article), encoding="utf-8")
    for name, picture in written.pictures.items():
        shutil.copyfile(picture, draft / PAGES / name)


def _write_games(store: Store, draft: Path, authors: set[str], progress: Callable[[int], None]) -> None:
    with ExitStack() as open_files:

        def packed(name: str) -> TextIO:
            return open_files.enter_context(gzip.open(draft / "logs" / name, "wt", 3, "utf-8", newline=""))

        log, table, written = packed("games.jsonl.gz"), packed("games.csv.gz"), 0
        write_csv(COLUMNS, [], table)
        for number, records in groupby(stored_games(store), key=lambda record: file_of(record.board or 0)):
            games = [public.as_seen_by(record, authors) for record in records]
            (draft / "boards" / f"{number}.js").write_text(boards_script(games), encoding="utf-8")
            write_jsonl(games, log)
            write_csv_rows(game_rows(games), table)
            written += len({game.board for game in games})
            progress(written)
        write_pbn(store.name, stored_deals(store), packed("deals.pbn.gz"))


@contextmanager
def _drafting(site: Path, has_pages: bool) -> Iterator[Path]:
    if site.exists() and not site.is_dir():
        raise ArenaError(f"{site} is a file. A site needs a folder.")
    in_the_way = [name for name in _OURS if (site / name).exists()]
    drafts = [path for path in site.glob(".draft-*") if path.name[7:].isdecimal() and path.is_dir()]
    # A kill may have come just as the old pages were being moved into the draft.
    is_ours = (site / _MARKER).exists() and (site / "standings.json").exists()
    if in_the_way and not (is_ours or any((old / "index.html").exists() for old in drafts)):
        raise ArenaError(f"{site} has its own '{in_the_way[0]}', which would be lost. Choose another folder.")
    pages_are_ours = (site / _PAGES_MARKER).exists()
    if has_pages and (site / PAGES).exists() and not pages_are_ours:
        raise ArenaError(f"{site} has its own '{PAGES}', which would be lost. Choose another folder.")
    for old in drafts:
        with unless_leased(old) as is_abandoned:
            if is_abandoned:
                shutil.rmtree(old, ignore_errors=True)
    draft = site / f".draft-{os.getpid()}"
    draft.mkdir(parents=True)
    lease(draft)
    try:
        yield draft
        if pages_are_ours:
            (site / PAGES).rename(draft / f"old-{PAGES}")
        if has_pages:
            (draft / PAGES).rename(site / PAGES)
        for name in _OURS:
            if (site / name).is_dir():
                (site / name).rename(draft / f"old-{name}")
            (draft / name).replace(site / name)
    finally:
        shutil.rmtree(draft)
