"""Each point's nearest neighbours, with a tie shared fairly between the tied points."""

from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.errors import InputError, require
from cvframework.inputs.partition import Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled
from cvframework.stats import given, guards
from cvframework.stats.statistic import Steps, statistic
from cvframework.stats.ties import TIE

MAX_NEIGHBORS = 2**24  # of all rows together


@dataclass(frozen=True, eq=False)
class Neighbors:
    """A row for each point, and a column for each rank of neighbour, the nearest first."""

    distances: Floats
    foreign: Floats  # 1 for a neighbour in another cluster; in a tie, the share of such points


class _Shells:
    """For each point, its nearest distances, each with the weight of all and of foreign points.

    Tied points share a shell, so a point never needs more shells than neighbours.
    """

    def __init__(self, codes: Ints, weights: Floats, count: int, within: bool) -> None:
        self.codes, self.weights, self.within = codes, weights, within
        self.shells = np.zeros((len(codes), count + 1, 3))
        self.used = np.zeros(len(codes), np.intp)
        self.held = np.zeros(len(codes))  # the weight in a point's shells
        self.limits = np.full(len(codes), np.inf)  # nothing farther can be a neighbour

    def add(self, tile: Tile) -> None:
        starts = tile.row_span.start, tile.column_span.start
        _offer(tile.values, *starts, self.codes, self.weights, self.within, *self._state)

    def merge(self, other: Self) -> None:
        _merge(other.shells, other.used, *self._state)

    @property
    def _state(self) -> tuple[Floats, Ints, Floats, Floats]:
        return self.shells, self.used, self.held, self.limits


def _search(
    distances: Distances, clusters: Partition, count: int, within: bool
) -> Steps[Neighbors]:
    order = distances.order
    require(
        len(order) * count <= MAX_NEIGHBORS,
        f"its limit is {MAX_NEIGHBORS // count:,} rows for {count} neighbours",
    )
    found: _Shells = yield Reduction(
        distances,
        partial(_Shells, clusters.codes[order], clusters.weights[order], count, within),
        distances.tiles_within(clusters.codes) if within else None,
        state_bytes=24 * len(order) * (count + 2),
    )
    return Neighbors(*_by_rank(found.shells, found.used, order))


def check_count(name: str, value: object) -> None:
    """Refuse a parameter that is not a whole number from 1 up."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name} is {value!r}. Give a whole number, 1 or more.")


@statistic(given.distances, given.clusters, requires=(guards.whole_weights,))
def nearest_neighbors(
    distances: Distances, clusters: Partition, *, neighbors: int = 25
) -> Steps[Neighbors]:
    """Each point's nearest neighbours, in any cluster."""
    check_count("neighbors", neighbors)
    points = clusters.sizes.sum()
    require(points > neighbors, f"{points:.0f} points are too few for {neighbors} neighbours each")
    return (yield from _search(distances, clusters, neighbors, within=False))


@statistic(given.distances, given.clusters, requires=(guards.whole_weights,))
def own_neighbor_distances(
    distances: Distances, clusters: Partition, *, neighbors: int = 2
) -> Steps[Floats]:
    """The distance to the `neighbors`-th nearest point of the same cluster, or NaN if none."""
    check_count("neighbors", neighbors)
    require(clusters.sizes.max() > neighbors, f"no cluster has {neighbors + 1} points or more")
    found = yield from _search(distances, clusters, neighbors, within=True)
    return found.distances[:, -1].copy()


@compiled
def _insert(
    points: Ints, offers: Floats, shells: Floats, used: Ints, held: Floats, limits: Floats
) -> None:
    """Give each of `points` its row of `offers`, which has the form of a shell."""
    count = shells.shape[1] - 1
    for step in range(len(points)):
        point, distance = points[step], offers[step, 0]
        if distance > limits[point]:
            continue
        end = place = used[point]
        while place and shells[point, place - 1, 0] > distance * TIE:
            place -= 1
        if place and shells[point, place - 1, 0] * TIE >= distance:
            shells[point, place - 1, 1] += offers[step, 1]
            shells[point, place - 1, 2] += offers[step, 2]
        else:
            for moved in range(end, place, -1):
                for part in range(3):
                    shells[point, moved, part] = shells[point, moved - 1, part]
            for part in range(3):
                shells[point, place, part] = offers[step, part]
            end += 1
        weight = held[point] + offers[step, 1]
        while weight - shells[point, end - 1, 1] >= count:
            end -= 1
            weight -= shells[point, end, 1]
        used[point], held[point] = end, weight
        if weight >= count:
            limits[point] = shells[point, end - 1, 0] * TIE


@compiled
def _offer(
    values: Floats,
    first_row: int,
    first_column: int,
    codes: Ints,
    weights: Floats,
    within: bool,
    shells: Floats,
    used: Ints,
    held: Floats,
    limits: Floats,
) -> None:
    width = values.shape[1]
    near = np.empty(width + 1, np.intp)
    points, offers = np.empty(2 * width, np.intp), np.empty((2 * width, 3))
    # From the diagonal outwards, so that in sorted data the nearest come first.
    for i in range(len(values) - 1, -1, -1):
        point, skipped = first_row + i, i if first_row == first_column else 0
        start = first_column + skipped
        row, their_limits, their_codes = values[i, skipped:], limits[start:], codes[start:]
        limit, code, hits, made = limits[point], codes[point], 0, 0
        for j in range(len(row)):
            near[hits] = j
            is_near = (row[j] <= limit) | (row[j] <= their_limits[j])
            hits += is_near & ((not within) | (their_codes[j] == code))
        for hit in range(hits):
            j = near[hit]
            for taker, giver in (point, start + j), (start + j, point):
                weight = weights[giver] - (taker == giver)  # a row's copies are its neighbours
                points[made] = taker
                offers[made, 0], offers[made, 1] = row[j], weight
                offers[made, 2] = weight * (their_codes[j] != code)
                made += (weight > 0) & (row[j] <= limits[taker])
                if taker == giver:
                    break
        if made:
            _insert(points[:made], offers, shells, used, held, limits)


@compiled
def _merge(
    offers: Floats, counts: Ints, shells: Floats, used: Ints, held: Floats, limits: Floats
) -> None:
    for point in range(len(counts)):
        _insert(np.full(counts[point], point), offers[point], shells, used, held, limits)


@compiled
def _by_rank(shells: Floats, used: Ints, order: Ints) -> tuple[Floats, Floats]:
    count = shells.shape[1] - 1
    distances, foreign = np.full((len(used), count), np.nan), np.zeros((len(used), count))
    for point, row in enumerate(order):
        rank = 0
        for place in range(used[point]):
            weight = shells[point, place, 1]
            for _ in range(int(min(weight, count - rank))):
                distances[row, rank] = shells[point, place, 0]
                foreign[row, rank] = shells[point, place, 2] / weight
                rank += 1
    return distances, foreign
