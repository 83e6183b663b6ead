"""The traits of an index that looks at the points."""

from dataclasses import dataclass

from cvframework.index.record import Index


@dataclass(frozen=True, kw_only=True, repr=False)
class GeometricIndex(Index):
    """Each trait says whether that change to Euclidean data leaves the score the same."""

    shift_invariant: bool | None = None
    scale_invariant: bool | None = None
    rotation_invariant: bool | None = None
