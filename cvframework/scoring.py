"""The calls that score one clustering."""

from typing import Any

from cvframework.engine.external import external_problem, table_problem
from cvframework.engine.internal import hierarchy_problem, internal_problems
from cvframework.engine.run import score
from cvframework.engine.sampling import score_sample
from cvframework.index import ExternalIndex, HierarchicalIndex, InternalIndex
from cvframework.metrics.choice import MetricLike
from cvframework.registry import IndicesLike, select
from cvframework.scores import Scores
from cvframework.stats.of_tables.matching import matched_names

# The first of each is the one that decides between clusterings.
DEFAULT_EXTERNAL = ("adjusted_rand", "normalized_mutual_info", "f_measure", "purity")
DEFAULT_INTERNAL = ("plausibility", "silhouette", "calinski_harabasz", "davies_bouldin", "dunn")
DEFAULT_HIERARCHICAL = ("cophenetic_correlation",)


def compare(
    truth: Any,
    labels: Any,
    indices: IndicesLike = None,
    *,
    weights: Any = None,
    noise: object = "auto",
    truth_noise: object = "auto",
) -> Scores:
    """Score a clustering against known classes, or against another clustering.

    Args:
        truth, labels: a class and a cluster for each row; any hashable values.
        indices: names or index objects, "all", or None for a short default set.
        weights: how often each row occurs.
        noise, truth_noise: the label that marks noise on that side, or None. With "auto", -1 is
            noise in `labels` and raises in `truth`. Each noise point counts as its own group.
    """
    chosen = select(indices, ExternalIndex, DEFAULT_EXTERNAL)
    problem = external_problem(truth, labels, weights=weights, noise=noise, truth_noise=truth_noise)
    return score([problem], chosen)[0]


def compare_table(table: Any, indices: IndicesLike = None) -> Scores:
    """Score a contingency table, dense or sparse, whose rows are classes and columns clusters."""
    chosen = select(indices, ExternalIndex, DEFAULT_EXTERNAL)
    return score([table_problem(table)], chosen)[0]


def match(
    truth: Any,
    labels: Any,
    *,
    weights: Any = None,
    noise: object = "auto",
    truth_noise: object = "auto",
) -> dict[Any, Any]:
    """Each cluster's class, under the one-to-one matching that gets the most points right.

    Noise has no entry, and nor has a cluster whose points' classes all went to other clusters.
    """
    problem = external_problem(truth, labels, weights=weights, noise=noise, truth_noise=truth_noise)
    return dict(zip(*problem.value(matched_names), strict=True))


def evaluate(
    data: Any,
    labels: Any,
    indices: IndicesLike = None,
    *,
    metric: MetricLike = "euclidean",
    weights: Any = None,
    noise: object = "auto",
    sample: int | None = None,
    seed: int = 0,
) -> Scores:
    """Score a clustering against its data.

    Args:
        data: a row of numbers for each point, dense or sparse, or precomputed distances.
        labels: a cluster for each row; any hashable values.
        indices: names or index objects, "all", or None for a short default set.
        metric: a name of SciPy's or scikit-learn's, a function of two rows, or "precomputed".
        weights: how often each row occurs.
        noise: the label that marks noise, which is left out, or None. "auto" means -1.
        sample: estimate the scores from about this many points, with intervals.
        seed: decides which points are in the sample.
    """
    chosen = select(indices, InternalIndex, DEFAULT_INTERNAL)
    [problem] = internal_problems(
        data, {"labels": labels}, metric=metric, weights=weights, noise=noise
    )
    if sample is not None:
        return score_sample(problem, chosen, sample, seed)
    return score([problem], chosen)[0]


def evaluate_hierarchy(
    data: Any, linkage: Any, indices: IndicesLike = None, *, metric: MetricLike = "euclidean"
) -> Scores:
    """Score a hierarchy, in the format of `scipy.cluster.hierarchy.linkage`, against its data."""
    chosen = select(indices, HierarchicalIndex, DEFAULT_HIERARCHICAL)
    return score([hierarchy_problem(data, linkage, metric=metric)], chosen)[0]
