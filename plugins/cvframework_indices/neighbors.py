"""Each point against its nearest neighbours. Tied neighbours share their ranks equally."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import IN_UNITS, NON_NEGATIVE, UNIT_FREE

NEAREST = stats.nearest_neighbors, stats.clusters
OWN = stats.own_neighbor_distances, stats.clusters
MIXING = UNIT_FREE | {"requires": (stats.several_clusters,), "drifts_with_k": True}
SPACING = IN_UNITS | {"best": "min", "bounds": NON_NEGATIVE, "drifts_with_k": True}
GENIE = "Gagolewski, Bartoszuk and Cena, 2021"
CVNN = "Liu, Li, Xiong, Gao, Wu and Wu, 2013"


@cvf.internal_index(
    *NEAREST,
    params={"neighbors": 10},
    best="min",
    bounds=NON_NEGATIVE,
    aliases=("handl_knowles",),
    source="Handl, Knowles and Kell, 2005",
    **MIXING,
)
def connectivity(nearest: stats.Neighbors, clusters: stats.Partition) -> cvf.Breakdown:
    """A penalty for each near neighbour in another cluster, the larger the nearer it is.

    The sum, over points and their `neighbors` nearest, of 1/h where the h-th nearest is in another
    cluster.
    """
    penalties = nearest.foreign @ (1 / np.arange(1, nearest.foreign.shape[1] + 1))
    totals = clusters.totals(penalties)
    return cvf.Breakdown(totals.sum(), per_cluster=totals, per_point=penalties)


@cvf.internal_index(
    *NEAREST, best="max", bounds=(0, 1), aliases=("wcnn_index",), source=GENIE, **MIXING
)
def wcnn(nearest: stats.Neighbors, clusters: stats.Partition) -> cvf.Breakdown:
    """How many of an average point's near neighbours are in its own cluster.

    The share, over all points, of their `neighbors` nearest that are in the same cluster.
    """
    shares = 1 - nearest.foreign.mean(axis=1)
    totals, sizes = clusters.totals(shares), clusters.sizes
    return cvf.Breakdown(totals.sum() / sizes.sum(), per_cluster=totals / sizes, per_point=shares)


@cvf.internal_index(
    *NEAREST,
    best="max",
    bounds=NON_NEGATIVE,
    aliases=("dunnowa", "dunnowa_index"),
    source=GENIE,
    **MIXING | IN_UNITS,
)
def dunn_owa(nearest: stats.Neighbors, clusters: stats.Partition, *, smoothing: int = 5) -> float:
    """A smooth minimum of the gaps between clusters, among near neighbours.

    Take the 3s smallest distances from a point to one of its `neighbors` nearest that is in another
    cluster, where s is `smoothing`. The score is their mean, with weight exp(-h²/2s²) for the
    h-th from 0. Neighbours tied for the last rank count by their share of it. With no such
    neighbour at all, the score is infinite.
    """
    stats.check_count("smoothing", smoothing)
    rows, ranks = np.nonzero(nearest.foreign)
    if not len(rows):
        return np.inf
    gaps = nearest.distances[rows, ranks]
    order = np.argsort(gaps)
    counts = np.cumsum((nearest.foreign[rows, ranks] * clusters.weights[rows])[order])
    heights = np.exp(-0.5 * (np.arange(min(3 * smoothing, counts[-1])) / smoothing) ** 2)
    areas = np.interp(counts, np.arange(len(heights) + 1), np.append(0, heights.cumsum()))
    return float(np.diff(areas, prepend=0) @ gaps[order] / areas[-1])


@cvf.internal_index(
    *NEAREST, params={"neighbors": 5}, best="min", bounds=(0, 1), source=CVNN, **MIXING
)
def cvnn_separation(nearest: stats.Neighbors, clusters: stats.Partition) -> cvf.Breakdown:
    """How much the worst separated cluster mingles with the others.

    The largest, over clusters, of the share of its points' `neighbors` nearest that are outside it.
    """
    shares = nearest.foreign.mean(axis=1)
    per_cluster = clusters.totals(shares) / clusters.sizes
    return cvf.Breakdown(per_cluster.max(), per_cluster=per_cluster, per_point=shares)


@cvf.internal_index(stats.mean_diameters, stats.census, source=f"{CVNN}, as in fpc", **SPACING)
def cvnn_compactness(diameters: stats.Floats, census: stats.Census) -> cvf.Breakdown:
    """How far apart two points of one cluster are.

    The mean distance over all pairs of points that share a cluster.
    """
    pairs = census.sizes * (census.sizes - 1)
    cvf.require(pairs.any(), "every point is alone in its cluster")
    per_cluster = np.where(pairs, diameters, np.nan)
    return cvf.Breakdown(pairs @ diameters / pairs.sum(), per_cluster=per_cluster)


def _over_points(per_cluster: stats.Floats, clusters: stats.Partition) -> float:
    """The size-weighted mean over the clusters that have a value."""
    kept = ~np.isnan(per_cluster)
    return float(np.average(per_cluster[kept], weights=clusters.sizes[kept]))


@cvf.internal_index(*OWN, aliases=("mnnd",), source="Hennig, fpc", **SPACING)
def mean_neighbor_distance(distances: stats.Floats, clusters: stats.Partition) -> cvf.Breakdown:
    """How closely packed the points of a cluster are.

    The mean distance from a point to the `neighbors`-th nearest in its own cluster. Clusters too
    small to have one are left out.
    """
    means = clusters.totals(distances) / clusters.sizes
    return cvf.Breakdown(_over_points(means, clusters), per_cluster=means, per_point=distances)


@cvf.internal_index(
    *OWN, aliases=("cvnnd",), source="Hennig, fpc", **SPACING | UNIT_FREE | {"drifts_with_k": False}
)
def neighbor_distance_cv(distances: stats.Floats, clusters: stats.Partition) -> cvf.Breakdown:
    """How unevenly dense the clusters are inside.

    The size-weighted mean, over clusters, of the sample standard deviation over the mean of the
    distances in mean_neighbor_distance.
    """
    means = clusters.totals(distances) / clusters.sizes
    cvf.require(means.all(), "in one cluster, every point coincides with its neighbours")
    squares = clusters.totals((distances / means[clusters.codes] - 1) ** 2)
    variations = np.sqrt(squares / (clusters.sizes - 1))
    return cvf.Breakdown(_over_points(variations, clusters), per_cluster=variations)
