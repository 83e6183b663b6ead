"""The pass over all pairs of points, a tile of the distance matrix at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from cvframework.arrays import Array, Bools, Floats, Ints
from cvframework.metrics import Metric, Points
from cvframework.passes.reducer import Outcome, Reduction, reduce_on_threads
from cvframework.runtime.threads import spans
from cvframework.runtime.transposing import transpose_into

SIDE = 440  # a tile stays in cache; a power of two would make its columns collide there
CACHED_VALUES = 2**24  # blocks of data up to this size are prepared once, not for each tile


@dataclass(frozen=True, eq=False)
class Side:
    """The points along one side of a tile."""

    span: slice  # their places in the order of the pass
    positions: Ints  # their rows in `stats.labels` and `stats.clusters`
    block: Any


class Tile:
    """The distances from the points `rows` to the points `columns`, worked out when first read.

    Each pair of points is in one tile. A `diagonal` tile has the same points on both sides, so
    it holds each of its pairs twice, and each point with itself.
    """

    def __init__(self, metric: Metric, rows: Side, columns: Side) -> None:
        self.rows, self.columns = rows.positions, columns.positions
        self.row_span, self.column_span = rows.span, columns.span
        self.diagonal = rows.span == columns.span
        self._metric, self._blocks = metric, (rows.block, columns.block)
        self._known: dict[str, Floats] = {}

    @property
    def values(self) -> Floats:
        """The distances, to 12 digits or more."""
        return self._once("values", lambda: self._metric.between(*self._blocks))

    @property
    def transposed(self) -> Floats:
        """`values.T`, laid out so that its rows are quick to read."""
        return self._once(
            "transposed", lambda: transpose_into(self.values, np.empty(self.values.shape[::-1]))
        )

    @property
    def pairs(self) -> Bools:
        """A mask that picks each pair of different points once."""
        everything = np.ones((len(self.rows), len(self.columns)), dtype=bool)
        return np.triu(everything, 1) if self.diagonal else everything

    def _once(self, name: str, compute: Callable[[], Floats]) -> Floats:
        if name not in self._known:
            values = self._known[name] = compute()
            if self.diagonal:
                values.flat[:: len(values) + 1] = 0
            values.flags.writeable = False  # every reducer in the pass reads the same array
        return self._known[name]


class Distances(ABC):
    """Cuts the points, taken in `order`, into `blocks`. A tile is a pair of blocks."""

    def __init__(self, metric: Metric, order: Ints, blocks: list[slice]) -> None:
        self.metric, self.order, self.blocks = metric, order, blocks
        self._starts = [block.start for block in blocks]

    @abstractmethod
    def reduce(self, reductions: Sequence[Reduction]) -> list[Outcome]: ...

    def in_row_order(self, values: Array) -> Array:
        """Put values that follow `order` back in the order of the rows."""
        restored = np.empty_like(values)
        restored[self.order] = values
        return restored

    def tiles_touching(self, chosen: Bools) -> Bools:
        """For `Reduction.tiles`: those with a chosen row on either side."""
        has_chosen = np.logical_or.reduceat(chosen[self.order], self._starts)
        return np.asarray(has_chosen[:, None] | has_chosen)

    def tiles_within(self, codes: Ints) -> Bools:
        """For `Reduction.tiles`: those that may hold a pair from one cluster."""
        lowest = np.minimum.reduceat(codes[self.order], self._starts)
        highest = np.maximum.reduceat(codes[self.order], self._starts)
        return np.asarray((lowest[:, None] <= highest) & (highest[:, None] >= lowest))

    def wanted(self, reductions: Sequence[Reduction]) -> tuple[Ints, Ints]:
        """The block numbers of the tiles that some reduction needs, in the upper triangle."""
        numbers = np.arange(len(self.blocks))
        needed = numbers[:, None] <= numbers
        masks = [reduction.tiles for reduction in reductions if reduction.tiles is not None]
        if len(masks) == len(reductions):
            needed &= np.logical_or.reduce(masks)
        rows, columns = needed.nonzero()
        return rows, columns


def takers(masks: Sequence[Bools | None], row: int, column: int) -> list[int]:
    """Which reductions, given their `tiles`, need this tile."""
    return [place for place, mask in enumerate(masks) if mask is None or mask[row, column]]


def blocks_of_whole_runs(lengths: Ints) -> list[slice]:
    """Blocks for points that come in runs, cut so that no short run lies in two."""
    ends, cuts = np.append(0, lengths.cumsum()), [0]
    while cuts[-1] < ends[-1]:
        farthest = min(cuts[-1] + SIDE, int(ends[-1]))
        last_end = int(ends[ends.searchsorted(farthest, "right") - 1])
        cuts.append(last_end if last_end > cuts[-1] + SIDE // 2 else farthest)
    return [slice(start, stop) for start, stop in pairwise(cuts)]


class DistancesInMemory(Distances):
    def __init__(
        self, points: Points, metric: Metric, order: Ints, blocks: list[slice] | None = None
    ) -> None:
        super().__init__(metric, order, blocks or spans(len(order), SIDE))
        self.points = points
        self._sides: dict[int, Side] = {}

    def reduce(self, reductions: Sequence[Reduction]) -> list[Outcome]:
        rows, columns = self.wanted(reductions)
        masks = [reduction.tiles for reduction in reductions]

        def tile(step: int) -> tuple[Tile, list[int]]:
            row, column = int(rows[step]), int(columns[step])
            return Tile(self.metric, self._side(row), self._side(column)), takers(
                masks, row, column
            )

        return reduce_on_threads(reductions, len(rows), tile, "Distances")

    def _side(self, number: int) -> Side:
        if side := self._sides.get(number):
            return side
        span = self.blocks[number]
        side = Side(span, self.order[span], self.metric.prepare(self.points.take(self.order[span])))
        if (len(self.order) - span.start) * self.points.values_per_row <= CACHED_VALUES:
            self._sides[number] = side  # the last blocks are in the most tiles still to come
        return side
