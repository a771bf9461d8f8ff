"""Turns a Markdown file into HTML that can run no script, and that loads nothing from another site."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from arena.inputs.text import read_small_file

MOST_CHARACTERS = 100_000
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_SAFE_SCHEMES = ("http", "https", "mailto")
_MARKDOWN_ENDING = re.compile(r"\.md(?=#|$)", re.IGNORECASE)


class Article(NamedTuple):
    """The title is the heading with which the file begins, or else the file's name."""

    title: str
    html: str


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802  (the library's name)
        """A link that fails stays as it was typed. The library has escaped the spaces and controls in it."""
        scheme = _SCHEME.match(url)
        return scheme is None or scheme[1].lower() in _SAFE_SCHEMES


def read_article(path: Path, may_link_upwards: bool = True) -> Article:
    """Unless it `may_link_upwards`, a link to a file above its folder becomes plain words."""
    parser = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])
    tokens = parser.parse("\n".join(read_small_file(path, MOST_CHARACTERS)))
    _give_headings_ids(tokens)
    for token in tokens:
        if token.children:
            token.children = _with_addresses_mended(token.children, may_link_upwards)
    title = ""
    if tokens and tokens[0].tag == "h1":
        title = _words_of(tokens[1])
        tokens = tokens[3:]  # past the heading's opening, its text and its closing
    return Article(title or path.stem, parser.renderer.render(tokens, parser.options, {}))


def _words_of(inline: Token) -> str:
    words = [child.content for child in inline.children or [] if child.type in ("text", "code_inline")]
    return "".join(words).strip()


def _give_headings_ids(tokens: Sequence[Token]) -> None:
    """As sites that host source code do, so that the same links work here and there."""
    seen = Counter[str]()
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            name = re.sub(r"[^\w -]", "", _words_of(tokens[place + 1])).lower().replace(" ", "-")
            token.attrs["id"] = f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def _is_elsewhere(address: str) -> bool:
    return address.startswith("//") or _SCHEME.match(address) is not None


def _with_addresses_mended(tokens: Sequence[Token], may_link_upwards: bool) -> list[Token]:
    mended = []
    link = None  # the one that is open
    for token in tokens:
        address = str(token.attrs.get("href") or token.attrs.get("src") or "")
        if token.type == "link_open":
            link = token
            token.hidden = address.startswith("../") and not may_link_upwards
            if not _is_elsewhere(address):
                token.attrs["href"] = _MARKDOWN_ENDING.sub(".html", address)
        elif token.type == "link_close" and link:
            token.hidden = link.hidden
            link = None
        if token.type == "image" and _is_elsewhere(address):
            words = Token("text", "", 0, content=token.content or address)
            opening = Token("link_open", "a", 1, attrs={"href": address})
            mended += [words] if link else [opening, words, Token("link_close", "a", -1)]
        else:
            mended.append(token)
    return mended
