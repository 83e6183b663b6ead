"""Pair-counting indices that allow for the agreement which chance alone would give.

The formulas subtract in exact integers, so that one giant cell does not drown the others.
"""

import math
from typing import Any

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._external import ADJUSTED

CORRECTED = ADJUSTED | {"family": "pair_counting"}
CORRELATION = CORRECTED | {"bounds": (-1, 1)}
OTHER_MODEL = CORRECTED | {"chance_corrected": False}


def _ratio(top: int, bottom: int) -> np.float64:
    return np.float64(top) / np.float64(bottom)


def _correlation(a: int, b: int, c: int, d: int) -> np.float64:
    variances = np.float64((a + b) * (c + d)) * np.float64((a + c) * (b + d))
    return np.float64(float(a * d - b * c) / np.sqrt(variances))


@cvf.external_index(
    stats.pair_counts,
    aliases=("ari", "adjusted_rand_index", "adjusted_rand_score", "corrected_rand"),
    source="Hubert and Arabie, 1985",
    **CORRECTED | {"bounds": (-0.5, 1)},
)
def adjusted_rand(pairs: stats.PairCounts) -> float:
    """The Rand index, rescaled so that shuffled labels score 0 on average.

    2(ad - bc) / ((a + b)(b + d) + (a + c)(c + d)), where a pairs share both class and cluster,
    b the class only, c the cluster only and d neither
    """
    a, b, c, d = pairs.exact
    return _ratio(2 * (a * d - b * c), (a + b) * (b + d) + (a + c) * (c + d))


@cvf.external_index(
    stats.pair_counts, aliases=("afm",), source="Hubert and Arabie, 1985", **CORRECTED
)
def adjusted_fowlkes_mallows(pairs: stats.PairCounts) -> float:
    """The Fowlkes-Mallows index, rescaled so that shuffled labels score 0 on average.

    (a - E) / (sqrt(A B) - E), where A pairs share a class, B a cluster and a both, and
    E = A B / all pairs
    """
    a, b, c, d = pairs.exact
    gain = _ratio(a * d - b * c, a + b + c + d)
    gap = float(a * (b + c) + b * c) / (np.sqrt(pairs.in_class * pairs.in_cluster) + pairs.both)
    return np.float64(gain / (gain + gap))


@cvf.external_index(
    stats.pair_counts,
    aliases=("gamma", "external_hubert_gamma", "pair_correlation"),
    source="Hubert, 1977",
    **CORRELATION,
)
def phi(pairs: stats.PairCounts) -> float:
    """The correlation, over pairs, between sharing a class and sharing a cluster.

    (ad - bc) / sqrt((a + b)(a + c)(b + d)(c + d)), where a pairs share both class and cluster,
    b the class only, c the cluster only and d neither
    """
    return _correlation(*pairs.exact)


@cvf.external_index(
    stats.pair_counts,
    stats.contingency,
    source="Katz and Powell, 1953",
    **OTHER_MODEL | {"bounds": (-1, 1), "drifts_with_k": True},
)
def katz_powell(pairs: stats.PairCounts, table: stats.Contingency) -> float:
    """The correlation between the two n by n matrices that mark points in the same group.

    As phi, but over ordered pairs, and with each point also paired with itself.
    """
    a, b, c, d = pairs.exact
    return _correlation(2 * a + int(table.n), 2 * b, 2 * c, 2 * d)


def _rand_above_model(
    pairs: stats.PairCounts,
    table: stats.Contingency,
    *,
    fixed_k: bool = True,
    one_sided: bool = False,
) -> float:
    def chances(groups: stats.Groups) -> tuple[Any, Any]:
        n, k = float(table.n), float(groups.count)
        together = stats.together_among_k(n, k) if fixed_k else stats.together_among_all(n)
        return together, 1 - together

    same_cluster, two_clusters = chances(table.clusters)
    if one_sided:
        same_class = pairs.in_class / pairs.total
        two_classes = (pairs.cluster_only + pairs.neither) / pairs.total
    else:
        same_class, two_classes = chances(table.classes)
    expected = same_class * two_clusters + two_classes * same_cluster
    return np.float64(1 - pairs.disagreeing / pairs.total / expected)


def _model_description(fixed_k: bool, one_sided: bool) -> str:
    drawn = "a clustering" if one_sided else "two partitions"
    pool = "those with as many groups" if fixed_k else "all partitions"
    chance = (
        "S(n-1, k) / S(n, k) for k groups, in Stirling numbers of the second kind"
        if fixed_k
        else "B(n-1) / B(n), in Bell numbers"
    )
    sides = "p is the share of pairs in one class, and q is" if one_sided else "each of p and q is"
    return (
        f"The Rand index, adjusted for {drawn} drawn at random from {pool}.\n\n"
        f"(rand - E) / (1 - E), with E = pq + (1 - p)(1 - q), where {sides} {chance}"
    )


random_models = [
    cvf.external_index(
        stats.pair_counts,
        stats.contingency,
        name=f"adjusted_rand_{model}{'_one_sided' * one_sided}",
        params={"fixed_k": fixed_k, "one_sided": one_sided},
        description=_model_description(fixed_k, one_sided),
        source="Gates and Ahn, 2017",
        **OTHER_MODEL | {"symmetric": not one_sided, "drifts_with_k": not fixed_k},
    )(_rand_above_model)
    for model, fixed_k in [("fixed_k", True), ("all_partitions", False)]
    for one_sided in (False, True)
]


def _other_pairs(table: stats.Contingency) -> int:
    """How many pairs have no point in common with a given one."""
    return math.comb(max(int(table.n) - 2, 0), 2)


@cvf.external_index(
    stats.pair_counts,
    stats.disjoint_pairs,
    stats.contingency,
    aliases=("mari",),
    source="Sundqvist, Chiquet and Rigaill, 2023",
    **OTHER_MODEL,
)
def modified_adjusted_rand(
    pairs: stats.PairCounts, disjoint: int, table: stats.Contingency
) -> float:
    """The adjusted Rand index for points drawn from a population, with group sizes left free.

    (a - E) / ((A + B) / 2 - E), where A pairs share a class, B a cluster and a both. E is
    Q / choose(n - 2, 2), and Q counts the ways to take one of A and one of B with no common point.
    """
    a, b, c, _ = pairs.exact
    gain = 2 * (a * _other_pairs(table) - disjoint)
    room = gain + (b + c) * _other_pairs(table)
    cvf.require(room or not gain, "chance alone is expected to give the most that is possible")
    return _ratio(gain, room)


@cvf.external_index(
    stats.pair_counts,
    stats.disjoint_pairs,
    stats.contingency,
    aliases=("mari_raw",),
    source="Sundqvist, Chiquet and Rigaill, 2023",
    **CORRELATION | {"identical": None},
)
def modified_adjusted_rand_raw(
    pairs: stats.PairCounts, disjoint: int, table: stats.Contingency
) -> float:
    """An unbiased estimate of the covariance between sharing a class and sharing a cluster.

    (pairs together in both - E) / all pairs, with the E of modified_adjusted_rand
    """
    others = _other_pairs(table)
    return _ratio(pairs.exact[0] * others - disjoint, sum(pairs.exact) * others)
