"""Distances that the caller has worked out. A point's only coordinate is its row number."""

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.metrics.metric import Metric
from cvframework.runtime.compiled import compiled


class Precomputed(Metric):
    name = "precomputed"
    has_coordinates = False

    def __init__(self, matrix: Array, points: int) -> None:
        self.matrix, self.points = matrix, points

    def prepare(self, rows: Floats) -> Ints:
        return rows[:, 0].astype(np.intp)

    def between(self, block: Ints, other: Ints) -> Floats:
        if self.matrix.ndim == 2:
            return _from_square(self.matrix, block, other)
        return _from_condensed(self.matrix, self.points, block, other)


# Both put a point at 0 from itself and none below 0, since the input check allows for rounding.
@compiled
def _from_square(matrix: Array, rows: Ints, columns: Ints) -> Floats:
    values, places = np.empty((len(rows), len(columns))), columns.astype(np.uint64)
    for i in range(len(rows)):
        source, target, row = matrix[rows[i]], values[i], rows[i]
        for j in range(len(columns)):
            target[j] = source[places[j]]
        for j in range(len(columns)):
            value = max(target[j], 0.0)
            target[j] = 0.0 if columns[j] == row else value
    return values


@compiled
def _from_condensed(distances: Array, points: int, rows: Ints, columns: Ints) -> Floats:
    values = np.zeros((len(rows), len(columns)))
    for i in range(len(rows)):
        for j in range(len(columns)):
            low, high = min(rows[i], columns[j]), max(rows[i], columns[j])
            if low < high:
                values[i, j] = max(distances[low * (2 * points - low - 3) // 2 + high - 1], 0.0)
    return values
