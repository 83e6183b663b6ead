"""A folder of Parquet files, as Dask arrays whose blocks the workers read for themselves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import dask
import dask.array as da
import numpy as np

from cvframework.engine.dask.graph import Graph
from cvframework.errors import InputError
from cvframework.files.dataset import Dataset
from cvframework.files.features import Features, candidate_columns, read_features
from cvframework.files.folder import reading
from cvframework.files.folder.pieces import Piece, sample_table, split_folder
from cvframework.files.options import Request
from cvframework.files.roles import assign_roles


def load(request: Request) -> Dataset:
    """Find the columns, and make one pass to check the labels. No rows are kept."""
    _refuse_unsupported(request)
    [source] = request.sources
    pieces = split_folder(source)
    sample = sample_table(source, pieces)
    roles = assign_roles([sample], request)
    features = Features(None, [])
    if request.data:
        sample.load([*roles.taken(0), *candidate_columns(sample, request, roles.taken(0))])
        features = read_features(sample, request, roles.taken(0))
    plan = reading.Plan(replace(request, features=features.names, include=(), exclude=()), roles)

    graph = Graph()
    scans = [graph.call(reading.scan, piece, plan) for piece in pieces]
    lengths, texts = graph.compute(graph.fold(reading.merge_scans, scans))
    if not sum(lengths):
        raise InputError("every row has a missing value, so there is nothing to score.")
    arrays = _Arrays(pieces, lengths, plan)
    labels = {}
    for column in roles.labels + roles.truth:
        name, found = sample.names[column.position], texts.get(column)
        known = None if found is None else reading.vocabulary(found, name, request)
        labels[column] = arrays.of(reading.labels, column, dask.delayed(known, traverse=False))

    rows = sum(piece.rows for piece in pieces)
    files = len({piece.source for piece in pieces})
    names = {role: [sample.names[c.position] for c in each] for role, each in vars(roles).items()}
    used = {
        "files": [{"path": source.path, "rows": rows, "format": "Parquet", "parts": files}],
        "rows": sum(lengths),
        "rows_dropped": rows - sum(lengths),
        "singletons": 0,
        "columns": names | {"features": features.names},
        "left_out": features.left_out,
        "standardized": False,
    }
    return Dataset(
        arrays.of(reading.features, width=len(features.names)) if request.data else None,
        dict(zip(names["labels"], (labels[column] for column in roles.labels), strict=True)),
        labels[roles.truth[0]] if roles.truth else None,
        {},
        arrays.of(reading.weights) if roles.weights else None,
        _no_row_names,
        used,
    )


class _Arrays:
    """Makes Dask arrays with a block for each piece."""

    def __init__(self, pieces: Sequence[Piece], lengths: list[int], plan: reading.Plan) -> None:
        self.lengths, self.plan = tuple(lengths), plan
        listed = np.fromiter(zip(pieces, lengths, strict=True), object, len(pieces))
        blocks = da.from_array(listed, chunks=1, name=False)
        self.parts = blocks.map_blocks(reading.part_to_use, plan, meta=np.empty(0, object))

    def of(self, read: Any, *arguments: Any, width: int | None = None) -> Any:
        chunks = (self.lengths,) if width is None else (self.lengths, (width,))
        meta, new_axis = np.empty((0,) * len(chunks)), None if width is None else 1
        return self.parts.map_blocks(read, *arguments, chunks=chunks, new_axis=new_axis, meta=meta)


def _refuse_unsupported(request: Request) -> None:
    unsupported = {
        "a second file": len(request.sources) > 1,
        "--id": request.sources[0].id,
        "--standardize": request.standardize,
        "--metric precomputed": request.precomputed,
        "--missing singletons": request.missing == "singletons",
    }
    for option, is_given in unsupported.items():
        if is_given:
            raise InputError(
                f"{option} needs all rows in memory, so it cannot go with a folder or --scheduler. "
                "Put all the columns, ready to score, in one set of Parquet files."
            )


def _no_row_names() -> tuple[str, list[Any]]:
    raise InputError("--per-point cannot go with a folder or --scheduler.")
