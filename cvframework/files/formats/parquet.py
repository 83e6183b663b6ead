"""Parquet. Only the columns that are used are read."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet

from cvframework.files.formats.damage import reading_as
from cvframework.files.options import Source
from cvframework.files.table import Table


def open_table(source: Source, asked: Sequence[str]) -> Table:
    with reading_as("Parquet", source):
        # An open file, since Arrow would take some paths for addresses.
        file = pyarrow.parquet.ParquetFile(pa.OSFile(source.path))
        names = file.schema_arrow.names
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])

    def fetch(columns: Sequence[int]) -> list[pa.ChunkedArray]:
        with reading_as("Parquet", source):
            table = file.read([names[i] for i in columns])
            return [table[names[i]] for i in columns]

    index = [i for i, name in enumerate(names) if name in index]
    return Table(source, names, fetch, {"format": "Parquet"}, index=index)
