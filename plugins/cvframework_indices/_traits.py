"""Sets of traits that many indices share."""

import math
from typing import Any

NON_NEGATIVE = (0, math.inf)

# A ratio of distances: the same after any shift, rotation or change of units.
UNIT_FREE: dict[str, Any] = {
    "shift_invariant": True,
    "rotation_invariant": True,
    "scale_invariant": True,
}
IN_UNITS = UNIT_FREE | {"scale_invariant": False}
# These read the features one by one, so they depend on the axes.
BY_FEATURE = UNIT_FREE | {"rotation_invariant": False}
BY_FEATURE_IN_UNITS = BY_FEATURE | {"scale_invariant": False}
