"""Dated notices, which everyone sees on the front page and the team's page. They are plain text."""

from typing import Any

from arena.competition.deadlines import time_code, time_words
from arena.competition.outcome import Outcome
from arena.errors import ArenaError
from arena.inputs.text import printable
from arena.records.store import Store
from arena.records.store.notices import add_notice, mark_taken_down, notices_up
from arena.records.wording import listed

MOST_CHARACTERS = 1_000
MOST_NOTICES = 50  # that are up at once


def announce(store: Store, text: str, by: str) -> Outcome:
    if len(text) > MOST_CHARACTERS:
        raise ArenaError(
            f"a notice may have {MOST_CHARACTERS:,} characters, and this one has {len(text):,}. "
            "Shorten it, and put the rest in a page."
        )
    lines = text.strip().splitlines()
    if not lines:
        raise ArenaError("the notice is empty, so nothing was posted.")
    text = "\n".join(printable(line.expandtabs()) for line in lines)
    with store.operation(by):
        if len(notices_up(store)) >= MOST_NOTICES:
            raise ArenaError(f"{MOST_NOTICES} notices are up, which is the limit. Take one down first.")
        notice = add_notice(store, text)
        store.note("notice", f"{notice.id} posted: {text}")
    return Outcome(f"Notice {notice.id} is up.")


def take_down(store: Store, number: int, by: str) -> Outcome:
    with store.operation(by):
        up = {notice.id: notice for notice in notices_up(store)}
        if number not in up:
            others = f"These are: {listed([str(each) for each in sorted(up)])}." if up else "None is."
            raise ArenaError(f"notice {number} is not up. {others}")
        mark_taken_down(store, up[number])
        store.note("notice", f"{number} taken down")
    return Outcome(f"Notice {number} is taken down.")


def notices_of(store: Store) -> list[dict[str, Any]]:
    """Those that are up, the newest first, in the form that pages and the API give them."""
    return [
        {
            "number": notice.id,
            "time": time_code(notice.time),
            "time_words": time_words(notice.time - notice.time % 60),  # to the minute
            "text": notice.text,
        }
        for notice in notices_up(store)
    ]
