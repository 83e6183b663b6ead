"""Puts pandas objects in one row order."""

import sys
from typing import Any

from cvframework.errors import InputError
from cvframework.inputs.lazy import check_in_memory


def align(arguments: dict[str, Any]) -> list[Any]:
    """The arguments' values, with each pandas object in the row order of the first one."""
    for name, value in arguments.items():
        check_in_memory(value, name)
    pandas = sys.modules.get("pandas")  # no value can be a pandas object unless it is imported
    if pandas is None:
        return list(arguments.values())
    keyed = [
        n for n, value in arguments.items() if isinstance(value, pandas.Series | pandas.DataFrame)
    ]
    aligned = dict(arguments)
    for name in keyed[1:]:
        keys, own_keys = arguments[keyed[0]].index, arguments[name].index
        if len(keys) != len(own_keys) or keys.equals(own_keys):
            continue  # unequal lengths have a message of their own
        if cause := _ambiguity(keys, own_keys, pandas.RangeIndex(len(keys))):
            raise InputError(
                f"{keyed[0]} and {name} have different pandas indexes, and {cause}. Give them the "
                f"same index to pair rows by key, or pass {name}.to_numpy() to pair by position."
            )
        aligned[name] = arguments[name].iloc[own_keys.get_indexer(keys)]
    return list(aligned.values())


def _ambiguity(keys: Any, other_keys: Any, row_numbers: Any) -> str | None:
    if keys.equals(row_numbers) or other_keys.equals(row_numbers):
        return "one is only the row numbers 0..n-1, which may or may not be keys"
    if not (keys.is_unique and other_keys.is_unique):
        return "keys repeat"
    if not keys.isin(other_keys).all():
        return "they do not hold the same keys"
    return None


def check_length(name: str, length: int, other_name: str, other_length: int) -> None:
    if length != other_length:
        raise InputError(
            f"{name} has {length:,} rows but {other_name} has {other_length:,}: "
            "their lengths must be equal. Give one value for each row."
        )
