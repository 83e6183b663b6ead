"""Numbers the distinct values of a column, by the quickest means that its container allows."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any, TypeAlias

import numpy as np

from cvframework.arrays import Array
from cvframework.runtime.threads import parallel_map, spans

Encoded: TypeAlias = tuple[Array, Array]  # each row's number, and the value that each stands for

LONG = 2**15  # rows from which Arrow's hash table repays its import
BLOCK = 2**17  # rows that stay in the cache from one pass to the next


def integer_range(values: Array) -> tuple[int, int]:
    """The lowest and the highest value."""
    if len(values) <= BLOCK:
        return int(values[values.argmin()]), int(values[values.argmax()])
    blocks = [values[span] for span in spans(len(values), BLOCK)]
    ends = parallel_map(lambda block: (block.min(), block.max()), blocks, label="Reading labels")
    return int(np.min(ends)), int(np.max(ends))


def encode_array(values: Array) -> Encoded:
    """For a NumPy array of numbers, times or fixed-width text."""
    if len(values) < LONG or values.dtype.char not in "?bBhHiIlLqQefdmMSU":
        names, codes = np.unique(values, return_inverse=True)
        return codes, names
    import pyarrow as pa

    # Equal values must have equal bytes, and adding zero turns -0.0 into 0.0.
    values = values + 0 if values.dtype.kind == "f" else np.ascontiguousarray(values)
    layout = pa.uint64() if values.itemsize == 8 else pa.binary(values.itemsize)
    buffers = [None, pa.py_buffer(values.view(np.uint8))]
    encoded = pa.Array.from_buffers(layout, len(values), buffers).dictionary_encode()
    names = np.frombuffer(encoded.dictionary.buffers()[1], values.dtype, len(encoded.dictionary))
    return _indices(encoded), names


def encode_objects(values: Sequence[Any]) -> Encoded:
    """For Python objects, which are equal where Python finds them so."""
    if len(values) >= LONG:
        with suppress(TypeError, ValueError):  # raised unless all are plain text
            return _encode_text(values)
    numbering: dict[object, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbering.__getitem__, values), np.intp, len(values))
    return codes, np.fromiter(numbering, object, len(numbering))


def _encode_text(values: Sequence[str]) -> Encoded:
    """Joining is the quickest way out of Python's strings, and it refuses any other type."""
    text = "\0".join(values).encode() + b"\0"
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == 0)
    if len(ends) != len(values):
        raise ValueError("a label holds the separator")
    import pyarrow as pa

    buffers = [None, pa.py_buffer(np.append(0, ends + 1)), pa.py_buffer(text)]
    encoded = pa.Array.from_buffers(pa.large_string(), len(values), buffers).dictionary_encode()
    _, offsets, letters = encoded.dictionary.buffers()
    end = np.frombuffer(offsets, np.int64)[len(encoded.dictionary)]
    return _indices(encoded), np.array(letters[: end - 1].to_pybytes().decode().split("\0"), object)


def encode_arrow(column: Any) -> Encoded:
    """For an Arrow chunked array without nulls."""
    import pyarrow as pa

    if pa.types.is_nested(column.type):
        return encode_objects(column.to_pylist())
    encoded = column.dictionary_encode().combine_chunks()
    # A dictionary that the caller made may repeat a value.
    merged, names = encode_objects(encoded.dictionary.to_pylist())
    return merged[_indices(encoded)], names


def _indices(encoded: Any) -> Array:
    return np.from_dlpack(encoded.indices)  # `to_numpy` would import pandas


def in_order(codes: Array, names: Array) -> Encoded:
    """The same labels with their names sorted, if names of their types can be."""
    try:
        if names.dtype == object:
            order = np.array(sorted(range(len(names)), key=names.tolist().__getitem__), np.intp)
        else:
            order = names.argsort()
    except (TypeError, ValueError):
        return codes, names
    ranks = np.empty(len(order), np.intp)
    ranks[order] = np.arange(len(order))
    return ranks.take(codes), names[order]


def unite(name_lists: Sequence[Array]) -> tuple[Array, list[Array]]:
    """The distinct names in several arrays, sorted if possible, and each array's places there."""
    kinds = {names.dtype.kind for names in name_lists}
    if len(kinds) == 1 and kinds != {"O"}:
        codes, united = encode_array(np.concatenate(name_lists))
    else:  # NumPy would turn 1 into "1", or a 64-bit integer into a float
        codes, united = encode_objects([name for names in name_lists for name in plain(names)])
    codes, united = in_order(codes, united)
    return united, np.split(codes, np.cumsum([len(names) for names in name_lists[:-1]], dtype=int))


def plain(names: Array) -> list[Any]:
    """As Python's own values, but for times, some of which would become integers."""
    return list(names if names.dtype.kind in "mM" else names.tolist())
