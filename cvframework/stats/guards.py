"""Requirements. Each is undefined, with a reason, on input that an index cannot honour."""

from cvframework.arrays import Floats
from cvframework.errors import require
from cvframework.inputs.partition import Census
from cvframework.metrics import Metric
from cvframework.stats import given
from cvframework.stats.definition import statistic

MOST_POINTS = 1e30  # products of counts of pairs must stay within a float's range


@statistic(given.census)
def several_clusters(census: Census) -> None:
    """There are two clusters or more, and not every point is alone."""
    require(len(census.sizes) > 1, "there is only one cluster, so none to compare it with")
    points = census.sizes.sum() if census.whole else census.rows
    require(points > len(census.sizes), "every point is alone in its cluster")


@statistic(given.census)
def whole_weights(census: Census) -> None:
    """Every weight is a whole number, so that pairs and neighbours can be counted."""
    require(census.whole, "it counts pairs or neighbours, and the weights are fractional")
    require(
        census.sizes.sum() <= MOST_POINTS,
        f"it counts pairs, and its limit is {MOST_POINTS:g} points",
    )


@statistic(given.weights)
def unweighted(weights: Floats | None) -> None:
    """No row has a weight."""
    require(weights is None, "it does not take weights")


@statistic(given.metric)
def euclidean(metric: Metric) -> None:
    """The metric is Euclidean distance between coordinates."""
    require(
        metric.name == "euclidean",
        f"it needs coordinates and Euclidean distance, and the metric is {metric.name}",
    )
