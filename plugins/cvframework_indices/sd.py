"""Halkidi's indices, which add a term for separation to `sd_scat`."""

from operator import add

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import BY_FEATURE, BY_FEATURE_IN_UNITS, IN_UNITS, NON_NEGATIVE
from cvframework_indices.compactness import scattering, variance_norms

MAX_CLUSTERS = 2_000  # for s_dbw, which keeps counts for each pair of clusters
SD = {"best": "min", "bounds": NON_NEGATIVE, "source": "Halkidi, Vazirgiannis and Batistakis, 2000"}


def _dispersion(smallest: float, largest: float, totals: stats.Floats) -> float:
    return float(largest / smallest * (1 / totals).sum())


@cvf.internal_index(stats.centroid_gaps, aliases=("dis",), **IN_UNITS | SD, drifts_with_k=True)
def sd_dis(gaps: stats.CentroidGaps) -> float:
    """How close and how unevenly spaced the centroids are.

    (cmax / cmin) times the sum over centroids of 1 / (its summed distance to the others), where
    cmax and cmin are the largest and smallest distances between centroids.
    """
    return _dispersion(gaps.nearest.min(), gaps.farthest.max(), gaps.total)


@cvf.internal_index(
    scattering,
    stats.centroid_gaps,
    stats.distance_range,
    stats.distance_sums,
    aliases=("sd",),
    drifts_with_k=True,
    **BY_FEATURE_IN_UNITS | SD,
)
def sd_index(
    scattering: stats.Floats,
    gaps: stats.CentroidGaps,
    extremes: tuple[float, float],
    sums: stats.DistanceSums,
) -> float:
    """The clusters' scattering and the centroids' dispersion, added up.

    alpha sd_scat + sd_dis, where alpha is sd_dis with every point in a cluster of its own.
    """
    cvf.require(extremes[0] > 0 and sums.points.weights.max() == 1, "two points coincide")
    alpha = _dispersion(*extremes, sums.own + sums.others)
    return float(alpha * scattering.mean() + sd_dis.formula(gaps))


@stats.statistic(stats.centroids, requires=(stats.several_clusters,), cost="groups")
def squared_gaps(centroids: stats.Centroids) -> stats.Floats:
    """The squared distance between each pair of centroids."""
    cvf.require(len(centroids.sizes) <= MAX_CLUSTERS, f"its limit is {MAX_CLUSTERS:,} clusters")
    return centroids.across(lambda _, gaps: gaps**2)


@stats.reducer(stats.rows, stats.centroids, squared_gaps, variance_norms, combine=add)
def densities(
    rows: stats.Rows, centroids: stats.Centroids, gaps: stats.Floats, norms: stats.Floats
) -> stats.Floats:
    """How many points of cluster i lie near the centroid j, and near the midpoint of the two."""
    k = len(norms)
    reach = norms.sum() / k**2 * (1 + 1e-9)  # a point on the edge is inside, however it rounds
    counts = np.zeros((2, k, k))
    for some, lengths in centroids.distances_from(rows.values):
        codes, weights = rows.clusters.codes[some], rows.clusters.weights[some]
        to_centroid = lengths**2
        to_own = to_centroid[np.arange(len(codes)), codes][:, None]
        to_midpoint = (to_own + to_centroid) / 2 - gaps[codes] / 4
        for count, squares in zip(counts, (to_centroid, to_midpoint), strict=True):
            points, targets = np.nonzero(squares <= reach)
            np.add.at(count.ravel(), codes[points] * k + targets, weights[points])
    return counts


@cvf.internal_index(
    scattering,
    densities,
    aliases=("sdbw",),
    drifts_with_k=True,
    **BY_FEATURE | SD | {"source": "Halkidi and Vazirgiannis, 2001"},
)
def s_dbw(scattering: stats.Floats, densities: stats.Floats) -> float:
    """The clusters' scattering, plus the density between them.

    sd_scat plus the mean over pairs of clusters of N(midpoint) / max(N(c_i), N(c_j)). N counts
    the two clusters' points within sqrt(sum |v_j|) / k, with v_j as in sd_scat.
    """
    near_centroid, near_midpoint = densities
    at_centroid = near_centroid + near_centroid.diagonal()
    pairs = np.triu_indices(len(scattering), 1)
    peaks = np.maximum(at_centroid, at_centroid.T)[pairs]
    between = (near_midpoint + near_midpoint.T)[pairs]
    cvf.require((peaks + between).all(), "two clusters have no point near their centroids")
    return float(scattering.mean() + (between / peaks).mean())
