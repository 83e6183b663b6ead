"""Is this clustering any good? Cluster validity indices as plugins, with tested properties."""

from cvframework import stats
from cvframework.errors import InputError, PluginWarning, UndefinedIndexError, require
from cvframework.hookspecs import hookimpl
from cvframework.index import (
    ExternalIndex,
    HierarchicalIndex,
    Index,
    InternalIndex,
    RelativeIndex,
    StabilityIndex,
    external_index,
    hierarchical_index,
    internal_index,
    relative_index,
    stability_index,
)
from cvframework.registry import get, indices, plugins
from cvframework.runtime.settings import configure
from cvframework.scores import Breakdown, Scores
from cvframework.scoring import compare, compare_table, evaluate, evaluate_hierarchy

__version__ = "0.1.0"

__all__ = [
    "Breakdown",
    "ExternalIndex",
    "HierarchicalIndex",
    "Index",
    "InputError",
    "InternalIndex",
    "PluginWarning",
    "RelativeIndex",
    "Scores",
    "StabilityIndex",
    "UndefinedIndexError",
    "compare",
    "compare_table",
    "configure",
    "evaluate",
    "evaluate_hierarchy",
    "external_index",
    "get",
    "hierarchical_index",
    "hookimpl",
    "indices",
    "internal_index",
    "plugins",
    "relative_index",
    "require",
    "stability_index",
    "stats",
]
