"""How faithfully a hierarchy keeps the distances."""

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import UNIT_FREE


@cvf.hierarchical_index(
    stats.cophenetic_covariance,
    stats.leaf_distance_spread,
    stats.height_spread,
    best="max",
    bounds=(-1, 1),
    aliases=("cpcc", "cophenet"),
    source="Sokal and Rohlf, 1962",
    **UNIT_FREE,
)
def cophenetic_correlation(
    covariance: float, distances: stats.Spread, heights: stats.Spread
) -> float:
    """How well the heights of the merges follow the distances. Near 1 is a good fit, not near 0.

    Pearson's correlation, over all pairs of points, of their distance and the height at which they
    first share a cluster.
    """
    return covariance / distances.deviation("distances") / heights.deviation("merge heights")
