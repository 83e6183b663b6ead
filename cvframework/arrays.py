"""Names for the array types that the code passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # a 2-D NumPy array or a SciPy CSR array


def read_only(values: Array) -> Array:
    """A view that a formula cannot write to, since the array may be the caller's own."""
    view = values.view()
    view.flags.writeable = False
    return view
