"""Carries reducers to the workers and back.

They travel as bytes, each by itself. So a task cannot change its inputs, a class from a notebook
arrives whole, and a reducer that cannot travel costs the others nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import cloudpickle
from dask.task_spec import TaskRef

from cvframework.engine.dask.graph import Graph
from cvframework.errors import UndefinedIndexError
from cvframework.passes.reducer import Outcome, Reducer, Reduction, Source, merge


@dataclass(frozen=True)
class Order:
    """The reductions of one pass, on their way to the workers."""

    starts: list[bytes]
    state_bytes: list[int]

    def reductions(self, source: Source) -> list[Reduction]:
        pairs = zip(self.starts, self.state_bytes, strict=True)
        return [Reduction(source, partial(_start, start), None, size) for start, size in pairs]


def order_for(reductions: Sequence[Reduction]) -> Order:
    return Order(pack([each.start for each in reductions]), [r.state_bytes for r in reductions])


def finish(graph: Graph, shares: list[TaskRef]) -> list[Outcome]:
    """Merge on the workers what these tasks packed, and fetch the result."""
    return list(map(_load, graph.compute(graph.fold(_merge, shares))))


def pack(values: Sequence[Any]) -> list[bytes]:
    return list(map(_dump, values))


def _merge(shares: Sequence[list[bytes]]) -> list[bytes]:
    merged = list(map(_load, shares[0]))
    for share in shares[1:]:
        merged = merge([merged, list(map(_load, share))])
    return pack(merged)


def _start(packed: bytes) -> Reducer:
    start = _load(packed)
    if isinstance(start, Exception):
        raise start
    reducer: Reducer = start()
    return reducer


def _dump(value: Any) -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        return _dump(_cannot_travel(error))


def _load(packed: bytes) -> Any:
    try:
        return cloudpickle.loads(packed)
    except Exception as error:
        return _cannot_travel(error)


def _cannot_travel(error: Exception) -> UndefinedIndexError:
    return UndefinedIndexError(
        f"its reducer cannot pass between Dask's workers ({type(error).__name__}: {error})"
    )
