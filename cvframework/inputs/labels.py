"""Turns labels of any type into small integers, and refuses what cannot be labels."""

import sys
from array import array
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Number
from typing import Any, NamedTuple

import numpy as np

from cvframework.arrays import Array, Bools, Ints
from cvframework.errors import InputError
from cvframework.inputs import encoding
from cvframework.inputs.data import as_array
from cvframework.inputs.lazy import check_in_memory

MOST_FRACTIONS = 20  # a few values such as 0.5 may be names, but more are measurements


@dataclass(frozen=True, eq=False)
class Labels:
    """Row i has the label `names[codes[i]]`. Some names may have no row."""

    codes: Ints
    names: Array


class Keys(NamedTuple):
    """Row i has the label `names[values[i] - low]`, so that integer labels need no copy."""

    values: Array
    low: int
    names: Array

    @property
    def codes(self) -> Ints:
        values = self.values.astype(np.intp, copy=False)
        return values - self.low if self.low else values

    def take(self, rows: Array | slice) -> "Keys":
        return Keys(self.values[rows], self.low, self.names)


def read_labels(labels: Any, argument: str) -> Labels:
    """Encode any sequence of hashable values. `argument` names it in messages."""
    keys = read_keys(labels, argument)
    return Labels(keys.codes, keys.names)


def read_keys(labels: Any, argument: str, *, batch: bool = False) -> Keys:
    """As `read_labels`. A `batch` is only some of the rows, so its values need not repeat."""
    if isinstance(labels, Labels):
        return Keys(labels.codes, 0, labels.names)
    column = labels if type(labels) is np.ndarray else _as_column(labels, argument)
    if getattr(column, "ndim", 1) != 1:
        raise _not_a_column(argument, f"has shape {column.shape}")
    if not len(column):
        raise _not_a_column(argument, "is empty")
    if isinstance(column, np.ndarray) and column.dtype.kind in "iu":
        low, high = encoding.integer_range(column)
        if high - low <= len(column) and high < 2**62:
            return Keys(column, low, np.arange(low, high + 1))

    codes, names = _encode(column, argument)
    missing, fractional = _flaws(names, argument)
    if missing.any():
        _refuse_missing(missing[codes], argument)
    if fractional.any() and str(getattr(column, "dtype", "")) != "category":
        mostly_distinct = not batch and 2 * len(names) > len(codes)
        _refuse_continuous(names[fractional], 0 if mostly_distinct else MOST_FRACTIONS, argument)
    codes, names = encoding.in_order(codes, names)
    return Keys(codes, 0, names)


def _as_column(labels: Any, argument: str) -> Any:
    """A list, a NumPy array, a pandas extension array or an Arrow chunked array."""
    check_in_memory(labels, argument)
    if isinstance(labels, list | tuple):
        if labels and type(labels[0]) is int:
            with suppress(TypeError, OverflowError):  # unlike NumPy, this converts no other type
                return np.asarray(array("q", labels))
        return labels
    if isinstance(labels, str | bytes | Set | Mapping):
        raise _not_a_column(argument, f"is a {type(labels).__name__}")
    if len(getattr(labels, "shape", ())) > 1:
        raise _not_a_column(argument, f"has shape {tuple(labels.shape)}")
    if isinstance(labels, np.ma.MaskedArray):
        _refuse_missing(np.ma.getmaskarray(labels), argument)
    pandas = sys.modules.get("pandas")  # no value can be a pandas object unless it is imported
    if pandas and isinstance(labels, pandas.Series | pandas.Index):
        labels = labels.to_numpy() if isinstance(labels.dtype, np.dtype) else labels.array
    if pandas and isinstance(labels, pandas.api.extensions.ExtensionArray):
        return labels
    if (polars := sys.modules.get("polars")) and isinstance(labels, polars.Series):
        if str(labels.dtype) in ("Object", "Int128", "UInt128"):  # types that Arrow lacks
            return labels.to_list()
        labels = labels.to_arrow()
    if hasattr(labels, "__arrow_c_stream__") or hasattr(labels, "__arrow_c_array__"):
        return _from_arrow(labels, argument)
    if hasattr(labels, "__array__") or isinstance(labels, range):
        try:
            return as_array(labels)
        except (TypeError, RuntimeError) as error:
            raise _not_a_column(argument, f"cannot be read as an array ({error})") from error
    if not isinstance(labels, Iterable):
        raise _not_a_column(argument, f"is {labels!r}")
    return list(labels)


