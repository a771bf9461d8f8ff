"""Deals in Portable Bridge Notation, as bridge programs and dealing machines write it."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

from arena.errors import ArenaError
from arena.inputs.text import MAX_LINE_LENGTH, printable, read_lines
from arena.records.wording import counted
from arena.rules import SEATS, Card, Deal, Seat, hand_text, make_deal, parse_hand
from arena.rules.dealing import check_hands, dealer_of

MAX_DEALS = 250_000

# A tag, the start of a comment, or a string in a table, in which a brace starts nothing.
_TOKEN = re.compile(
    r'\[\s*(\w+)\s*"((?:[^"\\]|\\.)*|[^"]*)"\s*\]|[{;]|"[^"]*"|\[\s*(Deal|Dealer|TurnUp)\b', re.IGNORECASE
)
_DEAL_TAG = re.compile(r'\[\s*Deal\s*"', re.IGNORECASE)
_UNFINISHED_TAG = re.compile(r'\[\s*(\w+\s*("[^"]*"\s*)?)?$')
_LONGEST_EVENT = 120  # a line has at most 255 characters, and each of these may need a backslash
_TAGS_READ = ("board", "dealer", "deal", "turnup")
_GAP = "blank line"


class _Tag(NamedTuple):
    value: str
    line: int


def read_pbn(
    path: Path, played: Iterable[tuple[int, Deal]] = (), warn: Callable[[str], None] = lambda text: None
) -> list[Deal]:
    """The deals, in order, without any that shares a hand with an earlier one or with those `played`."""
    seen = {mask for _, deal in played for mask in deal.masks}
    deals: list[Deal] = []
    skipped = undealt = first_undealt = 0
    for line, tags in _games(path, warn):
        if "deal" not in tags:  # such as a result that was entered without its cards
            undealt, first_undealt = undealt + 1, first_undealt or line
            continue
        label = printable(tags["board"].value) if "board" in tags else ""
        where = f"board {label or len(deals) + 1}"
        try:
            deal = _read_deal(tags, len(deals) + 1)
        except ValueError as error:
            raise ArenaError(f"{path}, line {line}, {where}: {printable(str(error))}.") from None
        if not seen.isdisjoint(deal.masks):  # a club's file has a record for each table
            skipped += 1
            continue
        seen.update(deal.masks)
        deals.append(deal)
        if len(deals) > MAX_DEALS:
            raise ArenaError(f"{path} has more than the limit of {MAX_DEALS:,} deals.")
    if skipped and not deals:
        raise ArenaError(f"{path} has no new deals: each has a hand that the tournament has played already.")
    if skipped:
        warn(f"{path}: skipped {counted(skipped, 'record')} with a hand that an earlier deal has.")
    if not deals:
        raise ArenaError(f'{path} has no deals. A PBN file has a line such as [Deal "N:..."] for each.')
    if undealt:
        warn(f"{path}: skipped {counted(undealt, 'record')} with no deal, from line {first_undealt}.")
    return deals


def derived_turn_up(hands: Sequence[Sequence[Card]], dealer: Seat) -> Card:
    """By a hash of the deal, since a rule such as "the dealer's last card" would always turn up a club."""
    digest = hashlib.sha256(_deal_text(hands).encode()).digest()
    in_written_order = sorted(hands[dealer], key=lambda card: (card.suit, -card.rank))
    return in_written_order[int.from_bytes(digest, "big") % 13]


def write_pbn(event: str, deals: Iterable[tuple[int, Deal]], out: TextIO) -> None:
    """The export format has Windows line endings and short lines. Every program reads ASCII alike."""
    out.write("% PBN 2.1\r\n% EXPORT\r\n")
    letters = [c for c in unicodedata.normalize("NFKD", printable(event)) if not unicodedata.combining(c)]
    event = "".join(letters[:_LONGEST_EVENT]).encode("ascii", "replace").decode()
    event = event.replace("\\", "\\\\").replace('"', '\\"').replace("#", "?", event.startswith("#"))
    for board, deal in deals:
        tags = {"Event": event, "Site": "?", "Date": "????.??.??"}
        tags |= {"Board": str(board), **dict.fromkeys(("West", "North", "East", "South"), "?")}
        tags |= {"Dealer": str(deal.dealer), "Vulnerable": "None"}
        tags |= {"Deal": _deal_text([deal.hand(seat) for seat in SEATS], deal.dealer)}
        tags |= {
            **dict.fromkeys(("Scoring", "Declarer", "Contract", "Result"), ""),
            "TurnUp": str(deal.turn_up),
        }
        out.write("".join(f'[{name} "{value}"]\r\n' for name, value in tags.items()) + "\r\n")


def _deal_text(hands: Sequence[Sequence[Card]], first: Seat = Seat.NORTH) -> str:
    return f"{first}:" + " ".join(hand_text(hands[(first + step) % 4]) for step in range(4))


def _read_deal(tags: dict[str, _Tag], number: int) -> Deal:
    values = {name: tag.value.upper().replace("10", "T") for name, tag in tags.items() if name != "board"}
    first, colon, text = values["deal"].partition(":")
    if not colon:
        raise ValueError("it has no deal of the form N:AK2.QJ.T98.76543 and three more hands")
    written = [parse_hand(hand.replace("-", "")) if hand != "-" else [] for hand in text.split()]
    if len(written) != 4:
        raise ValueError(f"a deal has 4 hands, not {len(written)}")
    hands = [written[(seat - _read_seat(first.strip())) % 4] for seat in SEATS]
    check_hands(hands)
    if "board" in tags and tags["board"].value.isdecimal():
        number = int(tags["board"].value[-9:])
    dealer = dealer_of(number)
    if values.get("dealer", "-") != "-":
        dealer = _read_seat(values["dealer"])
    turn_up = Card.parse(values["turnup"]) if "turnup" in values else derived_turn_up(hands, dealer)
    return make_deal(dealer, turn_up, hands)


def _read_seat(text: str) -> Seat:
    return Seat[text] if text in Seat.__members__ else Seat.parse(text)


def _games(path: Path, warn: Callable[[str], None]) -> Iterator[tuple[int, dict[str, _Tag]]]:
    """The line and tags of each game that has a board or a deal, with repeated values filled in."""
    last: dict[str, str] = {}
    lasting: dict[str, _Tag] = {}  # a value written with ## holds for later games that do not give one
    for game in _without_repeats(path, warn):
        for name, tag in game.items():
            if tag.value.startswith("##"):
                game[name] = lasting[name] = tag._replace(value=tag.value[2:])
            elif tag.value == "#":
                game[name] = tag._replace(value=last.get(name, ""))
            last[name] = game[name].value
        if first := game.get("deal") or game.get("board"):
            yield (
                first.line,
                {name: tag for name, tag in (lasting | game).items() if tag.value not in ("", "?")},
            )


def _without_repeats(path: Path, warn: Callable[[str], None]) -> Iterator[dict[str, _Tag]]:
    """PBN ignores a tag that its game has had already. But some files put no blank line between games."""
    game: dict[str, _Tag] = {}
    for follows_gap, tags in _stretches(path, warn):
        is_whole = "deal" in tags and "deal" in game and tags.keys() >= game.keys() - {"turnup"}
        if follows_gap or is_whole:
            yield game
            game = tags
        else:
            if "deal" in tags and "deal" in game and tags["deal"].value != game["deal"].value:
                warn(
                    f"{path}, line {tags['deal'].line}: this game has a deal already, so this one is ignored."
                )
            game = tags | game
    yield game


def _stretches(path: Path, warn: Callable[[str], None]) -> Iterator[tuple[bool, dict[str, _Tag]]]:
    """Runs of tags in which none is repeated, and whether a blank line came before each."""
    tags: dict[str, _Tag] = {}
    began_after_gap = after_gap = False
    for name, tag in _tags(path, warn):
        if name == _GAP:
            after_gap = True
            continue
        # A blank line parts games only once there is a deal, since some files are double-spaced.
        if name in tags or (after_gap and "deal" in tags and name != "turnup"):
            yield began_after_gap, tags
            tags, began_after_gap = {}, after_gap
        tags[name], after_gap = tag, False
    yield began_after_gap, tags


def _joined_lines(path: Path) -> Iterator[tuple[int, str]]:
    """A tag may be split over lines, between any of its four parts."""
    first, held = 0, ""
    for number, line in read_lines(path):
        if held and not re.match(r'\s*([\]"]|$)' if held.strip()[-1] != "[" else r"\s*\w*", line):
            yield first, held
            held = ""
        first, held = (first, f"{held} {line}") if held else (number, line)
        if len(held) > MAX_LINE_LENGTH or line.startswith("%") or not _UNFINISHED_TAG.search(held[-300:]):
            yield first, held
            held = ""
    if held:
        yield first, held


def _tags(path: Path, warn: Callable[[str], None]) -> Iterator[tuple[str, _Tag]]:
    """The tags that matter, outside comments. Blank lines are marked too."""
    comment_began = 0
    for number, line in _joined_lines(path):
        if not comment_began and not line.strip():
            yield _GAP, _Tag("", number)
        position = len(line) if line.startswith("%") and not comment_began else 0
        while position < len(line):
            if comment_began:
                if _DEAL_TAG.search(line[position:].partition("}")[0]):
                    warn(f"{path}, line {number}: the {{ on line {comment_began} makes this deal a comment.")
                if not (position := line.find("}", position) + 1):
                    break
                comment_began = 0
            token = _TOKEN.search(line, position)
            if token is None or token[0] == ";":
                break
            position = token.end()
            if token[0] == "{":
                comment_began = number
            elif token[3]:
                raise ArenaError(
                    f'{path}, line {number}: the {token[3]} tag is cut short, or lacks its straight "quotes".'
                )
            elif token[1] and token[1].lower() in _TAGS_READ:
                yield token[1].lower(), _Tag(token[2].strip(), number)
    if comment_began:
        raise ArenaError(f"{path}, line {comment_began}: a comment opens with {{ and is never closed.")
