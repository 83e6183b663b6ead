"""The default way to compare clusterings, and what is said of its result."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cvframework import registry
from cvframework.engine.problem import Problem
from cvframework.index import Index
from cvframework.scores import Scores
from cvframework.scoring import DEFAULT_EXTERNAL, DEFAULT_INTERNAL, compare
from cvframework.selection.results import listed
from cvframework.stats import given
from cvframework.stats.of_landscape.territories import FEWEST_SAMPLED

JUDGE, AGREEMENT = DEFAULT_INTERNAL[0], DEFAULT_EXTERNAL[0]
SEPARATION, GAP = "border_density", 0.12  # up to which a border is a gap
CLOSE = 0.1  # of what the best score lacks from 1: a smaller lead is often wrong
ALIKE = 0.8  # clusterings that agree this well are the same answer
MOST_RIVALS = 3


def judge_parts() -> list[Index]:
    """The indices that the judge is made of."""
    judge = registry.get(JUDGE)
    family = registry.indices(family=judge.family)
    return [index for index in family if index.recipe in judge.recipe.closure]


def too_close(
    values: Mapping[Any, float], labelings: Mapping[Any, Any], best: Any, weights: Any = None
) -> dict[Any, float]:
    """Those that the judge scores like `best`, and that differ from it and from each other.

    Each comes with its agreement with `best`.
    """

    def agreement(one: Any, other: Any) -> float:
        pair = labelings[one], labelings[other]
        return compare(*pair, AGREEMENT, weights=weights, noise=None, truth_noise=None)[AGREEMENT]

    rivals: dict[Any, float] = {}
    for name in _contenders(values, best):
        if len(rivals) < MOST_RIVALS and all(agreement(name, n) < ALIKE for n in (best, *rivals)):
            rivals[name] = agreement(name, best)
    return rivals


def unseen(values: Mapping[Any, float], problems: Mapping[Any, Problem], best: Any) -> list[str]:
    """A sentence if the judge's sample is too small for a cluster of one of the contenders."""
    for name in _contenders(values, best):
        census, codes = problems[name].value(given.census), problems[name].value(given.sketch).codes
        counts = np.bincount(codes[codes >= 0], minlength=len(census.sizes))
        missed = census.sizes[(counts < FEWEST_SAMPLED) & (census.sizes >= FEWEST_SAMPLED)]
        if len(missed) and counts.sum() < census.rows:
            return [
                f"{JUDGE} read a sample of {len(codes):,} rows, too few to tell whether a cluster "
                f"of {missed.max():,.0f} points in {name} is real. The silhouette reads all rows."
            ]
    return []


def _contenders(values: Mapping[Any, float], best: Any) -> list[Any]:
    least = values[best] - CLOSE * (1 - values[best])
    return sorted((name for name in values if values[name] >= least), key=lambda n: -values[n])


def contrast(winner: Scores, loser: Scores) -> str:
    """On which of the judge's parts one clustering is ahead of another, and on which behind."""
    sides: dict[str, list[str]] = {"ahead": [], "behind": []}
    for name, best in winner.best.items():
        own, other = f"{winner[name]:.2g}", f"{loser[name]:.2g}"
        if best and abs(winner[name] - loser[name]) >= 0.005 and own != other:
            is_ahead = (winner[name] > loser[name]) == (best == "max")
            sides["ahead" if is_ahead else "behind"].append(f"{name} ({own} against {other})")
    return ", and ".join(f"{side} on {listed(parts)}" for side, parts in sides.items() if parts)
