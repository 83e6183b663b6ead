"""How far a table is from independence. Every sum has terms of one sign, so none cancels."""

import math
from dataclasses import dataclass

import numpy as np

from cvframework.arrays import Floats
from cvframework.inputs.tables.contingency import Contingency, Groups
from cvframework.stats.definition import statistic
from cvframework.stats.of_tables.table import contingency


@dataclass(frozen=True, eq=False)
class Association:
    """Each cell's share of the points, p, beside the share q that independence would give it."""

    excess: Floats  # p - q
    lift: Floats  # p / q - 1
    empty: np.float64  # the sum of q over the cells that have no points


@dataclass(frozen=True, eq=False)
class Information:
    """The three parts of the joint entropy, in nats."""

    mutual: np.float64
    class_only: np.float64  # the entropy of the class, given the cluster
    cluster_only: np.float64  # the entropy of the cluster, given the class

    @property
    def classes(self) -> np.float64:
        return self.mutual + self.class_only

    @property
    def clusters(self) -> np.float64:
        return self.mutual + self.cluster_only

    @property
    def joint(self) -> np.float64:
        return self.mutual + (self.class_only + self.cluster_only)


@statistic(contingency)
def association(table: Contingency) -> Association:
    """Each cell against what independent partitions would put there."""
    classes, clusters = table.classes, table.clusters
    in_class, in_cluster = classes.rest_at_cell, clusters.rest_at_cell
    off_class, off_cluster = classes.outside[classes.of_cell], clusters.outside[clusters.of_cell]
    in_neither = np.where(off_class < off_cluster, off_class - in_cluster, off_cluster - in_class)
    # A power of two rounds nothing, and keeps the products from overflowing.
    unit = math.ldexp(0.5, math.frexp(table.n)[1])
    together = (table.cells.sizes / unit) * (in_neither / unit)
    excess = (together - (in_class / unit) * (in_cluster / unit)) / (table.n / unit) ** 2
    lift = excess / (classes.size_at_cell / table.n) / (clusters.size_at_cell / table.n)
    return Association(excess, lift, classes.mean(_in_clusters_missed(table) / table.n))


def _in_clusters_missed(table: Contingency) -> Floats:
    """For each class, the number of points in the clusters that have none of it."""
    classes, clusters = table.classes, table.clusters
    giant = clusters.sizes.argmax()  # taken apart, since its rounding could swamp the others
    is_giant = (clusters.of_cell == giant) & (clusters.copies[giant] == 1)
    others = clusters.outside[giant] if is_giant.any() else table.n
    missed = others - classes.sum_within(np.where(is_giant, 0.0, clusters.size_at_cell))
    missed += (classes.sum_within(is_giant) == 0) * (clusters.sizes[giant] * is_giant.any())
    meets_all = classes.sum_within(np.ones(len(is_giant))) == clusters.count
    return np.where(meets_all, 0.0, missed)


def surprise(groups: Groups) -> Floats:
    """For each cell, minus the logarithm of its share of its group."""
    return np.log1p(groups.rest_at_cell / groups.cells.sizes)


@statistic(contingency, association)
def information(table: Contingency, link: Association) -> Information:
    """The mutual information and the two conditional entropies."""
    cells = table.cells
    ratio = table.precision / (table.classes.size_at_cell / table.n)
    log_ratio = np.where(link.lift > -0.5, np.log1p(link.lift), np.log(ratio))
    mutual = cells.sum(cells.sizes / table.n * log_ratio - link.excess) + link.empty
    return Information(
        mutual, cells.mean(surprise(table.clusters)), cells.mean(surprise(table.classes))
    )
