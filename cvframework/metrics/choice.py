"""From the `data` and `metric` arguments to points and a metric."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from cvframework.arrays import Floats, Matrix
from cvframework.errors import InputError, suggest
from cvframework.inputs.data import is_sparse, largest_magnitude, read_data
from cvframework.inputs.distance_matrix import read_distance_matrix
from cvframework.metrics.embedded import Angular, SparseCorrelation, Whitened
from cvframework.metrics.euclidean import Euclidean
from cvframework.metrics.generic import IGNORE_ZERO_COLUMNS, OF_BOOLEANS, Function, Generic
from cvframework.metrics.metric import Metric, Points
from cvframework.metrics.precomputed import Precomputed

MetricLike: TypeAlias = str | Callable[[Any, Any], float]
# Some metrics depend on the points that are scored, and on their weights.
Fit: TypeAlias = Callable[[Points, Floats], Metric]

SPELLINGS = {
    "l1": "cityblock",
    "l2": "euclidean",
    "manhattan": "cityblock",
    "matching": "hamming",
    "minkowski": "euclidean",  # p is 2 unless a function says otherwise
    "nan_euclidean": "euclidean",  # the data has no NaN
}
NAMES = IGNORE_ZERO_COLUMNS | OF_BOOLEANS | {
    "correlation", "cosine", "euclidean", "hamming", "haversine", "mahalanobis", "precomputed",
    "seuclidean",
}  # fmt: skip
OF_DIFFERENCES = {
    "chebyshev", "cityblock", "euclidean", "hamming", "mahalanobis", "seuclidean", "sqeuclidean",
}  # fmt: skip
LARGEST_LATITUDE = 1.571  # a pole, with room for rounding; more is probably in degrees
TYPICAL_ROWS = 64


def read_points(data: Any, metric: MetricLike) -> tuple[Points, Fit]:
    """The checked points, and a function that fits the metric to those of them that are scored."""
    if callable(metric):
        name = f"{getattr(metric, '__name__', 'function')}()"
        return Points(read_data(data)), lambda *_: Function(name, metric)
    name = metric_name(metric)
    if name == "precomputed":
        matrix, count = read_distance_matrix(data)
        return Points(np.arange(count)[:, None]), lambda *_: Precomputed(matrix, count)
    matrix = read_data(data)
    if name in OF_DIFFERENCES:
        matrix = _near_zero(matrix)
    return Points(matrix), lambda points, weights: fit_metric(name, points, weights)


def _near_zero(matrix: Matrix) -> Matrix:
    """Move integers too large for a float's digits, such as times in nanoseconds, to start at 0."""
    if matrix.dtype.kind not in "iu" or largest_magnitude(matrix) < 2**53:
        return matrix
    return matrix.astype(np.uint64) - matrix.min(axis=0).astype(np.uint64)  # exact, by wrapping


def metric_name(metric: object) -> str:
    name = str(metric).lower()
    name = SPELLINGS.get(name, name)
    if name not in NAMES:
        raise InputError(
            f"metric {metric!r} is unknown.{suggest(name, [*NAMES, *SPELLINGS])} Give a function "
            f"of two rows, or one of: {', '.join(sorted(NAMES))}."
        )
    return name


def fit_metric(name: str, points: Points, weights: Floats) -> Metric:
    typical = points.take(slice(None, None, 1 + len(points) // TYPICAL_ROWS))
    sparse = is_sparse(typical)
    match name:
        case "euclidean":
            return Euclidean(name, typical)
        case "sqeuclidean":
            return Euclidean(name, typical, square_scale=1.0)
        case "correlation" if sparse:
            return SparseCorrelation(typical)
        case "cosine" | "correlation":
            return Angular(name, typical)
        case "seuclidean" | "mahalanobis" if sparse:
            raise InputError(f"metric {name!r} needs dense data. Scale the sparse columns instead.")
        case "seuclidean" | "mahalanobis":
            return Whitened.fitted(name, points, weights)
        case "haversine" if points.features != 2 or abs(typical[:, :1]).max() > LARGEST_LATITUDE:
            raise InputError("metric 'haversine' needs 2 columns: latitude, longitude, in radians.")
    return Generic(name, has_copies=bool((weights > 1).any()))
