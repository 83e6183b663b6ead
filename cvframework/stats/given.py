"""The statistics that a call supplies. Each is undefined in a call that has no such input."""

from typing import Any

from cvframework.arrays import Floats, Ints, Matrix
from cvframework.errors import UndefinedIndexError
from cvframework.inputs.partition import Census, Partition
from cvframework.inputs.tree import Tree
from cvframework.metrics import Metric
from cvframework.passes.rows import RowSource
from cvframework.passes.tiles import Distances
from cvframework.stats.definition import statistic
from cvframework.stats.of_landscape.sketch import Sketch


def absent(what: str) -> UndefinedIndexError:
    return UndefinedIndexError(f"it needs {what}, which this call does not have")


@statistic()
def truth() -> Ints:
    """Each row's class, numbered from 0."""
    raise absent("each row's class")


@statistic()
def labels() -> Ints:
    """Each row's cluster, numbered from 0.

    For an external index each noise point is a cluster. For an internal one it has no row.
    """
    raise absent("each row's cluster")


@statistic()
def weights() -> Floats | None:
    """How often each row of `labels` occurs, or None if each occurs once."""
    return None


@statistic()
def data() -> Matrix:
    """The coordinates of each row of `labels`, as float64, dense or sparse as they were given."""
    raise absent("the coordinates of all rows at once")


@statistic()
def metric() -> Metric:
    """How distances are measured. Its `.name` is SciPy's."""
    raise absent("a metric")


@statistic()
def census() -> Census:
    """The clusters' names and sizes, and the amount of noise."""
    raise absent("a clustering of data")


@statistic()
def clusters() -> Partition:
    """Each row's cluster and weight, and the clusters' sizes."""
    raise absent("each row's cluster")


@statistic()
def rows() -> RowSource:
    """The pass over the points, in chunks of `Rows`."""
    raise absent("another pass over the rows")


@statistic(cost="quadratic")
def distances() -> Distances:
    """The pass over all pairs of points, in `Tile`s."""
    raise absent("the distances between points")


@statistic()
def sketch() -> Sketch:
    """A few thousand rows at most, noise included, and the landscape that they form."""
    raise absent("a sample of the rows")


@statistic()
def tree() -> Tree:
    """The hierarchy."""
    raise absent("a hierarchy")


@statistic()
def unsampled() -> Any:
    """A requirement: undefined under `sample=`, for what a sample would estimate with a bias."""
