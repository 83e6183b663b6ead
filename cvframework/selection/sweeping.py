"""Makes the candidates of `choose_k`: a clustering for each clusterer and each k."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from cvframework.arrays import Floats, Ints, Matrix
from cvframework.engine.stability import read_clusters
from cvframework.engine.sweep import as_groups, counted_labelings
from cvframework.errors import InputError, whole_number
from cvframework.metrics.choice import MetricLike
from cvframework.selection.clusterers import (
    Clusterer,
    defused,
    draw_seed,
    read_clusterer,
    side_by_side,
    transformed,
)
from cvframework.selection.coordinates import coordinates, sample_rows
from cvframework.selection.kmeans import count_distinct
from cvframework.selection.results import listed
from cvframework.stats.of_reclustering.sweep import Trial


class Candidate(NamedTuple):
    source: Any  # its clusterer's name, or its own among labelings that were given
    k: int  # the clusters that it has, which may be fewer than were asked for
    asked: int

    def __str__(self) -> str:
        return f"{self.source} (k = {self.k})"


@dataclass(frozen=True, eq=False)
class Sweeper:
    """The data as it is clustered and judged, and where its labelings come from."""

    data: Any
    metric: MetricLike
    noise: object
    seed: int
    clusterers: dict[str, Any]  # by name, or empty if the labelings were given
    given: dict[Candidate, Any]

    @classmethod
    def of_labelings(cls, data: Any, labelings: Any, metric: MetricLike, noise: object) -> Self:
        counted = counted_labelings(data, labelings, noise, metric)
        given = {Candidate(name, k, k): labels for name, k, labels in counted}
        return cls(data, metric, noise, 0, {}, given)

    @classmethod
    def of_clusterers(
        cls, data: Any, clusterers: list[Any], metric: MetricLike, noise: object, seed: int
    ) -> Self:
        data, first = transformed(data, clusterers[0], seed)
        named = {name_of(each): each for each in (first, *clusterers[1:])}
        return cls(data, metric, noise, seed, named, {})

    @cached_property
    def points(self) -> Floats:
        return coordinates(self.data, self.metric)

    @property
    def is_named(self) -> bool:
        return any(isinstance(each, str) for each in self.clusterers.values())

    def distinct(self, most: int) -> int:
        return count_distinct(self.points, most)

    def thinned(self, most: int) -> Self:
        if len(self.points) <= most:
            return self
        rows = sample_rows(len(self.points), most)
        return replace(self, data=self.points[rows], metric="euclidean")

    def defusing(self, columns: list[int]) -> Self:
        return replace(self, data=defused(self.data, columns))

    def candidates(self, ks: list[int] | None) -> dict[Candidate, Any]:
        """With None, all the labelings that were given."""
        if not self.clusterers:
            found = {key: each for key, each in self.given.items() if ks is None or key.k in ks}
            if not found:
                counts = listed(sorted({key.k for key in self.given}))
                raise InputError(f"The labelings have {counts} clusters, and ks has none of these.")
            return found
        assert ks
        most = self.distinct(ks[-1])
        if most < ks[0]:
            raise InputError(f"ks starts at {ks[0]}, but data has {most} distinct rows. Lower ks.")
        ks = [k for k in ks if k <= most]
        runs = side_by_side(lambda name: self._run(name, ks), list(self.clusterers))
        found = {key: labels for run in runs for key, labels in run.items()}
        if not found:
            raise InputError(
                "The clusterer calls every point noise, for every k. Change its settings."
            )
        return found

    def trials(self, tried: list[Candidate]) -> Callable[[Trial, int], list[Any]] | None:
        """A way for a rule to cluster other data as these were clustered, if there is one."""
        if not self.clusterers or (cluster := self._read(tried[0].source)[1]).pairwise:
            return None

        def run_trials(trial: Trial, runs: int) -> list[Any]:
            def run(random: np.random.Generator) -> Any:
                def recluster(others: Floats) -> dict[int, Ints]:
                    sizes = {each.k: min(each.asked, len(others)) for each in tried}
                    found = cluster(others, sorted(set(sizes.values())), draw_seed(random))
                    return {k: as_groups(found[size], self.noise) for k, size in sizes.items()}

                return trial(recluster, random)

            return cluster.repeat(run, runs, self.seed)

        return run_trials

    def _read(self, name: str) -> tuple[Matrix, Clusterer]:
        clusterer = self.clusterers[name]
        return read_clusterer(self.points if self.is_named else self.data, clusterer, self.seed)

    def _run(self, name: str, ks: list[int]) -> dict[Candidate, Any]:
        points, cluster = self._read(name)
        if cluster.pairwise and self.metric != "precomputed":
            raise InputError(
                "The clusterer takes a precomputed matrix. If data holds distances, pass "
                'metric="precomputed".'
            )
        found: dict[int, tuple[Candidate, Any]] = {}
        for asked, labels in cluster(points, ks, self.seed).items():
            k = len(read_clusters(labels, "The clusterer's result", self.noise)[1].sizes)
            if k == asked or (k and k not in found):
                found[k] = Candidate(name, k, asked), labels
        return dict(found.values())


def name_of(clusterer: Any) -> str:
    if isinstance(clusterer, str):
        return clusterer
    return str(getattr(clusterer, "__name__", type(clusterer).__name__))


def read_ks(ks: Any) -> list[int]:
    values = list(ks) if isinstance(ks, Iterable) else []
    if not values:
        raise InputError(f"ks is {ks!r}. Give the numbers of clusters to try, as in range(1, 21).")
    return sorted({whole_number(k, "A value in ks", 1) for k in values})
