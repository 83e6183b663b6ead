"""Makes scores comparable: higher is better, and calling points noise does not pay."""

import math
from typing import NamedTuple

from cvframework.index import Index
from cvframework.scores import Scores
from cvframework.stats import given

LEAST_COVERAGE = 0.5


class Merit(NamedTuple):
    """Compares as a tuple: undefined is worst, and then mostly noise, whatever its value."""

    defined: bool
    covers_enough: bool
    value: float


def merit(index: Index, scores: Scores) -> Merit:
    value = scores[index.name] * (-1 if index.best == "min" else 1)
    if math.isnan(value):
        return Merit(False, False, -math.inf)
    if getattr(index, "chance_corrected", False):  # noise lowers it, unless the truth agrees
        return Merit(True, True, _rounded(value))
    # Most internal indices do not see noise, and one that drifts with k likes its singletons.
    sees_noise = given.sketch in index.recipe.closure
    if (index.kind == "internal" or index.drifts_with_k) and not sees_noise:
        if not scores.coverage:
            return Merit(True, False, -math.inf)
        value = value * scores.coverage if value > 0 else value / scores.coverage
    return Merit(True, scores.coverage >= LEAST_COVERAGE, _rounded(value))


def _rounded(value: float) -> float:
    """Equal partitions must tie, whatever order their sums ran in."""
    return float(f"{value:.12g}")
