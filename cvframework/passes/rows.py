"""The pass over the points, a chunk of rows at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from cvframework.arrays import Array, Floats, Ints, Matrix
from cvframework.inputs.partition import Partition
from cvframework.metrics import Points
from cvframework.passes.reducer import Outcome, Reduction, Source, reduce_on_threads
from cvframework.runtime.threads import spans

CHUNK_VALUES = 2**18


@dataclass(frozen=True, eq=False)
class Rows:
    """Some points, with their clusters and weights. `clusters.sizes` is that of all the data."""

    values: Matrix
    clusters: Partition
    first: int | None  # the position of the first row, where values per point are kept

    def totals(self, values: Floats) -> "Totals":
        """A value for each row, as its sums by cluster. Add up the totals of all chunks."""
        pieces = () if self.first is None else ((self.first, values),)
        return Totals(self.clusters.totals(values), pieces)


@dataclass(frozen=True, eq=False)
class Totals:
    per_cluster: Floats
    pieces: tuple[tuple[int, Floats], ...]

    def __add__(self, other: Self) -> Self:
        return type(self)(self.per_cluster + other.per_cluster, self.pieces + other.pieces)

    @property
    def per_point(self) -> Floats | None:
        return in_row_order(self.pieces) if self.pieces else None


def in_row_order(pieces: Sequence[tuple[int, Array]]) -> Array:
    """Join values per point, which come with the position of their chunk's first row."""
    return np.concatenate([values for _, values in sorted(pieces, key=lambda piece: piece[0])])


class RowSource(Source, Protocol):
    @property
    def features(self) -> int: ...

    def pick(self, codes: Ints, ranks: Ints) -> Matrix:
        """A few rows: the `ranks[i]`-th point of the cluster `codes[i]`, counting by weight."""


@dataclass(frozen=True, eq=False)
class RowsInMemory:
    points: Points
    clusters: Partition
    first: int | None = 0  # where these rows start, or None to keep no values per point

    @property
    def features(self) -> int:
        return self.points.features

    def pick(self, codes: Ints, ranks: Ints) -> Matrix:
        return self.points.take(self.clusters.locate(codes, ranks))

    def reduce(self, reductions: Sequence[Reduction]) -> list[Outcome]:
        codes, weights, sizes = self.clusters.codes, self.clusters.weights, self.clusters.sizes
        # A chunk is no smaller than the centroids, so that work per cluster is small beside it.
        values = max(CHUNK_VALUES, min(len(sizes) * self.features, 16 * CHUNK_VALUES))
        chunks = spans(len(codes), 1 + values // (self.points.values_per_row + 2))

        def chunk(step: int) -> tuple[Rows, range]:
            span = chunks[step]
            clusters = Partition(codes[span], weights[span], sizes)
            first = None if self.first is None else self.first + span.start
            return Rows(self.points.take(span), clusters, first), range(len(reductions))

        return reduce_on_threads(reductions, len(chunks), chunk, "Rows")
