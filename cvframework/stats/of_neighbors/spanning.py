"""Each cluster's minimum spanning tree, from one pass over the distances.

An edge that is not in the spanning forest of its own tile is in no tree, so each tile leaves
fewer edges than it has points, and the forest of those edges is the answer.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from cvframework.arrays import Bools, Floats, Ints
from cvframework.inputs.partition import Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled
from cvframework.stats import given
from cvframework.stats.definition import Steps, statistic
from cvframework.stats.of_distances.ties import TIE, tie_ranks

EDGES_PER_POINT = 4  # how many may wait before they are pruned


@dataclass(frozen=True, eq=False)
class Forest:
    ends: Ints  # two rows for each edge, the one of lower rank first
    lengths: Floats
    codes: Ints  # each edge's cluster

    def longest(self, clusters: int, among: Bools | slice = slice(None)) -> Floats:
        """The longest edge of each cluster, or -1 where it has none."""
        longest = np.full(clusters, -1.0)
        np.maximum.at(longest, self.codes[among], self.lengths[among])
        return longest


class _Edges:
    """Edges that may be in the forest: the ranks of their ends, their reach and their distance."""

    def __init__(self, codes: Ints, cores: Floats, ranks: Ints) -> None:
        self.codes, self.cores, self.ranks = codes, cores, ranks
        self.pieces = [np.empty((0, 4))]
        self.count = 0

    def add(self, tile: Tile) -> None:
        points = tile.rows if tile.diagonal else np.concatenate([tile.rows, tile.columns])
        mirrored = tile.values if tile.diagonal else tile.transposed
        about = self.codes[points], self.cores[points], self.ranks[points]
        self._take(_prim(tile.values, mirrored, *about))

    def merge(self, other: Self) -> None:
        self._take(np.concatenate(other.pieces))

    def forest(self) -> Floats:
        edges = np.concatenate(self.pieces)
        ends, points = edges[:, 2:].astype(np.intp), len(self.codes)
        by_length = tie_ranks(edges[:, 0].copy()) * len(edges) + tie_ranks(edges[:, 1].copy())
        order = np.lexsort((ends[:, 0] * points + ends[:, 1], by_length))
        return edges[order[_kruskal(ends[order], points)]]

    def _take(self, edges: Floats) -> None:
        self.pieces.append(edges)
        self.count += len(edges)
        if self.count > EDGES_PER_POINT * len(self.codes):
            self.pieces = [self.forest()]
            self.count = len(self.pieces[0])


def spanning_forest(distances: Distances, codes: Ints, cores: Floats, ranks: Ints) -> Steps[Forest]:
    """The trees under reach: the largest of a distance and its two ends' `cores`.

    A tie goes to the shorter distance, and then to the ends of lower `ranks`, a permutation.
    """
    start = partial(_Edges, codes, cores, ranks)
    tiles, size = distances.tiles_within(codes), 128 * EDGES_PER_POINT * len(codes)
    found: _Edges = yield Reduction(distances, start, tiles, size)
    edges = found.forest()
    ends = np.argsort(ranks)[edges[:, 2:].astype(np.intp)]
    return Forest(ends, edges[:, 0], codes[ends[:, 0]])


@statistic(given.distances, given.clusters)
def spanning_trees(distances: Distances, clusters: Partition) -> Steps[Forest]:
    """A minimum spanning tree of each cluster's rows."""
    rows = len(clusters.codes)
    return (yield from spanning_forest(distances, clusters.codes, np.zeros(rows), np.arange(rows)))


@compiled
def _precedes(edge: tuple[float, float, int], other: tuple[float, float, int]) -> bool:
    """The order of edges, each given as its reach, its distance and a number for its ends."""
    if edge[0] > other[0] * TIE or edge[0] * TIE < other[0]:
        return edge[0] < other[0]
    if edge[1] > other[1] * TIE or edge[1] * TIE < other[1]:
        return edge[1] < other[1]
    return edge[2] < other[2]


@compiled
def _prim(values: Floats, mirrored: Floats, codes: Ints, cores: Floats, ranks: Ints) -> Floats:
    """The spanning forest of a tile. Its points are the rows, then any other columns."""
    rows, count = len(values), len(codes)
    is_diagonal = rows == count
    # Each point's best edge to the tree so far. A point in the tree has no cluster any more.
    reaches, gaps, links = np.full(count, np.inf), np.zeros(count), np.zeros(count, np.intp)
    waiting = codes.copy()
    near, edges, made = np.empty(count + 1, np.intp), np.empty((count, 4)), 0
    for root in range(rows):
        point = root if waiting[root] >= 0 else -1
        while point >= 0:
            waiting[point], reaches[point] = -1, np.inf
            row = values[point] if point < rows else mirrored[point - rows]
            first = rows if point < rows and not is_diagonal else 0
            code, core, rank, hits = codes[point], cores[point], ranks[point], 0
            their_codes, their_reaches, their_gaps = waiting[first:], reaches[first:], gaps[first:]
            for j in range(len(row)):
                # A farther point gives a better edge only by a smaller core.
                may_win = (row[j] <= their_gaps[j] * TIE) | (
                    max(row[j], core, cores[first + j]) * TIE < their_reaches[j]
                )
                near[hits] = j
                hits += may_win & (their_codes[j] == code)
            for hit in range(hits):
                gap, other = row[near[hit]], first + near[hit]
                link = min(rank, ranks[other]) << 32 | max(rank, ranks[other])
                edge = max(gap, core, cores[other]), gap, link
                if _precedes(edge, (reaches[other], gaps[other], links[other])):
                    reaches[other], gaps[other], links[other] = edge

            point, best = -1, (1e308, 0.0, 0)
            for other in range(count):
                if reaches[other] <= best[0] * TIE:
                    edge = reaches[other], gaps[other], links[other]
                    if _precedes(edge, best):
                        point, best = other, edge
            if point >= 0:
                edges[made, 0], edges[made, 1] = best[0], best[1]
                edges[made, 2], edges[made, 3] = best[2] >> 32, best[2] & 0xFFFFFFFF
                made += 1
    return edges[:made].copy()


@compiled
def _kruskal(ends: Ints, points: int) -> Bools:
    """Which edges, taken in order, join two trees."""
    parents = np.arange(points)
    joins = np.zeros(len(ends), np.bool_)
    for edge in range(len(ends)):
        one, other = ends[edge, 0], ends[edge, 1]
        while parents[one] != one:
            parents[one] = parents[parents[one]]
            one = parents[one]
        while parents[other] != other:
            parents[other] = parents[parents[other]]
            other = parents[other]
        joins[edge] = one != other
        parents[max(one, other)] = min(one, other)
    return joins
