"""Properties that an audit looks for, though no trait declares them."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from random import Random
from typing import TypeAlias

import numpy as np

from cvframework.arrays import Floats
from cvframework.testing import properties
from cvframework.testing.baseline import BOTH_SIDES, STRONG, baseline_failure, measure_baselines
from cvframework.testing.case import NOISE, Case, numbered
from cvframework.testing.corners import every_partition
from cvframework.testing.corpus import on_grid, ordinary
from cvframework.testing.findings import Finding
from cvframework.testing.properties import agrees, better, perfect, same
from cvframework.testing.trial import Failure, Outcome, Test, Trial

# Makes the better and the worse of two cases, where it applies.
Step: TypeAlias = Callable[[Case], tuple[Case, Case] | None]


def observed_range(trial: Trial) -> Finding:
    values = [value for value in map(trial.score, trial.cases) if not math.isnan(value)]
    return Finding(len(values), note=f"{min(values):.4g} to {max(values):.4g}" if values else "")


def best_on_identical(trial: Trial, best: str, *, only: bool) -> Finding:
    """No clustering beats the truth itself or, with `only`, equals it."""

    def test(case: Case) -> Outcome:
        value, ideal = trial.score(case), trial.score(perfect(case))
        if agrees(case) or NOISE in case.partitions[1] or math.isnan(value) or math.isnan(ideal):
            return None
        if better(ideal, value, best) or (same(ideal, value) and not only):
            return True
        reason = f"the truth itself scores {ideal:.6g}, and another clustering {value:.6g}"
        return Failure(reason, (perfect(case), case))

    return trial.search(test)


def constant(trial: Trial, measure: Callable[[Case], tuple[float, Case | str] | None]) -> Finding:
    """A measure is the same on all the cases, of which the smallest come first."""
    measured = [found for found in map(measure, trial.cases) if found and not math.isnan(found[0])]
    for tries, (value, shown) in enumerate(measured, start=1):
        if not same(value, measured[0][0]):
            reason = f"it is {measured[0][0]:.6g} for some sizes and {value:.6g} for others"
            return trial.refute(Failure(reason, (measured[0][1], shown)), tries)
    return Finding(len(measured))


def constant_on_identical(trial: Trial) -> Finding:
    return constant(trial, lambda case: (trial.score(perfect(case)), perfect(case)))


def constant_baseline(trial: Trial) -> Finding:
    return constant(trial, lambda case: properties.chance_mean(trial, case))


def triangle_inequality(trial: Trial) -> Finding:
    """For the distance from a to b, taken as |score(a, a) - score(a, b)|."""

    def test(case: Case) -> Outcome:
        if len(case.partitions) < 3:
            return None
        a, b, c = case.partitions
        sides = [(Case((x, x)), Case((x, y))) for x, y in ((a, b), (b, c), (a, c))]
        first, second, direct = (abs(trial.score(x) - trial.score(y)) for x, y in sides)
        if not math.isfinite(first + second + direct):
            return None
        reason = (
            f"a to c is {direct:.6g}, but a to b is {first:.6g} and b to c {second:.6g}, "
            "where x to y is |score(x, x) - score(x, y)|"
        )
        is_longer = better(direct, first + second, "max")
        return (
            Failure(reason, tuple(each for side in sides for each in side)) if is_longer else True
        )

    triples = [Case(each) for n in (3, 4) for each in product(every_partition(n), repeat=3)]
    for case in trial.cases:
        a, c = map(numbered, case.partitions)
        triples.append(Case((a, numbered(zip(a, c, strict=True)), c)))
        triples.append(Case((a, a[: len(a) // 2] + c[len(a) // 2 :], c)))
    return trial.search(test, triples)


def split_further(case: Case) -> tuple[Case, Case] | None:
    """A clustering that splits the classes, and the same with one more split."""
    truth = numbered(case.partitions[0])
    finer = numbered(zip(*case.partitions, strict=True))
    shared = [row for row, label in enumerate(finer) if label in finer[:row]]
    if not shared:
        return None
    start = Random(case.salt).choice(shared)
    split = [len(finer) if i >= start and c == finer[start] else c for i, c in enumerate(finer)]
    return Case((truth, finer)), Case((truth, numbered(split)))


def merge_further(case: Case) -> tuple[Case, Case] | None:
    """A clustering that joins whole classes, and the same with one more merge."""
    truth, labels = map(numbered, case.partitions)
    coarser = truth if case.salt % 2 else numbered(labels[truth.index(each)] for each in truth)
    if not max(coarser):
        return None
    one, other = Random(case.salt).sample(range(max(coarser) + 1), 2)
    merged = numbered(one if label == other else label for label in coarser)
    return Case((truth, coarser)), Case((truth, merged))


def worsens(trial: Trial, best: str, step: Step) -> Finding:
    """A truth of one class, or of single points, is left out: it has no structure to lose."""

    def applied(case: Case) -> tuple[Case, Case] | None:
        return step(case) if 1 < len(set(case.partitions[0])) < len(case) else None

    return trial.search(_ordered(trial, best, applied, strictly=True))


def improves(trial: Trial, best: str, move: Callable[[Floats, Floats], Floats]) -> Finding:
    """It never gets worse, and at times better, as the points of sound clusters are moved."""

    def step(case: Case) -> tuple[Case, Case] | None:
        points, labels = case.points, np.array(numbered(case.partitions[0]))
        centres = np.array([points[labels == c].mean(axis=0) for c in range(labels.max() + 1)])
        lengths = np.linalg.norm(points[:, None] - centres, axis=2)
        lengths -= lengths[np.arange(len(labels)), labels, None]
        is_sound = (lengths <= 1e-9).sum() == len(labels)  # the own centroid is the nearest
        if NOISE in case.partitions[0] or len(centres) < 2 or not is_sound:
            return None
        return case.with_points(move(points, on_grid(centres)[labels])), case

    plain = ordinary("internal", trial.tries // 3 + 3, trial.seed, sizes=(8, 50))
    cases = [*plain, *trial.cases]
    found = trial.search(_ordered(trial, best, step, strictly=False), cases)
    strict = _ordered(trial, best, step, strictly=True)
    if found.refuted or not found.tries or any(strict(case) is True for case in cases):
        return found
    return replace(trial.search(strict, cases), tries=found.tries)


def tighter(points: Floats, centres: Floats) -> Floats:
    return (points + centres) / 2


def farther_apart(points: Floats, centres: Floats) -> Floats:
    return points + centres


def unbiased(trial: Trial, best: str, *, many: bool) -> Finding:
    """In no structureless setting does it prefer many clusters, or few."""
    # Where the truth changes with k too, the scores are not those of rival clusterings.
    found = [each for each in measure_baselines(trial) if each.setting != BOTH_SIDES]
    sign = 1 if (best == "max") == many else -1
    if biased := [each.setting for each in found if sign * each.trend >= STRONG]:
        verb = "rises" if sign > 0 else "falls"
        return baseline_failure(trial, f"it {verb} with k on {' and '.join(biased)}", found)
    return Finding(sum(each.tries for each in found))


def _ordered(trial: Trial, best: str, step: Step, *, strictly: bool) -> Test:
    def test(case: Case) -> Outcome:
        if (pair := step(case)) is None:
            return None
        good, bad = map(trial.score, pair)
        if math.isnan(good) or math.isnan(bad):
            return None
        if better(good, bad, best) or (same(good, bad) and not strictly):
            return True
        return Failure(f"the better clustering scores {good:.6g}, and the worse {bad:.6g}", pair)

    return test
