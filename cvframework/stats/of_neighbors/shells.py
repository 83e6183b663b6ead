"""The reducer that keeps each point's nearest neighbours, however many of them are tied."""

from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.passes.tiles import Tile
from cvframework.runtime.compiled import compiled
from cvframework.stats.of_distances.ties import TIE


class Shells:
    """For each point, its nearest distances, each with the weight of all and of foreign points.

    Tied points share a shell, so a point never needs more shells than neighbours.
    """

    def __init__(self, codes: Ints, weights: Floats, count: int, within: bool) -> None:
        self.codes, self.weights, self.within = codes, weights, within
        self.shells = np.zeros((len(codes), count + 1, 3))
        self.used = np.zeros(len(codes), np.intp)
        self.held = np.zeros(len(codes))  # the weight in its shells, up to `count` from each
        self.limits = np.full(len(codes), np.inf)  # nothing farther can be a neighbour

    def add(self, tile: Tile) -> None:
        count, limits = self.shells.shape[1] - 1, self.limits[tile.column_span]
        if not self.within and len(tile.rows) > count and limits.max() == np.inf:
            # A first limit for new points is quicker to select than to reach by inserting.
            np.minimum(limits, np.partition(tile.transposed, count)[:, count] * TIE, out=limits)
        row, column = tile.row_span.start, tile.column_span.start
        _offer(tile.values, row, column, self.codes, self.weights, self.within, *self._state)

    def merge(self, other: Self) -> None:
        _merge(other.shells, other.used, *self._state)

    def by_rank(self, order: Ints) -> tuple[Floats, Floats]:
        """Each neighbour's distance and foreign share, with point i in the row `order[i]`."""
        return _by_rank(self.shells, self.used, order)

    @property
    def _state(self) -> tuple[Floats, Ints, Floats, Floats]:
        return self.shells, self.used, self.held, self.limits


@compiled
def _insert(
    points: Ints, offers: Floats, shells: Floats, used: Ints, held: Floats, limits: Floats
) -> None:
    """Give each of `points` its row of `offers`, which has the form of a shell."""
    count, flat = shells.shape[1] - 1, shells.reshape(-1)
    one, two, shell = np.uint64(1), np.uint64(2), np.uint64(3)  # unsigned places are quicker
    for step in range(len(points)):
        point, distance = np.uint64(points[step]), offers[step, 0]
        if distance > limits[point]:
            continue
        first, weight = point * np.uint64(3 * count + 3), held[point]
        end = place = first + np.uint64(3 * used[point])
        while place > first and flat[place - shell] > distance * TIE:
            place -= shell
            flat[place + shell] = flat[place]
            flat[place + shell + one] = flat[place + one]
            flat[place + shell + two] = flat[place + two]
        if place > first and flat[place - shell] * TIE >= distance:
            weight -= min(flat[place - two], count)
            flat[place - two] += offers[step, 1]
            weight += min(flat[place - two], count)
            flat[place - one] += offers[step, 2]
            while place < end:  # close the gap again
                flat[place] = flat[place + shell]
                place += one
        else:
            flat[place], flat[place + one] = distance, offers[step, 1]
            flat[place + two] = offers[step, 2]
            end += shell
            weight += min(offers[step, 1], count)
        while weight - min(flat[end - two], count) >= count:
            weight -= min(flat[end - two], count)
            end -= shell
        used[point], held[point] = (end - first) // shell, weight
        if weight >= count:
            limits[point] = min(limits[point], flat[end - shell] * TIE)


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
    words = np.zeros(width // 8 + 1, np.uint64)  # a byte for each column, to skip eight at a time
    is_near, near = words.view(np.uint8), np.empty(8 * len(words) + 1, np.intp)
    points, offers = np.empty(2 * width + 1, np.intp), np.empty((2 * width + 1, 3))
    their_codes, their_weights = codes[first_column:], weights[first_column:]
    their_limits, diagonal = limits[first_column:], first_row == first_column
    # From the diagonal outwards, so that in sorted data the nearest come first.
    for i in range(len(values) - 1, -1, -1):
        point, row = first_row + i, values[i]
        limit, code, weight, hits, made = limits[point], codes[point], weights[point], 0, 0
        for column in range(width):
            is_near[column] = row[column] <= max(limit, their_limits[column])
        if within:
            for column in range(width):
                is_near[column] &= their_codes[column] == code
        if diagonal:
            is_near[: i + 1] = 0
            points[0], offers[0, 0], offers[0, 1], offers[0, 2] = point, 0, weight - 1, 0
            made += weight > 1  # a row's copies are its neighbours
        for word in range(len(words)):
            if words[word]:
                for j in range(8 * word, 8 * word + 8):
                    near[hits] = j
                    hits += is_near[j]
        for hit in range(hits):
            j = near[hit]
            distance, foreign = row[j], their_codes[j] != code
            points[made], offers[made, 0] = point, distance
            offers[made, 1], offers[made, 2] = their_weights[j], their_weights[j] * foreign
            made += distance <= limit
            points[made], offers[made, 0] = first_column + j, distance
            offers[made, 1], offers[made, 2] = weight, weight * foreign
            made += distance <= their_limits[j]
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
