"""Checks precomputed distances, square or condensed."""

from math import isqrt
from typing import Any

import numpy as np

from cvframework.arrays import Array, Matrix
from cvframework.errors import InputError
from cvframework.inputs.data import CHUNK_VALUES, is_sparse, read_numbers
from cvframework.runtime.threads import parallel_map, spans

BLOCK = 256


def read_distance_matrix(distances: Any) -> tuple[Array, int]:
    """The distances, in the type and form that they came in, and the number of points."""
    matrix = read_numbers(distances, "data")
    if is_sparse(matrix):
        matrix = _complete(matrix)
    if not matrix.size:
        raise InputError("data is empty. Give the distances between the points.")
    points = len(matrix) if matrix.ndim == 2 else (1 + isqrt(1 + 8 * matrix.size)) // 2
    if matrix.shape not in {(points, points), (points * (points - 1) // 2,)}:
        raise InputError(
            f"data has shape {matrix.shape}, but metric='precomputed' needs a square matrix of "
            "distances, or its n(n-1)/2 values in condensed form. For coordinates, name a metric."
        )

    chunks = spans(len(matrix), max(1, CHUNK_VALUES * len(matrix) // matrix.size))
    extremes = np.array(
        parallel_map(
            lambda rows: (matrix[rows].min(), matrix[rows].max()), chunks, label="Checking"
        ),
        dtype=np.float64,
    )
    if not np.isfinite(extremes).all():
        raise InputError("data has NaN or infinite distances. Give a finite one for every pair.")
    tolerance = _rounding(matrix.dtype) * extremes.max()
    if extremes.min() < -tolerance:
        raise InputError(
            f"data has a negative distance, {extremes.min():g}. If it holds similarities, "
            "convert them to distances."
        )
    if matrix.ndim == 2:
        _check_square(matrix, tolerance)
    return matrix, points


def _rounding(dtype: np.dtype[Any]) -> float:
    """Relative noise that a matrix product leaves, even one widened from single precision."""
    return max(1e-6, float(np.finfo(dtype).eps)) if dtype.kind == "f" else 0.0


def _check_square(matrix: Array, tolerance: float) -> None:
    row = int(np.argmax(matrix.diagonal()))
    if matrix[row, row] > tolerance:
        raise InputError(
            f"data has {matrix[row, row]:g} on its diagonal, at row {row}, but a point is at "
            "distance 0 from itself. If it holds similarities, convert them to distances."
        )
    blocks = spans(len(matrix), BLOCK)

    def check_symmetry(first: int) -> None:
        rows = blocks[first]
        for columns in blocks[first:]:
            gaps = np.subtract(matrix[rows, columns], matrix[columns, rows].T, dtype=np.float64)
            if np.abs(gaps, out=gaps).max() > tolerance:
                i, j = np.argwhere(gaps > tolerance)[0] + (rows.start, columns.start)
                raise InputError(
                    f"data is not symmetric: it has {matrix[i, j]:g} at [{i}, {j}] and "
                    f"{matrix[j, i]:g} at [{j}, {i}]. If only one triangle is filled, pass "
                    "data + data.T."
                )

    parallel_map(check_symmetry, range(len(blocks)), label="Checking")


def _complete(matrix: Matrix) -> Matrix:
    """A sparse matrix that stores every pair, as the smaller dense one."""
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    points = matrix.shape[0]
    absent = points * (points - 1) - np.count_nonzero(entries.row != entries.col)
    if absent > 0:
        raise InputError(
            f"data is a sparse matrix with {absent:,} pairs absent, as in a neighbour graph. An "
            "absent distance is not zero. Give every distance, or the coordinates and a metric."
        )
    return entries.toarray()
