"""Reads the pages that an organiser has written in `DIR/pages`, and finds the pictures beside them."""

import stat
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from arena.errors import ArenaError, describe

if TYPE_CHECKING:
    from arena.web.site.markdown import Article

PAGES = "pages"
MOST_PAGES = 30  # every page of the site links to them all
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp")  # not .svg, which can hold a script
_LINK = "is a link, and links are not followed. Put a copy there instead."


@dataclass
class OrganisersPages:
    """`problems` has a sentence for the organiser about each file that is left out."""

    articles: dict[str, "Article"] = field(default_factory=dict)  # by the file's name, without its ending
    pictures: dict[str, Path] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @property
    def titles(self) -> dict[str, str]:
        return {name: article.title for name, article in self.articles.items()}


def read_pages(results_folder: Path) -> OrganisersPages:
    """It is quick unless a file has changed."""
    folder, found = results_folder / PAGES, OrganisersPages()
    try:
        paths = _listing(folder)
    except (ArenaError, OSError) as error:
        return OrganisersPages(problems=[f"No page is shown: {describe(error)}"])
    for path in paths:
        try:
            _add(found, path)
        except (ArenaError, OSError) as error:
            found.problems.append(f"A file is not shown: {describe(error)}")
    return found


def _listing(folder: Path) -> list[Path]:
    if folder.is_symlink():
        raise ArenaError(f"{folder} {_LINK}")
    if not folder.exists():
        return []
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _add(found: OrganisersPages, path: Path) -> None:
    facts, ending = path.lstat(), path.suffix.lower()
    if stat.S_ISLNK(facts.st_mode):
        raise ArenaError(f"{path} {_LINK}")
    if not stat.S_ISREG(facts.st_mode) or ending not in (".md", *PICTURE_ENDINGS):
        raise ArenaError(f"{path} is not a file that ends in .md, or in one of {' '.join(PICTURE_ENDINGS)}.")
    if not path.name.isprintable():
        raise ArenaError(f"the name {path.name!a} cannot be part of an address. Rename it.")
    if ending in PICTURE_ENDINGS:
        found.pictures[path.name] = path
    elif path.stem in found.articles:
        raise ArenaError(f"{path} has the same name as another page. Rename it.")
    elif len(found.articles) >= MOST_PAGES:
        raise ArenaError(f"{path} is past the limit of {MOST_PAGES} pages.")
    else:
        found.articles[path.stem] = _article(path, (facts.st_size, facts.st_ctime_ns))


@lru_cache(maxsize=2 * MOST_PAGES)
def _article(path: Path, edition: tuple[int, int]) -> "Article":
    """`edition` changes when the file does, so that it is read again."""
    from arena.web.site.markdown import read_article  # slow to load, and most sites have no such page

    return read_article(path)
