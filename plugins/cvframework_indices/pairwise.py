"""The distances within clusters and between them. These work with any metric."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import IN_UNITS, NON_NEGATIVE, UNIT_FREE

COMPARES = (stats.several_clusters,)
DISTANCE = IN_UNITS | {"bounds": NON_NEGATIVE, "drifts_with_k": True, "source": "Hennig, fpc"}
RATIO = DISTANCE | UNIT_FREE | {"best": "min", "requires": COMPARES}


@cvf.internal_index(
    stats.pair_distances,
    stats.pairs_by_cluster,
    requires=COMPARES,
    best="max",
    **DISTANCE | {"source": "Hubert and Schultz, 1976"},
)
def hubert_gamma(distances: stats.PairTotals, pairs: stats.PairTotals) -> float:
    """Hubert's raw statistic. It depends on the units and grows with k, so it cannot choose k.

    The mean over all pairs of points of X Y, where X is their distance (not the data) and Y is 1
    if they are in different clusters, and 0 if not.
    """
    return distances.between / pairs.total


@cvf.internal_index(
    stats.pair_distances,
    stats.pairs_by_cluster,
    stats.distance_spread,
    requires=COMPARES,
    best="max",
    bounds=(-1, 1),
    drifts_with_k=False,
    aliases=("gamma", "point_biserial", "pearson_gamma"),
    source="Hubert and Schultz, 1976",
    **UNIT_FREE,
)
def normalized_hubert_gamma(
    distances: stats.PairTotals, pairs: stats.PairTotals, spread: stats.Spread
) -> float:
    """How well being far apart goes with being in different clusters.

    Pearson's correlation, over all pairs of points, of X and Y as in hubert_gamma.
    """
    contrast = distances.between / pairs.between - distances.within / pairs.within
    balance = np.sqrt(pairs.within * pairs.between) / pairs.total
    return float(contrast * balance / spread.deviation("distances"))


@cvf.internal_index(
    stats.pair_distances, stats.pairs_by_cluster, **RATIO | {"source": "McClain and Rao, 1975"}
)
def mcclain_rao(distances: stats.PairTotals, pairs: stats.PairTotals) -> float:
    """The distance of an average pair within a cluster, against that of one between clusters.

    The mean distance over pairs within clusters, over the mean over pairs between them.
    """
    return (distances.within / pairs.within) / (distances.between / pairs.between)


@cvf.internal_index(stats.mean_diameters, stats.census, best="min", **DISTANCE)
def mean_within_distance(diameters: stats.Floats, census: stats.Census) -> cvf.Breakdown:
    """How far an average point is from the rest of its cluster.

    The size-weighted mean of the clusters' mean distances between members, without lone points.
    """
    sizes = np.where(census.sizes > 1, census.sizes, 0)
    cvf.require(sizes.any(), "every point is alone in its cluster")
    per_cluster = np.where(sizes, diameters, np.nan)
    return cvf.Breakdown(sizes @ diameters / sizes.sum(), per_cluster=per_cluster)


@cvf.internal_index(
    stats.pair_distances, stats.pairs_by_cluster, requires=COMPARES, best="max", **DISTANCE
)
def mean_between_distance(distances: stats.PairTotals, pairs: stats.PairTotals) -> float:
    """How far apart the points of different clusters are.

    The mean distance over the pairs of points that are in different clusters.
    """
    return distances.between / pairs.between


@cvf.internal_index(
    stats.mean_diameters,
    stats.census,
    stats.pair_distances,
    stats.pairs_by_cluster,
    aliases=("wb_ratio",),
    **RATIO,
)
def within_between_ratio(
    diameters: stats.Floats,
    census: stats.Census,
    distances: stats.PairTotals,
    pairs: stats.PairTotals,
) -> float:
    """Like mcclain_rao, but each point counts alike within clusters, not each pair.

    mean_within_distance / mean_between_distance.
    """
    within = mean_within_distance.formula(diameters, census).value
    return float(within / mean_between_distance.formula(distances, pairs))


@cvf.internal_index(stats.diameters, best="min", **DISTANCE)
def max_diameter(diameters: stats.Floats) -> cvf.Breakdown:
    """The width of the widest cluster.

    The largest distance between two points of one cluster.
    """
    return cvf.Breakdown(diameters.max(), per_cluster=diameters)


@cvf.internal_index(stats.min_separation, best="max", **DISTANCE)
def min_separation(separation: float) -> float:
    """The narrowest gap between two clusters.

    The smallest distance between two points of different clusters.
    """
    return separation


@cvf.internal_index(
    stats.point_separations,
    stats.clusters,
    requires=(stats.whole_weights,),
    best="max",
    aliases=("sindex",),
    **DISTANCE,
)
def separation_index(
    separations: stats.Floats, clusters: stats.Partition, *, share: float = 0.1
) -> cvf.Breakdown:
    """The gap between clusters at their borders, less swayed by one point than min_separation.

    Take each point's distance to the nearest point of another cluster. The score is the mean of
    the floor(share n) smallest.
    """
    if not 0 < share <= 1:
        raise cvf.InputError(f"share is {share!r}. Give a number above 0, and at most 1.")
    count = np.floor(share * clusters.sizes.sum() * (1 + 1e-15))
    cvf.require(count, f"a share of {share:g} of the points is less than one point")
    order = np.argsort(separations)
    taken = np.diff(np.minimum(clusters.weights[order].cumsum(), count), prepend=0)
    return cvf.Breakdown(taken @ separations[order] / count, per_point=separations)


@cvf.internal_index(
    stats.distance_sums, requires=(stats.unsampled,), best="min", aliases=("pamc",), **DISTANCE
)
def medoid_cost(sums: stats.DistanceSums) -> cvf.Breakdown:
    """The cost that k-medoids minimises.

    The mean distance from a point to its cluster's medoid, the member nearest to the others.
    """
    sizes = sums.points.sizes
    costs = np.full(len(sizes), np.inf)
    np.minimum.at(costs, sums.points.codes, sums.own)
    return cvf.Breakdown(costs.sum() / sizes.sum(), per_cluster=costs / sizes)
