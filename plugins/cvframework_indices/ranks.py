"""Whether the pairs within clusters are the closest pairs of all. These work with any metric."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import UNIT_FREE


@cvf.internal_index(
    stats.within_sum_margins,
    best="min",
    bounds=(0, 1),
    drifts_with_k=True,
    aliases=("hubert_levin",),
    source="Hubert and Levin, 1976",
    **UNIT_FREE,
)
def c_index(margins: stats.WithinSumMargins) -> float:
    """How far the pairs within clusters are from being the closest pairs of all.

    (S - Smin) / (Smax - Smin), where S sums the distances within clusters, and Smin and Smax sum
    as many of the smallest and of the largest distances.
    """
    return margins.above_least / (margins.above_least + margins.below_most)


@cvf.internal_index(
    stats.concordance,
    best="max",
    bounds=(-1, 1),
    drifts_with_k=True,
    aliases=("gamma", "goodman_kruskal_gamma"),
    source="Baker and Hubert, 1975",
    **UNIT_FREE,
)
def baker_hubert_gamma(counts: stats.Concordance) -> float:
    """How reliably a pair within a cluster is closer than a pair between two.

    (P - Q) / (P + Q). Over all comparisons of a pair within with a pair between, P counts those
    where the pair within is closer and Q those where it is farther apart. A tie counts in neither.
    """
    cvf.require(counts.concordant + counts.discordant, "all distances are equal")
    return (counts.concordant - counts.discordant) / (counts.concordant + counts.discordant)


@cvf.internal_index(
    stats.concordance,
    stats.pairs_by_cluster,
    best="min",
    bounds=(0, 1),
    drifts_with_k=True,
    aliases=("gplus",),
    source="Rohlf, 1974",
    **UNIT_FREE,
)
def g_plus(counts: stats.Concordance, pairs: stats.PairTotals) -> float:
    """How often a pair within a cluster is farther apart than a pair between two.

    2Q / (M (M - 1)), with Q as in baker_hubert_gamma and M the number of pairs of points.
    """
    return 2 * counts.discordant / (pairs.total * (pairs.total - 1))


@cvf.internal_index(
    stats.concordance,
    stats.pairs_by_cluster,
    best="max",
    bounds=(-1, 1),
    drifts_with_k=False,
    aliases=("rohlf_tau",),
    source="Rohlf, 1974",
    **UNIT_FREE,
)
def tau(counts: stats.Concordance, pairs: stats.PairTotals) -> float:
    """The rank correlation of being far apart with being in different clusters.

    (P - Q) / sqrt(Nw Nb M (M - 1) / 2), with P and Q as in baker_hubert_gamma. Of the M pairs of
    points, Nw are within a cluster and Nb between two.
    """
    comparisons = pairs.total * (pairs.total - 1) / 2
    scale = np.sqrt(pairs.within * pairs.between) * np.sqrt(comparisons)
    return float((counts.concordant - counts.discordant) / scale)
