"""Is this clustering any good? Cluster validity indices as plugins, with tested properties."""

from cvframework import plots, stats
from cvframework.accumulators import ExternalAccumulator, InternalAccumulator
from cvframework.engine.stability import Reference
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
from cvframework.integrations.scikit_learn import scorer
from cvframework.registry import get, indices, plugins
from cvframework.report import Report, report
from cvframework.runtime.settings import configure
from cvframework.scores import Breakdown, Scores
from cvframework.scoring import compare, compare_table, evaluate, evaluate_hierarchy, match
from cvframework.selection.choice import KChoice
from cvframework.selection.choosing import choose_k
from cvframework.selection.ranking import Ranking, rank
from cvframework.selection.resampling import resample
from cvframework.selection.significance import (
    Significance,
    external_significance,
    internal_significance,
)
from cvframework.selection.verdicts import StabilityScores, stability

__version__ = "0.1.0"

__all__ = [
    "Breakdown",
    "ExternalAccumulator",
    "ExternalIndex",
    "HierarchicalIndex",
    "Index",
    "InputError",
    "InternalAccumulator",
    "InternalIndex",
    "KChoice",
    "PluginWarning",
    "Ranking",
    "Reference",
    "RelativeIndex",
    "Report",
    "Scores",
    "Significance",
    "StabilityIndex",
    "StabilityScores",
    "UndefinedIndexError",
    "choose_k",
    "compare",
    "compare_table",
    "configure",
    "evaluate",
    "evaluate_hierarchy",
    "external_index",
    "external_significance",
    "get",
    "hierarchical_index",
    "hookimpl",
    "indices",
    "internal_index",
    "internal_significance",
    "match",
    "plots",
    "plugins",
    "rank",
    "relative_index",
    "report",
    "require",
    "resample",
    "scorer",
    "stability",
    "stability_index",
    "stats",
]
