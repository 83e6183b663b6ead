"""Scatter matrices: sums of products of the points' deviations from their centroids."""

from dataclasses import dataclass
from operator import add

import numpy as np

from cvframework.arrays import Floats
from cvframework.errors import require
from cvframework.passes.rows import Rows
from cvframework.stats import given, guards
from cvframework.stats.definition import reducer, statistic
from cvframework.stats.of_centroids.centroid import (
    Centroids,
    SumsOfSquares,
    centroids,
    sums_of_squares,
)

MAX_SCATTER_VALUES = 2**24  # 4,096 features, for one matrix
SINGULAR = 1e-12  # the smallest eigenvalue of the correlations, over the largest


def _check_size(matrices: int, features: int) -> None:
    require(
        matrices * features**2 <= MAX_SCATTER_VALUES,
        f"its scatter matrices ({matrices:,} of {features:,} by {features:,}) pass the limit of "
        f"{MAX_SCATTER_VALUES:,} values; reduce the dimension first",
    )


@statistic(centroids)
def one_scatter_fits(centroids: Centroids) -> None:
    _check_size(1, centroids.anchors.shape[1])


@statistic(centroids)
def all_scatters_fit(centroids: Centroids) -> None:
    _check_size(*centroids.anchors.shape)


@reducer(given.rows, centroids, combine=add, requires=(one_scatter_fits,))
def within_scatter(rows: Rows, centroids: Centroids) -> Floats:
    """W: the clusters' scatter matrices, added up."""
    roots = np.sqrt(rows.clusters.weights)[:, None]
    strips = (residuals * roots[some] for some, residuals in centroids.residuals(rows))
    return np.asarray(sum(strip.T @ strip for strip in strips))


@reducer(given.rows, centroids, combine=add, requires=(all_scatters_fit,))
def cluster_scatters(rows: Rows, centroids: Centroids) -> Floats:
    """Each cluster's scatter matrix."""
    k, p = centroids.anchors.shape
    scatters = np.zeros((k, p, p))
    codes, roots = rows.clusters.codes, np.sqrt(rows.clusters.weights)[:, None]
    for some, residuals in centroids.residuals(rows):
        order = np.argsort(codes[some])
        present, starts = np.unique(codes[some][order], return_index=True)
        groups = np.split((residuals * roots[some])[order], starts[1:])
        for cluster, group in zip(present, groups, strict=True):
            scatters[cluster] += group.T @ group
    return scatters


@dataclass(frozen=True, eq=False)
class Factored:
    """Scatter matrices, as spreads and the eigensystem of the correlations: free of units."""

    spreads: Floats
    eigenvalues: Floats
    axes: Floats

    @property
    def singular(self) -> bool:
        return bool((self.eigenvalues[..., 0] <= SINGULAR * self.eigenvalues[..., -1]).any())

    @property
    def log_determinant(self) -> Floats:
        return np.asarray(np.log(self.eigenvalues).sum(-1) + 2 * np.log(self.spreads).sum(-1))


def factor(scatters: Floats) -> Factored:
    """Factor one scatter matrix, or a stack of them."""
    spreads = np.sqrt(np.diagonal(scatters, axis1=-2, axis2=-1))
    units = np.where(spreads > 0, spreads, 1.0)
    return Factored(spreads, *np.linalg.eigh(scatters / units[..., None] / units[..., None, :]))


@statistic(within_scatter)
def factored_scatter(within: Floats) -> Factored:
    """W, ready for its determinant and its inverse."""
    return factor(within)


@statistic(factored_scatter, centroids, sums_of_squares, requires=(guards.several_clusters,))
def discriminant_values(within: Factored, centroids: Centroids, squares: SumsOfSquares) -> Floats:
    """The eigenvalues of inverse(W) B, where B is the scatter between clusters."""
    require(
        not within.singular,
        "the scatter within clusters is singular: a feature is constant there or follows from "
        "others, or there are too few points for the features",
    )
    weighted = np.sqrt(centroids.sizes)[:, None] * squares.deviations / within.spreads
    whitened = weighted @ within.axes / np.sqrt(within.eigenvalues)
    return np.asarray(np.linalg.svdvals(whitened)[: len(whitened) - 1] ** 2)
