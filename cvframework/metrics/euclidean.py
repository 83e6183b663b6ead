"""Euclidean distances from one matrix product, with the entries that it gets wrong redone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Matrix
from cvframework.inputs.data import is_sparse
from cvframework.metrics.generic import scipy_distances
from cvframework.metrics.metric import Metric
from cvframework.runtime.compiled import compiled, compiled_sum
from cvframework.runtime.threads import spans

# |x|² + |y|² - 2xy cancels when it is below this share of |x|² + |y|². Above, 12 digits are left.
CANCELLATION = 2.0**-12
NO_REMAINDERS = np.zeros((0, 0))


@dataclass(frozen=True, eq=False)
class Block:
    """The points `rows + remainders`. A centroid far from the origin needs the second term."""

    rows: Matrix
    remainders: Floats
    centred: Matrix
    squared_norms: Floats

    def __getitem__(self, span: slice) -> Self:
        parts = self.rows, self.remainders, self.centred, self.squared_norms
        return type(self)(*(part[span] for part in parts))


class Euclidean(Metric):
    """Euclidean distance between embedded rows or, given `square_scale`, its scaled square."""

    resolution = 0.0  # a squared distance up to this is only the rounding of `embed`

    def __init__(self, name: str, typical_rows: Matrix, square_scale: float | None = None) -> None:
        self.name = name
        self.square_scale = square_scale
        # Any point amid the data will do as the origin. Sparse rows must stay where they are.
        self.origin: Floats | float = 0.0
        if not is_sparse(typical_rows):
            self.origin = self.embed(typical_rows).sum(axis=0) / len(typical_rows)

    def embed(self, rows: Matrix) -> Matrix:
        """The rows in the space where this metric is Euclidean."""
        return rows

    def prepare(self, rows: Matrix) -> Block:
        return self.place(self.embed(rows))

    def place(self, rows: Matrix, remainders: Floats = NO_REMAINDERS) -> Block:
        """A block of points that are embedded already."""
        centred = rows if is_sparse(rows) else rows - self.origin
        if len(remainders):
            centred += remainders
        return Block(rows, remainders, centred, squared_norms(centred))

    def between(self, block: Block, other: Block) -> Floats:
        products = block.centred @ other.centred.T
        values: Floats = np.ascontiguousarray(
            products.toarray() if is_sparse(products) else products
        )
        scale = self.square_scale or 0.0
        norms = block.squared_norms, other.squared_norms
        suspects = _from_products(values, *norms, scale, self.resolution)
        if block is other:  # each point with itself is a suspect, and is known
            own = values.reshape(-1)[:: len(values) + 1]
            suspects -= int(np.count_nonzero(own))
            own[:] = 0
        if suspects and (is_sparse(block.rows) or is_sparse(other.rows)):
            self._redo_sparse(values, block, other)
        elif suspects:
            sides = block.rows, block.remainders, other.rows, other.remainders
            _redo(values, *sides, scale, self.resolution)
        return values

    def exactly_between(self, block: Block, other: Block) -> Floats:
        return self._finish(scipy_distances(block.rows, other.rows, "sqeuclidean"))

    def _finish(self, squares: Floats) -> Floats:
        squares[squares <= self.resolution] = 0
        if self.square_scale:
            return squares * self.square_scale
        return np.sqrt(squares, out=squares)

    def _redo_sparse(self, values: Floats, block: Block, other: Block) -> None:
        rows, columns = np.nonzero(values < 0)
        width = max(each.centred.size // len(each.squared_norms) for each in (block, other))
        for span in spans(len(rows), 1 + 2**20 // (1 + width)):
            gaps = block.rows[rows[span]] - other.rows[columns[span]]
            if len(other.remainders):  # from sparse points to centroids
                gaps -= other.remainders[columns[span]]
            values[rows[span], columns[span]] = self._finish(squared_norms(gaps))


def squared_norms(rows: Matrix) -> Floats:
    if is_sparse(rows):
        return np.asarray(rows.power(2).sum(axis=1))
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


@compiled_sum
def _from_products(
    values: Floats, norms: Floats, other_norms: Floats, square_scale: float, resolution: float
) -> int:
    """Turn products into distances in place. Mark the suspects with -1, and count them."""
    suspects = 0
    for i in range(len(norms)):
        row, norm = values[i], norms[i]
        for j in range(len(other_norms)):
            total = norm + other_norms[j]
            square = total - 2 * row[j]
            suspect = square < CANCELLATION * total + resolution
            suspects += suspect
            distance = square * square_scale if square_scale else np.sqrt(abs(square))
            row[j] = -1.0 if suspect else distance
    return suspects


@compiled
def _redo(
    values: Floats,
    rows: Floats,
    remainders: Floats,
    others: Floats,
    other_remainders: Floats,
    square_scale: float,
    resolution: float,
) -> None:
    """Work out the marked distances from the differences of the coordinates."""
    for i in range(len(rows)):
        for j in range(len(others)):
            if values[i, j] < 0:
                square = 0.0
                for f in range(rows.shape[1]):
                    remainder = remainders[i, f] if len(remainders) else 0.0
                    remainder -= other_remainders[j, f] if len(other_remainders) else 0.0
                    square += (rows[i, f] - others[j, f] + remainder) ** 2
                square = square if square > resolution else 0.0
                values[i, j] = square * square_scale if square_scale else np.sqrt(square)
