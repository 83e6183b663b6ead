"""What the families of external indices have in common."""

import math
from numbers import Real
from typing import Any

import numpy as np

import cvframework as cvf

# Sets of traits. With no structure to find, a score that is not corrected for chance follows k.
SIMILARITY: dict[str, Any] = {
    "best": "max",
    "bounds": (0, 1),
    "identical": 1,
    "symmetric": True,
    "chance_corrected": False,
    "drifts_with_k": True,
}
ONE_SIDED = SIMILARITY | {"symmetric": False}
DISTANCE = SIMILARITY | {"best": "min", "identical": 0}
UNBOUNDED_DISTANCE = DISTANCE | {"bounds": (0, math.inf)}
ADJUSTED = SIMILARITY | {"bounds": (-math.inf, 1), "chance_corrected": True, "drifts_with_k": False}


def checked_beta(beta: float) -> float:
    if not (isinstance(beta, Real) and 0 < beta <= 1e100):
        raise cvf.InputError(
            f"beta is {beta!r}. Give a positive number up to 1e100: 1 weighs both sides alike."
        )
    return beta


def f_score(hits: Any, missed: Any, extra: Any, weight: float = 1) -> Any:
    """The harmonic mean of precision and recall, with recall counted `weight` times."""
    return hits / (hits + (weight * missed + extra) / (weight + 1))


def harmonic_mean(first: np.float64, second: np.float64) -> np.float64:
    return 2 * first * second / (first + second)
