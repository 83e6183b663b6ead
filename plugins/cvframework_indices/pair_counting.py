"""Indices of how two partitions treat each pair of points."""

import math

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._external import (
    DISTANCE,
    ONE_SIDED,
    SIMILARITY,
    UNBOUNDED_DISTANCE,
    checked_beta,
    f_score,
)


@cvf.external_index(
    stats.pair_counts,
    aliases=("ri", "rand_index", "rand_score", "simple_matching"),
    source="Rand, 1971",
    **SIMILARITY,
)
def rand(pairs: stats.PairCounts) -> float:
    """The share of pairs that the partitions treat alike.

    (pairs together in both + pairs apart in both) / all pairs
    """
    return pairs.agreeing / pairs.total


@cvf.external_index(stats.pair_counts, source="Rand, 1971", **DISTANCE)
def rand_distance(pairs: stats.PairCounts) -> float:
    """The share of pairs that the partitions treat differently.

    pairs together in only one partition / all pairs
    """
    return pairs.disagreeing / pairs.total


@cvf.external_index(stats.pair_counts, source="Hamann, 1961", **SIMILARITY | {"bounds": (-1, 1)})
def hamann(pairs: stats.PairCounts) -> float:
    """The Rand index, stretched to run from -1 to 1.

    (pairs treated alike - pairs treated differently) / all pairs
    """
    return (pairs.agreeing - pairs.disagreeing) / pairs.total


@cvf.external_index(
    stats.pair_counts,
    aliases=("equivalence_mismatch",),
    source="Mirkin, 1996",
    **UNBOUNDED_DISTANCE,
)
def mirkin(pairs: stats.PairCounts) -> float:
    """The number of ordered pairs that the partitions treat differently.

    2 * pairs together in only one partition
    """
    return 2 * pairs.disagreeing


@cvf.external_index(
    stats.pair_counts,
    aliases=("pair_jaccard", "jaccard_index"),
    source="Jaccard, 1912",
    **SIMILARITY,
)
def jaccard(pairs: stats.PairCounts) -> float:
    """Of the pairs that either partition puts together, the share that both do.

    pairs together in both / pairs together in at least one
    """
    return pairs.both / (pairs.both + pairs.disagreeing)


@cvf.external_index(
    stats.pair_counts,
    aliases=("fm", "fmi", "ochiai", "fowlkes_mallows_score"),
    source="Fowlkes and Mallows, 1983",
    **SIMILARITY,
)
def fowlkes_mallows(pairs: stats.PairCounts) -> float:
    """The geometric mean of pair precision and pair recall.

    pairs together in both / sqrt(pairs in one class * pairs in one cluster)
    """
    return np.float64(pairs.both / np.sqrt(pairs.in_class * pairs.in_cluster))


@cvf.external_index(stats.pair_counts, aliases=("wallace",), source="Wallace, 1983", **ONE_SIDED)
def pair_precision(pairs: stats.PairCounts) -> float:
    """Of the pairs in one cluster, the share that are in one class.

    pairs together in both / pairs in one cluster
    """
    return pairs.both / pairs.in_cluster


@cvf.external_index(stats.pair_counts, aliases=("wallace",), source="Wallace, 1983", **ONE_SIDED)
def pair_recall(pairs: stats.PairCounts) -> float:
    """Of the pairs in one class, the share that are in one cluster.

    pairs together in both / pairs in one class
    """
    return pairs.both / pairs.in_class


@cvf.external_index(
    stats.pair_counts,
    aliases=("f1", "pairwise_f1", "dice", "czekanowski_dice", "sorensen"),
    source="Dice, 1945",
    **SIMILARITY,
)
def pair_f_measure(pairs: stats.PairCounts, *, beta: float = 1) -> float:
    """The harmonic mean of pair precision and pair recall.

    (1 + beta^2) * pairs together in both / (beta^2 * pairs in one class + pairs in one cluster)
    """
    weight = checked_beta(beta) ** 2
    return np.float64(f_score(pairs.both, pairs.class_only, pairs.cluster_only, weight))


@cvf.external_index(stats.pair_counts, source="Kulczynski, 1927", **SIMILARITY)
def kulczynski(pairs: stats.PairCounts) -> float:
    """The arithmetic mean of pair precision and pair recall.

    pairs together in both * (1 / pairs in one class + 1 / pairs in one cluster) / 2
    """
    return (pairs.both / pairs.in_class + pairs.both / pairs.in_cluster) / 2


@cvf.external_index(
    stats.pair_counts,
    source="McNemar, 1947",
    identical=0,
    symmetric=False,
    chance_corrected=False,
    drifts_with_k=True,
)
def mcnemar(pairs: stats.PairCounts) -> float:
    """Which side is coarser: positive if the classes are, negative if the clusters are.

    (b - c) / sqrt(b + c), where b pairs share only a class and c pairs only a cluster
    """
    _, class_only, cluster_only, _ = pairs.exact
    return np.float64(float(class_only - cluster_only) / np.sqrt(pairs.disagreeing))


@cvf.external_index(stats.pair_counts, source="Rogers and Tanimoto, 1960", **SIMILARITY)
def rogers_tanimoto(pairs: stats.PairCounts) -> float:
    """The Rand index with each disagreement counted twice.

    pairs treated alike / (pairs treated alike + 2 * pairs treated differently)
    """
    return pairs.agreeing / (pairs.agreeing + 2 * pairs.disagreeing)


@cvf.external_index(
    stats.pair_counts,
    aliases=("russel_rao",),
    source="Russell and Rao, 1940",
    **SIMILARITY | {"identical": None},
)
def russell_rao(pairs: stats.PairCounts) -> float:
    """The share of all pairs that both partitions put together.

    pairs together in both / all pairs. Identical partitions score 1 only with a single group.
    """
    return pairs.both / pairs.total


@cvf.external_index(stats.pair_counts, source="Sokal and Sneath, 1963", **SIMILARITY)
def sokal_sneath_1(pairs: stats.PairCounts) -> float:
    """The Jaccard index with each disagreement counted twice.

    pairs together in both / (pairs together in both + 2 * pairs treated differently)
    """
    return pairs.both / (pairs.both + 2 * pairs.disagreeing)


@cvf.external_index(stats.pair_counts, source="Sokal and Sneath, 1963", **SIMILARITY)
def sokal_sneath_2(pairs: stats.PairCounts) -> float:
    """The Rand index with each disagreement counted half.

    pairs treated alike / (pairs treated alike + pairs treated differently / 2)
    """
    return pairs.agreeing / (pairs.agreeing + pairs.disagreeing / 2)


@cvf.external_index(
    stats.pair_counts,
    source="Southwood, Ecological Methods",
    **SIMILARITY | {"bounds": (0, math.inf), "identical": math.inf},
)
def southwood(pairs: stats.PairCounts) -> float:
    """The odds that a pair which either partition puts together is together in both.

    pairs together in both / pairs together in only one
    """
    return pairs.both / pairs.disagreeing


@cvf.external_index(stats.whole_counts, source="Tibshirani and Walther, 2005", **ONE_SIDED)
def min_cluster_pair_precision(table: stats.Contingency) -> cvf.Breakdown:
    """The pair precision of the worst cluster, which is the score inside prediction strength.

    The smallest, over clusters of two or more points, of the share of its pairs in one class.
    """
    clusters = table.clusters
    precision = clusters.mean_within((table.cells.sizes - 1) / (clusters.size_at_cell - 1))
    return cvf.Breakdown(np.fmin.reduce(precision), per_cluster=precision)
