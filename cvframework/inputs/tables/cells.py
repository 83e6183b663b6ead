"""Counts how often each pair of labels occurs. Only the pairs that do occur are kept."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cvframework.arrays import Array, Floats, Ints, read_only
from cvframework.inputs.encoding import BLOCK, LONG
from cvframework.inputs.labels import Keys
from cvframework.runtime.compiled import compiled
from cvframework.runtime.threads import share_out, spans


class Cells(NamedTuple):
    """The non-zero cells of a table, by row and then by column."""

    rows: Ints
    columns: Ints
    counts: Floats

    def take(self, which: Array) -> "Cells":
        return Cells(self.rows[which], self.columns[which], self.counts[which])


def count_cells(first: Keys, second: Keys, weights: Floats | None) -> Cells:
    """The total weight of each pair of codes. Weights must be positive."""
    length, width = len(first.values), len(second.names)
    size = len(first.names) * width
    if max(size, LONG) <= length:
        positions, counts = _count_in_grid(first, second, weights, size)
    else:
        positions, counts = _count_by_sorting(first.codes * width + second.codes, weights)
    rows = positions // width
    return Cells(rows, positions - rows * width, counts.astype(np.float64))


def locate(cells: Cells, first: Keys, second: Keys) -> Ints:
    """The cell of each pair of codes. Arbitrary for a pair that has none."""
    length, width = len(first.values), len(second.names)
    positions, size = cells.rows * width + cells.columns, len(first.names) * width
    grid = np.zeros(size if size <= length else 0, np.intp)
    if len(grid):
        grid[positions] = np.arange(len(positions))
    found = np.empty(length, np.intp)
    for block in spans(length, BLOCK):
        wanted = first.take(block).codes * width + second.take(block).codes
        if len(grid):
            found[block] = grid[wanted]
        else:
            order = wanted.argsort()  # a search in order stays in the cache
            found[block][order] = positions.searchsorted(wanted[order])
    return found


def _count_by_sorting(positions: Ints, weights: Floats | None) -> tuple[Ints, Array]:
    if weights is not None:
        distinct, which = np.unique(positions, return_inverse=True)
        return distinct, np.bincount(which, weights)
    positions.sort()
    is_edge = np.empty(len(positions) + 1, bool)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(positions[1:], positions[:-1], out=is_edge[1:-1])
    [edges] = is_edge.nonzero()
    return positions[edges[:-1]], edges[1:] - edges[:-1]


def _count_in_grid(
    first: Keys, second: Keys, weights: Floats | None, size: int
) -> tuple[Ints, Array]:
    """For a table with fewer cells than there are rows. All threads' grids stay below that too."""
    length, width = len(first.values), len(second.names)
    blocks = spans(length, BLOCK)

    def fill(steps: Iterator[int]) -> Array:
        grid = np.zeros(size, np.int64 if weights is None else np.float64)
        for step in steps:
            rows, columns = (_block(keys.values, blocks[step]) for keys in (first, second))
            amounts = None if weights is None else read_only(weights[blocks[step]])
            _add_to_grid(grid, width, rows, first.low, columns, second.low, amounts)
        return grid

    grid, *others = share_out(len(blocks), fill, label="Counting labels", most=length // size)
    for other in others:
        grid += other
    positions = np.flatnonzero(grid != 0)
    return positions, grid[positions]


def _block(values: Array, span: slice) -> Array:
    """In one layout whatever the labels' own, so that the loop is compiled once for each type."""
    return read_only(np.ascontiguousarray(values[span], values.dtype.newbyteorder("=")))


@compiled
def _add_to_grid(
    grid: Array,
    width: int,
    rows: Array,
    first_row: int,
    columns: Array,
    first_column: int,
    weights: Array | None,
) -> None:
    for i in range(len(rows)):
        row, column = np.int64(rows[i]) - first_row, np.int64(columns[i]) - first_column
        position = np.uint64(row * width + column)
        if weights is None:
            grid[position] += 1
        else:
            grid[position] += weights[i]
