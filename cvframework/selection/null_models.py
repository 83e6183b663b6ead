"""Single clouds that resemble the data. Each is fitted once, and then drawn from many times."""

import math
from collections.abc import Callable

import numpy as np

from cvframework.arrays import Floats

Draw = Callable[[np.random.Generator], Floats]

PEAKS = 30  # how many places are tried for the peak of a column
TURNS = 50  # of the search for the most skewed axes
FREEDOM, STEPS = 2, 10  # of the Student t fit, which finds a shape that outliers do not bend
RIDGE = 1e-6  # keeps that shape from collapsing, as a share of the data's variance
MOST_RADIUS = 1.5  # as a multiple of what a point's plain distance from the centre implies


def uniform(points: Floats) -> Draw:
    """A box with exactly the mean and covariance of the points."""
    mean, white, axes = factor(points)
    return lambda random: mean + _whiten(random.random(white.shape)) @ axes


def unimodal_columns(points: Floats) -> Draw:
    """Each column's distribution with its valleys filled, joined by a Gaussian copula."""
    from scipy.special import ndtr, ndtri
    from scipy.stats import rankdata

    quantiles = [_unimodal_quantiles(column) for column in points.T]
    _, white, axes = factor(ndtri(rankdata(points, axis=0) / (len(points) + 1)))
    spreads = np.linalg.norm(axes, axis=0)
    axes /= np.where(spreads > 0, spreads, 1)

    def draw(random: np.random.Generator) -> Floats:
        shares = ndtr(_whiten(random.standard_normal(white.shape)) @ axes)
        return np.column_stack([of(each) for of, each in zip(quantiles, shares.T, strict=True)])

    return draw


def unimodal_components(points: Floats) -> Draw:
    """The same along the most skewed axes, for a skew that no column lines up with."""
    mean, white, axes = factor(points)
    rotation = skewed_axes(white)
    draw = unimodal_columns(white @ rotation.T)
    return lambda random: mean + draw(random) @ rotation @ axes


def elliptical(points: Floats) -> Draw:
    """The points' distances from their centre, in random directions: tails that columns share."""
    mean, white, axes = factor(points)
    rows, rank = white.shape
    weights = np.ones(rows)
    for _ in range(STEPS):
        centre = np.average(white, axis=0, weights=weights)
        offsets = white - centre
        scatter = weights * offsets.T @ offsets / weights.sum()
        root = np.linalg.cholesky(scatter + RIDGE * np.eye(rank))
        radii = np.linalg.norm(np.linalg.solve(root, offsets.T), axis=0)
        weights = 1 / (FREEDOM + radii**2)
    # A rare value in a narrow column has a huge radius, which must not be turned along a wide one.
    plain = np.linalg.norm(offsets @ axes, axis=1) * rank**0.5
    radii = np.minimum(radii, MOST_RADIUS * plain / (np.linalg.norm(root.T @ axes) or 1))

    def draw(random: np.random.Generator) -> Floats:
        # Each point is uniform in a ball of the same variance: nested balls have no valley.
        lengths = radii * (1 + 2 / rank) ** 0.5 * random.random(rows) ** (1 / rank)
        directions = _whiten(random.standard_normal(white.shape))
        cloud = directions * (lengths / np.linalg.norm(directions, axis=1))[:, None]
        return np.asarray(mean + (centre + cloud @ root.T) @ axes)

    return draw


NULL_MODELS = {
    "uniform": uniform,
    "unimodal columns": unimodal_columns,
    "unimodal components": unimodal_components,
    "elliptical": elliptical,
}


def factor(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The points as mean + white @ axes, where white has uncorrelated columns of variance 1."""
    mean, scale = points.mean(axis=0), len(points) ** 0.5
    white, spreads, axes = np.linalg.svd(points - mean, full_matrices=False)
    rank = max(1, int(np.sum(spreads[: len(points) - 1] > spreads[0] * 1e-9)))
    return mean, white[:, :rank] * scale, (spreads[:, None] * axes)[:rank] / scale


def skewed_axes(white: Floats) -> Floats:
    """The rotation that makes white columns most skewed: FastICA, with skewness as its contrast."""
    rotation = np.eye(white.shape[1])
    for _ in range(TURNS):
        rotation = _orthonormal(np.square(rotation @ white.T) @ white)
    return rotation


def _whiten(sample: Floats) -> Floats:
    """The nearest sample whose columns are centred, uncorrelated and of variance 1."""
    return _orthonormal(sample - sample.mean(axis=0)) * math.sqrt(len(sample))


def _orthonormal(matrix: Floats) -> Floats:
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    return np.asarray(left @ right)


def _unimodal_quantiles(column: Floats) -> Callable[[Floats], Floats]:
    """The quantile function of the closest density that rises to one peak and then falls."""
    from scipy.optimize import isotonic_regression

    values, counts = np.unique_counts(column)
    if len(values) == 1:
        return lambda shares: column
    padded = np.pad(values, 1, "reflect", reflect_type="odd")
    edges, gaps, widths = (padded[1:] + padded[:-1]) / 2, np.diff(padded), np.gradient(values)
    density, observed = counts / widths, counts.cumsum()

    def cumulative(peak: int) -> Floats:
        rise = isotonic_regression(density[:peak], weights=widths[:peak]).x
        fall = isotonic_regression(density[peak:], weights=widths[peak:], increasing=False).x
        return np.cumsum(np.concatenate([rise, fall]) * widths)

    peaks = np.searchsorted(observed, np.linspace(0, len(column), PEAKS)).clip(1, len(values) - 1)
    closest = min(map(cumulative, np.unique(peaks)), key=lambda fit: abs(fit - observed).max())
    levels = np.append(0, closest / len(column))
    # A repeated value takes the draws within a step of it, so counts and flags stay discrete.
    reach = np.minimum(gaps[1:], gaps[:-1]) * (counts > 1)

    def quantiles(shares: Floats) -> Floats:
        drawn = np.interp(shares, levels, edges)
        nearest = np.searchsorted(edges[1:-1], drawn)
        return np.where(abs(drawn - values[nearest]) < reach[nearest], values[nearest], drawn)

    return quantiles
