"""Metrics that are Euclidean once the rows are transformed."""

from typing import Self

import numpy as np

from cvframework.arrays import Floats, Matrix
from cvframework.errors import InputError
from cvframework.inputs.data import CHUNK_VALUES, is_sparse
from cvframework.metrics.euclidean import Euclidean, squared_norms
from cvframework.metrics.generic import by_dense_rows
from cvframework.metrics.metric import Metric, Points
from cvframework.runtime.threads import spans


class Angular(Euclidean):
    """Cosine or correlation distance: half the squared distance between unit vectors."""

    resolution = 1e-28  # so that a row and its multiples coincide

    def __init__(self, name: str, typical_rows: Matrix) -> None:
        super().__init__(name, typical_rows, square_scale=0.5)

    def embed(self, rows: Matrix) -> Matrix:
        if self.name == "correlation":
            rows = rows - rows[:, :1]  # so that a constant row becomes exactly zero
            rows -= rows.mean(axis=1, keepdims=True)
        lengths = np.sqrt(squared_norms(rows))
        if not lengths.all():
            kind = "all zeros" if self.name == "cosine" else "constant"
            raise InputError(
                f"data has a row that is {kind}, which has no {self.name} distance to any other. "
                "Drop such rows, label them as noise or choose another metric."
            )
        if is_sparse(rows):
            values = rows.data / np.repeat(lengths, np.diff(rows.indptr))
            return type(rows)((values, rows.indices, rows.indptr), shape=rows.shape)
        return rows / lengths[:, None]


class SparseCorrelation(Metric):
    """Centring fills in a sparse row, so a few rows at a time are made dense."""

    name = "correlation"

    def __init__(self, typical_rows: Matrix) -> None:
        self.dense = Angular(self.name, typical_rows)

    def between(self, block: Matrix, other: Matrix) -> Floats:
        def measure(*sides: Floats) -> Floats:
            return self.dense.between(*map(self.dense.prepare, sides))

        return by_dense_rows(measure, block, other)


class Whitened(Euclidean):
    """Standardised Euclidean or Mahalanobis distance, by the covariance of the scored points."""

    def __init__(self, name: str, anchor: Floats, scatter: Floats, total: float) -> None:
        """`anchor` is any of the points, and `scatter` a matrix or its diagonal."""
        if total <= 1:
            raise InputError(f"metric {name!r} needs more than one point to estimate a variance.")
        self.anchor, self.whitening = anchor, _inverse_root(scatter / (total - 1), name)
        super().__init__(name, anchor[None])

    @classmethod
    def fitted(cls, name: str, points: Points, weights: Floats) -> Self:
        anchor = points.take(slice(1))[0]
        chunks = spans(len(points), max(1, CHUNK_VALUES // points.features))
        total = weights.sum()
        mean = sum(weights[c] @ (points.take(c) - anchor) for c in chunks) / total
        residuals = (
            (points.take(c) - anchor - mean) * np.sqrt(weights[c])[:, None] for c in chunks
        )
        products = (r.T @ r if name == "mahalanobis" else squared_norms(r.T) for r in residuals)
        return cls(name, anchor, np.asarray(sum(products)), total)

    def embed(self, rows: Matrix) -> Matrix:
        moved = rows - self.anchor
        return moved @ self.whitening if self.whitening.ndim == 2 else moved * self.whitening


def _inverse_root(covariance: Floats, name: str) -> Floats:
    """Of a covariance matrix, or of a vector of variances."""
    spreads = np.sqrt(covariance.diagonal() if covariance.ndim == 2 else covariance)
    if spreads.all():
        if covariance.ndim == 1:
            return 1 / spreads
        variances, axes = np.linalg.eigh(covariance / np.outer(spreads, spreads))
        if variances[0] > 1e-12 * variances[-1]:
            return np.asarray(axes / np.sqrt(variances) / spreads[:, None])
    raise InputError(
        f"metric {name!r} divides by the data's covariance, which is singular. Drop the columns "
        "that are constant or that follow from others, or choose another metric."
    )
