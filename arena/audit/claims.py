"""Keeps account of a `standings.json`: each field is unchecked until a check here has ticked it off.

So a field that is added to the standings is named as not checked, until someone writes its check.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena.audit.published import Published
from arena.records.wording import listed

_TOLERANCE = 1e-6
_MOST_NAMED = 5


class Claims:
    """The fields of one JSON object. A field that an earlier release did not write claims nothing."""

    def __init__(self, fields: Mapping[str, Any], whose: str) -> None:
        self.fields = fields
        self.whose = whose
        self.unchecked = list(fields)

    def check(self, key: str, due: object) -> None:
        """Fails unless the field has this value, which the games prove."""
        self.compare(key, due)
        self.tick(key)

    def compare(self, key: str, due: object) -> None:
        """The same for a value that rests on the file's own word, so the field stays unchecked."""
        if key in self.fields and not _is_same(self.fields[key], due):
            raise ValueError(
                f"it gives {self.whose} the {key} {self.fields[key]!r}, and the games give {due!r}"
            )

    def tick(self, *keys: str) -> None:
        """For fields that have been checked in another way."""
        self.unchecked = [key for key in self.unchecked if key not in keys]

    def require(self, *keys: str) -> None:
        for key in keys:
            if key not in self.fields:
                raise ValueError(f"it gives {self.whose} no {key}")


class TableClaims(Claims):
    """The whole file, with the objects in its three lists."""

    def __init__(self, published: Published) -> None:
        super().__init__(published.model_dump(exclude_unset=True), "the run")
        self.rounds = [Claims(round_, f"round {round_['round']}") for round_ in self.fields["rounds"]]
        self.rows = [Claims(row, f"'{row['name']}'") for row in self.fields["standings"]]
        self.pairs = [
            Claims(pair, f"'{pair.get('ahead')}' over '{pair.get('behind')}'")
            for pair in self.fields["head_to_head"]
        ]
        self.tick("rounds", "standings", "head_to_head")  # their objects keep their own accounts

    def not_checked(self) -> Iterator[str]:
        parts: dict[str, Sequence[Claims]] = {
            "the table": [self],
            "its rounds": self.rounds,
            "its standings": self.rows,
            "its head_to_head": self.pairs,
        }
        for part, objects in parts.items():
            keys = dict.fromkeys(key for claims in objects for key in claims.unchecked)
            if keys:
                yield f"these fields of {part}: {', '.join(_named(key, objects) for key in keys)}"


def _named(key: str, objects: Sequence[Claims]) -> str:
    whose = [claims.whose for claims in objects if key in claims.unchecked]
    if len(whose) == len(objects):
        return key
    if len(whose) > _MOST_NAMED:
        return f"{key} (of {len(whose):,} out of {len(objects):,})"
    return f"{key} (of {listed(whose)})"


def _is_same(claimed: object, due: object) -> bool:
    if isinstance(claimed, bool) != isinstance(due, bool):
        return False
    if isinstance(claimed, int | float) and isinstance(due, int | float):
        return due - _TOLERANCE <= claimed <= due + _TOLERANCE
    return claimed == due
