"""When two distances count as equal, so that rounding error does not decide their order."""

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.runtime.compiled import compiled

TIE_STEPS = 2**16  # floats this close are tied; a tile's rounding error is smaller
TIE = 1 + TIE_STEPS * 2.0**-52  # the same, as a ratio


def tie_ranks(values: Floats) -> Ints:
    """Ranks from 0 in rising order, equal for values that are tied."""
    return _ranks(values, np.argsort(values))


@compiled
def _ranks(values: Floats, order: Ints) -> Ints:
    ranks = np.empty(len(values), np.intp)
    rank, first = -1, -1.0
    for place in order:
        if values[place] > first * TIE:
            rank, first = rank + 1, values[place]
        ranks[place] = rank
    return ranks
