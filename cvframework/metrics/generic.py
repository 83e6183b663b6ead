"""Any other metric of SciPy's, or a function of two rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cvframework.arrays import Floats, Matrix
from cvframework.errors import require
from cvframework.inputs.data import is_sparse
from cvframework.metrics.metric import Metric
from cvframework.runtime.threads import spans

DENSE_VALUES = 2**22  # how much of a sparse block is made dense at a time
SPARSE_ROWS = 16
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


def haversine(block: Floats, other: Floats) -> Floats:
    from sklearn.metrics.pairwise import haversine_distances

    return np.asarray(haversine_distances(block, other))


def scipy_distances(block: Matrix, other: Matrix, metric: Any) -> Floats:
    """SciPy's `cdist`, for sparse rows too."""
    from scipy.spatial.distance import cdist

    measure: Any = haversine if metric == "haversine" else lambda a, b: cdist(a, b, metric)
    if not is_sparse(block):
        return np.asarray(measure(block, other))
    values = np.empty((block.shape[0], other.shape[0]))
    if metric in IGNORE_ZERO_COLUMNS:
        pieces = [
            (span, *_used_columns(other[span])) for span in spans(other.shape[0], SPARSE_ROWS)
        ]
        for rows in spans(block.shape[0], SPARSE_ROWS):
            used, dense = _used_columns(block[rows])
            for columns, other_used, other_dense in pieces:
                either = np.union1d(used, other_used)
                values[rows, columns] = measure(
                    _widen(dense, used, either), _widen(other_dense, other_used, either)
                )
        return values
    step = max(1, DENSE_VALUES // block.shape[1])
    for rows in spans(block.shape[0], step):
        dense = block[rows].toarray()
        for columns in spans(other.shape[0], step):
            values[rows, columns] = measure(dense, other[columns].toarray())
    return values


def _used_columns(rows: Matrix) -> tuple[Any, Matrix]:
    used = np.union1d(rows.indices, [0])
    return used, rows[:, used].toarray()


def _widen(dense: Matrix, used: Any, columns: Any) -> Matrix:
    wide = np.zeros((len(dense), len(columns)), dense.dtype)
    wide[:, np.searchsorted(columns, used)] = dense
    return wide
