"""Any other metric of SciPy's, or a function of two rows."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from cvframework.arrays import Array, Floats, Matrix
from cvframework.errors import require
from cvframework.inputs.data import is_sparse
from cvframework.metrics.metric import Metric
from cvframework.runtime.compiled import compiled
from cvframework.runtime.threads import spans

DENSE_VALUES = 2**22  # how much of a sparse block is made dense at a time
# A column that is zero in both rows does not change these distances.
IGNORE_ZERO_COLUMNS = {
    "braycurtis", "canberra", "chebyshev", "cityblock", "dice", "jaccard", "sokalsneath",
    "sqeuclidean",
}  # fmt: skip
OF_BOOLEANS = {"dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule"}


class Generic(Metric):
    def __init__(self, name: str, function: Callable[..., float] | None = None) -> None:
        self.name, self.function = name, function

    def prepare(self, rows: Matrix) -> Matrix:
        return rows.astype(bool) if self.name in OF_BOOLEANS and not self.function else rows

    def between(self, block: Matrix, other: Matrix) -> Floats:
        values = scipy_distances(block, other, self.function or self.name)
        lowest, highest = values.min(), values.max()
        require(np.isfinite(highest), f"the metric {self.name} gave a NaN or infinite distance")
        require(lowest >= -1e-12 * max(1, highest), f"the metric {self.name} gave {lowest:g}")
        return np.maximum(values, 0) if lowest < 0 else values


def scipy_distances(block: Matrix, other: Matrix, metric: Any) -> Floats:
    """SciPy's `cdist`, for sparse rows too."""
    from scipy.spatial.distance import cdist

    measure: Any = _haversine if metric == "haversine" else partial(cdist, metric=metric)
    if not is_sparse(block):
        return np.asarray(measure(block, other))
    values = np.empty((block.shape[0], other.shape[0]))
    if metric in IGNORE_ZERO_COLUMNS:
        slots = np.full(block.shape[1], -1)
        longest = int(np.diff(other.indptr).max())
        for i, (start, stop) in enumerate(pairwise(block.indptr)):
            packed = np.zeros((1 + other.shape[0], 1 + stop - start + longest), block.dtype)
            packed[0, : stop - start] = block.data[start:stop]
            _pack(block.indices[start:stop], other.indptr, other.indices, other.data, slots, packed)
            values[i] = measure(packed[:1], packed[1:])
        return values
    step = max(1, DENSE_VALUES // block.shape[1])
    for rows in spans(block.shape[0], step):
        dense = block[rows].toarray()
        for columns in spans(other.shape[0], step):
            values[rows, columns] = measure(dense, other[columns].toarray())
    return values


def _haversine(block: Floats, other: Floats) -> Floats:
    from sklearn.metrics.pairwise import haversine_distances

    return np.asarray(haversine_distances(block, other))


@compiled
def _pack(
    columns: Array, starts: Array, indices: Array, data: Array, slots: Array, packed: Array
) -> None:
    """Write sparse rows under one row's `columns`, and their other values in any free place.

    That row is zero in all other columns, so its distances do not depend on which they were.
    """
    for slot in range(len(columns)):
        slots[columns[slot]] = slot
    for row in range(len(starts) - 1):
        free = len(columns)
        for entry in range(starts[row], starts[row + 1]):
            slot = slots[indices[entry]]
            packed[1 + row, free if slot < 0 else slot] = data[entry]
            free += slot < 0
    for column in columns:
        slots[column] = -1