def _from_arrow(labels: Any, argument: str) -> Any:
    import pyarrow as pa

    column = pa.chunked_array(labels if hasattr(labels, "__arrow_c_stream__") else [labels])
    if column.null_count:
        _refuse_missing(column.is_null().to_numpy(), argument)
    is_number = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    return column.to_numpy() if is_number else column


def _encode(column: Any, argument: str) -> encoding.Encoded:
    if isinstance(column, np.ndarray):
        if column.dtype.kind == "f":  # the first rows spare the work of numbering measurements
            first = np.unique(column[:1000])
            _refuse_continuous(first[first > np.floor(first)], MOST_FRACTIONS, argument)
        if column.dtype.kind not in "OTV":
            return encoding.encode_array(column)
        column = column.tolist()
    try:
        if isinstance(column, list | tuple):
            return encoding.encode_objects(column)
        if not hasattr(column, "factorize"):
            return encoding.encode_arrow(column)
        codes, names = column.factorize()
    except TypeError as error:
        raise InputError(
            f"{argument} has a value that cannot be a label ({error}). Give one hashable value "
            "for each row, such as a number, a text or a tuple."
        ) from error
    _refuse_missing(codes < 0, argument)
    return codes, np.fromiter(names.tolist(), object, len(names))


def _flaws(names: Array, argument: str) -> tuple[Bools, Bools]:
    """Which names stand for a missing value, and which are numbers that are not whole."""
    missing, fractional = np.zeros((2, len(names)), bool)
    if names.dtype.kind == "f":
        return np.isnan(names), names != np.floor(names)
    if names.dtype != object:
        return names != names, fractional
    if not set(map(type, names)) <= {str, int}:
        for position, name in enumerate(names):
            missing[position] = _is_missing(name, argument)
            fractional[position] = _is_fractional(name)
    return missing, fractional


def _is_fractional(name: Any) -> bool:
    """For floats, and for the decimals that databases return."""
    if isinstance(name, Integral) or not isinstance(name, Number):
        return False
    value = complex(name)  # type: ignore[call-overload]
    return bool(value.real != np.floor(value.real))


def _is_missing(name: Any, argument: str) -> bool:
    if isinstance(name, tuple):  # a NaN inside would make each such row a group of its own
        return any(part is not None and _is_missing(part, argument) for part in name)
    if hasattr(name, "__array__") and not isinstance(name, np.generic):  # hashed by identity
        raise _not_a_column(argument, f"holds a {type(name).__name__} for each row")
    same = name == name  # for pandas' NA this is NA again
    return name is None or not (isinstance(same, bool | np.bool_) and same)


def _refuse_missing(missing: Bools, argument: str) -> None:
    if missing.any():
        raise InputError(
            f"{argument} has missing values (None, NaN or the like): {missing.sum():,} of "
            f"{len(missing):,}, the first at row {missing.argmax()}. Drop those rows or give "
            "them a label."
        )


def _refuse_continuous(fractions: Array, allowed: int, argument: str) -> None:
    if len(fractions) > allowed:
        raise InputError(
            f"{argument} has continuous values, such as {fractions[0]}, which look like "
            "measurements. Pass each row's group or, if these do name groups, make them text."
        )


def _not_a_column(argument: str, cause: str) -> InputError:
    return InputError(f"{argument} {cause}. Give one label for each row, in a list or a 1-D array.")
