# The public interface. Each name is imported when it is first used.
from . import plots, stats, testing
from .accumulators import ExternalAccumulator, InternalAccumulator
from .engine.stability import Reference
from .errors import InputError, PluginWarning, UndefinedIndexError, require
from .hookspecs import hookimpl
from .index import (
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
from .integrations.scikit_learn import scorer
from .registry import get, indices, plugins
from .report import Report, report
from .runtime.settings import configure
from .scores import Breakdown, Scores
from .scoring import compare, compare_table, evaluate, evaluate_hierarchy, match
from .selection.choice import KChoice
from .selection.choosing import choose_k
from .selection.ranking import Ranking, rank
from .selection.resampling import resample
from .selection.significance import (
    Significance,
    external_significance,
    internal_significance,
)
from .selection.verdicts import StabilityScores, stability

__version__: str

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
    "testing",
]
