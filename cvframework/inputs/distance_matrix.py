"""Checks precomputed distances, square or condensed."""

from math import isqrt
from typing import Any

import numpy as np

from cvframework.arrays import Array, Matrix
from cvframework.errors import InputError
from cvframework.inputs.data import CHUNK_VALUES, check_magnitude, is_sparse, read_numbers
from cvframework.runtime.compiled import compiled
from cvframework.runtime.threads import parallel_map, spans
from cvframework.runtime.transposing import transpose_into

BLOCK = 200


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

    # Relative noise that a matrix product leaves, even one widened from single precision.
    rounding = max(1e-6, float(np.finfo(matrix.dtype).eps)) if matrix.dtype.kind == "f" else 0.0
    if matrix.dtype.char in "?eg" or not matrix.dtype.isnative:  # Numba cannot read these
        matrix = matrix.astype(np.float32 if matrix.itemsize < 4 else np.float64)
    if matrix.flags.f_contiguous:
        matrix = matrix.T  # the same distances, in the order that is quick to read
    lowest, highest, asymmetry = _survey(matrix)
    if not np.isfinite([lowest, highest, asymmetry]).all():
        raise InputError("data has NaN or infinite distances. Give a finite one for every pair.")
    check_magnitude(highest)
    tolerance = rounding * highest
    if lowest < -tolerance:
        raise InputError(
            f"data has a negative distance, {lowest:g}. If it holds similarities, convert them to "
            "distances."
        )
    if matrix.ndim == 2 and matrix.diagonal().max() > tolerance:
        raise InputError(
            f"data has {matrix.diagonal().max():g} on its diagonal, but a point is at distance 0 "
            "from itself. If that is rounding error, set the diagonal to 0. If it holds "
            "similarities, convert them to distances."
        )
    if asymmetry > tolerance:
        gaps = (np.abs(matrix[i].astype(np.float64) - matrix[:, i]) for i in range(points))
        i, j = next((i, gap.argmax()) for i, gap in enumerate(gaps) if gap.max() > tolerance)
        raise InputError(
            f"data is not symmetric: it gives the points {i} and {j} the distances "
            f"{matrix[i, j]:g} and {matrix[j, i]:g}. If only one triangle is filled, pass "
            "data + data.T."
        )
    return matrix, points


def _survey(matrix: Array) -> tuple[float, float, float]:
    """The lowest and highest distance, and the largest gap between the two triangles."""

    def of_condensed(span: slice) -> tuple[float, float, float]:
        return matrix[span].min(), matrix[span].max(), 0.0

    def of_square(span: slice) -> tuple[float, float, float]:
        return _survey_rows(matrix, span.start, span.stop)

    survey, step = (of_condensed, CHUNK_VALUES) if matrix.ndim == 1 else (of_square, BLOCK)
    found = np.array(parallel_map(survey, spans(len(matrix), step), label="Checking"), np.float64)
    return found[:, 0].min(), found[:, 1].max(), found[:, 2].max()


@compiled
def _survey_rows(matrix: Array, first: int, stop: int) -> tuple[float, float, float]:
    """Compare some rows with their columns, in squares small enough to stay in cache."""
    lowest, highest, gaps = np.zeros(BLOCK), np.zeros(BLOCK), np.zeros(BLOCK)
    mirror = np.empty((BLOCK, BLOCK))
    for left in range(first, len(matrix), BLOCK):
        width = min(BLOCK, len(matrix) - left)
        transpose_into(matrix[left : left + width, first:stop], mirror)
        for i in range(stop - first):
            row = matrix[first + i, left : left + width]
            for j in range(width):
                value, gap = np.float64(row[j]), abs(row[j] - mirror[i, j])
                lowest[j], highest[j] = min(lowest[j], value), max(highest[j], value)
                gaps[j] = max(gaps[j], gap if gap == gap else np.inf)
    return min(lowest), max(highest), max(gaps)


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
