"""Numba, for the champion's inner functions."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """For a function that other compiled functions call, and that makes no array.

    Numba then need not count the references to the arrays that it is given, which took a fifth of the time.
    """
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(_Function, numba.njit(**options)(function))
