"""Builds a graph of tasks, and runs it on whichever Dask scheduler is active."""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import uuid4

import dask.array as da
import numpy as np
from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import Alias, DataNode, List, Task, TaskRef

FAN_IN = 4  # how many partial results one task merges


class Graph:
    """Tasks on top of some collections. A task may run twice, so it must not change its inputs.

    Unlike `dask.delayed`, this neither hashes nor searches the arguments, which may be large.
    """

    def __init__(self, *collections: Any) -> None:
        self._collections, self._token = collections, uuid4().hex
        self._tasks: dict[Any, Any] = {}

    def call(self, function: Callable[..., Any], *arguments: Any, step: str = "") -> TaskRef:
        """Add a task. A `TaskRef`, or a `List` of them, arrives as its value."""
        key = self._key(step or function.__name__.strip("_"))
        self._tasks[key] = Task(key, _quietly, function, *arguments)
        return TaskRef(key)

    def share(self, value: Any) -> TaskRef:
        """A value that the client sends once, however many tasks take it."""
        key = self._key("shared")
        self._tasks[key] = DataNode(key, value)
        return TaskRef(key)

    def fold(self, merge: Callable[[Sequence[Any]], Any], parts: list[TaskRef]) -> TaskRef:
        """Merge in a tree, so that no worker holds many parts at once."""
        level = 0
        while len(parts) > 1:
            level += 1
            groups = [List(*parts[i : i + FAN_IN]) for i in range(0, len(parts), FAN_IN)]
            parts = [self.call(merge, group, step=f"merge{level}") for group in groups]
        return parts[0]

    def compute(self, result: TaskRef) -> Any:
        return Delayed(result.key, self._layers(self._token), layer=self._token).compute()

    def compute_all(self, results: list[TaskRef]) -> list[Any]:
        values: list[Any] = self.compute(self.call(list, List(*results)))
        return values

    def collect(self, results: list[TaskRef]) -> da.Array:
        """The results as an array's blocks, to persist or to build on. `parts` gives them back."""
        name = f"part-{self._token}"
        self._tasks |= {(name, i): Alias((name, i), each.key) for i, each in enumerate(results)}
        return da.Array(self._layers(name), name, ((1,) * len(results),), dtype=object)

    def _key(self, step: str) -> tuple[str, int]:
        return f"{step}-{self._token}", len(self._tasks)

    def _layers(self, name: str) -> HighLevelGraph:
        return HighLevelGraph.from_collections(name, self._tasks, self._collections)


def parts(collection: da.Array) -> list[TaskRef]:
    return [TaskRef(key) for key in collection.__dask_keys__()]


def _quietly(function: Callable[..., Any], *arguments: Any) -> Any:
    with np.errstate(all="ignore"):  # as in the client, where x/0 and 0/0 are read later
        return function(*arguments)
