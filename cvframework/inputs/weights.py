"""Row weights, which are frequencies."""

import numpy as np

from cvframework.arrays import Floats
from cvframework.errors import InputError
from cvframework.inputs.alignment import check_length


def read_weights(weights: object, rows: int, *, batch: bool = False) -> Floats | None:
    """One finite, non-negative number for each row, or None where every row counts once."""
    if weights is None:
        return None
    try:
        values = np.array(weights, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"weights must be numbers, one for each row: {error}") from error
    if values.ndim != 1:
        raise InputError(f"weights has shape {values.shape}. Give one number for each row.")
    check_length("weights", len(values), "labels", rows)
    bad = np.flatnonzero(~(np.isfinite(values) & (values >= 0)))
    if len(bad):
        raise InputError(
            f"weights has {values[bad[0]]} at row {bad[0]}. A weight says how often its row "
            "occurs, so it must be finite and not negative."
        )
    if not (batch or values.any()):  # a batch is only some of the rows
        raise InputError("weights are all zero, which leaves no rows. Give some row a weight.")
    return None if (values == 1).all() else values


def are_whole(values: Floats | None) -> bool:
    return values is None or bool((values == np.floor(values)).all())
