"""All that anyone may see without a token. A field that is not listed here is private.

The server and the static site pass everything that they give out through this file.
"""

from collections.abc import Collection
from typing import Any

from arena.records.record import Fault, GameRecord
from arena.records.store import Store
from arena.results import run_of


class Fields:
    """The public fields of a JSON object, or of each in a list. A keyword lists those within one field."""

    def __init__(self, *whole: str, **in_part: "Fields") -> None:
        self._whole = frozenset(whole)
        self._in_part = in_part

    def of(self, value: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, list):
            return [self.of(item) for item in value]
        shown = {}
        for key, item in value.items():
            if key in self._in_part:
                shown[key] = self._in_part[key].of(item)
            elif key in self._whole:
                shown[key] = item
        return shown


STANDINGS = Fields(
    *("name", "kind", "table", "isolated", "caveats", "duplicate_gain"),
    *("boards", "games", "boards_planned", "first_rated_board", "rated_boards"),
    *("against", "companions", "anchors", "substitutes", "disqualified"),
    *("winners", "settled_places", "open_places", "places_in_words"),
    rounds=Fields(
        *("round", "first_board", "last_board", "boards_played", "secret_hash", "secret", "deals_file"),
        *("field", "played_for", "companions", "added", "replaced"),
        *("abandoned", "stage", "places", "budget_end", "run_off", "voided"),
    ),
    standings=Fields(
        *("name", "team", "content_hash", "score", "low", "high", "games", "faults"),
        *("rank", "best_rank", "worst_rank", "team_rank", "best_team_rank", "worst_team_rank"),
        *("disqualified", "unranked"),
    ),
    head_to_head=Fields("ahead", "behind", "difference", "low", "high", "more_boards"),
    params=Fields(),  # scripts may expect the key
)

COMPETITION = Fields(
    *("name", "arena_version", "rules", "limits", "more_limits", "build_network", "offers", "teams"),
    *("deadline", "deadline_words", "deadline_has_passed", "has_closed", "takes_uploads"),
    *("rounds_finished", "is_final", "final_starts", "final_starts_words", "final_rule", "pages"),
    regulations=Fields(
        *("boards_each", "enough_boards", "final_boards"),
        *("final_kind", "final_places", "pause_minutes", "hide_sample_bots"),
        *("upload_mib", "unpacked_mib", "upload_files", "uploads_an_hour", "tables", "table_bots"),
        *("sign_up", "sign_ups_an_hour", "waiting_list"),
        *("team_mib", "reserve_mib", "clean_up", "public_url"),
    ),
    notices=Fields("number", "time", "time_words", "text"),
    in_play=Fields("round", "number", "stage", "boards", "played"),
)

HEALTH = Fields("status")

BOT_STATS = Fields(
    *("name", "hands", "calls", "roles", "contracts", "seats", "places", "passes", "choices"),
    *("thinking", "faults", "penalties"),
)


def withhold_boards(store: Store) -> None:
    """Hides from this reader any boards that some entrants are still to play."""
    round_ = run_of(store).withheld()
    if round_:
        store.withhold(round_)


def as_seen_by(record: GameRecord, authors: Collection[str]) -> GameRecord:
    """What is public of a game, and what the bots of these names wrote in it."""
    is_own = [name in authors for name in record.players]
    return GameRecord(
        game=record.game,
        board=record.board,
        leg=record.leg,
        arm=record.arm,
        players=record.players,
        seeds=record.seeds,
        penalties=record.penalties,
        faults=tuple(f if is_own[f.seat] else Fault(f.seat, f.kind, f.move) for f in record.faults),
        notes=tuple(note for note in record.notes if is_own[note.seat]),
        metrics=tuple(metric for metric in record.metrics if is_own[metric.seat]),
        review=record.review,
        roles=record.roles,
    )
