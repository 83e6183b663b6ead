"""NumPy arrays. One that holds Python objects is a pickle, and is refused."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cvframework.errors import InputError
from cvframework.files.formats.damage import reading_as
from cvframework.files.options import Source
from cvframework.files.table import Table, check_width


def open_table(source: Source, asked: Sequence[str]) -> Table:
    with reading_as("an array of numbers or text (pickled objects are never read)", source):
        array = np.asarray(np.lib.format.open_memmap(source.path, mode="r"))
    fields = list(array.dtype.names or ())
    if array.ndim not in ((1,) if fields else (1, 2)) or not array.size:
        raise InputError(f"{source} has shape {array.shape}. It needs one row for each point.")
    matrix = array.reshape(len(array), -1)
    check_width(source, matrix.shape[1])
    names = fields or [str(i + 1) for i in range(matrix.shape[1])]

    def fetch(columns: Sequence[int]) -> list[pa.ChunkedArray]:
        with reading_as("an array of real numbers or text", source):
            return [_column(array[fields[i]] if fields else matrix[:, i]) for i in columns]

    table = Table(source, names, fetch, {"format": "NumPy"})
    if array.dtype.kind in "biuf":
        table.matrix = lambda: (matrix, names)
    return table


def _column(values: np.ndarray) -> pa.ChunkedArray:
    return pa.chunked_array([values.astype(values.dtype.newbyteorder("="), copy=False)])
