"""Chooses the versions of a bot's Python packages for another machine.

pip cannot do this itself. It judges a condition such as `sys_platform == "win32"` by the machine that it
runs on, whichever it is fetching for (pypa/pip#11664).
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version
from resolvelib import AbstractProvider, BaseReporter, ResolutionImpossible, ResolutionTooDeep, Resolver

from arena.bots.packaging.downloads import Downloader, Wheel
from arena.errors import ArenaError

# Each version that is tried must be downloaded.
_MOST_VERSIONS_TRIED = 20
_MOST_ROUNDS = 2000


class Unresolved(Exception):
    """No choice of wheels will do. `needs` says who asked for what could not be had.

    `lacking` is the bot's own requirement, if the trouble is with that alone.
    """

    def __init__(self, needs: list[str], lacking: str = "") -> None:
        self.needs = needs
        self.lacking = lacking


class _Key(NamedTuple):
    """`name[extra]` counts as a package of its own, which depends on the same version of `name`."""

    name: str
    extras: frozenset[str]


@dataclass(frozen=True)
class _Choice:
    key: _Key
    version: Version
    wheel: Wheel | None  # None if the machine has this version


def choose_wheels(
    wanted: list[Requirement],
    constraints: list[Requirement],
    installed: Mapping[str, str],
    markers: Mapping[str, str],
    downloader: Downloader,
) -> list[Wheel]:
    """What must be sent to a machine that has the `installed` versions and these `markers`."""
    provider = _Provider(constraints, installed, markers, downloader)
    try:
        result = Resolver(provider, BaseReporter()).resolve(wanted, max_rounds=_MOST_ROUNDS)
    except ResolutionImpossible as error:
        needs = [_need_words(cause.requirement, cause.parent) for cause in error.causes]
        first, *others = error.causes
        lacking = "" if others or first.parent else str(first.requirement)
        raise Unresolved(list(dict.fromkeys(needs)), lacking) from None
    except ResolutionTooDeep:
        raise Unresolved([_need_words(requirement, None) for requirement in wanted]) from None
    return [choice.wheel for choice in result.mapping.values() if choice.wheel and not choice.key.extras]


def _need_words(requirement: Requirement, parent: _Choice | None) -> str:
    who = f"{parent.key.name} {parent.version}" if parent else "the bot"
    return f"{who} needs {requirement.name}{requirement.specifier}"


class _Provider(AbstractProvider):  # type: ignore[misc]
    """Answers the resolver's questions about packages."""

    def __init__(
        self,
        constraints: list[Requirement],
        installed: Mapping[str, str],
        markers: Mapping[str, str],
        downloader: Downloader,
    ) -> None:
        self._constraints = constraints
        self._installed = installed
        self._markers = markers
        self._downloader = downloader

    def identify(self, requirement_or_candidate: Requirement | _Choice) -> _Key:
        if isinstance(requirement_or_candidate, _Choice):
            return requirement_or_candidate.key
        requirement = requirement_or_candidate
        return _Key(canonicalize_name(requirement.name), frozenset(requirement.extras))

    def get_preference(self, identifier: _Key, **_: Any) -> tuple[bool, bool, str]:
        """What the machine has is settled last, since a new package may need another version of it."""
        return identifier.name in self._installed, not identifier.extras, identifier.name

    def find_matches(
        self,
        identifier: _Key,
        requirements: Mapping[_Key, Iterable[Requirement]],
        incompatibilities: Mapping[_Key, Iterable[_Choice]],
    ) -> Callable[[], Iterator[_Choice]]:
        asked = [*requirements[identifier]]
        asked += [limit for limit in self._constraints if canonicalize_name(limit.name) == identifier.name]
        ruled_out = {choice.version for choice in incompatibilities[identifier]}

        def matches() -> Iterator[_Choice]:
            for choice in islice(self._choices(identifier, asked), _MOST_VERSIONS_TRIED):
                is_allowed = all(self.is_satisfied_by(requirement, choice) for requirement in asked)
                if is_allowed and choice.version not in ruled_out:
                    yield choice

        return matches

    def is_satisfied_by(self, requirement: Requirement, candidate: _Choice) -> bool:
        return requirement.specifier.contains(candidate.version, prereleases=True)

    def get_dependencies(self, candidate: _Choice) -> list[Requirement]:
        if candidate.wheel is None:
            return []
        extras = candidate.key.extras
        needed = [Requirement(f"{candidate.key.name}=={candidate.version}")] if extras else []
        conditions = [{**self._markers, "extra": extra} for extra in ("", *extras)]
        for dependency in candidate.wheel.dependencies():
            if dependency.marker is None or any(map(dependency.marker.evaluate, conditions)):
                if dependency.url:  # pip would go there even with the wheel at hand
                    raise ArenaError(
                        f"{candidate.key.name} {candidate.version} needs {dependency.name} from an address, "
                        "which a build with no network cannot reach. Use a version that does not, or copy "
                        "its code into the bot's folder."
                    )
                needed.append(dependency)
        return needed

    def _choices(self, key: _Key, asked: list[Requirement]) -> Iterator[_Choice]:
        """The versions to try, best first. Each is downloaded only once it is reached."""
        url = next((requirement.url for requirement in asked if requirement.url), None)
        if url:
            yield from self._fetch(key, f"{key.name} @ {url}")
            return
        allowed = SpecifierSet()
        for requirement in asked:
            allowed &= requirement.specifier
        installed = self._installed.get(key.name)
        if installed and allowed.contains(installed, prereleases=True):
            if key.extras:  # only the wheel says what they need
                yield from self._fetch(key, f"{key.name}=={installed}")
            else:
                yield _Choice(key, Version(installed), None)
            allowed &= f"!={installed}"
        for wheel in self._downloader.fetched(key.name):
            if allowed.contains(wheel.version, prereleases=True):
                yield _Choice(key, wheel.version, wheel)
                allowed &= f"!={wheel.version}"
        while True:
            next_best = self._downloader.fetch(f"{key.name}{allowed}")
            if next_best is None:
                return
            yield _Choice(key, next_best.version, next_best)
            allowed &= f"!={next_best.version}"

    def _fetch(self, key: _Key, line: str) -> list[_Choice]:
        wheel = self._downloader.fetch(line)
        return [_Choice(key, wheel.version, wheel)] if wheel else []
