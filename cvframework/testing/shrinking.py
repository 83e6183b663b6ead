"""Makes a failing case minimal. Hypothesis shrinks only what it draws in the same run."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from cvframework.testing.case import NOISE, Case

SALTS = range(6)
MOST_STEPS = 20_000


def shrink(case: Case, fails: Callable[[Case], bool]) -> Case:
    """A case that still fails, and would not without any one of its rows or columns."""
    steps = 0
    while steps < MOST_STEPS:
        for simpler in _simpler(case):
            variants = [replace(simpler, salt=salt) for salt in dict.fromkeys([*SALTS, case.salt])]
            steps += len(variants)
            if (failing := next(filter(fails, variants), None)) is not None:
                case = failing
                break
        else:
            break
    return case


def _simpler(case: Case) -> Iterator[Case]:
    yield from _with_fewer_rows(case)
    if len(case.partitions) > 2:
        for place in range(1, len(case.partitions)):
            yield case.with_partitions(*case.partitions[:place], *case.partitions[place + 1 :])
    if case.data:
        yield from map(case.with_points, _simpler_points(case))
    for row, weight in enumerate(case.weights):
        if weight != 1:
            yield replace(case, weights=(*case.weights[:row], 1, *case.weights[row + 1 :]))
    for side, labels in enumerate(case.partitions):
        names = sorted(set(labels) - {NOISE, None})
        ranks = {name: rank for rank, name in enumerate(names)}
        merges = [{name: names[0]} for name in names[1:]]
        for change in ranks, {NOISE: len(names)}, *merges:
            if (changed := tuple(change.get(label, label) for label in labels)) != labels:
                others = case.partitions
                yield case.with_partitions(*others[:side], changed, *others[side + 1 :])


def _with_fewer_rows(case: Case) -> Iterator[Case]:
    n = len(case)
    for run in dict.fromkeys([n // 2, n // 4, n // 8, 2, 1]):
        for start in range(0, n, run) if 0 < run < n else ():
            yield case.take([*range(start), *range(start + run, n)])


def _simpler_points(case: Case) -> Iterator[np.ndarray]:
    points = case.points
    for column in range(points.shape[1]) if points.shape[1] > 1 else ():
        yield np.delete(points, column, axis=1)

    def size(values: np.ndarray) -> tuple[float, ...]:
        return (values % 1 != 0).sum(), (values < 0).sum(), np.abs(values).sum()

    def candidates() -> Iterator[np.ndarray]:
        yield from (np.round(points), points - points.min(axis=0), np.trunc(points / 2))
        for place, value in np.ndenumerate(points):
            for simple in dict.fromkeys([0, 1, np.trunc(value / 2), np.trunc(value)]):
                changed = points.copy()
                changed[place] = simple
                yield changed

    yield from (each + 0.0 for each in candidates() if size(each) < size(points))
