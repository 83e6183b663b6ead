"""Reach: a distance, raised to the core distances of its ends, which are long in thin regions."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.errors import require
from cvframework.inputs.partition import Census, Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.rows import RowSource
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled, compiled_sum
from cvframework.stats import given, guards
from cvframework.stats.definition import Steps, statistic
from cvframework.stats.of_neighbors.coordinate_order import coordinate_ranks, has_coordinates
from cvframework.stats.of_neighbors.spanning import spanning_forest

FEWEST_POINTS = 3  # a smaller tree has no inner point
NEGLIGIBLE = 1e-60  # a term this far below the largest is dropped before it can underflow


class _InversePowers:
    """Each point's sum, over its cluster, of (nearest / distance) ** power: no term exceeds 1."""

    def __init__(self, clusters: Partition, power: int) -> None:
        self.clusters, self.power = clusters, power
        self.nearest = np.full(len(clusters.codes), np.inf)
        self.sums = np.zeros(len(clusters.codes))

    def add(self, tile: Tile) -> None:
        self._add_columns(tile.values, tile.rows, tile.columns, tile.diagonal)
        if not tile.diagonal:
            self._add_columns(tile.transposed, tile.columns, tile.rows, False)

    def merge(self, other: Self) -> None:
        self._take(slice(None), other.nearest, other.sums)

    def _add_columns(self, values: Floats, rows: Ints, columns: Ints, diagonal: bool) -> None:
        codes, weights = self.clusters.codes, self.clusters.weights[rows]
        found = _inverse_powers(values, codes[rows], weights, codes[columns], diagonal, self.power)
        self._take(columns, *found)

    def _take(self, points: Ints | slice, nearest: Floats, sums: Floats) -> None:
        least = np.minimum(self.nearest[points], nearest)
        self.sums[points] = sum(
            part * np.where(scale > least, least / scale, 1) ** self.power
            for scale, part in ((self.nearest[points], self.sums[points]), (nearest, sums))
        )
        self.nearest[points] = least


@statistic(
    given.distances, given.clusters, given.rows, requires=(has_coordinates, guards.whole_weights)
)
def core_distances(distances: Distances, clusters: Partition, rows: RowSource) -> Steps[Floats]:
    """The mean of distance ** -p over the rest of a point's cluster, to the power -1/p.

    p is the number of features. A repeated row, or one that is alone, has 0.
    """
    start = partial(_InversePowers, clusters, rows.features)
    found: _InversePowers = yield Reduction(
        distances, start, distances.tiles_within(clusters.codes)
    )
    others = clusters.sizes[clusters.codes] - 1
    cores = found.nearest * (others / found.sums) ** (1 / rows.features)
    return np.where((clusters.weights == 1) & (found.nearest > 0) & (others > 0), cores, 0.0)


class _Separations:
    """Each point's smallest reach to another cluster."""

    def __init__(self, codes: Ints, cores: Floats) -> None:
        self.codes, self.cores = codes, cores
        self.values = np.full(len(codes), np.inf)

    def add(self, tile: Tile) -> None:
        sides = tile.rows, tile.columns
        codes, cores = [self.codes[s] for s in sides], [self.cores[s] for s in sides]
        found = _least_reaches(tile.values, codes[0], codes[1], cores[0], cores[1])
        for points, least in zip(sides, found, strict=True):
            self.values[points] = np.minimum(self.values[points], least)

    def merge(self, other: Self) -> None:
        np.minimum(self.values, other.values, out=self.values)


@dataclass(frozen=True, eq=False)
class DensityGaps:
    """Two reaches for each cluster, which are NaN if it has fewer than 3 points."""

    sparseness: Floats  # the longest edge between inner points of its tree, or else of all
    separation: Floats  # the smallest from its inner points to those of another cluster


@statistic(given.census)
def _several_trees(census: Census) -> None:
    count = np.count_nonzero(census.sizes >= FEWEST_POINTS)
    require(count > 1, f"it needs two clusters of {FEWEST_POINTS} points or more")


