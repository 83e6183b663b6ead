"""The clusters' spread, set against the distances between their centroids."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import IN_UNITS, NON_NEGATIVE, UNIT_FREE

RATIO = UNIT_FREE | {"bounds": NON_NEGATIVE, "drifts_with_k": False}
DAVIES_BOULDIN = RATIO | {
    "requires": (stats.several_clusters,),
    "cost": "groups",
    "best": "min",
    "source": "Davies and Bouldin, 1979",
}


def _worst_overlaps(centroids: stats.Centroids, spreads: stats.Floats, power: int) -> cvf.Breakdown:
    worst = centroids.across(
        lambda some, gaps: ((spreads[some, None] + spreads) / gaps**power).max(1)
    )
    return cvf.Breakdown(worst.mean(), per_cluster=worst)


@cvf.internal_index(
    stats.centroids,
    stats.centroid_distances,
    aliases=("db", "dbi", "davies_bouldin_score"),
    **DAVIES_BOULDIN,
)
def davies_bouldin(centroids: stats.Centroids, distances: stats.CentroidDistances) -> cvf.Breakdown:
    """How much an average cluster overlaps its worst neighbour.

    The mean over clusters i of the largest (s_i + s_j) / |c_i - c_j|, where c is a centroid and s
    the mean distance of its points from it.
    """
    return _worst_overlaps(centroids, distances.totals.per_cluster / centroids.sizes, power=1)


@cvf.internal_index(stats.centroids, **DAVIES_BOULDIN)
def davies_bouldin_rms(centroids: stats.Centroids) -> cvf.Breakdown:
    """Davies and Bouldin's index, with root mean square spreads.

    davies_bouldin, with s the square root of a cluster's squared error over its size.
    """
    return _worst_overlaps(centroids, np.sqrt(centroids.sse / centroids.sizes), power=1)


@cvf.internal_index(stats.centroids, **DAVIES_BOULDIN)
def davies_bouldin_squared(centroids: stats.Centroids) -> cvf.Breakdown:
    """Davies and Bouldin's index, with squared distances throughout.

    davies_bouldin, with s a cluster's squared error over its size, and |c_i - c_j| squared.
    """
    return _worst_overlaps(centroids, centroids.sse / centroids.sizes, power=2)


XIE_BENI = RATIO | {"best": "min", "source": "Xie and Beni, 1991"}


@cvf.internal_index(stats.centroids, stats.centroid_gaps, aliases=("xb", "ray_turi"), **XIE_BENI)
def xie_beni(centroids: stats.Centroids, gaps: stats.CentroidGaps) -> float:
    """The squared error of an average point, against the two closest centroids.

    sse / (n cmin²), where cmin is the smallest distance between two centroids.
    """
    return float(centroids.sse.sum() / centroids.sizes.sum() / gaps.nearest.min() ** 2)


@cvf.internal_index(stats.centroids, stats.min_separation, **XIE_BENI | {"drifts_with_k": True})
def xie_beni_pointwise(centroids: stats.Centroids, separation: float) -> float:
    """The squared error of an average point, against the two closest points of different clusters.

    sse / (n min_separation²).
    """
    return float(centroids.sse.sum() / centroids.sizes.sum() / separation**2)


@cvf.internal_index(
    stats.centroids, stats.centroid_gaps, **XIE_BENI | {"source": "Kim and Ramakrishna, 2005"}
)
def xie_beni_star(centroids: stats.Centroids, gaps: stats.CentroidGaps) -> float:
    """The variance of the loosest cluster, against the two closest centroids.

    The largest of the clusters' squared errors over their sizes, over cmin², where cmin is the
    smallest distance between two centroids.
    """
    return float((centroids.sse / centroids.sizes).max() / gaps.nearest.min() ** 2)


@cvf.internal_index(
    stats.centroid_gaps,
    stats.centroid_distances,
    stats.distance_to_mean,
    best="max",
    aliases=("i_index", "maulik_bandyopadhyay"),
    source="Pakhira, Bandyopadhyay and Maulik, 2004",
    **RATIO | IN_UNITS,
)
def pbm(gaps: stats.CentroidGaps, distances: stats.CentroidDistances, to_mean: float) -> float:
    """The gain in compactness over one cluster, times the reach of the centroids.

    (cmax E1 / (k Ek))², where cmax is the largest distance between centroids, and E1 and Ek sum
    the points' distances to the mean of all and to their own centroids.
    """
    sums = distances.totals.per_cluster
    return float((gaps.farthest.max() * (to_mean / sums.sum()) / len(sums)) ** 2)


@cvf.internal_index(
    stats.census,
    stats.centroid_margins,
    best="max",
    source="Desgraupes, clusterCrit",
    **RATIO | {"bounds": (0, 1)},
)
def wemmert_gancarski(census: stats.Census, margins: stats.CentroidMargins) -> cvf.Breakdown:
    """How much nearer points are to their own centroid than to the next.

    The size-weighted mean over clusters of max(0, 1 - mean(e / o)), where e is a point's distance
    to its own centroid and o that to the nearest other one.
    """
    terms = np.maximum(0, 1 - margins.ratios.per_cluster / census.sizes)
    return cvf.Breakdown(np.average(terms, weights=census.sizes), per_cluster=terms)


@cvf.internal_index(
    stats.centroid_gaps, stats.centroid_distances, best="max", source="TorchMetrics", **RATIO
)
def dunn_centroid_radius(gaps: stats.CentroidGaps, distances: stats.CentroidDistances) -> float:
    """The two closest centroids, against the point farthest from its own.

    The smallest distance between centroids, over the largest from a point to its centroid.
    """
    return float(gaps.nearest.min() / distances.largest)


@cvf.internal_index(
    stats.census,
    stats.centroid_gaps,
    stats.sums_of_squares,
    best="max",
    drifts_with_k=False,
    aliases=("ps",),
    source="Yang and Wu, 2001",
    **UNIT_FREE,
)
def partition_separation(
    census: stats.Census, gaps: stats.CentroidGaps, squares: stats.SumsOfSquares
) -> cvf.Breakdown:
    """Rewards clusters that are large and far from their nearest neighbour; between -k and k.

    The sum over clusters of m / max(m) - exp(-g² / beta), where m is the size, g the distance to
    the nearest other centroid, and beta the variance of the centroids about their plain mean.
    """
    beta = squares.deviations.var(axis=0).sum()
    terms = census.sizes / census.sizes.max() - np.exp(-(gaps.nearest**2) / beta)
    return cvf.Breakdown(terms.sum(), per_cluster=terms)
