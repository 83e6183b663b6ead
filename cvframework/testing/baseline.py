"""How a score responds to k where there is no structure to find."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations

import numpy as np

from cvframework import registry
from cvframework.index import Index
from cvframework.testing.case import Case
from cvframework.testing.corpus import cuts, on_grid
from cvframework.testing.findings import SHOWN, Finding
from cvframework.testing.properties import same
from cvframework.testing.trial import Failure, Trial

BOTH_SIDES = "random labels against k classes"
POINTS, REPEATS = 360, 4
STRONG, WEAK = 0.8, 0.6  # trends


@dataclass(frozen=True)
class Baseline:
    """An index's mean score for each k, in one setting that has no structure to find."""

    setting: str
    means: dict[int, float]
    trend: float  # from -1 to 1: how often a larger k scores higher, less how often lower
    tries: int

    def __repr__(self) -> str:
        means = ", ".join(f"k={k}: {mean:.3g}" for k, mean in self.means.items())
        return f"{self.setting}: {means} (trend {self.trend:+.2f})"


def baselines(index: str | Index, *, seed: int = 0) -> list[Baseline]:
    """How the score goes with k on random labels, or on uniform data reclustered for each k."""
    return measure_baselines(Trial(registry.get(index), seed=seed))


def measure_baselines(trial: Trial) -> list[Baseline]:
    found = []
    for setting, sweeps in _structureless(trial.index.kind, trial.seed).items():
        scores = [[trial.score(case) for case in sweep] for sweep in sweeps]
        at_k = zip(
            _ks(trial.index.kind),
            zip(*scores, strict=True),
            strict=True,
        )
        known = {k: [value for value in values if not math.isnan(value)] for k, values in at_k}
        means = {k: sum(values) / len(values) for k, values in known.items() if values}
        if len(means) > 2:
            found.append(Baseline(setting, means, _trend(scores), sum(map(len, known.values()))))
    return found


def baseline_failure(trial: Trial, reason: str, found: list[Baseline]) -> Finding:
    call = f"print(*baselines(index, seed={trial.seed}), sep='\\n')"
    lines = "from cvframework.testing import baselines", call, *(f"# {each}" for each in found)
    return trial.refute(Failure(reason, lines), sum(each.tries for each in found))


def drifts_as_claimed(trial: Trial, claim: bool) -> Finding:
    """True needs a trend in some setting. False is refuted by a strong one in some setting, or
    for an internal index in all, since nearly every one follows k in some number of dimensions.
    """
    trial = Trial(trial.index, seed=0)  # always the same data, so that luck has no say
    found = measure_baselines(trial)
    trends, tries = [each.trend for each in found], sum(each.tries for each in found)
    if not found:
        return Finding(0)
    if claim:
        if max(map(abs, trends)) >= WEAK:
            return Finding(tries, note=SHOWN)
        return baseline_failure(trial, "with no structure to find, it does not follow k", found)
    enough = all if trial.index.kind == "internal" else any
    for sign, verb in (1, "rises"), (-1, "falls"):
        if enough(sign * trend >= STRONG for trend in trends):
            return baseline_failure(trial, f"with no structure to find, it {verb} with k", found)
    return Finding(tries)


def _trend(sweeps: list[list[float]]) -> float:
    steps = [
        1 if after > before else -1
        for scores in sweeps
        for before, after in combinations(scores, 2)
        if not (same(before, after) or math.isnan(before) or math.isnan(after))
    ]
    return sum(steps) / len(steps) if steps else 0.0


def _ks(kind: str) -> tuple[int, ...]:
    # Only an external index stays meaningful as the clusters shrink to a few points.
    return (2, 4, 8, 16, 32, 64) if kind == "external" else (2, 3, 4, 6, 8, 12)


@lru_cache(maxsize=8)
def _structureless(kind: str, seed: int) -> dict[str, list[list[Case]]]:
    """For each setting, some sweeps, each with a case for every k."""
    random = np.random.default_rng(seed)

    def at_random(classes: int | None = None) -> list[Case]:
        groups = ([[classes or k], [k]] for k in _ks(kind))
        return [Case.of(*random.integers(each, size=(2, POINTS))) for each in groups]

    def uniform(features: int) -> list[Case]:
        data = on_grid(random.random((POINTS, features)))
        return [Case.of(labels, data=data) for labels in cuts(data, _ks(kind))]

    settings: dict[str, dict[str, Callable[[], list[Case]]]] = {
        "external": {
            "random labels against 3 classes": partial(at_random, 3),
            BOTH_SIDES: at_random,
        },
        "internal": {f"uniform data in {d}-D": partial(uniform, d) for d in (1, 2, 8)},
        "stability": {"random references": at_random},
    }
    return {name: [make() for _ in range(REPEATS)] for name, make in settings.get(kind, {}).items()}
