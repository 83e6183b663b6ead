"""Each point's nearest neighbours, with a tie shared fairly between the tied points."""

from dataclasses import dataclass
from functools import partial

from cvframework.arrays import Floats
from cvframework.errors import require, whole_number
from cvframework.inputs.partition import Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.tiles import Distances
from cvframework.stats import given, guards
from cvframework.stats.definition import Steps, statistic
from cvframework.stats.of_neighbors.shells import Shells

MAX_NEIGHBORS = 2**24  # of all rows together


@dataclass(frozen=True, eq=False)
class Neighbors:
    """A row for each point, and a column for each rank of neighbour, the nearest first."""

    distances: Floats
    foreign: Floats  # 1 for a neighbour in another cluster; in a tie, the share of such points


def _search(
    distances: Distances, clusters: Partition, count: int, within: bool
) -> Steps[Neighbors]:
    order = distances.order
    require(
        len(order) * count <= MAX_NEIGHBORS,
        f"its limit is {MAX_NEIGHBORS // count:,} rows for {count} neighbours",
    )
    found: Shells = yield Reduction(
        distances,
        partial(Shells, clusters.codes[order], clusters.weights[order], count, within),
        distances.tiles_within(clusters.codes) if within else None,
        state_bytes=24 * len(order) * (count + 2),
    )
    return Neighbors(*found.by_rank(order))


def check_count(name: str, value: object) -> None:
    """Refuse a parameter that is not a whole number from 1 up."""
    whole_number(value, name, 1)


@statistic(given.distances, given.clusters, requires=(guards.whole_weights,))
def nearest_neighbors(
    distances: Distances, clusters: Partition, *, neighbors: int = 25
) -> Steps[Neighbors]:
    """Each point's nearest neighbours, in any cluster."""
    check_count("neighbors", neighbors)
    points = clusters.sizes.sum()
    require(points > neighbors, f"{points:.0f} points are too few for {neighbors} neighbours each")
    return (yield from _search(distances, clusters, neighbors, within=False))


@statistic(given.distances, given.clusters, requires=(guards.whole_weights,))
def own_neighbor_distances(
    distances: Distances, clusters: Partition, *, neighbors: int = 2
) -> Steps[Floats]:
    """The distance to the `neighbors`-th nearest point of the same cluster, or NaN if none."""
    check_count("neighbors", neighbors)
    require(clusters.sizes.max() > neighbors, f"no cluster has {neighbors + 1} points or more")
    found = yield from _search(distances, clusters, neighbors, within=True)
    return found.distances[:, -1].copy()
