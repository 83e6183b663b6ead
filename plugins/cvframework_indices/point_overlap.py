"""Indices that ask, for each point, how well its cluster overlaps its class."""

import numpy as np
from numpy.typing import NDArray

import cvframework as cvf
from cvframework import stats
from cvframework_indices._external import ONE_SIDED, SIMILARITY, harmonic_mean

BCUBED = {"family": "set_matching", "source": "Bagga and Baldwin, 1998"}


def _over_points(table: stats.Contingency, per_cell: NDArray[np.float64]) -> cvf.Breakdown:
    return cvf.Breakdown(
        table.cells.mean(per_cell),
        per_cluster=table.clusters.mean_within(per_cell),
        per_class=table.classes.mean_within(per_cell),
        per_cell=per_cell,
    )


@cvf.external_index(stats.contingency, **ONE_SIDED | BCUBED)
def bcubed_precision(table: stats.Contingency) -> cvf.Breakdown:
    """For the average point, the share of its cluster that is of its class.

    The sum over cells of count^2 / cluster size, over n. A point counts in its own share.
    """
    return _over_points(table, table.precision)


@cvf.external_index(stats.contingency, **ONE_SIDED | BCUBED)
def bcubed_recall(table: stats.Contingency) -> cvf.Breakdown:
    """For the average point, the share of its class that is in its cluster.

    The sum over cells of count^2 / class size, over n. A point counts in its own share.
    """
    return _over_points(table, table.recall)


@cvf.external_index(stats.contingency, aliases=("f1", "bcubed", "b3"), **SIMILARITY | BCUBED)
def bcubed_f(table: stats.Contingency) -> float:
    """The harmonic mean of B-cubed precision and recall.

    2 * bcubed_precision * bcubed_recall / (bcubed_precision + bcubed_recall)
    """
    return harmonic_mean(table.cells.mean(table.precision), table.cells.mean(table.recall))


@cvf.external_index(
    stats.contingency, family="set_matching", source="The ELKI library", **SIMILARITY
)
def symmetric_gini(table: stats.Contingency) -> cvf.Breakdown:
    """The arithmetic mean of B-cubed precision and recall.

    (bcubed_precision + bcubed_recall) / 2
    """
    return _over_points(table, (table.precision + table.recall) / 2)


@cvf.external_index(
    stats.contingency,
    aliases=("element_sim", "ecs"),
    family="set_matching",
    source="Gates, Wood, Hetrick and Ahn, 2019",
    **SIMILARITY,
)
def element_centric_similarity(table: stats.Contingency) -> cvf.Breakdown:
    """For the average point, the overlap of its class and its cluster, as a share of the larger.

    The sum over cells of count^2 / max(class size, cluster size), over n.
    """
    return _over_points(table, np.minimum(table.precision, table.recall))
