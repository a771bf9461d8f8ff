"""The report of a conformance check, which is a list of steps."""

from dataclasses import dataclass, field
from enum import StrEnum


class Mark(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Step:
    name: str
    mark: Mark
    detail: str
    evidence: list[str] = field(default_factory=list)


def has_passed(steps: list[Step]) -> bool:
    return all(step.mark is not Mark.FAILED for step in steps)
