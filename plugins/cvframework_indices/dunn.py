"""Dunn's index and its generalisations: the least separation over the greatest spread."""

from typing import Any

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import NON_NEGATIVE, UNIT_FREE

RATIO = UNIT_FREE | {"best": "max", "bounds": NON_NEGATIVE}


@cvf.internal_index(
    stats.min_separation,
    stats.max_diameter,
    aliases=("gdi11", "dunn_index"),
    source="Dunn, 1973",
    **RATIO,
)
def dunn(separation: float, spread: float) -> float:
    """The narrowest gap between clusters, against the widest cluster.

    The smallest distance between points of two clusters, over the largest within one.
    """
    return separation / spread


@stats.statistic(stats.centroid_gaps)
def min_centroid_separation(gaps: stats.CentroidGaps) -> Any:
    return gaps.nearest.min()


@stats.statistic(stats.centroid_distances, stats.census, requires=(stats.several_clusters,))
def min_pooled_radius(distances: stats.CentroidDistances, census: stats.Census) -> Any:
    # The best pair always holds the cluster with the smallest mean.
    sums, sizes = distances.totals.per_cluster, census.sizes
    tightest = np.argmin(sums / sizes)
    return np.delete((sums + sums[tightest]) / (sizes + sizes[tightest]), tightest).min()


@stats.statistic(stats.mean_diameters, requires=(stats.unsampled,))
def max_mean_diameter(diameters: stats.Floats) -> Any:
    return diameters.max()


@stats.statistic(stats.centroid_distances, stats.census)
def max_centroid_diameter(distances: stats.CentroidDistances, census: stats.Census) -> Any:
    return 2 * (distances.totals.per_cluster / census.sizes).max()


SEPARATIONS: dict[int, tuple[stats.Statistic[Any], str, str]] = {
    1: (stats.min_separation, "nearest points", "the distance between their nearest points"),
    2: (stats.min_complete_separation, "farthest points", "their farthest points' distance"),
    3: (stats.min_mean_separation, "mean distance", "the mean distance between their points"),
    4: (min_centroid_separation, "centroids", "the distance between their centroids"),
    5: (min_pooled_radius, "pooled radius", "their points' mean distance to their own centroids"),
    6: (stats.min_hausdorff_separation, "Hausdorff distance", "their Hausdorff distance"),
}
SPREADS: dict[int, tuple[stats.Statistic[Any], str, str]] = {
    1: (stats.max_diameter, "diameter", "the largest distance between two members"),
    2: (max_mean_diameter, "mean distance", "the mean distance between two members"),
    3: (max_centroid_diameter, "mean radius", "twice the mean distance to the centroid"),
}

GENERALISED = [
    cvf.internal_index(
        separation,
        spread,
        name=f"gdi{i}{j}",
        description=(
            f"Dunn's index, with separation by {apart} and spread by {wide}.\n\n"
            f"The least, over pairs of clusters, of {numerator}, divided by the greatest, over "
            f"clusters, of {denominator}."
        ),
        source="Bezdek and Pal, 1998",
        drifts_with_k={1: None, 5: True}.get(i, False),  # the first leans to many clusters
        **RATIO,
    )(dunn.formula)
    for i, (separation, apart, numerator) in SEPARATIONS.items()
    for j, (spread, wide, denominator) in SPREADS.items()
    if (i, j) != (1, 1)
]
