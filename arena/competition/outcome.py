"""What an operation on a competition has to tell whoever asked for it."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    """Whole sentences. `warnings` are what that person may not have meant, or may not expect."""

    done: str | None = None
    warnings: list[str] = field(default_factory=list)

    def warn(self, warning: str | None) -> None:
        if warning:
            self.warnings.append(warning)
