"""A problem: the statistics that one call supplies, and those computed from them so far."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from types import GeneratorType
from typing import Any, TypeVar

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.errors import InputError
from cvframework.passes.reducer import Reduction, Source
from cvframework.stats.definition import Statistic, Steps

T = TypeVar("T")
_WAITING = object()


@dataclass(eq=False)
class Problem:
    """`known` holds each statistic's value, or the exception that says why it has none."""

    known: dict[Statistic[Any], Any]
    deferred: dict[Statistic[Any], Callable[[], Any]] = field(default_factory=dict)
    coverage: float = 1.0
    # The labels of the first clusters and classes. Any after those are noise, and get no entry.
    cluster_names: Array | None = None
    class_names: Array | None = None
    # The caller's rows that the statistics' rows stand for, and how many the caller gave.
    kept: tuple[Ints, int] | None = None
    # For external problems: whether the partitions are the same, and each row's cell in the table.
    is_identical: Callable[[], bool] = lambda: False
    point_cells: Callable[[], Ints] | None = None
    # Why a wanted statistic may not be computed here, though all that it rests on could be.
    refusal: Callable[[Statistic[Any]], Exception | None] = lambda goal: None

    _paused: dict[Statistic[Any], tuple[Steps[Any], Any]] = field(default_factory=dict, init=False)

    def value(self, statistic: Statistic[T]) -> T:
        """Compute one statistic. Raises `UndefinedIndexError` where it has no value."""
        solve([self], [statistic])
        value: T = self.known[statistic]
        if isinstance(value, Exception):
            raise value
        return value

    def for_all_rows(self, values: Floats) -> Floats:
        """A value for each of the caller's rows, with NaN for those left out."""
        if self.kept is None:
            return values
        positions, count = self.kept
        padded = np.full(count, np.nan)
        padded[positions] = values
        return padded

    def _settle(self, statistic: Statistic[Any]) -> bool:
        """Work on a statistic until it is known (True) or must wait for a pass (False)."""
        while statistic not in self.known:
            if statistic in self._paused:
                request = self._paused[statistic][1]
                if not (isinstance(request, Statistic) and self._settle(request)):
                    return False
                self._resume(statistic, self.known[request])
            elif statistic in self.deferred:
                self._record(statistic, self.deferred[statistic])
            elif not self._start(statistic):
                return False
        return True

    def _start(self, statistic: Statistic[Any]) -> bool:
        """Run a statistic's formula, unless something that it needs must wait for a pass."""
        known = self.known
        for group in statistic.requires, statistic.needs:
            values = []
            for need in group:  # all of them, so that those which wait can join the same pass
                value = known.get(need, _WAITING)
                if value is _WAITING and self._settle(need):
                    value = known[need]
                if isinstance(value, Exception):
                    known[statistic] = value
                    return True
                if value is not _WAITING:
                    values.append(value)
            if len(values) < len(group):
                return False
        self._record(statistic, statistic.compute, *values)
        return True

    def _record(self, statistic: Statistic[Any], compute: Callable[..., Any], *values: Any) -> None:
        try:
            value = compute(*values)
        except InputError:
            raise
        except Exception as error:
            value = error
        if isinstance(value, GeneratorType):
            self._advance(statistic, value, None)
        elif value is not _WAITING:
            self.known[statistic] = value

    def _resume(self, statistic: Statistic[Any], answer: object) -> None:
        self._advance(statistic, self._paused.pop(statistic)[0], answer)

    def _advance(self, statistic: Statistic[Any], steps: Steps[Any], answer: object) -> None:
        def step() -> Any:
            try:
                request = (
                    steps.throw(answer) if isinstance(answer, Exception) else steps.send(answer)
                )
            except StopIteration as end:
                return end.value
            if not isinstance(request, Reduction | Statistic):
                raise TypeError(f"{statistic.name} yielded neither a Reduction nor a statistic")
            self._paused[statistic] = steps, request
            return _WAITING

        self._record(statistic, step)


def solve(problems: Sequence[Problem], wanted: Iterable[Statistic[Any]]) -> None:
    """Compute the wanted statistics of every problem. Reducers that can share a pass, do."""
    goals = [(problem, statistic) for statistic in wanted for problem in problems]
    for problem, goal in goals:
        if reason := problem.refusal(goal):
            problem.known.setdefault(goal, reason)
    with np.errstate(all="ignore"):  # x/0 is infinity and 0/0 is NaN, and both are read later
        while goals := [(problem, goal) for problem, goal in goals if not problem._settle(goal)]:
            waiting: dict[Source, list[tuple[Problem, Statistic[Any], Reduction]]] = {}
            for problem in problems:
                for statistic, (_, request) in problem._paused.items():
                    if isinstance(request, Reduction):
                        waiting.setdefault(request.source, []).append((problem, statistic, request))
            for source, requests in waiting.items():
                _make_pass(source, requests)


def _make_pass(source: Source, requests: list[tuple[Problem, Statistic[Any], Reduction]]) -> None:
    outcomes = source.reduce([reduction for _, _, reduction in requests])
    for (problem, statistic, _), outcome in zip(requests, outcomes, strict=True):
        problem._resume(statistic, outcome)
