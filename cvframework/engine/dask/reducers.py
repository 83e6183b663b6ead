"""Carries reducers to the workers and back.

They travel as bytes, each by itself. So a task cannot change its inputs, a class from a notebook
arrives whole, and a reducer that cannot travel costs the others nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import cloudpickle
import pyarrow as pa
from dask.task_spec import TaskRef

from cvframework.engine.dask.graph import Graph
from cvframework.errors import UndefinedIndexError
from cvframework.passes.reducer import Outcome, Reducer, Reduction, Source, merge

# A pickle's length, and its compressed bytes: a task fills little of a table for all the points.
Packed: TypeAlias = tuple[int, bytes]


@dataclass(frozen=True)
class Order:
    """The reductions of one pass, on their way to the workers."""

    starts: list[Packed]
    state_bytes: list[int]

    def reductions(self, source: Source) -> list[Reduction]:
        pairs = zip(self.starts, self.state_bytes, strict=True)
        return [Reduction(source, partial(_start, start), None, size) for start, size in pairs]


def order_for(reductions: Sequence[Reduction]) -> Order:
    return Order(pack([each.start for each in reductions]), [r.state_bytes for r in reductions])


def finish(graph: Graph, shares: list[TaskRef]) -> list[Outcome]:
    """Merge on the workers what these tasks packed, and fetch the result."""
    return list(map(_load, graph.compute(graph.fold(_merge, shares))))


def pack(values: Sequence[Any]) -> list[Packed]:
    return list(map(_dump, values))


def _merge(shares: Sequence[list[Packed]]) -> list[Packed]:
    merged = list(map(_load, shares[0]))
    for share in shares[1:]:
        merged = merge([merged, list(map(_load, share))])
    return pack(merged)


def _start(packed: Packed) -> Reducer:
    start = _load(packed)
    if isinstance(start, Exception):
        raise start
    reducer: Reducer = start()
    return reducer


def _dump(value: Any) -> Packed:
    try:
        pickled = cloudpickle.dumps(value)
    except Exception as error:
        return _dump(_cannot_travel(error))
    return len(pickled), pa.compress(pickled, "lz4", asbytes=True)


def _load(packed: Packed) -> Any:
    length, compressed = packed
    pickled = pa.decompress(compressed, length, "lz4", asbytes=True)
    try:
        return cloudpickle.loads(pickled)
    except Exception as error:
        return _cannot_travel(error)


def _cannot_travel(error: Exception) -> UndefinedIndexError:
    return UndefinedIndexError(
        f"its reducer cannot pass between Dask's workers ({type(error).__name__}: {error})"
    )
