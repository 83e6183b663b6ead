"""A transpose that is kinder to the cache than NumPy's copy."""

from cvframework.arrays import Array, Floats
from cvframework.runtime.compiled import compiled


@compiled
def transpose_into(values: Array, target: Floats) -> Floats:
    """Write `values.T` into the top left of `target`, and return that."""
    rows, columns = values.shape
    whole = rows - rows % 8
    for first in range(0, whole, 8):  # eight rows at a time fill whole cache lines
        for j in range(columns):
            for i in range(8):
                target[j, first + i] = values[first + i, j]
    for i in range(whole, rows):
        for j in range(columns):
            target[j, i] = values[i, j]
    return target
