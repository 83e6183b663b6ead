"""AnnData: labels from `obs`, and data from `X` or an embedding, each read only if it is used."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from cvframework.errors import InputError, import_optional
from cvframework.files.formats.damage import reading_as
from cvframework.files.options import Source
from cvframework.files.table import Table, listed


def open_table(source: Source, asked: Sequence[str]) -> Table:
    read = import_optional("anndata.io", package="anndata", purpose="Reading .h5ad").read_elem
    import h5py

    with reading_as("AnnData", source), h5py.File(source.path, "r") as file:
        obs = read(file["obs"])
        names = [obs.index.name or "obs_names", *obs.columns]
        paths = {"X": "X"} if "X" in file else {}
        paths |= {name: f"obsm/{name}" for name in file.get("obsm", ())}
    reading = {"format": "AnnData"}

    def fetch(columns: Sequence[int]) -> list[pa.ChunkedArray]:
        series = [obs.iloc[:, i - 1] if i else obs.index for i in columns]
        return [pa.chunked_array([pa.array(values, from_pandas=True)]) for values in series]

    def matrix() -> tuple[Any, list[str]]:
        name = reading["embedding"] = source.embedding or "X"
        if name not in paths:
            raise InputError(f"--embedding: {source} has no {name!r}. It has {listed(paths, 12)}.")
        with reading_as("AnnData", source), h5py.File(source.path, "r") as file:
            values = read(file[paths[name]])
            values = values.tocsr() if hasattr(values, "tocsr") else np.asarray(values)
            if name == "X":
                return values, list(read(file["var"]).index)
            return values, [f"{name}_{i + 1}" for i in range(values.shape[1])]

    return Table(source, names, fetch, reading, index=[0], matrix=matrix)
