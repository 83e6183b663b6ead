"""How the clusters of one partition overlap those of reference partitions."""

from dataclasses import dataclass

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.stats.definition import statistic
from cvframework.stats.given import absent


@dataclass(frozen=True, eq=False)
class Overlap:
    """The clusters against one reference, counted within the rows that the reference covers.

    A piece is what one cluster shares with one reference cluster. What the reference calls noise
    is in no piece.
    """

    n: int
    sizes: Floats  # each cluster's points; 0 where the reference misses it
    cluster: Ints  # for each piece: its cluster,
    shared: Floats  # its points,
    other: Floats  # and the size of its reference cluster

    def total(self, values: Array) -> Floats:
        """The sum of a value per piece, in each cluster."""
        return np.asarray(np.bincount(self.cluster, values, len(self.sizes)), float)

    def best(self, merit: Array) -> tuple[Floats, Floats]:
        """`shared` and `other` of each cluster's piece of highest positive merit, or zeros.

        Of pieces with equal merit, the larger is taken.
        """
        order = np.lexsort((-self.shared, -merit))
        order = order[merit[order] > 0]
        clusters, first = np.unique(self.cluster[order], return_index=True)
        shared, other = np.zeros((2, len(self.sizes)))
        shared[clusters], other[clusters] = self.shared[order[first]], self.other[order[first]]
        return shared, other

    def closest(self) -> tuple[Floats, Floats]:
        """`shared` and `other` for each cluster's best match by the Jaccard similarity of sets."""
        return self.best(self.shared / (self.sizes[self.cluster] + self.other - self.shared))


@dataclass(frozen=True, eq=False)
class Overlaps:
    sizes: Floats  # each cluster's points among all the rows
    references: list[Overlap]

    def mean(self, values: list[Floats]) -> Floats:
        """Each cluster's mean of a value per reference, where it is covered and has a value."""
        table = np.array(values)
        counts = np.array([reference.sizes > 0 for reference in self.references]) & ~np.isnan(table)
        with np.errstate(invalid="ignore"):
            return np.asarray(np.where(counts, table, 0).sum(axis=0) / counts.sum(axis=0))


@statistic()
def overlaps() -> Overlaps:
    """The clusters' sizes, and their `Overlap` with each reference partition."""
    raise absent("reference partitions")
