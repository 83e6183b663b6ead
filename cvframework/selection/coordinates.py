"""Dense coordinates whose Euclidean distances follow a metric, for what can use nothing else."""

from typing import Any

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.engine.sweep import as_dense
from cvframework.inputs.data import is_sparse
from cvframework.metrics import Metric, Points, read_points
from cvframework.metrics.choice import MetricLike
from cvframework.metrics.euclidean import Euclidean
from cvframework.passes.tiles import SIDE
from cvframework.runtime.threads import spans
from cvframework.stats.of_landscape.sketch import FEWEST_ROWS, all_distances, highest, priorities

WIDE, SPARSE_AXES = 300, 100  # sparse data with more columns is reduced to so many axes
LANDMARKS, SCALED_AXES = 500, 40


def coordinates(data: Any, metric: MetricLike) -> Floats:
    points, fit = read_points(data, metric)
    fitted = fit(points, np.ones(len(points)))
    if not isinstance(fitted, Euclidean):
        return _classical_scaling(points, fitted)
    rows = fitted.embed(points.take(slice(None)))
    if not is_sparse(rows) or rows.shape[1] <= WIDE:
        return as_dense(rows)
    from sklearn.decomposition import TruncatedSVD

    return as_dense(TruncatedSVD(SPARSE_AXES, random_state=0).fit_transform(rows))


def sample_rows(total: int, size: int = FEWEST_ROWS) -> Ints:
    """The rows that the judge reads."""
    return highest(priorities(np.ones(total)), size)


def euclidean_distances(points: Floats) -> Floats:
    return all_distances(points, Euclidean("euclidean", points))


def dequantised(points: Floats) -> Floats:
    """Spread each column of few values over the step between them, which is then no gap."""
    levels = [np.unique(column) for column in points.T]
    steps = [np.diff(each).min() if 1 < len(each) < len(points) / 2 else 0 for each in levels]
    return np.asarray(points + np.random.default_rng(0).uniform(-0.5, 0.5, points.shape) * steps)


def _classical_scaling(points: Points, metric: Metric) -> Floats:
    """Torgerson's scaling of some landmarks, with every point placed by its distances to them."""
    landmarks = points.take(sample_rows(len(points), LANDMARKS))
    squares = all_distances(landmarks, metric) ** 2
    means = squares.mean(axis=0)
    variances, axes = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    # A negative variance shows how far the metric is from Euclidean. Smaller axes are its echo.
    kept = np.flatnonzero(variances > max(-variances[0], 1e-9 * variances[-1]))[-SCALED_AXES:]
    if not len(kept):
        return np.zeros((len(points), 1))
    projection, block = axes[:, kept] / np.sqrt(variances[kept]) / 2, metric.prepare(landmarks)
    pieces = (metric.prepare(points.take(span)) for span in spans(len(points), SIDE))
    return np.vstack([(means - metric.between(each, block) ** 2) @ projection for each in pieces])
