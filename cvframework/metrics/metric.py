"""What every metric offers, and the points that it measures."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cvframework.arrays import Floats, Ints, Matrix
from cvframework.inputs.data import is_sparse


class Metric(ABC):
    name: str
    has_coordinates = True

    def prepare(self, rows: Matrix) -> Any:
        """A block of rows, with whatever can be worked out before it meets another block."""
        return rows

    @abstractmethod
    def between(self, block: Any, other: Any) -> Floats:
        """A new C-ordered matrix of the distances from each row of a block to each of another."""

    def exactly_between(self, block: Any, other: Any) -> Floats:
        """The same, with each distance worked out from its two rows alone, so that ties survive."""
        return self.between(block, other)


@dataclass(frozen=True, eq=False)
class Points:
    """The rows `kept` of a matrix, which is read a few rows at a time and never copied whole."""

    matrix: Matrix
    kept: Ints | None = None

    def __len__(self) -> int:
        return int(self.matrix.shape[0] if self.kept is None else len(self.kept))

    @property
    def features(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def values_per_row(self) -> int:
        if is_sparse(self.matrix):
            return int(1 + self.matrix.nnz // self.matrix.shape[0])
        return self.features

    def take(self, positions: slice | Ints) -> Matrix:
        """Some rows, as float64."""
        rows = self.matrix[positions if self.kept is None else self.kept[positions]]
        return np.ascontiguousarray(rows, np.float64) if isinstance(rows, np.ndarray) else rows

    def only(self, positions: Ints | None) -> Self:
        if positions is None:
            return self
        return type(self)(self.matrix, positions if self.kept is None else self.kept[positions])
