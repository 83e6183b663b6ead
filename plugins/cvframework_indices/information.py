"""Indices of how much one partition tells about the other."""

import math
from collections.abc import Callable

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._external import (
    ADJUSTED,
    DISTANCE,
    ONE_SIDED,
    SIMILARITY,
    UNBOUNDED_DISTANCE,
    checked_beta,
    f_score,
)

UNSCALED = SIMILARITY | {"bounds": (0, math.inf), "identical": None}
VINH = "Vinh, Epps and Bailey, 2010"
ROSENBERG = "Rosenberg and Hirschberg, 2007"

# By how much each normaliser exceeds the mutual information i, from the conditional entropies
# x and y. Identical partitions have x = y = 0, so they score exactly 1.
GAPS: dict[str, Callable[[np.float64, np.float64, np.float64], np.float64]] = {
    "arithmetic": lambda i, x, y: (x + y) / 2,
    "geometric": lambda i, x, y: (x * y + i * (x + y)) / (np.sqrt(i + x) * np.sqrt(i + y) + i),
    "min": lambda i, x, y: min(x, y),
    "max": lambda i, x, y: max(x, y),
    "joint": lambda i, x, y: x + y,
}
NORMALISERS = {
    "arithmetic": "the mean of the two entropies",
    "geometric": "the geometric mean of the two entropies",
    "min": "the smaller of the two entropies",
    "max": "the larger of the two entropies",
    "joint": "the joint entropy",
}


def _gap(info: stats.Information, average: str) -> np.float64:
    if average not in GAPS:
        raise cvf.InputError(f"average is {average!r}. Choose from: {', '.join(GAPS)}.")
    return GAPS[average](info.mutual, info.class_only, info.cluster_only)


def _suffix(average: str) -> str:
    return "" if average == "arithmetic" else f"_{average}"


@cvf.external_index(
    stats.information, aliases=("mi", "mutual_info_score"), source="Shannon, 1948", **UNSCALED
)
def mutual_info(info: stats.Information) -> float:
    """How much a point's cluster tells about its class, in nats.

    The sum over cells of p log(p / q), where p is the cell's share of the points and q is its
    class's share times its cluster's.
    """
    return info.mutual


def _normalized(info: stats.Information, *, average: str = "arithmetic") -> float:
    return info.mutual / (info.mutual + _gap(info, average))


def _adjusted(info: stats.Information, gain: np.float64, *, average: str = "arithmetic") -> float:
    return gain / (gain + _gap(info, average))


normalized = [
    cvf.external_index(
        stats.information,
        name=f"normalized_mutual_info{_suffix(average)}",
        aliases=(f"nmi{_suffix(average)}", *aliases),
        params={"average": average},
        description=f"Mutual information as a share of {NORMALISERS[average]}.\n\n"
        f"I / H, where I is the mutual information and H is {NORMALISERS[average]}",
        source=source,
        **SIMILARITY,
    )(_normalized)
    for average, source, *aliases in [
        ("arithmetic", "Fred and Jain, 2003", "normalized_mutual_info_score"),
        ("geometric", "Strehl and Ghosh, 2002", "nmi_sqrt"),
        ("min", VINH),
        ("max", VINH),
        ("joint", VINH),
    ]
]

adjusted = [
    cvf.external_index(
        stats.information,
        stats.information_above_chance,
        name=f"adjusted_mutual_info{_suffix(average)}",
        aliases=(f"ami{_suffix(average)}", *aliases),
        params={"average": average},
        description=f"Mutual information above chance, scaled by {NORMALISERS[average]}.\n\n"
        "(I - E) / (H - E), where I is the mutual information, E is its exact mean over all "
        f"shuffles of the labels, and H is {NORMALISERS[average]}",
        source=VINH,
        **ADJUSTED,
    )(_adjusted)
    for average, *aliases in [
        ("arithmetic", "adjusted_mutual_info_score"),
        ("geometric",),
        ("min",),
        ("max",),
    ]
]


@cvf.external_index(
    stats.information, aliases=("homogeneity_score",), source=ROSENBERG, **ONE_SIDED
)
def homogeneity(info: stats.Information) -> float:
    """How far each cluster holds only one class.

    mutual information / entropy of the classes
    """
    return info.mutual / info.classes


@cvf.external_index(
    stats.information, aliases=("completeness_score",), source=ROSENBERG, **ONE_SIDED
)
def completeness(info: stats.Information) -> float:
    """How far each class lies in only one cluster.

    mutual information / entropy of the clusters
    """
    return info.mutual / info.clusters


@cvf.external_index(stats.information, aliases=("v_measure_score",), source=ROSENBERG, **SIMILARITY)
def v_measure(info: stats.Information, *, beta: float = 1) -> float:
    """The harmonic mean of homogeneity and completeness, which equals normalized_mutual_info.

    (1 + beta) * mutual information / (entropy of the classes + beta * entropy of the clusters)
    """
    return np.float64(f_score(info.mutual, info.cluster_only, info.class_only, checked_beta(beta)))


@cvf.external_index(stats.information, aliases=("vi",), source="Meilă, 2007", **UNBOUNDED_DISTANCE)
def variation_of_information(info: stats.Information) -> float:
    """The information lost and gained in going from one partition to the other, in nats.

    entropy of the classes + entropy of the clusters - 2 * mutual information
    """
    return _gap(info, "joint")


@cvf.external_index(stats.information, aliases=("nvi",), source=VINH, **DISTANCE)
def normalized_variation_of_information(info: stats.Information) -> float:
    """The variation of information as a share of the joint entropy.

    1 - mutual information / joint entropy
    """
    return _gap(info, "joint") / info.joint


@cvf.external_index(stats.information, source=VINH, **UNBOUNDED_DISTANCE)
def information_distance(info: stats.Information) -> float:
    """The most that either partition leaves unknown about the other, in nats.

    the larger of the two entropies - mutual information
    """
    return _gap(info, "max")


@cvf.external_index(stats.information, aliases=("nid",), source=VINH, **DISTANCE)
def normalized_information_distance(info: stats.Information) -> float:
    """The information distance as a share of the larger entropy.

    1 - mutual information / the larger of the two entropies
    """
    return _gap(info, "max") / max(info.classes, info.clusters)


@cvf.external_index(stats.information, source="Shannon, 1948", **UNSCALED | {"best": None})
def joint_entropy(info: stats.Information) -> float:
    """The entropy of a point's class and cluster taken together, in nats.

    Minus the sum over cells of p log p, where p is the cell's share of the points.
    """
    return info.joint


@cvf.external_index(
    stats.contingency,
    aliases=("conditional_entropy",),
    source="Steinbach, Karypis and Kumar, 2000",
    **UNBOUNDED_DISTANCE | {"symmetric": False},
)
def entropy(table: stats.Contingency) -> cvf.Breakdown:
    """How mixed the classes are inside the clusters, in bits.

    Each cluster's entropy of classes, weighted by the cluster's share of the points.
    """
    bits = table.clusters.mean_within(stats.surprise(table.clusters)) / math.log(2)
    return cvf.Breakdown(table.clusters.mean(bits), per_cluster=bits)


@cvf.external_index(
    stats.contingency, stats.association, aliases=("chi2",), source="Pearson, 1900", **UNSCALED
)
def chi_squared(table: stats.Contingency, link: stats.Association) -> float:
    """Pearson's statistic against independence of classes and clusters.

    The sum over all cells of (count - E)^2 / E, where E = class size * cluster size / n.
    """
    return table.n * (table.cells.sum(link.excess * link.lift) + link.empty)
