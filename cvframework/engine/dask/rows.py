"""The pass over the points, a Dask chunk to a task."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from dask.task_spec import List

from cvframework.arrays import Array, Floats, Ints, Matrix
from cvframework.engine.batches import read_batch
from cvframework.engine.dask.chunks import Chunk, Chunks
from cvframework.engine.dask.graph import Graph, parts
from cvframework.engine.dask.reducers import Order, Packed, finish, order_for, pack
from cvframework.inputs.data import is_sparse
from cvframework.inputs.encoding import unite
from cvframework.inputs.labels import Labels
from cvframework.inputs.partition import Census, Partition
from cvframework.passes.reducer import Outcome, Reduction, feed
from cvframework.passes.rows import RowsInMemory

SEARCH_STEP = 32  # the chunks that one task looks through for sampled points


@dataclass(eq=False)
class RowsOnDask:
    chunks: Chunks
    census: Census
    features: int
    edges: Ints | None = None  # where each chunk starts among the clustered rows, once gathered

    def reduce(self, reductions: Sequence[Reduction]) -> list[Outcome]:
        graph = Graph(self.chunks.handle)
        shared = graph.share(self.census), graph.share(order_for(reductions))
        shares = [
            graph.call(_reduce, chunk, *shared, None if self.edges is None else int(self.edges[i]))
            for i, chunk in enumerate(parts(self.chunks.handle))
        ]
        return finish(graph, shares)

    def pick(self, codes: Ints, ranks: Ints) -> Matrix:
        graph, sizes = self.chunks.each(_cluster_sizes, self.census)
        search = graph.share((codes, np.zeros_like(codes), ranks))
        for first in range(0, len(sizes), SEARCH_STEP):
            search = graph.call(_search, search, first, List(*sizes[first : first + SEARCH_STEP]))
        _, holders, ranks = graph.compute(search)

        graph, chunks = Graph(self.chunks.handle), parts(self.chunks.handle)
        census, places = graph.share(self.census), places_by_value(holders)
        picked = [
            graph.call(_pick, chunks[i], census, codes[p], ranks[p]) for i, p in places.items()
        ]
        return stack(graph.compute_all(picked), list(places.values()))

    def gather_clusters(self) -> tuple[Partition, Ints]:
        """Each clustered row's cluster and weight, and its position among all rows.

        From here on the workers keep the chunks, since a new run might reorder their rows.
        """
        self.chunks = self.chunks.persisted()
        graph, tasks = self.chunks.each(_clusters, self.census)
        codes, weights, positions = zip(*graph.compute_all(tasks), strict=True)
        self.edges = np.cumsum([0, *map(len, codes)])
        clusters = Partition(np.concatenate(codes), np.concatenate(weights), self.census.sizes)
        return clusters, np.concatenate(positions)


def clustered_rows(chunk: Chunk, census: Census, first: int | None = None) -> RowsInMemory:
    """A chunk without its noise and its rows of weight zero, in the census's numbering."""
    batch = chunk.read(read_batch)
    codes = cluster_codes(batch.labels, census)
    weights = np.ones(len(codes)) if batch.weights is None else batch.weights
    is_kept = (codes >= 0) & (weights > 0)
    if is_kept.all():
        return RowsInMemory(batch.points, Partition(codes, weights, census.sizes), first)
    kept = np.flatnonzero(is_kept)
    clusters = Partition(codes[kept], weights[kept], census.sizes)
    return RowsInMemory(batch.points.only(kept), clusters, first)


def cluster_codes(labels: Labels, census: Census) -> Ints:
    """Each row's cluster in the census's numbering, or -1 if it is in none."""
    names, (known, own) = unite([census.names, labels.names])
    numbers = np.full(len(names), -1)
    numbers[known] = np.arange(len(known))
    return numbers[own][labels.codes]


def places_by_value(values: Ints) -> dict[int, Ints]:
    order = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=True))


def stack(pieces: Sequence[Matrix], places: Sequence[Ints] | None = None) -> Matrix:
    """One matrix of the pieces' rows, in turn or at the given places."""
    from scipy.sparse import csr_array, vstack

    if any(map(is_sparse, pieces)):
        rows: Matrix = vstack([csr_array(piece) for piece in pieces], format="csr")
    else:
        rows = np.concatenate(pieces)
    return rows if places is None else rows[np.argsort(np.concatenate(places))]


def _reduce(chunk: Chunk, census: Census, order: Order, first: int | None) -> list[Packed]:
    rows = clustered_rows(chunk, census, first)
    reductions = order.reductions(rows)
    if not len(rows.points):
        return pack(feed([each.start for each in reductions], []))
    return pack(rows.reduce(reductions))


def _cluster_sizes(chunk: Chunk, census: Census) -> Floats:
    return clustered_rows(chunk, census).clusters.totals(np.ones(1))


def _search(state: tuple[Ints, Ints, Array], first: int, sizes: list[Floats]) -> tuple[Array, ...]:
    """Move each wanted point on to the next chunk, until its rank falls within one."""
    codes, holders, ranks = state
    for number, size in enumerate(sizes, first):
        is_later = (holders == number) & (ranks >= size[codes])
        holders, ranks = holders + is_later, ranks - is_later * size[codes]
    return codes, holders, ranks


def _pick(chunk: Chunk, census: Census, codes: Ints, ranks: Ints) -> Matrix:
    return clustered_rows(chunk, census).pick(codes, ranks)


def _clusters(chunk: Chunk, census: Census) -> tuple[Ints, Floats, Ints]:
    rows = clustered_rows(chunk, census)
    kept = np.arange(len(rows.points)) if rows.points.kept is None else rows.points.kept
    return rows.clusters.codes, rows.clusters.weights, chunk.first + kept
