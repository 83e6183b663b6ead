"""How well each labeling of a sweep describes the data, read as a mixture of Gaussians."""

from collections.abc import Iterator

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.errors import require
from cvframework.runtime.threads import parallel_map
from cvframework.stats.definition import statistic
from cvframework.stats.of_reclustering.sweep import Sweep, group_means, sweep

# A covariance can be estimated in only so many dimensions.
MOST_AXES, POINTS_PER_AXIS = 40, 10
POINTS_PER_CLUSTER = 3  # with fewer on average, any data is fitted almost exactly


@statistic(sweep)
def icl_curve(sweep: Sweep) -> dict[int, float]:
    """The integrated completed likelihood, for k=1 and each k up to a third of the points.

    Each cluster is a Gaussian with its points' share, mean and covariance. The value is the log
    likelihood, less the entropy of the memberships, less half of log n for each parameter, under
    the better of two models: free covariances, or one shape at several sizes.
    """
    points, blur = _principal_axes(sweep.data)
    labelings = {1: np.zeros(len(points), np.intp)} | sweep.labelings
    ks = [k for k in labelings if k == 1 or k * POINTS_PER_CLUSTER <= len(points)]
    values = parallel_map(
        lambda k: completed_likelihood(points, labelings[k], blur), ks, label="Fitting mixtures"
    )
    return dict(zip(ks, values, strict=True))


def _principal_axes(data: Floats) -> tuple[Floats, Floats]:
    """The points on their leading axes, and there the covariance of the data's rounding."""
    centred = data - data[0]
    centred -= centred.mean(axis=0)
    _, spreads, axes = np.linalg.svd(centred, full_matrices=False)
    require(spreads[0] > 0, "all the points are equal")
    axes = axes[spreads > 1e-7 * spreads[0]][: min(MOST_AXES, max(2, len(data) // POINTS_PER_AXIS))]
    points = centred @ axes.T
    # No cluster is tighter than a column's resolution. Without this, a cluster that is constant
    # in a column of counts or flags would have an infinite likelihood.
    gaps = (np.diff(np.unique(column)) for column in data.T)
    steps = np.array([each.min() if len(each) else 0.0 for each in gaps])
    return points, (axes * steps**2 / 12) @ axes.T + np.diag(1e-9 * points.var(axis=0))


def completed_likelihood(points: Floats, codes: Ints, blur: Floats) -> float:
    """The ICL of one labeling. `blur` is a covariance that is added to each cluster's."""
    from scipy.special import softmax

    (n, d), sizes, means = points.shape, np.bincount(codes), group_means(points, codes)
    values = []
    for covariances, parameters in _models(points - means[codes], codes, blur):
        densities = [_log_density(points, *each) for each in zip(means, covariances, strict=True)]
        joint = np.log(sizes / n)[:, None] + densities
        completed = np.vdot(softmax(joint, axis=0), joint)
        values.append(completed - (parameters + len(sizes) * (d + 1) - 1) * np.log(n) / 2)
    return float(max(values))


def _models(residuals: Floats, codes: Ints, blur: Floats) -> Iterator[tuple[Floats, int]]:
    """Each model's covariance for every cluster, and how many parameters they take."""
    (n, d), k = residuals.shape, int(codes.max()) + 1
    groups = (residuals[codes == cluster] for cluster in range(k))
    pooled = residuals.T @ residuals / n + blur
    # The pooled covariance counts as one more point, which gives a tiny cluster a shape.
    free = np.array([(g.T @ g + len(g) * blur + pooled) / (len(g) + 1) for g in groups])
    entries = d * (d + 1) // 2
    yield free, k * entries
    scales = np.einsum("kij,ij->k", free, np.linalg.inv(pooled)) / d
    yield scales[:, None, None] * pooled, entries + k - 1


def _log_density(points: Floats, mean: Floats, covariance: Floats) -> Floats:
    root = np.linalg.cholesky(2 * np.pi * covariance)
    whitened = (points - mean) @ np.linalg.inv(root).T
    return np.asarray(
        -np.pi * np.einsum("ij,ij->i", whitened, whitened) - np.log(root.diagonal()).sum()
    )
