"""The champion's small networks, which are quick enough to make every move of an imagined game.

A network is a table of rows. Each fact about a move picks one row. The rows are added up into a layer, its
negative numbers are set to zero, and one more row weighs what is left. All the numbers are whole, so every
machine gets the same sums.
"""

from collections.abc import Callable
from math import prod
from typing import Any, NewType, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

from sample_bots.champion.compiling import compiled

WIDTH = 64  # the bytes in a row
WEIGHT_STEP = 1 / 128  # what 1 stands for in a row
OUTPUT_SCALE = 0.25

Weights = NDArray[np.int8]
Rows = tuple[int, ...]
Feature = tuple[int, ...]  # its first row, and then how many values each of its facts has
Layer = NewType("Layer", object)


class Layout:
    """Gives each feature a row for every combination of its facts."""

    def __init__(self) -> None:
        self.rows = 0

    def feature(self, *sizes: int) -> Feature:
        first = self.rows
        self.rows += prod(sizes)
        return (first, *sizes)


@compiled
def row(feature: Feature, facts: tuple[int, ...]) -> int:
    """A fact that is too large counts as the largest that has a row."""
    number = 0
    for index in range(len(facts)):
        size = feature[index + 1]
        number = number * size + min(facts[index], size - 1)
    return feature[0] + number


# Numba would keep a layer in memory, as an array. As one of LLVM's vectors it stays in the registers.
_STORED, _SUMS, _PRODUCTS = (ir.VectorType(ir.IntType(bits), WIDTH) for bits in (8, 16, 32))


class _LayerType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Layer")


@register_model(_LayerType)
class _LayerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, layer_type: Any) -> None:
        super().__init__(manager, layer_type, _SUMS)


_LAYER = _LayerType()


def _load(builder: Any, address: Any, number: Any) -> Any:
    rows = builder.inttoptr(address, _STORED.as_pointer())
    return builder.load(builder.gep(rows, [number]), align=1)


def _blank(typing: Any) -> Any:
    return _LAYER(), lambda context, builder, signature, values: _SUMS(None)


def _added(typing: Any, address: Any, layer: Any, rows: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total = values[1]
        for number in cgutils.unpack_tuple(builder, values[2]):
            total = builder.add(total, builder.sext(_load(builder, values[0], number), _SUMS))
        return total

    return _LAYER(types.int64, layer, rows), emit


def _weighed(typing: Any, address: Any, layer: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        fired = builder.select(builder.icmp_signed(">", values[1], _SUMS(None)), values[1], _SUMS(None))
        weights = builder.sext(_load(builder, values[0], values[2]), _PRODUCTS)
        add_up = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(ir.IntType(32), [_PRODUCTS]),
            f"llvm.vector.reduce.add.v{WIDTH}i32",
        )
        return builder.call(add_up, [builder.mul(builder.sext(fired, _PRODUCTS), weights)])

    return types.int32(types.int64, layer, types.int64), emit


# These take a network as the address of its first row, since Numba counts the references to an array.
blank = cast(Callable[[], Layer], intrinsic(_blank))
added = cast(Callable[[int, Layer, Rows], Layer], intrinsic(_added))
weighed = cast(Callable[[int, Layer, int], int], intrinsic(_weighed))


@compiled
def address_of(weights: Weights) -> int:
    return int(np.int64(weights.ctypes.data))


@compiled
def score(network: int, layer: Layer, rows: Rows, output: int) -> float:
    """How good a move is. `layer` has the rows that it shares with other moves, and `rows` are its own."""
    return weighed(network, added(network, layer, rows), output) * (WEIGHT_STEP * WEIGHT_STEP * OUTPUT_SCALE)