@statistic(
    given.distances, given.clusters, core_distances, coordinate_ranks, requires=(_several_trees,)
)
def density_gaps(
    distances: Distances, clusters: Partition, cores: Floats, ranks: Ints
) -> Steps[DensityGaps]:
    """The widest gap within each cluster and the narrowest around it, by reach."""
    codes, counts = clusters.codes, clusters.sizes >= FEWEST_POINTS
    forest = yield from spanning_forest(distances, codes, cores, ranks)
    # All copies of a point hang on the first of them, so only that one is an inner point.
    has_copies = clusters.weights > 1
    firsts, copies = forest.ends[forest.lengths == 0].T
    has_copies[firsts], has_copies[copies] = True, False
    degrees = np.bincount(forest.ends.ravel(), minlength=len(codes))
    is_inner = ((degrees > 1) | has_copies) & counts[codes]

    inner = forest.longest(len(counts), np.logical_and(*is_inner[forest.ends.T]))
    sparseness = np.where(inner >= 0, inner, forest.longest(len(counts)).clip(0))
    start = partial(_Separations, codes, np.where(is_inner, cores, np.inf))
    found: _Separations = yield Reduction(distances, start, distances.tiles_touching(is_inner))
    separation = np.full(len(counts), np.inf)
    np.minimum.at(separation, codes, found.values)
    return DensityGaps(np.where(counts, sparseness, np.nan), np.where(counts, separation, np.nan))


@compiled_sum
def _inverse_powers(
    values: Floats, codes: Ints, weights: Floats, column_codes: Ints, diagonal: bool, power: int
) -> tuple[Floats, Floats]:
    """The fields of `_InversePowers` for the columns of one tile."""
    width = len(column_codes)
    nearest, sums = np.full(width, np.inf), np.zeros(width)
    for i in range(len(codes)):
        row, code, itself = values[i], codes[i], i if diagonal else -1
        for j in range(width):
            value, known = row[j], nearest[j]
            is_nearer = (column_codes[j] == code) & (j != itself) & (value < known)
            nearest[j] = value if is_nearer else known
    smallest, top_bit = NEGLIGIBLE ** (1 / power), int(np.log2(power))
    ratios, terms = np.empty(width), np.empty(width)
    for i in range(len(codes)):
        row, code, itself, weight = values[i], codes[i], i if diagonal else -1, weights[i]
        for j in range(width):
            ratio = nearest[j] / row[j]
            counts = (column_codes[j] == code) & (j != itself) & (ratio > smallest)
            ratios[j] = terms[j] = ratio if counts else 0.0
        for bit in range(top_bit - 1, -1, -1):  # by squaring, which unlike pow is vectorised
            is_set = power >> bit & 1
            for j in range(width):
                ratio = ratios[j]
                terms[j] *= terms[j] * (ratio if is_set else 1.0)
        for j in range(width):
            sums[j] += weight * terms[j]
    return nearest, sums


@compiled
def _least_reaches(
    values: Floats, codes: Ints, column_codes: Ints, cores: Floats, column_cores: Floats
) -> tuple[Floats, Floats]:
    """Each row's and each column's smallest reach to another cluster."""
    by_row, by_column = np.full(len(codes), np.inf), np.full(len(column_codes), np.inf)
    reaches = np.empty(len(column_codes))
    bits = reaches.view(np.int64)  # they sort as the reaches do, and their minimum is vectorised
    for i in range(len(codes)):
        row, code, core = values[i], codes[i], cores[i]
        if core < np.inf:
            for j in range(len(reaches)):
                reach = abs(max(row[j], core, column_cores[j]))
                reaches[j] = reach = np.inf if column_codes[j] == code else reach
                by_column[j] = min(by_column[j], reach)
            least = bits[0]
            for j in range(len(bits)):
                least = min(least, bits[j])
            bits[0] = least
            by_row[i] = reaches[0]
    return by_row, by_column
