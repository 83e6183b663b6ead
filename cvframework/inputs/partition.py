"""A clustering as internal indices see it: without its noise and its rows of weight zero."""

from dataclasses import dataclass

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.inputs.labels import Labels
from cvframework.inputs.noise import find_noise
from cvframework.inputs.weights import are_whole


@dataclass(frozen=True, eq=False)
class Census:
    """What is known of the clusters without looking at a row."""

    names: Array
    sizes: Floats  # each cluster's total weight, all positive
    rows: int  # how many rows the clusters hold
    whole: bool  # whether every weight is a whole number
    noise: float  # the total weight of the noise

    @property
    def coverage(self) -> float:
        clustered = float(self.sizes.sum()) if self.noise else 1.0
        return clustered / (clustered + self.noise)


@dataclass(frozen=True, eq=False)
class Partition:
    """Row i is in cluster `codes[i]`, from 0 to k-1, and counts `weights[i]` times."""

    codes: Ints
    weights: Floats
    sizes: Floats

    def totals(self, values: Array) -> Floats:
        """The weighted sum of a value per row, in each cluster."""
        return np.asarray(np.bincount(self.codes, self.weights * values, len(self.sizes)), float)

    def order(self) -> Ints:
        """The rows, sorted by cluster."""
        narrow = self.codes.astype(np.min_scalar_type(len(self.sizes)))  # allows a radix sort
        return narrow.argsort(kind="stable")

    def locate(self, codes: Ints, ranks: Ints) -> Ints:
        """The rows that hold the `ranks[i]`-th point of the cluster `codes[i]`, by weight."""
        order, counts = self.order(), self.totals(np.ones(1))
        places = (np.cumsum(counts) - counts)[codes] + ranks
        return order[np.searchsorted(np.cumsum(self.weights[order]), places, "right")]


def read_partition(
    labels: Labels, weights: Floats | None, noise: object
) -> tuple[Partition, Census, Ints | None]:
    """The partition, its census, and the positions of the rows that it keeps (None for all)."""
    codes = labels.codes
    sizes = np.bincount(codes, weights, len(labels.names)).astype(np.float64)
    is_cluster = sizes > 0
    noise_codes = is_cluster.nonzero()[0][find_noise(labels.names[is_cluster], noise)]
    is_cluster[noise_codes] = False

    kept = None
    if len(noise_codes) or (weights is not None and not weights.all()):
        kept = np.flatnonzero(is_cluster[codes] & (True if weights is None else weights > 0))
        codes, weights = codes[kept], None if weights is None else weights[kept]
    names, noise_weight = labels.names, 0.0
    if np.count_nonzero(is_cluster) < len(names):
        codes, noise_weight = (np.cumsum(is_cluster) - 1)[codes], float(sizes[noise_codes].sum())
        names, sizes = names[is_cluster], sizes[is_cluster]

    census = Census(names, sizes, len(codes), are_whole(weights), noise_weight)
    partition = Partition(codes, np.ones(len(codes)) if weights is None else weights, census.sizes)
    return partition, census, kept
