"""Shares the whole landscape out between the clusters, so that none can hide its hard points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.errors import require
from cvframework.inputs.partition import Census, Partition
from cvframework.runtime.compiled import compiled
from cvframework.stats import given, guards
from cvframework.stats.definition import statistic
from cvframework.stats.of_distances.ties import TIE
from cvframework.stats.of_landscape.landscape import Landscape
from cvframework.stats.of_landscape.sketch import Sketch

LEAST_MASS = 3.5  # a smaller cluster is a few outliers
LEAST_SHARE = 0.05  # unless it is this much of the data
FEWEST_SAMPLED = 8  # rows of a typical cluster, below which a sample cannot show it


@dataclass(frozen=True, eq=False)
class Territories:
    """The clusters that are large enough to judge, with every other point in the nearest."""

    landscape: Landscape
    partition: Partition  # its weights are the landscape's masses
    is_judged: Array  # for each cluster of the census
    is_noise: Array  # for each point
    is_annexed: Array  # noise, or from a cluster that is too small

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(self.partition.sizes / self.partition.sizes.sum())

    def means(self, values: Array) -> Floats:
        """The mean of a value per point, in each territory."""
        return self.partition.totals(values) / self.partition.sizes

    def by_cluster(self, values: Floats) -> Floats:
        """A value per territory as one per cluster, with NaN for those that were not judged."""
        found = np.full(len(self.is_judged), np.nan)
        found[self.is_judged] = values
        return found


def largest_crumb(total: float) -> float:
    """The size up to which a cluster is only a few outliers, among so many points."""
    return min(LEAST_MASS, LEAST_SHARE * total)


@statistic(given.sketch, given.census, requires=(guards.several_clusters,))
def territories(sketch: Sketch, census: Census) -> Territories:
    codes, k = sketch.codes, len(census.sizes)
    counts = np.bincount(codes[codes >= 0], minlength=k)
    require(
        counts.sum() == census.rows or counts @ counts > FEWEST_SAMPLED * counts.sum(),
        f"it reads a sample of {len(codes):,} rows, which has too few from each of {k:,} clusters",
    )
    landscape = sketch.landscape()
    masses = landscape.masses
    sizes = np.bincount(codes + 1, masses, k + 1)[1:]
    is_judged = sizes > largest_crumb(masses.sum()) * TIE
    require(is_judged.sum() > 1, "fewer than two clusters have more than a few points")
    owners = np.append(np.where(is_judged, np.cumsum(is_judged) - 1, -1), -1)[codes]
    full = _annex(landscape.distances, landscape.ranks, landscape.pulls, owners)
    partition = Partition(full, masses, np.bincount(full, masses).astype(float))
    return Territories(landscape, partition, is_judged, codes < 0, owners < 0)


@compiled
def _annex(distances: Floats, ranks: Floats, pulls: Floats, owners: Ints) -> Ints:
    """Give each point without an owner that of its nearest. A tie goes by all the other points."""
    full, k, total = owners.copy(), owners.max() + 1, pulls.sum()
    for i in np.flatnonzero(owners < 0):
        nearest, pull = np.full(k, np.inf), np.zeros(k)
        for j in range(len(owners)):
            if owners[j] >= 0:
                nearest[owners[j]] = min(nearest[owners[j]], distances[i, j])
                pull[owners[j]] += pulls[j] * np.exp(-ranks[i, j] / total)
        full[i] = np.argmax(pull * (nearest <= nearest.min() * TIE))
    return full
