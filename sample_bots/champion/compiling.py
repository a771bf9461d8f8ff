"""Numba, for the champion's inner functions."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"error_model": "numpy", "no_cpython_wrapper": True, "_nrt": False}


def compiled(function: _Function) -> _Function:
    """For a function that other compiled functions call, and that makes no array.

    Numba then need not count the references to the arrays that it is given, which took a fifth of the time.
    """
    return cast(_Function, numba.njit(**_OPTIONS, forceinline=True)(function))


def compiled_apart(function: _Function) -> _Function:
    """For a large function with many callers. To copy it into each would make the build slow."""
    return cast(_Function, numba.njit(**_OPTIONS)(function))
