"""Any other metric of SciPy's, or a function of two rows."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from cvframework.arrays import Array, Floats, Matrix
from cvframework.errors import InputError, require
from cvframework.inputs.data import is_sparse
from cvframework.metrics.metric import Metric
from cvframework.runtime.compiled import compiled
from cvframework.runtime.threads import spans

DENSE_VALUES = 2**22  # how much of a sparse block is made dense at a time
# A column that is zero in both rows does not change these distances.
IGNORE_ZERO_COLUMNS = {
    "braycurtis", "canberra", "chebyshev", "cityblock", "dice", "jaccard", "jensenshannon",
    "sokalsneath", "sqeuclidean",
}  # fmt: skip
# These only count such columns, so one of them can stand for the rest, by its weight.
COUNT_ZERO_COLUMNS = {"hamming", "rogerstanimoto", "russellrao", "yule"}
OF_BOOLEANS = {"dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule"}


class Generic(Metric):
    def __init__(self, name: str, *, has_copies: bool = False) -> None:
        self.name, self.has_copies = name, has_copies

    def prepare(self, rows: Matrix) -> Matrix:
        return rows.astype(bool) if self.name in OF_BOOLEANS else rows

    def between(self, block: Matrix, other: Matrix) -> Floats:
        values = self._measure(block, other)
        lowest, highest = values.min(), values.max()
        require(np.isfinite(highest), f"the metric {self.name} gave a NaN or infinite distance")
        require(lowest >= -1e-12 * max(1, highest), f"the metric {self.name} gave {lowest:g}")
        return np.maximum(values, 0) if lowest < 0 else values

    def to_itself(self, rows: Matrix) -> Floats:
        """What the metric gives for each row and itself, which need not be 0."""
        blocks = (self.prepare(rows[some]) for some in spans(rows.shape[0], 16))
        return np.concatenate([self.between(block, block).diagonal() for block in blocks])

    def _measure(self, block: Matrix, other: Matrix) -> Floats:
        require(
            not (self.has_copies and self.name == "russellrao"),
            "the metric russellrao sets a row apart from its copies; repeat rows, without weights",
        )
        return scipy_distances(block, other, self.name)


class Function(Generic):
    """The caller's own function of two rows."""

    def __init__(self, name: str, function: Callable[..., float]) -> None:
        super().__init__(name)
        self.function = function

    def _measure(self, block: Matrix, other: Matrix) -> Floats:
        try:
            values = scipy_distances(block, other, self.function)
        except Exception as error:
            raise InputError(
                f"metric {self.name} failed with {error!r}. Give a function that takes two rows "
                "and returns one number."
            ) from error
        if block is other and abs(values - values.T).max() > 1e-6 * max(values.max(), 1e-6):
            raise InputError(
                f"metric {self.name} is not symmetric, so scores would depend on the order of the "
                "rows. Give a symmetric function, such as the mean of both directions."
            )
        return values


def scipy_distances(block: Matrix, other: Matrix, metric: Any) -> Floats:
    """SciPy's `cdist`, for sparse rows too."""
    from scipy.spatial.distance import cdist

    measure: Any = _haversine if metric == "haversine" else partial(cdist, metric=metric)
    if not is_sparse(block):
        return np.asarray(measure(block, other))
    own_longest, longest = (int(np.diff(each.indptr).max()) for each in (block, other))
    packing = IGNORE_ZERO_COLUMNS
    if own_longest + longest < block.shape[1]:
        packing = packing | COUNT_ZERO_COLUMNS
    if isinstance(metric, str) and metric in packing:
        values = np.empty((block.shape[0], other.shape[0]))
        slots = np.full(block.shape[1], -1)
        for i, (start, stop) in enumerate(pairwise(block.indptr)):
            packed = np.zeros((1 + other.shape[0], 1 + stop - start + longest), block.dtype)
            packed[0, : stop - start] = block.data[start:stop]
            _pack(block.indices[start:stop], other.indptr, other.indices, other.data, slots, packed)
            weights = np.ones(packed.shape[1])
            weights[-1] += block.shape[1] - len(weights)  # the last column is always zero
            options = {"w": weights} if metric in COUNT_ZERO_COLUMNS else {}
            values[i] = measure(packed[:1], packed[1:], **options)
        return values
    return by_dense_rows(measure, block, other)


def by_dense_rows(measure: Callable[..., Floats], block: Matrix, other: Matrix) -> Floats:
    """`measure` between sparse blocks, of which a few rows at a time are made dense."""
    values = np.empty((block.shape[0], other.shape[0]))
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
