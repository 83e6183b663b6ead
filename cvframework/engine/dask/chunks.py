"""Cuts the arguments of a call at the same rows, however each of them is divided."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self, TypeVar

import dask.array as da
import numpy as np
from dask.task_spec import List, TaskRef

from cvframework.engine.dask.blocks import block_lengths, bundle
from cvframework.engine.dask.graph import Graph, parts
from cvframework.errors import InputError
from cvframework.inputs.alignment import check_length
from cvframework.inputs.data import is_sparse
from cvframework.inputs.lazy import on_dask

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Chunk:
    """Some rows of every argument, on a worker."""

    arguments: dict[str, Any]
    first: int

    def read(self, reader: Callable[..., T], **options: Any) -> T:
        """Call a function that checks the rows, and make its complaints speak of all the rows."""
        try:
            return reader(**self.arguments, **options)
        except InputError as error:
            message = re.sub(r"(?<=at row )\d+", lambda m: str(self.first + int(m[0])), str(error))
            raise InputError(message.replace(".to_numpy()", ".to_dask_array()")) from None


@dataclass(frozen=True, eq=False)
class Chunks:
    """The client's handle on the chunks, none of which is empty."""

    handle: da.Array
    rows: int

    def each(self, function: Callable[..., Any], *shared: Any) -> tuple[Graph, list[TaskRef]]:
        """A graph with the task `function(chunk, *shared)` for each chunk."""
        graph = Graph(self.handle)
        values = [graph.share(value) for value in shared]
        return graph, [graph.call(function, chunk, *values) for chunk in parts(self.handle)]

    def persisted(self) -> Self:
        return replace(self, handle=self.handle.persist(optimize_graph=False))


def line_up(**arguments: Any) -> Chunks:
    """Cut wherever a block of any argument ends. Arguments that are in memory are cut here."""
    collections = {name: value for name, value in arguments.items() if on_dask(value)}
    local = {n: v for n, v in arguments.items() if v is not None and n not in collections}
    bundles = bundle(collections)
    lengths = block_lengths(collections, bundles) | {n: [_length(n, v)] for n, v in local.items()}
    edges = {name: np.cumsum([0, *lengths[name]]) for name in arguments if name in lengths}
    lead, *others = edges
    rows = int(edges[lead][-1])
    for name in others:
        check_length(name, int(edges[name][-1]), lead, rows)
    if not rows:
        raise InputError(f"{lead} is empty. Give at least one row.")

    blocks = {name: each.blocks for each in bundles for name in each.names}
    graph = Graph(*(each.blocks[0] for each in bundles))
    chunks = []
    for start, stop in pairwise(np.unique(np.concatenate(list(edges.values()))).tolist()):
        ready = {name: _take(local.get(name), slice(start, stop)) for name in arguments}
        spans, sources = {}, []
        for name in collections:
            number = int(np.searchsorted(edges[name], start, "right")) - 1
            offset = int(edges[name][number])
            spans[name] = slice(start - offset, stop - offset)
            sources.append(TaskRef(blocks[name][number].key))
        chunks.append(graph.call(_cut, start, ready, spans, List(*sources)))
    return Chunks(graph.collect(chunks), rows)


def _cut(first: int, ready: dict[str, Any], spans: dict[str, slice], blocks: list[Any]) -> Chunk:
    pairs = zip(spans.items(), blocks, strict=True)
    return Chunk(ready | {name: _take(block[name], span) for (name, span), block in pairs}, first)


def _take(values: Any, span: slice) -> Any:
    if values is None:
        return None
    return (values.tocsr() if is_sparse(values) else getattr(values, "iloc", values))[span]


def _length(name: str, values: Any) -> int:
    try:
        _take(values, slice(0))
        return int(values.shape[0]) if is_sparse(values) else len(values)
    except (TypeError, LookupError):
        raise InputError(
            f"{name} is a {type(values).__name__}, which cannot be cut into chunks. Give an "
            "array with a value for each row."
        ) from None
