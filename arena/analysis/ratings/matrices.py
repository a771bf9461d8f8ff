"""The linear algebra of the ratings. A large field's matrices are sparse, since few of its versions meet."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

from arena.analysis.ratings.sittings import Floats, Integers

# A NumPy array, or a sparse one of SciPy's.
Matrix: TypeAlias = Any
# Up to this many entrants, dense matrices are small, and SciPy's sparse ones are not worth loading.
MOST_DENSE = 400


def sum_by(index: Integers, values: Floats | Integers, size: int) -> Floats:
    return np.bincount(index.ravel(), values.ravel(), size).astype(np.float64, copy=False)


def outer_sum(index: Integers, values: Floats, size: int) -> Floats:
    """The sum over rows of v v', where a row's vector v has these values at these indices."""
    total = np.zeros(size * size)
    for column in range(index.shape[1]):
        total += sum_by(index[:, [column]] * size + index, values[:, [column]] * values, size * size)
    return total.reshape(size, size)


def outer_sums(parts: Iterable[tuple[Integers, Floats]], size: int, is_dense: bool) -> Matrix:
    """`outer_sum` of rows that come a few at a time."""
    if is_dense:
        return sum((outer_sum(index, values, size) for index, values in parts), np.zeros((size, size)))
    from scipy.sparse import csr_array

    total: Matrix = csr_array((size, size))
    for index, values in parts:
        starts = np.arange(0, index.size + 1, index.shape[1], dtype=np.int32)
        rows = csr_array((values.ravel(), index.astype(np.int32).ravel(), starts), shape=(len(index), size))
        total = total + rows.T @ rows
    return total


def pseudo_inverse(matrix: Floats) -> Floats:
    """Only differences of strength can be known, so the normal equations are always singular."""
    values, vectors = np.linalg.eigh(matrix)
    known = values > 1e-10 * max(values.max(initial=0.0), 1.0)
    return np.asarray((vectors[:, known] / values[known]) @ vectors[:, known].T)


def solver(normal: Matrix) -> Callable[[Floats], Floats]:
    """Multiplies by the pseudo-inverse of the normal equations."""
    if isinstance(normal, np.ndarray):
        return pseudo_inverse(normal).dot
    from scipy.sparse import csc_array, csgraph, diags_array
    from scipy.sparse.linalg import splu

    # Each group of entrants that have met has one member held at zero, and is centred afterwards.
    groups = csgraph.connected_components(normal, directed=False)[1]
    held = np.zeros(len(groups))
    held[np.unique(groups, return_index=True)[1]] = 1
    members = csc_array((np.bincount(groups)[groups] ** -0.5, (np.arange(len(groups)), groups)))
    factors = splu(
        csc_array(normal + diags_array(held)), "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True}
    )

    def centred(values: Floats) -> Floats:
        return np.asarray(values - members @ (members.T @ values))

    return lambda values: centred(factors.solve(centred(values)))
