"""How far apart clusters are, by more than their two nearest points."""

from collections.abc import Callable

import numpy as np

from cvframework.arrays import Floats
from cvframework.errors import require
from cvframework.inputs.partition import Partition
from cvframework.passes.tiles import Distances
from cvframework.stats import given, guards
from cvframework.stats.definition import Steps, statistic
from cvframework.stats.of_distances.cluster_table import Fold, over_cluster_tables

MAX_HAUSDORFF_CLUSTERS = 5_000

_of_two_clusters = statistic(given.distances, given.clusters, requires=(guards.several_clusters,))


def _over_cluster_pairs(
    distances: Distances,
    clusters: Partition,
    inner: Fold,
    outer: Fold,
    digest: Callable[[slice, Floats], None],
) -> Steps[None]:
    """Strips of a matrix of clusters by clusters: `outer` over the column's points of `inner`."""
    codes, weights = clusters.codes[distances.order], clusters.weights[distances.order]
    by_cluster = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes[by_cluster], np.arange(len(clusters.sizes)))

    def group(some: slice, table: Floats) -> None:
        if outer is Fold.SUM:
            table *= weights / clusters.sizes[codes]  # shares, as two tiny weights would underflow
        strip = np.array([outer.ufunc.reduceat(row[by_cluster], starts) for row in table])
        np.fill_diagonal(strip[:, some], np.inf)
        digest(some, strip)

    yield from over_cluster_tables(distances, clusters, inner, group)


@_of_two_clusters
def min_mean_separation(distances: Distances, clusters: Partition) -> Steps[float]:
    """The smallest mean distance between the points of two clusters."""
    least: list[float] = []

    def digest(some: slice, sums: Floats) -> None:
        least.append((sums / clusters.sizes[some, None]).min())

    yield from _over_cluster_pairs(distances, clusters, Fold.SUM, Fold.SUM, digest)
    return min(least)


@_of_two_clusters
def min_complete_separation(distances: Distances, clusters: Partition) -> Steps[float]:
    """The smallest, over pairs of clusters, of the largest distance between their points."""
    least: list[float] = []
    yield from _over_cluster_pairs(
        distances, clusters, Fold.MAX, Fold.MAX, lambda _, strip: least.append(strip.min())
    )
    return min(least)


@_of_two_clusters
def min_hausdorff_separation(distances: Distances, clusters: Partition) -> Steps[float]:
    """The smallest Hausdorff distance between two clusters."""
    k = len(clusters.sizes)
    require(k <= MAX_HAUSDORFF_CLUSTERS, f"its limit is {MAX_HAUSDORFF_CLUSTERS:,} clusters")
    directed = np.empty((k, k))
    yield from _over_cluster_pairs(distances, clusters, Fold.MIN, Fold.MAX, directed.__setitem__)
    least: float = min(np.maximum(directed[j], directed[:, j]).min() for j in range(k))
    return least


@_of_two_clusters
def point_separations(distances: Distances, clusters: Partition) -> Steps[Floats]:
    """Each point's distance to the nearest point of another cluster."""
    codes = clusters.codes[distances.order]
    nearest = np.full(len(codes), np.inf)

    def digest(some: slice, table: Floats) -> None:
        members = np.flatnonzero((codes >= some.start) & (codes < some.stop))
        table[codes[members] - some.start, members] = np.inf
        np.minimum(nearest, table.min(axis=0), out=nearest)

    yield from over_cluster_tables(distances, clusters, Fold.MIN, digest)
    return distances.in_row_order(nearest)
