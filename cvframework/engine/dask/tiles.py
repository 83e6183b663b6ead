"""The pass over all pairs of points, with the tiles spread over the workers."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from operator import getitem

import dask.array as da
import numpy as np
from dask.task_spec import List, TaskRef

from cvframework.arrays import Bools, Ints, Matrix
from cvframework.engine.dask.chunks import Chunk
from cvframework.engine.dask.graph import Graph, parts
from cvframework.engine.dask.reducers import Order, Packed, finish, order_for, pack
from cvframework.engine.dask.rows import RowsOnDask, clustered_rows, places_by_value, stack
from cvframework.inputs.partition import Census, Partition
from cvframework.metrics import Metric
from cvframework.passes.reducer import Outcome, Reduction, reduce_on_threads
from cvframework.passes.tiles import SIDE, Distances, Side, Tile, takers
from cvframework.runtime.threads import spans
from cvframework.stats.of_distances.cluster_table import TABLE_VALUES

BAND_VALUES = 2**23
FEWEST_BANDS = 4
GAP_BYTES = 2**24
HEAP_BLOCK_BYTES = 2**16  # small enough that glibc takes it from the heap


class DistancesOnDask(Distances):
    """The workers sort the points into bands of whole blocks. A task is a pair of bands."""

    def __init__(self, rows: RowsOnDask, metric: Metric, clusters: Partition) -> None:
        order = clusters.order()
        super().__init__(metric, order, spans(len(order), SIDE))
        self.rows, self.clusters = rows, clusters
        # A task may return a table of clusters by all points, so it must measure many more pairs.
        table = max(32 * len(order), min(len(clusters.sizes) * len(order), TABLE_VALUES))
        points = min(math.isqrt(32 * table), BAND_VALUES // rows.features)
        self._band_blocks = max(1, min(points // SIDE, math.ceil(len(self.blocks) / FEWEST_BANDS)))

    def reduce(self, reductions: Sequence[Reduction]) -> list[Outcome]:
        graph, points = Graph(self._bands), parts(self._bands)
        shared = graph.share(order_for(reductions)), graph.share(self.metric)
        bands = spans(len(self.blocks), self._band_blocks)
        shares: list[TaskRef] = []
        for i, j in combinations_with_replacement(range(len(bands)), 2):
            masks = [None if r.tiles is None else r.tiles[bands[i], bands[j]] for r in reductions]
            if not shares or any(mask is None or mask.any() for mask in masks):
                shares.append(graph.call(_reduce, points[i], points[j], masks, *shared))
        return finish(graph, shares)

    @cached_property
    def _bands(self) -> da.Array:
        edges, length = self.rows.edges, self._band_blocks * SIDE
        assert edges is not None
        holders = np.searchsorted(edges, self.order, "right") - 1
        bands = spans(len(self.order), length)
        graph, chunks = Graph(self.rows.chunks.handle), parts(self.rows.chunks.handle)
        census = graph.share(self.rows.census)

        places = [places_by_value(holders[band]) for band in bands]
        dealt = {}
        for i in np.unique(holders).tolist():
            wanted = {
                b: self.order[band][places[b][i]] - edges[i]
                for b, band in enumerate(bands)
                if i in places[b]
            }
            dealt[i] = graph.call(_deal, chunks[i], census, wanted)
        joined = []
        for b, band in enumerate(bands):
            pieces = List(*(graph.call(getitem, dealt[i], b) for i in places[b]))
            joined.append(graph.call(_join, band.start, self.order[band], pieces))
        return graph.collect(joined).persist(optimize_graph=False)


@dataclass(frozen=True, eq=False)
class _Band:
    start: int
    positions: Ints
    values: Matrix

    def sides(self, metric: Metric) -> list[Side]:
        return [
            Side(
                slice(self.start + span.start, self.start + span.stop),
                self.positions[span],
                metric.prepare(self.values[span]),
            )
            for span in spans(len(self.positions), SIDE)
        ]


def _deal(chunk: Chunk, census: Census, wanted: dict[int, Ints]) -> dict[int, Matrix]:
    points = clustered_rows(chunk, census).points
    return {band: points.take(np.sort(rows)) for band, rows in wanted.items()}


def _join(start: int, positions: Ints, pieces: list[Matrix]) -> _Band:
    """The pieces follow one another in the order of the rows."""
    return _Band(start, positions, stack(pieces, [np.argsort(positions)]))


@dataclass(frozen=True, eq=False)
class _TilesBetween:
    band: _Band
    other: _Band
    masks: list[Bools | None]
    metric: Metric

    def reduce(self, reductions: Sequence[Reduction]) -> list[Outcome]:
        rows, columns = self.band.sides(self.metric), self.other.sides(self.metric)
        wanted = [
            (row, column, readers)
            for i, row in enumerate(rows)
            for j, column in enumerate(columns)
            if row.span.start <= column.span.start and (readers := takers(self.masks, i, j))
        ]

        thread = threading.local()

        def tile(step: int) -> tuple[Tile, list[int]]:
            if not hasattr(thread, "gap"):
                thread.gap = _open_heap_gap()
            row, column, readers = wanted[step]
            return Tile(self.metric, row, column), readers

        return reduce_on_threads(reductions, len(wanted), tile, "Distances")


def _reduce(
    band: _Band, other: _Band, masks: list[Bools | None], order: Order, metric: Metric
) -> list[Packed]:
    tiles = _TilesBetween(band, other, masks, metric)
    return pack(tiles.reduce(order.reductions(tiles)))


def _open_heap_gap() -> object:
    """Leave a gap in this thread's heap, for one tile after another, while the result is held.

    Dask sets MALLOC_TRIM_THRESHOLD_ for its workers. glibc then maps fresh pages for each large
    array that fits no gap, which takes longer than the distances do.
    """
    blocks = [np.empty(HEAP_BLOCK_BYTES, np.uint8) for _ in range(GAP_BYTES // HEAP_BLOCK_BYTES)]
    return blocks[-1]  # the others are freed, but the heap cannot shrink past this one
