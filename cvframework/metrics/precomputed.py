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
        return _look_up(np.atleast_2d(self.matrix), self.points, block, other)


@compiled
def _look_up(matrix: Array, points: int, rows: Ints, columns: Ints) -> Floats:
    """From a square matrix, or from condensed distances in a single row."""
    values = np.zeros((len(rows), len(columns)))
    for i in range(len(rows)):
        for j in range(len(columns)):
            low, high = min(rows[i], columns[j]), max(rows[i], columns[j])
            if low == high:
                continue
            if len(matrix) > 1:
                value = matrix[rows[i], columns[j]]
            else:
                value = matrix[0, low * (2 * points - low - 3) // 2 + high - 1]
            values[i, j] = max(value, 0.0)  # the input check allows for rounding below zero
    return values
