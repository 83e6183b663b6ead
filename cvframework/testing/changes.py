"""Changes that should leave a score as it is. Each is exact in floats, so a tie stays a tie.

A change returns the two cases to compare, or None where it does not apply.
"""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any, TypeAlias

import numpy as np

from cvframework.testing.case import NOISE, Case, Labels, as_table

Pair: TypeAlias = tuple[Case, Case] | None
Change: TypeAlias = Callable[[Case], Pair]

SHIFTS = (1, -7, 100, -1000)
FACTORS = (2, 3, 1 / 8, 2.0**-30, 2.0**30)


def rename(case: Case) -> Pair:
    def renamed(labels: Labels, salt: int) -> list[Any]:
        old = sorted(set(labels) - {NOISE, None})
        new: list[Any] = _shuffled(len(old), salt)
        if salt % 4 == 3 and NOISE not in labels:
            new = [f"c{number}" for number in new]
        names = dict(zip(old, new, strict=True))
        return [names.get(label, label) for label in labels]

    each = (renamed(labels, case.salt + i) for i, labels in enumerate(case.partitions))
    return case, case.with_partitions(*each)


def reorder(case: Case) -> Pair:
    return case, case.take(_shuffled(len(case), case.salt))


def reorder_references(case: Case) -> Pair:
    labels, *references = case.partitions
    return case, case.with_partitions(labels, *reversed(references))


def swap(case: Case) -> Pair:
    has_noise = NOISE in case.partitions[1]
    return None if has_noise else (case, case.with_partitions(*reversed(case.partitions)))


def repeat(case: Case) -> Pair:
    rows = [row for row, weight in enumerate(case.weights) for _ in range(int(weight))]
    return (case, replace(case, weights=()).take(rows)) if rows else None


def narrow(case: Case) -> Pair:
    narrowed = replace(case, float32=True)
    return (case, narrowed) if np.array_equal(case.points, narrowed.points) else None


def tile(case: Case) -> Pair:
    return case, replace(case, tiled=True)


def shift(case: Case) -> Pair:
    steps = [SHIFTS[(case.salt + axis) % len(SHIFTS)] for axis in range(len(case.data[0]))]
    return case, case.with_points(case.points + steps)


def scale(case: Case) -> Pair:
    return case, _scaled(case, FACTORS[case.salt % len(FACTORS)])


def rotate(case: Case) -> Pair:
    """Turns by the angle of a 3-4-5 triangle, on data made five times as large."""
    if len(case.data[0]) < 2:
        return None
    larger = _scaled(case, 5)
    turned, axes = larger.points, _shuffled(len(case.data[0]), case.salt)[:2]
    turned[:, axes] = case.points[:, axes] @ [[3, 4], [-4, 3]]
    return larger, larger.with_points(turned)


def weighted(case: Case, choices: tuple[float, ...] = (0, 1, 1, 1, 2, 2, 3)) -> Case:
    return replace(case, weights=tuple(Random(case.salt).choices(choices, k=len(case))))


def _scaled(case: Case, factor: float) -> Case:
    linkage = as_table(np.multiply(case.linkage, [1, 1, factor, 1])) if case.linkage else ()
    return replace(case.with_points(case.points * factor), linkage=linkage)


def _shuffled(count: int, salt: int) -> list[int]:
    """0..count-1 in another order, for every third salt the reverse."""
    order = Random(salt).sample(range(count), count)
    return list(reversed(range(count))) if salt % 3 == 0 or order == sorted(order) else order
