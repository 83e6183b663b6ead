"""Each argument of a call as blocks of rows, with their lengths."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import dask.array as da
import dask.dataframe as dd
import numpy as np
from dask.dataframe.dask_expr._expr import are_co_aligned
from dask.task_spec import TaskRef

from cvframework.engine.dask.graph import Graph
from cvframework.errors import InputError


@dataclass(frozen=True)
class Bundle:
    """Arguments that are computed together. Each block is a dict with some rows of each."""

    names: list[str]
    blocks: list[Any]  # of `Delayed`, all with one graph


def bundle(collections: Mapping[str, Any]) -> list[Bundle]:
    """Join the columns of one data frame, and the arrays that have equally many blocks.

    Apart, Dask would read or shuffle a frame once for each column, and two runs of a shuffle can
    put the rows in different orders.
    """
    groups: list[dict[str, Any]] = []
    for name, collection in collections.items():
        value = _in_whole_rows(name, collection)
        group = next((each for each in groups if _go_together(value, *each.values())), None)
        if group is None:
            groups.append(group := {})
        group[name] = value
    return [Bundle(list(group), _blocks(group)) for group in groups]


def block_lengths(collections: Mapping[str, Any], bundles: list[Bundle]) -> dict[str, list[int]]:
    """The rows in each block of each argument. Where Dask does not know, this takes a pass."""
    lengths = {
        name: list(value.chunks[0])
        for name, value in collections.items()
        if isinstance(value, da.Array) and not math.isnan(value.shape[0])
    }
    if unknown := [each for each in bundles if not lengths.keys() >= set(each.names)]:
        graph = Graph(*(each.blocks[0] for each in unknown))
        tasks = [graph.call(_measure, TaskRef(b.key)) for each in unknown for b in each.blocks]
        measured = graph.compute_all(tasks)
        for name in (name for each in unknown for name in each.names):
            lengths[name] = [block[name] for block in measured if name in block]
    return lengths


def _in_whole_rows(name: str, value: Any) -> Any:
    if isinstance(value, dd.DataFrame | dd.Series):
        return value
    if not (isinstance(value, da.Array) and value.ndim):
        raise InputError(
            f"{name} is a {type(value).__name__}, which has no rows to score. Give a Dask array, "
            "or columns of a Dask DataFrame."
        )
    if value.npartitions == value.numblocks[0]:
        return value
    return value.rechunk(dict.fromkeys(range(1, value.ndim), -1))


def _go_together(value: Any, first: Any, *_: Any) -> bool:
    if isinstance(value, da.Array) != isinstance(first, da.Array):
        return False
    return bool(value.npartitions == first.npartitions) and (
        isinstance(value, da.Array) or are_co_aligned(value.expr, first.expr)
    )


def _blocks(group: dict[str, Any]) -> list[Any]:
    values = list(group.values())
    pack: Callable[..., Any] = partial(_pack, tuple(group))
    if isinstance(values[0], da.Array):
        axes = tuple(range(max(value.ndim for value in values)))
        pairs = [each for value in values for each in (value, axes[: value.ndim])]
        meta = np.empty((0,) * len(axes), object)
        packed = da.blockwise(pack, axes, *pairs, align_arrays=False, meta=meta, token="rows")
        return list(packed.to_delayed().flat)
    frame = dd.map_partitions(pack, *values, meta=(None, object), enforce_metadata=False)
    return list(frame.to_delayed())


def _pack(names: tuple[str, ...], *blocks: Any) -> dict[str, Any]:
    return dict(zip(names, blocks, strict=True))


def _measure(block: dict[str, Any]) -> dict[str, int]:
    return {name: rows.shape[0] for name, rows in block.items()}
