"""Numba, for functions that the training calls from Python."""

from typing import TypeVar, cast

import numba

_Function = TypeVar("_Function")


def compiled(function: _Function) -> _Function:
    return cast(_Function, numba.njit(error_model="numpy")(function))
