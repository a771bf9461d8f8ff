"""Lists what a program can use of a module: its names, their members, and their parameters.

At a release, renew the list with: python -m tests.promises.public_names > tests/data/released/names.json
"""

import inspect
import json
from contextlib import suppress
from importlib import import_module

# Offered by the manual, on its page of public names.
OFFERED = (
    "arena.data",
    "arena.env",
    "arena.errors",
    "arena.records.record",
    "arena.records.review",
    "arena.rules",
    "arena.sdk",
    "arena.sdk.practice",
    "arena.solver.position",
    "arena.solver.solver",
)
SAMPLE_BOTS = tuple(
    f"sample_bots.{name}"
    for name in (
        *("bold", "champion", "novice", "random", "scholar", "steady"),
        *("general_misere_play", "misere_play", "position", "valuation", "whist_play"),
    )
)
# The copies of the champion that stores hold import these.
KEPT_FOR_STORED_BOTS = {
    "arena.rules.auction": ["Auction", "NOBODY"],
    "arena.rules.calls": ["TERMS", "Trumps"],
    "arena.rules.cards": ["CARDS"],
    "arena.rules.masks": ["cards_in"],
    "arena.rules.settlement": ["amount", "declarer_score", "settle"],
    "arena.solver.compiling": ["SOURCES", "cache_for", "compiled", "count", "highest", "kept"],
}


def parameters(value):
    """None for what cannot be called, or does not say: compiled code may not."""
    with suppress(TypeError, ValueError):
        return [name for name in inspect.signature(value).parameters if name not in ("args", "kwargs")]
    return None


def names_in(module):
    own = [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and getattr(value, "__module__", None) == module.__name__
    ]
    return KEPT_FOR_STORED_BOTS.get(module.__name__) or getattr(module, "__all__", own)


def listing():
    """Each dotted name, and its parameters."""
    found = {}
    for module in map(import_module, (*OFFERED, *SAMPLE_BOTS, *KEPT_FOR_STORED_BOTS)):
        for name in names_in(module):
            value = getattr(module, name)
            found[f"{module.__name__}:{name}"] = parameters(value) if inspect.isroutine(value) else None
            for owner in getattr(value, "__mro__", ()):
                if owner.__module__.startswith(("arena", "sample_bots")):
                    for member in [*vars(owner), *getattr(owner, "__members__", ())]:
                        if not member.startswith("_") or member == "__init__":
                            inner = vars(owner).get(member)
                            is_method = inspect.isfunction(inner) or isinstance(inner, classmethod)
                            key = f"{module.__name__}:{name}.{member}"
                            found.setdefault(key, parameters(getattr(value, member)) if is_method else None)
    return found


if __name__ == "__main__":
    print(
        "{\n" + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(listing().items())) + "\n}"
    )
