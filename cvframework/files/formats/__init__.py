"""Opening a file as a Table, by the reader that its extension names."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from cvframework.errors import InputError
from cvframework.files.options import Source
from cvframework.files.table import Table

_READERS = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], "excel"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    ".npy": "npy",
    ".h5ad": "h5ad",
}
_UNREAD = (".pkl", ".pickle", ".joblib", ".rds", ".rdata", ".npz", ".json", ".zip")
_FORMATS = "CSV, TSV, xlsx, Parquet, .npy or .h5ad"


def open_table(source: Source, asked: Sequence[str] = ()) -> Table:
    """Open a file. The column names that were `asked` for help to find its header row."""
    path = Path(source.path)
    suffix = path.suffix.lower()
    if source.path != "-" and (path.is_dir() or not path.exists()):
        raise InputError(f"{source} is a folder." if path.is_dir() else f"{source}: no such file.")
    if suffix in _UNREAD:
        raise InputError(f"{source}: {suffix} files are never read. Save it as {_FORMATS}.")
    reader = import_module(f"{__name__}.{_READERS.get(suffix, 'text')}")
    table: Table = reader.open_table(source, asked)
    return table
