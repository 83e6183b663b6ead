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

Edge = tuple[float, float, float, int]  # reach, smaller core, distance and a number for its ends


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
    """Edges that may be in the forest: reach, smaller core, distance and the ends' ranks."""

    def __init__(self, codes: Ints, cores: Floats, ranks: Ints) -> None:
        self.codes, self.cores, self.ranks = codes, cores, ranks
        self.pieces = [np.empty((0, 5))]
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
        ends, points = edges[:, 3:].astype(np.intp), len(self.codes)
        reach, core, gap = map(tie_ranks, edges[:, :3].T.copy())
        order = np.lexsort((ends[:, 0] * points + ends[:, 1], gap, reach * len(edges) + core))
        return edges[order[_kruskal(ends[order], points)]]

    def _take(self, edges: Floats) -> None:
        self.pieces.append(edges)
        self.count += len(edges)
        if self.count > EDGES_PER_POINT * len(self.codes):
            self.pieces = [self.forest()]
            self.count = len(self.pieces[0])


def spanning_forest(distances: Distances, codes: Ints, cores: Floats, ranks: Ints) -> Steps[Forest]:
    """The trees under reach: the largest of a distance and its two ends' `cores`.

    A tie goes to the edge whose smaller core is less, so that a point in a thin region hangs on
    a dense one, as a leaf. Then it goes to the shorter distance, and then to the ends of lower
    `ranks`, a permutation.
    """
    start = partial(_Edges, codes, cores, ranks)
    tiles, size = distances.tiles_within(codes), 128 * EDGES_PER_POINT * len(codes)
    found: _Edges = yield Reduction(distances, start, tiles, size)
    edges = found.forest()
    ends = np.argsort(ranks)[edges[:, 3:].astype(np.intp)]
    return Forest(ends, edges[:, 0], codes[ends[:, 0]])


@statistic(given.distances, given.clusters)
def spanning_trees(distances: Distances, clusters: Partition) -> Steps[Forest]:
    """A minimum spanning tree of each cluster's rows."""
    rows = len(clusters.codes)
    return (yield from spanning_forest(distances, clusters.codes, np.zeros(rows), np.arange(rows)))


@compiled
def _precedes(edge: Edge, other: Edge) -> bool:
    """The order of edges: by the first field on which they do not tie."""
    for mine, theirs in (edge[0], other[0]), (edge[1], other[1]), (edge[2], other[2]):
        if mine > theirs * TIE or mine * TIE < theirs:
            return mine < theirs
    return edge[3] < other[3]


@compiled
def _prim(values: Floats, mirrored: Floats, codes: Ints, cores: Floats, ranks: Ints) -> Floats:
    """The spanning forest of a tile. Its points are the rows, then any other columns."""
    rows, count = len(values), len(codes)
    is_diagonal = rows == count
    # Each point's best edge to the tree so far. A point in the tree has no cluster any more.
    reaches, lows, gaps = np.full(count, np.inf), np.zeros(count), np.zeros(count)
    links, waiting = np.zeros(count, np.intp), codes.copy()
    near, edges, made = np.empty(count + 1, np.intp), np.empty((count, 5)), 0
    may_win = np.empty(count, np.bool_)
    for root in range(rows):
        point = root if waiting[root] >= 0 else -1
        while point >= 0:
            waiting[point], reaches[point] = -1, np.inf
            row = values[point] if point < rows else mirrored[point - rows]
            first = rows if point < rows and not is_diagonal else 0
            code, core, rank, hits = codes[point], cores[point], ranks[point], 0
            their_codes, their_reaches, their_gaps = waiting[first:], reaches[first:], gaps[first:]
            their_cores, their_lows = cores[first:], lows[first:]
            for j in range(len(row)):  # without branches, so that it is vectorised
                # To win, an edge must not lose on reach, and must be better in some field.
                reach, low = max(row[j], core, their_cores[j]), min(core, their_cores[j])
                may_win[j] = (
                    (their_codes[j] == code)
                    & (reach <= their_reaches[j] * TIE)
                    & (
                        (reach * TIE < their_reaches[j])
                        | (low * TIE < their_lows[j])
                        | (row[j] <= their_gaps[j] * TIE)
                    )
                )
            for j in range(len(row)):
                near[hits] = j
                hits += may_win[j]
            for hit in range(hits):
                gap, other = row[near[hit]], first + near[hit]
                link = min(rank, ranks[other]) << 32 | max(rank, ranks[other])
                edge = max(gap, core, cores[other]), min(core, cores[other]), gap, link
                if _precedes(edge, (reaches[other], lows[other], gaps[other], links[other])):
                    reaches[other], lows[other], gaps[other], links[other] = edge

            point, best = -1, (1e308, 0.0, 0.0, 0)
            for other in range(count):
                if reaches[other] <= best[0] * TIE:
                    edge = reaches[other], lows[other], gaps[other], links[other]
                    if _precedes(edge, best):
                        point, best = other, edge
            if point >= 0:
                edges[made, 0], edges[made, 1], edges[made, 2] = best[:3]
                edges[made, 3], edges[made, 4] = best[3] >> 32, best[3] & 0xFFFFFFFF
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
