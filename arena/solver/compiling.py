"""Numba, as the solver uses it, and the few operations that it needs of the processor."""

import hashlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from arena.cache import cache_folder
from arena.errors import missing_extra

try:
    import numba
    from numba.extending import intrinsic
except ImportError:
    raise missing_extra("The solver", "solver") from None

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Words(Protocol):
    """A pointer to 64-bit integers. Unlike an array, it is passed in one register and never counted."""

    def __getitem__(self, index: int, /) -> int: ...

    def __setitem__(self, index: int, value: int, /) -> None: ...


def cache_for(sources: Iterable[Path]) -> Path:
    """Numba notices a change only to a function's own file, so each state of the sources has a folder."""
    digest = hashlib.sha256(numba.__version__.encode())
    for source in sorted(sources):
        digest.update(source.read_bytes())
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "compiled", digest.hexdigest()[:16])


SOURCES = list(Path(__file__).parent.glob("*.py"))
CACHE = cache_for(SOURCES)


def compiled(function: _Function) -> _Function:
    """For a function that other compiled functions call."""
    return cast(
        _Function, numba.njit(error_model="numpy", no_cpython_wrapper=True, forceinline=True)(function)
    )


def kept(signature: str, cache: Path = CACHE) -> Callable[[_Function], _Function]:
    """For a function that Python calls, or that calls itself. It is compiled once on each machine."""

    def decorate(function: _Function) -> _Function:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache)
        try:
            return cast(
                _Function, numba.njit(signature, error_model="numpy", cache=True, nogil=True)(function)
            )
        finally:
            numba.config.CACHE_DIR = usual

    return decorate


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(context: Any, mask: Any) -> Any:
        return numba.int64(numba.int64), lambda context, builder, signature, values: emit(builder, values[0])

    return cast(Callable[[int], int], intrinsic(typed))


# For a constant that a function passes to itself. Numba would compile a copy for it, and not cache the copy.
variable = _instruction(lambda builder, value: value)
count = _instruction(lambda builder, mask: builder.ctpop(mask))
# The number of the highest bit that is set, or -1.
highest = _instruction(
    lambda builder, mask: builder.sub(mask.type(63), builder.ctlz(mask, type(mask.type)(1)(0)))
)
