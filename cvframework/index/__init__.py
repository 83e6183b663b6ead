"""The five kinds of index. Each is a frozen record: a formula, its statistics and its traits."""

from cvframework.index.external import ExternalIndex, external_index
from cvframework.index.hierarchical import HierarchicalIndex, hierarchical_index
from cvframework.index.internal import InternalIndex, internal_index
from cvframework.index.record import Index
from cvframework.index.relative import RelativeIndex, relative_index
from cvframework.index.stability import StabilityIndex, stability_index

KINDS: tuple[type[Index], ...] = (
    ExternalIndex,
    InternalIndex,
    HierarchicalIndex,
    StabilityIndex,
    RelativeIndex,
)

__all__ = [
    "KINDS",
    "ExternalIndex",
    "HierarchicalIndex",
    "Index",
    "InternalIndex",
    "RelativeIndex",
    "StabilityIndex",
    "external_index",
    "hierarchical_index",
    "internal_index",
    "relative_index",
    "stability_index",
]
