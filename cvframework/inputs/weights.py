"""Row weights, which are frequencies."""

import numpy as np

from cvframework.arrays import Floats
from cvframework.errors import InputError
from cvframework.inputs.alignment import check_length
from cvframework.inputs.data import read_dense

LARGEST_COUNT = 1e290  # so that no sum of them overflows


def read_weights(weights: object, rows: int, *, batch: bool = False) -> Floats | None:
    """One finite, non-negative number for each row, or None where every row counts once."""
    if weights is None:
        return None
    values = read_dense(weights, "weights").astype(np.float64)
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
    check_counts(values, "weights")
    return None if (values == 1).all() else values


def check_counts(counts: Floats, argument: str) -> None:
    if len(counts) and counts.max() > LARGEST_COUNT:
        raise InputError(f"{argument} has values above {LARGEST_COUNT}. Scale them all down.")


def are_whole(values: Floats | None) -> bool:
    return values is None or bool((values == np.floor(values)).all())
