"""Cuts a folder of Parquet files into pieces, each of which a worker can hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
from pyarrow.fs import LocalFileSystem

from cvframework.errors import InputError
from cvframework.files.formats.damage import reading_as
from cvframework.files.options import Source
from cvframework.files.table import Table

SUFFIXES = (".parquet", ".parq", ".pq")
PIECE_VALUES = 2**23  # small row groups are joined up to this size; a large one is never split
SAMPLED_PIECES, SAMPLED_ROWS = 8, 20_000


@dataclass(frozen=True, eq=False)
class Piece:
    """Some row groups of one file."""

    source: Source
    fragment: Any
    schema: pa.Schema
    first: int  # its first row in the file
    rows: int

    def fetch(self, columns: Sequence[int]) -> list[pa.ChunkedArray]:
        names = [self.schema.names[i] for i in columns]
        with reading_as("Parquet", self.source):
            table = self.fragment.to_table(schema=self.schema, columns=names, use_threads=False)
        return list(table.columns)

    def table(self) -> Table:
        return _table(self.source, self.schema, self.fetch, lambda row: self.first + row + 1)


def split_folder(source: Source) -> list[Piece]:
    """The pieces of all files. A subfolder such as `day=3` gives its rows a column."""
    root = Path(source.path).absolute()
    paths = _parquet_files(root, source)
    with reading_as("Parquet", source):
        # A file system is named, since Arrow would take some paths for addresses.
        factory = ds.FileSystemDatasetFactory(
            LocalFileSystem(),
            [path.as_posix() for path in paths],
            ds.ParquetFileFormat(),
            ds.FileSystemFactoryOptions(
                partition_base_dir=(root if root.is_dir() else root.parent).as_posix(),
                partitioning=ds.HivePartitioning.discover(),
            ),
        )
        dataset = factory.finish()
        fragments = list(dataset.get_fragments())
        schemas = [dataset.schema, *(fragment.physical_schema for fragment in fragments)]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
    pieces: list[Piece] = []
    for fragment in fragments:
        shown = Path(source.path, Path(fragment.path).relative_to(root))
        pieces += _split_file(replace(source, path=str(shown)), fragment, schema)
    if not pieces:
        raise InputError(f"{source} has no rows of data.")
    return pieces


def sample_table(source: Source, pieces: Sequence[Piece]) -> Table:
    """Rows from all over the folder, by which to tell features from IDs and clusterings."""
    starts = list(accumulate((piece.rows for piece in pieces), initial=0))
    chosen = np.unique(np.linspace(0, len(pieces) - 1, SAMPLED_PIECES).astype(int)).tolist()
    rows = {i: np.arange(0, pieces[i].rows, 1 + pieces[i].rows // SAMPLED_ROWS) for i in chosen}
    numbers = np.concatenate([starts[i] + rows[i] + 1 for i in chosen])

    def fetch(columns: Sequence[int]) -> list[pa.ChunkedArray]:
        taken = [[cells.take(rows[i]) for cells in pieces[i].fetch(columns)] for i in chosen]
        return [
            pa.chunked_array([chunk for cells in column for chunk in cells.chunks])
            for column in zip(*taken, strict=True)
        ]

    return _table(source, pieces[0].schema, fetch, lambda row: int(numbers[row]))


def _parquet_files(root: Path, source: Source) -> list[Path]:
    if not root.exists():
        raise InputError(f"{source}: no such file or folder.")
    if (root / "_delta_log").exists():
        raise InputError(
            f"{source} is a Delta table, whose files include deleted rows. Export it as Parquet."
        )
    found = [
        path
        for path in (sorted(root.rglob("*")) if root.is_dir() else [root])
        if path.suffix.lower() in SUFFIXES
        and not path.is_dir()
        and not any(part.startswith((".", "_")) for part in path.relative_to(root).parts)
    ]
    if not found:
        raise InputError(
            f"{source} has no file whose name ends in {', '.join(SUFFIXES)}. A folder, and "
            "--scheduler, need Parquet files."
        )
    return found


def _split_file(source: Source, fragment: Any, schema: pa.Schema) -> Iterator[Piece]:
    with reading_as("Parquet", source):
        groups = fragment.row_groups
    first, rows, numbers = 0, 0, []
    for group in groups:
        numbers.append(group.id)
        rows += group.num_rows
        if rows and (rows * len(schema) >= PIECE_VALUES or group is groups[-1]):
            yield Piece(source, fragment.subset(row_group_ids=numbers), schema, first, rows)
            first, rows, numbers = first + rows, 0, []


def _table(source: Source, schema: pa.Schema, fetch: Any, row_number: Any) -> Table:
    row_names = (schema.pandas_metadata or {}).get("index_columns", [])
    index = [i for i, name in enumerate(schema.names) if name in row_names]
    return Table(source, schema.names, fetch, {}, row_number, index)
