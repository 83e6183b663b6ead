"""Mutual information less the cost of describing the contingency table itself."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cvframework as cvf
from cvframework import stats

TRAITS: dict[str, Any] = {
    "family": "information",
    "source": "Newman, Cantwell and Young, 2020",
    "best": "max",
    "symmetric": True,
    "chance_corrected": False,
}


def _stirling_rest(x: NDArray[np.float64]) -> NDArray[np.float64]:
    """log x! - (x log x - x). The large terms are left to the entropies, so as not to cancel."""
    small = np.minimum(x, 100)
    direct = np.array([math.lgamma(each + 1) for each in small]) - small * np.log(small) + small
    series = np.log(2 * np.pi * x) / 2 + 1 / (12 * x) - 1 / (360 * x**3) + 1 / (1260 * x**5)
    return np.where(x < 100, direct, series)


def _rest(parts: stats.Parts) -> float:
    sizes, counts = parts.distinct
    return float((counts * _stirling_rest(sizes)).sum())


def _log_tables(n: float, first: stats.Groups, second: stats.Groups) -> float:
    """Diaconis and Efron's estimate of the logarithm of the number of tables with these margins."""
    r, k = first.count, second.count
    if r == 1 or k == 1:
        return 0.0  # the estimate too is exact here, but for its rounding
    padded = n + r * k / 2

    def margin(groups: stats.Groups, others: float) -> tuple[float, float]:
        sizes, counts = groups.distinct
        shares = (sizes + others / 2) / padded
        shape = (others + 1) / (others * (counts * shares**2).sum()) - 1 / others
        return (counts * np.log(shares)).sum(), shape

    def half(log_shares: float, own: float, others: float, shape: float) -> float:
        gammas = math.lgamma(shape * own) - own * (math.lgamma(shape) + math.lgamma(others))
        return ((others + shape - 2) * log_shares + gammas) / 2

    (log_x, v), (log_y, u) = margin(first, k), margin(second, r)
    return (r - 1) * (k - 1) * math.log(padded) + (half(log_x, r, k, u) + half(log_y, k, r, v))


def _reduced(
    n: float, mutual: float, cells: stats.Parts, first: stats.Groups, second: stats.Groups
) -> np.float64:
    rests = _stirling_rest(np.array([n]))[0] + _rest(cells) - (_rest(first) + _rest(second))
    return np.float64(mutual + (rests - _log_tables(n, first, second)) / n)


@cvf.external_index(stats.whole_counts, stats.information, aliases=("rmi",), **TRAITS)
def reduced_mutual_info(table: stats.Contingency, info: stats.Information) -> float:
    """Mutual information less what it takes to describe the table, in nats for each point.

    (log(n! * product of cell! / (product of class size! * product of cluster size!)) - log T) / n,
    where T is Diaconis and Efron's estimate of the number of tables with these margins. The
    estimate is poor where most groups are tiny.
    """
    return _reduced(table.n, info.mutual, table.cells, table.classes, table.clusters)


@cvf.external_index(stats.whole_counts, stats.information, aliases=("nrmi",), **TRAITS)
def normalized_reduced_mutual_info(table: stats.Contingency, info: stats.Information) -> float:
    """Reduced mutual information, scaled so that identical partitions score 1.

    2 R(classes, clusters) / (R(classes, classes) + R(clusters, clusters)), where R is
    reduced_mutual_info. R rests on an estimate, which among tiny groups can take this above 1.
    It is undefined where the estimate makes a partition's R with itself negative.
    """
    n, classes, clusters = table.n, table.classes, table.clusters
    of_classes = _reduced(n, info.classes, classes, classes, classes)
    of_clusters = _reduced(n, info.clusters, clusters, clusters, clusters)
    cvf.require(
        min(of_classes, of_clusters) >= 0 or table.is_identical(),
        "its estimate of the number of tables fails among so many tiny groups",
    )
    return 2 * _reduced(n, info.mutual, table.cells, classes, clusters) / (of_classes + of_clusters)
