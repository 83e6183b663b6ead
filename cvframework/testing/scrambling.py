"""How a score responds when good clusterings are scrambled."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cvframework import registry
from cvframework.index import Index
from cvframework.testing.case import Case
from cvframework.testing.corpus import ordinary
from cvframework.testing.findings import Finding
from cvframework.testing.properties import better
from cvframework.testing.trial import Failure, Trial

SHARES = (0, 0.1, 0.3, 1)


def scrambled(case: Case, share: float) -> Case:
    """The case with a share of its rows given to the wrong clusters, or leaves."""
    random, order = np.random.default_rng(case.salt), np.arange(len(case))
    some = random.permutation(order)[: max(2, round(share * len(case)))]
    order[some] = np.roll(some, 1)
    if case.data:
        return case.with_points(case.points[order])
    first, *others = case.partitions
    return case.with_partitions(first, *(np.take(each, order).tolist() for each in others))


def _good_and_worse(trial: Trial) -> Iterator[tuple[Case, Case]]:
    for case in ordinary(trial.index.kind, 8, trial.seed):
        yield from ((case, scrambled(case, share)) for share in (0.1, 1))


def apparent_direction(trial: Trial) -> str | None:
    """The end that good clusterings lean to, if they do in nine comparisons of ten."""
    scores = [(trial.score(good), trial.score(worse)) for good, worse in _good_and_worse(trial)]
    higher, lower = (sum(better(a, b, end) for a, b in scores) for end in ("max", "min"))
    return "max" if higher > 9 * lower else "min" if lower > 9 * higher else None


def right_direction(trial: Trial) -> Finding:
    best = trial.index.best
    assert best
    pairs = [p for p in _good_and_worse(trial) if not any(map(math.isnan, map(trial.score, p)))]
    if apparent_direction(trial) in (best, None):
        return Finding(len(pairs))

    good, worse = next(p for p in pairs if better(trial.score(p[1]), trial.score(p[0]), best))
    reason = "it prefers scrambled labels (second) to good ones (first), nearly every time"
    return trial.refute(Failure(reason, (good, worse)), len(pairs))


def worsens_with_scrambling(trial: Trial, best: str) -> Finding:
    """The mean score of good clusterings gets worse as more of their rows are scrambled."""
    means, tries = _degraded_means(trial)
    steps = list(pairwise(means.values()))
    if any(better(a, b, best) for a, b in steps) and not any(better(b, a, best) for a, b in steps):
        return Finding(tries)
    if not tries:
        return Finding(0)
    call = f"print(degradation(index, seed={trial.seed}))  # {means}"
    reason = "its mean does not steadily get worse as a growing share of the rows is scrambled"
    lines = "from cvframework.testing import degradation", call
    return trial.refute(Failure(reason, lines), tries)


def degradation(index: str | Index, *, seed: int = 0) -> dict[float, float]:
    """The mean score of good clusterings, by the share of their rows that is scrambled."""
    return _degraded_means(Trial(registry.get(index), seed=seed))[0]


def _degraded_means(trial: Trial) -> tuple[dict[float, float], int]:
    runs = [
        [trial.score(scrambled(case, share) if share else case) for share in SHARES]
        for case in ordinary(trial.index.kind, 30, trial.seed)
    ]
    runs = [scores for scores in runs if not any(map(math.isnan, scores))]
    means = [sum(scores) / len(runs) for scores in zip(*runs, strict=True)]
    return dict(zip(SHARES, means, strict=False)), len(runs) * len(SHARES)
