"""Rules that choose k from a sequence of clusterings."""

from dataclasses import dataclass

from cvframework.index.geometric import GeometricIndex


@dataclass(frozen=True, kw_only=True, repr=False)
class RelativeIndex(GeometricIndex):
    kind = "relative"


relative_index = RelativeIndex.declare
