"""The mean and spread of all the distances, and how they go with a hierarchy's heights."""

from dataclasses import dataclass
from operator import add
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.errors import require
from cvframework.inputs.partition import Partition
from cvframework.inputs.tree import Tree
from cvframework.passes.tiles import Tile
from cvframework.runtime.compiled import compiled_sum
from cvframework.stats import given, guards
from cvframework.stats.definition import reducer, statistic

ROUNDING = 1e-11  # values whose deviation is below this share of their mean are all equal


@dataclass(frozen=True)
class Spread:
    count: float
    mean: float
    squares: float  # the summed squared deviations from the mean

    def __add__(self, other: Self) -> Self:
        if not other.count:
            return self
        step, pull = other.mean - self.mean, other.count / (self.count + other.count)
        squares = self.squares + other.squares + pull * self.count * step * step
        return type(self)(self.count + other.count, self.mean + pull * step, squares)

    def deviation(self, of: str) -> float:
        """The standard deviation. Undefined where the values, named by `of`, do not vary."""
        fits = self.mean == 0 or 1e-145 < self.mean < 1e145
        require(fits, f"the {of} are too large or too small to square; rescale them")
        require(self.squares > self.count * (ROUNDING * self.mean) ** 2, f"all {of} are equal")
        return float(np.sqrt(self.squares / self.count))


@reducer(given.distances, given.clusters, combine=add, requires=(guards.whole_weights,))
def distance_spread(tile: Tile, clusters: Partition) -> Spread:
    """The spread of the distances over all pairs of points."""
    return _spread(tile, clusters.weights[tile.rows], clusters.weights[tile.columns])


@reducer(given.distances, combine=add, requires=(given.tree,))
def leaf_distance_spread(tile: Tile) -> Spread:
    """The spread of the distances over all pairs of a hierarchy's points."""
    return _spread(tile, np.ones(len(tile.rows)), np.ones(len(tile.columns)))


@statistic(given.tree)
def height_spread(tree: Tree) -> Spread:
    """The spread, over all pairs of points, of the height at which they first share a cluster."""
    pairs = tree.sizes[tree.children].prod(axis=1, dtype=np.float64)
    mean = pairs @ tree.heights / pairs.sum()
    return Spread(pairs.sum(), mean, pairs @ (tree.heights - mean) ** 2)


@reducer(given.distances, given.tree, height_spread, combine=add)
def cophenetic_covariance(tile: Tile, tree: Tree, heights: Spread) -> float:
    """The covariance, over all pairs of points, of their distance and their merge's height."""
    rows, columns = tile.row_span.start, tile.column_span.start
    total = _against_heights(tile.values, rows, columns, tree.joins, tree.heights, heights.mean)
    return total / heights.count


def _spread(tile: Tile, row_weights: Floats, column_weights: Floats) -> Spread:
    pilot = tile.values[0, -1]  # sums about any one distance do not cancel
    count, total, squares = _sums_about(
        pilot, tile.values, row_weights, column_weights, tile.diagonal
    )
    copies = Spread(np.dot(row_weights, row_weights - 1) / 2 if tile.diagonal else 0.0, 0.0, 0.0)
    if not count:
        return copies
    return Spread(count, pilot + total / count, squares - total * (total / count)) + copies


@compiled_sum
def _sums_about(
    pilot: float, values: Floats, row_weights: Floats, column_weights: Floats, diagonal: bool
) -> tuple[float, float, float]:
    count = total = squares = 0.0
    for i in range(len(values)):
        first = i + 1 if diagonal else 0
        row, weights = values[i, first:], column_weights[first:]
        row_count = row_total = row_squares = 0.0
        for j in range(len(row)):
            step = row[j] - pilot
            row_count += weights[j]
            row_total += weights[j] * step
            row_squares += weights[j] * step * step
        count += row_weights[i] * row_count
        total += row_weights[i] * row_total
        squares += row_weights[i] * row_squares
    return count, total, squares


@compiled_sum
def _against_heights(
    values: Floats, first_row: int, first_column: int, joins: Ints, heights: Floats, mean: float
) -> float:
    """The sum over a tile of distance times centred height.

    Two leaves meet at the latest of the joins between them. That is the highest one only in a
    tree without inversions.
    """
    rows, columns = values.shape
    total = 0.0
    if first_row == first_column:
        for i in range(rows):
            latest = 0
            for j in range(i + 1, columns):
                latest = max(latest, joins[first_row + j - 1])
                total += values[i, j] * (heights[latest] - mean)
        return total

    # The latest join from the last row up to each column, and from each row up to the last.
    column_joins, column_heights = np.empty(columns, np.intp), np.empty(columns)
    latest = 0
    for leaf in range(first_row + rows, first_column + columns):
        latest = max(latest, joins[leaf - 1])
        if leaf >= first_column:
            column_joins[leaf - first_column] = latest
            column_heights[leaf - first_column] = heights[latest] - mean
    latest = 0
    for i in range(rows - 1, -1, -1):
        row, row_height = values[i], heights[latest] - mean
        for j in range(columns):
            column_height = column_heights[j]
            total += row[j] * (row_height if latest > column_joins[j] else column_height)
        if i:
            latest = max(latest, joins[first_row + i - 1])
    return total
