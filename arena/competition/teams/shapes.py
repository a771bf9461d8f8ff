"""What a name looks like, by Unicode's list of characters that are easily confused (UTS #39)."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

_NAMES_REMEMBERED = 4096
_DIRECTION_MARK = "\u200e"  # the list has one on each side of a letter that runs from right to left
# Unicode's names for the characters that are not drawn, and yet are not in its category for those.
_NOT_DRAWN = re.compile("HANGUL.* FILLER|VARIATION SELECTOR|GRAPHEME JOINER|PATTERN BLANK|VOWEL INHERENT")


class Look(NamedTuple):
    as_written: str
    in_small_letters: str

    def is_like(self, other: "Look") -> bool:
        return self.as_written == other.as_written or self.in_small_letters == other.in_small_letters


@lru_cache(_NAMES_REMEMBERED)
def look_of(name: str) -> Look:
    return Look(shape_of(name), shape_of(name.casefold()))


def shape_of(text: str) -> str:
    """The same for texts that look the same. It is for comparing, and not for showing."""
    usual_forms = _usual_forms()
    characters = unicodedata.normalize("NFKD", as_drawn(text))
    shape = "".join(usual_forms.get(character, character) for character in characters)
    return " ".join(unicodedata.normalize("NFD", shape).split())


def as_drawn(text: str) -> str:
    """Without the characters that nobody can see."""
    return "".join(character for character in text if _is_drawn(character))


def _is_drawn(character: str) -> bool:
    return unicodedata.category(character) != "Cf" and not _NOT_DRAWN.search(unicodedata.name(character, ""))


@cache
def _usual_forms() -> dict[str, str]:
    """The library lists each pair both ways, so the usual form is the one that has the more partners."""
    from confusable_homoglyphs.confusables import confusables_data

    def how_usual(form: str) -> tuple[int, int, str]:
        return len(confusables_data[form]), len(form), form

    usual_forms = {}
    for form, partners in confusables_data.items():
        usual = max([form, *(partner["c"] for partner in partners)], key=how_usual)
        usual_forms[form.strip(_DIRECTION_MARK)] = usual.strip(_DIRECTION_MARK)
    return usual_forms
