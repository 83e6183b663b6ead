"""Indices that set each group against its best match on the other side."""

import numpy as np
from numpy.typing import NDArray

import cvframework as cvf
from cvframework import stats
from cvframework_indices._external import (
    ONE_SIDED,
    SIMILARITY,
    checked_beta,
    f_score,
    harmonic_mean,
)

ZHAO = "Zhao and Karypis, 2001"
AMIGO = "Amigó, Gonzalo, Artiles and Verdejo, 2009"
LARSEN = "Larsen and Aone, 1999"


@cvf.external_index(stats.contingency, source=ZHAO, **ONE_SIDED)
def purity(table: stats.Contingency) -> cvf.Breakdown:
    """The share of points that belong to their cluster's commonest class.

    The sum over clusters of the largest overlap with a class, over n.
    """
    shares = table.clusters.max_within(table.precision)
    return cvf.Breakdown(table.clusters.mean(shares), per_cluster=shares)


@cvf.external_index(stats.contingency, aliases=("collocation",), source=AMIGO, **ONE_SIDED)
def inverse_purity(table: stats.Contingency) -> cvf.Breakdown:
    """The share of points that lie in their class's commonest cluster.

    The sum over classes of the largest overlap with a cluster, over n.
    """
    shares = table.classes.max_within(table.recall)
    return cvf.Breakdown(table.classes.mean(shares), per_class=shares)


@cvf.external_index(purity.recipe, inverse_purity.recipe, source=AMIGO, **SIMILARITY)
def purity_f_measure(pure: cvf.Breakdown, inverse: cvf.Breakdown) -> float:
    """The harmonic mean of purity and inverse purity.

    2 * purity * inverse_purity / (purity + inverse_purity)
    """
    return harmonic_mean(pure.value, inverse.value)


@cvf.external_index(
    purity.recipe, inverse_purity.recipe, source="Brohée and van Helden, 2006", **SIMILARITY
)
def geometric_accuracy(pure: cvf.Breakdown, inverse: cvf.Breakdown) -> float:
    """The geometric mean of purity and inverse purity.

    sqrt(purity * inverse_purity)
    """
    return float(np.sqrt(pure.value * inverse.value))


@cvf.external_index(
    purity.recipe,
    stats.whole_counts,
    source="Pantel and Lin, 2002",
    **ONE_SIDED | {"identical": None},
)
def edit_similarity(pure: cvf.Breakdown, table: stats.Contingency) -> float:
    """The share of the work of building the classes that starting from the clusters saves.

    1 - (one merge for each cluster + one move for each point outside its cluster's commonest
    class) / n
    """
    return float(pure.value - table.clusters.count / table.n)


def _best_f(
    table: stats.Contingency, groups: stats.Groups, beta: float
) -> tuple[dict[str, NDArray[np.generic]], NDArray[np.intp]]:
    """Each group's best F with its precision and recall, and the cell that gives it."""
    missed, extra = table.classes.rest_at_cell, table.clusters.rest_at_cell
    scores = f_score(table.cells.sizes, missed, extra, checked_beta(beta) ** 2)
    best = groups.best_cell(scores)
    parts = {"": scores, "precision": table.precision, "recall": table.recall}
    return {name: values[best] for name, values in parts.items()}, best


@cvf.external_index(stats.contingency, aliases=("f1", "best_match_f"), source=LARSEN, **ONE_SIDED)
def f_measure(table: stats.Contingency, *, beta: float = 1) -> cvf.Breakdown:
    """How well each class is captured by its best cluster.

    For a class and a cluster, precision is their overlap over the cluster's size, recall is their
    overlap over the class's size, and F = (1 + beta^2) * precision * recall / (beta^2 * precision
    + recall). Each class takes its largest F, weighted by the class's share of the points.
    """
    parts, best = _best_f(table, table.classes, beta)
    parts["cluster"] = table.clusters.name_at(best)
    return cvf.Breakdown(table.classes.mean(parts[""]), per_class=parts)


@cvf.external_index(stats.contingency, source=LARSEN, **ONE_SIDED)
def f_measure_cluster_weighted(table: stats.Contingency, *, beta: float = 1) -> cvf.Breakdown:
    """How well each cluster captures its best class.

    As f_measure, but each cluster takes its largest F, weighted by its share of the points.
    """
    parts, best = _best_f(table, table.clusters, beta)
    parts["class"] = table.classes.name_at(best)
    return cvf.Breakdown(table.clusters.mean(parts[""]), per_cluster=parts)
