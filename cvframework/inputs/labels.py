"""Turns labels of any type into small integers."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from cvframework.arrays import Array, Ints
from cvframework.errors import InputError


@dataclass(frozen=True, eq=False)
class Labels:
    """Row i has the label `names[codes[i]]`. Some names may have no row."""

    codes: Ints
    names: Array


def read_labels(labels: Any, argument: str) -> Labels:
    """Encode any sequence of hashable values. `argument` names it in messages."""
    if isinstance(labels, Labels):
        return labels
    values = labels if isinstance(labels, list | tuple) else np.asarray(labels)
    if isinstance(values, np.ndarray) and values.ndim != 1:
        raise InputError(f"{argument} has shape {values.shape}. Give one label for each row.")
    if not len(values):
        raise InputError(f"{argument} is empty. Give one label for each row.")
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu":
        low, high = int(values.min()), int(values.max())
        if high - low <= len(values) and high < 2**62:
            return Labels(values.astype(np.intp) - low, np.arange(low, high + 1))
    numbering: dict[object, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbering.__getitem__, values), np.intp, len(values))
    if any(name is None or name != name for name in numbering):
        raise InputError(f"{argument} has missing values. Drop those rows or give them a label.")
    return Labels(codes, np.fromiter(numbering, object, len(numbering)))
