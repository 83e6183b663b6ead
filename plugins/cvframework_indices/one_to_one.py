"""Indices that pair classes with clusters one to one."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._external import SIMILARITY

MATCHED = SIMILARITY | {"family": "set_matching"}
RESCALED = MATCHED | {"drifts_with_k": None}
REZAEI = "Rezaei and Fränti, 2016"


def _most_groups(table: stats.Contingency) -> np.float64:
    return max(table.classes.count, table.clusters.count)


@cvf.external_index(
    stats.contingency,
    stats.matched_cells,
    aliases=("acc", "clustering_accuracy", "matching_accuracy", "pivoted_accuracy"),
    source="Meilă and Heckerman, 2001",
    **MATCHED,
)
def accuracy(table: stats.Contingency, matched: np.ndarray) -> cvf.Breakdown:
    """The share of points that are right once each cluster is named after a different class.

    The largest sum of overlaps over one-to-one matchings of classes to clusters, over n.
    """
    right = matched / table.cells.copies
    return cvf.Breakdown(
        table.cells.mean(right),
        per_cluster=table.clusters.mean_within(right),
        per_class=table.classes.mean_within(right),
    )


@cvf.external_index(
    accuracy.recipe, stats.contingency, aliases=("npa",), source="Gagolewski, 2025", **RESCALED
)
def normalized_pivoted_accuracy(right: cvf.Breakdown, table: stats.Contingency) -> float:
    """Matching accuracy, rescaled so that the lowest possible is 0.

    (K * accuracy - 1) / (K - 1), where K is the larger of the numbers of classes and clusters
    """
    return np.float64((_most_groups(table) * right.value - 1) / (_most_groups(table) - 1))


@cvf.external_index(
    stats.contingency,
    cost="groups",
    aliases=("nca",),
    source="Gagolewski, 2025",
    **MATCHED | {"symmetric": False, "bounds": (-1, 1)},
)
def normalized_clustering_accuracy(table: stats.Contingency) -> float:
    """Matching accuracy in which every class counts alike, whatever its size.

    (S - 1) / (classes - 1), where S is the largest sum of the classes' recalls over one-to-one
    matchings. It can be negative only with more clusters than classes.
    """
    classes = table.classes.count
    cvf.require(classes > 1 or table.is_identical(), "there is only one class")
    recalls = (stats.best_matching(table, table.recall) * table.recall).sum()
    return np.float64((recalls - 1) / (classes - 1))


@stats.statistic(stats.contingency, cost="groups")
def matched_overlap(table: stats.Contingency) -> np.float64:
    """The largest sum, over one-to-one matchings, of each overlap's share of the larger group."""
    shares = np.minimum(table.precision, table.recall)
    return np.float64((stats.best_matching(table, shares) * shares).sum())


def _above(expected: float, overlap: np.float64, table: stats.Contingency) -> float:
    return float(np.maximum(0, (overlap - expected) / (_most_groups(table) - expected)))


@cvf.external_index(matched_overlap, stats.contingency, aliases=("psi",), source=REZAEI, **RESCALED)
def pair_sets_index(overlap: np.float64, table: stats.Contingency) -> float:
    """How well matched groups overlap, each pair counting alike, above what chance would give.

    max(0, (S - E) / (K - E)). S is the largest sum, over one-to-one matchings, of overlap /
    max(class size, cluster size), and K the larger number of groups. E is the sum over i of the
    smaller of the i-th largest class and the i-th largest cluster, over n.
    """
    sides = [groups.distinct for groups in (table.classes, table.clusters)]
    # The sum of the smaller of two sorted lists is the area under both of their staircases.
    levels = np.union1d(sides[0][0], sides[1][0])
    reaching = [
        np.append(counts[::-1].cumsum()[::-1], 0)[sizes.searchsorted(levels)]
        for sizes, counts in sides
    ]
    expected = (np.diff(levels, prepend=0) * np.minimum(*reaching)).sum() / table.n
    return _above(expected, overlap, table)


@cvf.external_index(
    matched_overlap, stats.contingency, aliases=("spsi",), source=REZAEI, **RESCALED
)
def simplified_pair_sets_index(overlap: np.float64, table: stats.Contingency) -> float:
    """The pair sets index with a fixed allowance for chance.

    max(0, (S - 1) / (K - 1)), with the S and K of pair_sets_index
    """
    return _above(1, overlap, table)
