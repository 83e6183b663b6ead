"""The contingency table as external indices see it: sparse, with each noise point a group.

Noise is not written out point by point. An entry in these arrays stands for `copies` equal ones,
so take sums and means through the methods, which allow for that, and not over the arrays.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.inputs.encoding import plain


@dataclass(eq=False)
class Parts:
    """Sets that share out the points: the cells, the classes or the clusters."""

    sizes: Floats  # all positive
    copies: Floats  # how many equal sets each entry stands for: 1, but for noise
    points: Floats  # how many points each entry stands for: its size times its copies

    @property
    def count(self) -> np.float64:
        """How many sets there are."""
        return np.float64(self.copies.sum())

    @cached_property
    def distinct(self) -> tuple[Floats, Floats]:
        """The sizes that occur, in rising order, and how many sets have each."""
        sizes, which = np.unique(self.sizes, return_inverse=True)
        return sizes, np.asarray(np.bincount(which, self.copies), np.float64)

    def sum(self, values: Array) -> np.float64:
        """The sum over all sets of a value for each entry."""
        return np.float64((self.copies * values).sum())

    def mean(self, values: Array) -> np.float64:
        """The mean over all points of a value for each entry."""
        return np.float64((self.points * values).sum() / self.points.sum())


@dataclass(eq=False)
class Groups(Parts):
    """The classes or the clusters. Those that have `names` come first, and the rest are noise."""

    names: Array
    cells: Parts
    of_cell: Ints  # the group that each cell is in

    @cached_property
    def size_at_cell(self) -> Floats:
        """For each cell, the size of its group."""
        return self.sizes[self.of_cell]

    @cached_property
    def rest_at_cell(self) -> Floats:
        """For each cell, the size of its group without it, accurate beside a giant cell too."""
        sizes = self.cells.sizes
        is_most = sizes > 0.75 * self.size_at_cell
        others = self.sum_within(np.where(is_most, 0.0, sizes))
        return np.where(is_most, others[self.of_cell], self.size_at_cell - sizes)

    @cached_property
    def outside(self) -> Floats:
        """For each group, the number of points not in it, accurate for a giant group too."""
        n = float(self.points.sum())
        is_most = self.sizes > 0.75 * n
        return np.where(is_most, self.points[~is_most].sum(), n - self.sizes)

    def sum_within(self, per_cell: Array) -> Floats:
        """For each group, the sum over its cells."""
        totals = np.bincount(self.of_cell, self.cells.copies * per_cell, len(self.sizes))
        return np.asarray(totals, np.float64) / self.copies

    def mean_within(self, per_cell: Array) -> Floats:
        """For each group, the mean over its points."""
        totals = self.sum_within(self.cells.sizes * per_cell)
        return totals / self.sum_within(self.cells.sizes)

    def max_within(self, per_cell: Array) -> Floats:
        """For each group, the largest value among its cells."""
        largest = np.full(len(self.sizes), -np.inf)
        np.maximum.at(largest, self.of_cell, np.asarray(per_cell, np.float64))
        return largest

    def best_cell(self, per_cell: Array) -> Ints:
        """For each group, the cell with the largest value: of equals the larger, then the first."""
        is_best = per_cell == self.max_within(per_cell)[self.of_cell]
        sizes = np.where(is_best, self.cells.sizes, 0.0)
        best = np.flatnonzero(sizes == self.max_within(sizes)[self.of_cell])
        first = np.full(len(self.sizes), len(sizes), np.intp)
        np.minimum.at(first, self.of_cell[best], best)
        return first

    def name_at(self, cells: Ints) -> Array:
        """The label of the group that each of these cells is in, or None for noise."""
        groups = self.of_cell[cells]
        is_named = groups < len(self.names)
        names = np.full(len(cells), None)
        names[is_named] = np.fromiter(plain(self.names[groups[is_named]]), object)
        return names


@dataclass(eq=False)
class Contingency:
    """How many points each class shares with each cluster, for those that share any."""

    cells: Parts
    classes: Groups
    clusters: Groups
    n: np.float64
    whole: bool  # whether every weight or count was a whole number

    @cached_property
    def precision(self) -> Floats:
        """For each cell, its share of its cluster."""
        return self.cells.sizes / self.clusters.size_at_cell

    @cached_property
    def recall(self) -> Floats:
        """For each cell, its share of its class."""
        return self.cells.sizes / self.classes.size_at_cell

    def is_identical(self) -> bool:
        """Whether the classes and the clusters are one partition."""
        return bool(self.cells.count == self.classes.count == self.clusters.count)
