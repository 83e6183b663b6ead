"""How much nearer points are to their own cluster than to the next one, from -1 to 1."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import UNIT_FREE

WIDTH = UNIT_FREE | {"best": "max", "bounds": (-1, 1), "drifts_with_k": False}


@stats.statistic(stats.distance_sums, requires=(stats.several_clusters,))
def silhouette_widths(sums: stats.DistanceSums) -> tuple[stats.Floats, stats.Floats]:
    """The silhouette of each point, and its mean in each cluster."""
    points = sums.points
    companions = points.sizes[points.codes] - 1
    widths = np.where(
        companions > 0, stats.silhouette_width(sums.own / companions, sums.nearest), 0
    )
    return widths, points.totals(widths) / points.sizes


@cvf.internal_index(
    silhouette_widths,
    stats.census,
    aliases=("silhouette_score", "asw", "average_silhouette_width"),
    source="Rousseeuw, 1987",
    **WIDTH,
)
def silhouette(widths: tuple[stats.Floats, stats.Floats], census: stats.Census) -> cvf.Breakdown:
    """How much nearer an average point is to its own cluster than to the next one.

    The mean over points of (b - a) / max(a, b), where a is the mean distance to the rest of its
    cluster and b the smallest mean distance to another. A point that is alone scores 0.
    """
    per_point, per_cluster = widths
    value = census.sizes @ per_cluster / census.sizes.sum()
    return cvf.Breakdown(value, per_cluster=per_cluster, per_point=per_point)


@cvf.internal_index(silhouette_widths, aliases=("silhouette_w",), source="Rousseeuw, 1987", **WIDTH)
def silhouette_cluster_mean(widths: tuple[stats.Floats, stats.Floats]) -> cvf.Breakdown:
    """The silhouette of an average cluster, whatever its size.

    The plain mean over clusters of their points' mean silhouette.
    """
    per_point, per_cluster = widths
    return cvf.Breakdown(per_cluster.mean(), per_cluster=per_cluster, per_point=per_point)


@cvf.internal_index(
    stats.centroid_margins, stats.census, source="Hruschka, de Castro and Campello, 2004", **WIDTH
)
def simplified_silhouette(margins: stats.CentroidMargins, census: stats.Census) -> cvf.Breakdown:
    """The silhouette with distances to centroids, which takes no pass over pairs.

    The mean over points of (o - e) / max(o, e), where e is the distance to its own centroid and o
    that to the nearest other one. A point that is alone scores 0.
    """
    sums, sizes = margins.widths.per_cluster, census.sizes
    return cvf.Breakdown(
        sums.sum() / sizes.sum(), per_cluster=sums / sizes, per_point=margins.widths.per_point
    )


@cvf.internal_index(
    stats.centroids,
    requires=(stats.several_clusters,),
    cost="groups",
    aliases=("csil",),
    source="Rawashdeh and Ralescu, 2012",
    **WIDTH,
)
def centroid_silhouette(centroids: stats.Centroids) -> cvf.Breakdown:
    """The silhouette of the centroids, by squared distances.

    The mean over centroids of (b - a) / max(a, b), where a is the mean squared distance to its own
    points and b the smallest such mean for the points of another cluster.
    """
    variances = centroids.sse / centroids.sizes
    nearest = centroids.across(lambda _, gaps: (gaps**2 + variances).min(axis=1))
    widths = stats.silhouette_width(variances, nearest)
    return cvf.Breakdown(widths.mean(), per_cluster=widths)
