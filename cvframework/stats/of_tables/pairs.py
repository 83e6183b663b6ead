"""Counts of pairs of points, as exact integers however many there are."""

import math
from typing import NamedTuple

import numpy as np

from cvframework.arrays import Floats
from cvframework.inputs.tables.contingency import Contingency, Parts
from cvframework.stats.definition import statistic
from cvframework.stats.of_tables.table import whole_counts


class PairCounts(NamedTuple):
    """The pairs of points by what they share. In NumPy's floats, x/0 is infinity and 0/0 is NaN."""

    both: np.float64  # one class and one cluster
    class_only: np.float64
    cluster_only: np.float64
    neither: np.float64
    exact: tuple[int, int, int, int]  # the same four, for a formula that subtracts

    @property
    def in_class(self) -> np.float64:
        return self.both + self.class_only

    @property
    def in_cluster(self) -> np.float64:
        return self.both + self.cluster_only

    @property
    def agreeing(self) -> np.float64:
        return self.both + self.neither

    @property
    def disagreeing(self) -> np.float64:
        return self.class_only + self.cluster_only

    @property
    def total(self) -> np.float64:
        return self.agreeing + self.disagreeing


@statistic(whole_counts)
def pair_counts(table: Contingency) -> PairCounts:
    """How many pairs of points share a class, a cluster, both or neither."""
    n = int(table.n)
    both = _pairs_within(table.cells, n)
    class_only = _pairs_within(table.classes, n) - both
    cluster_only = _pairs_within(table.clusters, n) - both
    neither = math.comb(n, 2) - both - class_only - cluster_only
    exact = both, class_only, cluster_only, neither
    return PairCounts(
        np.float64(both),
        np.float64(class_only),
        np.float64(cluster_only),
        np.float64(neither),
        exact,
    )


@statistic(whole_counts, pair_counts)
def disjoint_pairs(table: Contingency, pairs: PairCounts) -> int:
    """The ways to take a pair from one class and a pair from one cluster with no common point."""
    both, class_only, cluster_only, _ = pairs.exact
    classmates, clustermates = table.classes.size_at_cell - 1, table.clusters.size_at_cell - 1
    touching = _sum_of_products(table.cells.points, classmates, clustermates) - both
    return (both + class_only) * (both + cluster_only) - touching


def _pairs_within(parts: Parts, n: int) -> int:
    # Only single points come in copies, and each of those adds 1 to both sums.
    return (_sum_of_products(parts.points, parts.sizes) - n) // 2


def _sum_of_products(first: Floats, *others: Floats) -> int:
    """Exact for whole numbers that are not negative."""
    estimate = int(np.add.reduce(math.prod(others, start=first)))
    if estimate < 2**53:
        return estimate
    factors = [each.astype(np.uint64) for each in (first, *others)]
    if estimate > 2**100:
        return int(np.prod(np.array(factors, object), axis=0).sum())
    # The floats got the high bits right, and integers that wrap around get the low ones.
    low_bits = int(np.add.reduce(math.prod(factors[1:], start=factors[0])))
    return estimate + (low_bits - estimate + 2**63) % 2**64 - 2**63
