"""Whether data is more than one cloud, which may be skewed, heavy-tailed or made of counts.

Any cloud can be cut into plausible pieces, so this is not left to the judge. There are clusters if
some labeling describes the data better than every model of one cloud, or if it has deep valleys.
"""

import math
from collections.abc import Callable, Iterable

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.selection.coordinates import dequantised, euclidean_distances, sample_rows
from cvframework.selection.null_models import factor, skewed_axes
from cvframework.stats.of_landscape.borders import mean_valley_depth
from cvframework.stats.of_landscape.landscape import survey
from cvframework.stats.of_reclustering.mixture import (
    MOST_AXES,
    POINTS_PER_CLUSTER,
    completed_likelihood,
)

CLEAR_LEAD = 3  # in log likelihood: odds of 20 to 1
DEEP = 0.13  # a mean depth of valleys that chance does not reach, except along a line
FEWEST_FOR_VALLEYS, FEW_POINTS = 30, 20
LONELY = 4  # an outlier's fourth neighbour is this many times as far as for nine rows in ten
ROWS_PER_AXIS = 5
RIDGE = 1e-6  # added to each variance of white data, so that no shape collapses
FREEDOMS, STEPS = (1, 2, 3, 5, 12), 15  # of the Student t fits
BEND_CENTRES, BEND_SCALES = (0, 0.02, 0.25, 0.5, 0.75, 0.98, 1), np.geomspace(0.003, 10, 10)


def is_one_cloud(points: Floats, labelings: Iterable[Ints]) -> bool:
    """`labelings` number their groups from 0. The most plausible comes first."""
    rows = sample_rows(len(points))
    if _is_a_few_points(points[rows]):
        return False
    rows = rows[_telling_rows(points[rows])]
    points = _leading_axes(dequantised(points[rows] - points[rows[0]]))
    gaussian, student = _models(points)
    one = np.zeros(len(rows), np.intp)
    needed = max(gaussian(one), student(one)) + CLEAR_LEAD
    groups = (np.unique(codes[rows], return_inverse=True)[1] for codes in labelings)
    for place, codes in enumerate(groups):
        if codes.max() + 1 <= len(rows) / POINTS_PER_CLUSTER and (
            gaussian(codes) > needed or (place == 0 and student(codes) > needed)
        ):
            return False
    if points.shape[1] == 1 or len(rows) < FEWEST_FOR_VALLEYS:
        return True
    white = factor(points)[1]  # or a long cloud would be a line
    return mean_valley_depth(survey(euclidean_distances(white), np.ones(len(white)))) < DEEP


def _is_a_few_points(points: Floats) -> bool:
    """Whether the rows are copies of a few, which leave most pairings of their values unused."""
    distinct, copies = np.unique(points, axis=0, return_counts=True)
    pairings = math.prod(len(np.unique(column)) for column in distinct.T)
    return bool(
        copies.min() >= POINTS_PER_CLUSTER and len(distinct) <= min(pairings / 2, FEW_POINTS)
    )


def _telling_rows(points: Floats) -> Ints:
    """Without far outliers, and without repeats of measurements too fine to repeat by chance."""
    distinct, rows = np.unique(points, axis=0, return_index=True)
    levels = sorted(len(np.unique(column)) for column in distinct.T)
    if len(levels) == 1 or len(rows) <= FEW_POINTS or levels[-2] < 0.9 * len(rows):
        rows = np.arange(len(points))
    if len(rows) <= FEW_POINTS:
        return rows
    radii = np.partition(euclidean_distances(points[rows]), 4, axis=1)[:, 4]
    return np.sort(rows[radii <= (LONELY * np.quantile(radii, 0.9) or np.inf)])


def _leading_axes(points: Floats) -> Floats:
    """The columns that do not follow from others or, if those are too many, the principal axes."""
    from scipy.linalg import qr

    centred: Floats = points - points.mean(axis=0)
    triangle, order = qr(centred, mode="r", pivoting=True)
    sizes = abs(triangle.diagonal())
    independent = order[: np.count_nonzero(sizes > 1e-7 * sizes[0])]
    most = min(MOST_AXES, max(2, len(points) // ROWS_PER_AXIS))
    if len(independent) <= most:
        return centred[:, independent]
    _, white, axes = factor(_symmetrised(centred[:, centred.any(axis=0)])[0])
    return np.asarray(white[:, :most] * np.linalg.norm(axes[:most], axis=1))


def _models(points: Floats) -> tuple[Callable[[Ints], float], Callable[[Ints], float]]:
    """A labeling's integrated completed likelihood, with Gaussian and with Student clusters.

    The Gaussian ones lie in the best of three spaces: as given, with the columns made symmetric,
    or with the most skewed axes made so. Each space pays the log of its Jacobian.
    """
    white, whitening = _whitened(points)
    bent, bending = _symmetrised(points)
    turned, turning = _symmetrised(white @ skewed_axes(white).T)
    turning += whitening - math.comb(white.shape[1], 2) * math.log(len(points)) / 2
    spaces = [(white, whitening, 0.0), (*_whitened(bent), bending), (*_whitened(turned), turning)]

    def gaussian(codes: Ints) -> float:
        return max(
            completed_likelihood(space, codes, RIDGE * np.eye(space.shape[1])) + sum(jacobians)
            for space, *jacobians in spaces
        )

    return gaussian, lambda codes: _student_likelihood(white, codes) + whitening


def _whitened(points: Floats) -> tuple[Floats, float]:
    _, white, axes = factor(points)
    return white, -len(points) * float(np.log(np.linalg.norm(axes, axis=1)).sum())


def _symmetrised(points: Floats) -> tuple[Floats, float]:
    """Each column bent by Johnson's arcsinh where that pays, and the log Jacobian less the cost."""
    columns, total, rows = [], 0.0, len(points)
    for column in points.T:
        spread = column.std()
        scaled = (column - np.quantile(column, BEND_CENTRES)[:, None, None]) / spread
        scaled = (scaled / BEND_SCALES[:, None]).reshape(-1, rows)
        bent = np.arcsinh(scaled)
        shrinkage = bent.std(axis=1) / scaled.std(axis=1)
        gains = -rows * np.log(shrinkage) - np.log1p(scaled**2).sum(axis=1) / 2 - math.log(rows)
        best = bent[gains.argmax()]
        columns.append(best * spread / best.std() if gains.max() > 0 else column)
        total += max(gains.max(), 0)
    return np.column_stack(columns), total


def _student_likelihood(white: Floats, codes: Ints) -> float:
    """With a multivariate t for each cluster, which outliers do not bend."""
    from scipy.stats import multivariate_t

    (rows, columns), sizes = white.shape, np.bincount(codes)
    codes = np.where(sizes[codes] > columns, codes, sizes.argmax())  # too few to have a shape

    def likelihood(group: Floats, freedom: int) -> float:
        weights = np.ones(len(group))
        for _ in range(STEPS):
            offsets = group - np.average(group, axis=0, weights=weights)
            shape = weights * offsets.T @ offsets / weights.sum() + RIDGE * np.eye(columns)
            weights = 1 / (freedom + np.sum(offsets @ np.linalg.inv(shape) * offsets, axis=1))
        densities = multivariate_t(shape=shape, df=freedom).logpdf(offsets)
        return float(np.sum(densities + math.log(len(group) / rows)))

    groups = [white[codes == code] for code in np.unique(codes)]
    parameters = len(groups) * (columns * (columns + 3) / 2 + 2) - 1
    total = sum(max(likelihood(group, each) for each in FREEDOMS) for group in groups)
    return float(total - parameters * math.log(rows) / 2)
