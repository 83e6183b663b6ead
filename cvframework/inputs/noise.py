"""Decides which label, if any, marks noise."""

import numpy as np

from cvframework.arrays import Array, Bools
from cvframework.errors import InputError


def find_noise(names: Array, marker: object, *, in_truth: bool = False) -> Bools:
    """Which of `names`, all the labels that occur, is the noise marker."""
    if marker is None:
        return np.zeros(len(names), dtype=bool)
    if not (isinstance(marker, str) and marker == "auto"):
        return _equal_to(names, marker)
    noise = _equal_to(names, -1)
    if not noise.any() or (len(names) == 2 and _equal_to(names, 1).any()):
        return np.zeros(len(names), dtype=bool)
    if in_truth:
        raise InputError(
            "truth has the label -1, which may be a class or may mark noise. Pass "
            "truth_noise=None if it is a class, or truth_noise=-1 if it marks noise."
        )
    return noise


def _equal_to(names: Array, value: object) -> Bools:
    if not np.isscalar(value):  # NumPy would compare a tuple item by item
        return np.array([name == value for name in names], dtype=bool)
    return np.asarray(names == value, dtype=bool)
