"""Decides which label, if any, marks noise."""

from collections.abc import Hashable

import numpy as np

from cvframework.arrays import Array, Bools
from cvframework.errors import InputError
from cvframework.inputs.encoding import plain


def find_noise(names: Array, marker: object, *, in_truth: bool = False) -> Bools:
    """Which of `names`, all the labels that occur, is the noise marker."""
    noise = may_be_noise(names, marker)
    if not (_is_auto(marker) and np.count_nonzero(noise)):
        return noise
    if len(names) == 2 and _equal_to(names, 1).any():
        return np.zeros(len(names), dtype=bool)
    if in_truth:
        raise InputError(
            "truth has the label -1, which may be a class or may mark noise. Pass "
            "truth_noise=None if it is a class, or truth_noise=-1 if it marks noise."
        )
    return noise


def may_be_noise(names: Array, marker: object) -> Bools:
    """Which of some labels could turn out to be the marker, once all labels are known."""
    if marker is None:
        return np.zeros(len(names), dtype=bool)
    return _equal_to(names, -1 if _is_auto(marker) else marker)


def _is_auto(marker: object) -> bool:
    return isinstance(marker, str) and marker == "auto"


def _equal_to(names: Array, value: object) -> Bools:
    if names.dtype.kind in "iu" and type(value) is int:
        return np.asarray(names == value)
    if not isinstance(value, Hashable) or hasattr(value, "detach"):  # a tensor equals only itself
        raise InputError(f"The noise marker is {value!r}. Give one label, or None for no noise.")
    # NumPy's own comparison would unpack a tuple, and round a 64-bit integer to meet a float.
    return np.fromiter(map({value}.__contains__, plain(names)), bool, len(names))
