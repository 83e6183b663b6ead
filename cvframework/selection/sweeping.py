"""Clusters the data for each k that is to be tried."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.engine.problem import Problem
from cvframework.engine.stability import read_clusters
from cvframework.engine.sweep import as_dense, as_groups, by_cluster_count, sweep_problem
from cvframework.errors import InputError, whole_number
from cvframework.selection.clusterers import draw_seed, read_clusterer
from cvframework.selection.kmeans import count_distinct
from cvframework.selection.results import listed
from cvframework.stats.of_reclustering.sweep import Trial

DEFAULT_KS = range(1, 21)


def run_sweep(
    data: Any, clusterer: Any, ks: Iterable[int] | None, noise: object, seed: int
) -> tuple[Problem, dict[int, Any], list[str]]:
    """The problem for relative indices, the labels by k, and notes on any k left out."""
    wanted = _read_ks(DEFAULT_KS if ks is None else ks)
    is_made = isinstance(clusterer, Iterable) and not isinstance(clusterer, str)
    if is_made and not hasattr(clusterer, "fit"):
        made = by_cluster_count(data, clusterer, noise)
        labelings = {k: labels for k, labels in made.items() if ks is None or k in wanted}
        if not labelings:
            raise InputError(
                f"The labelings have {listed(list(made))} clusters, and ks has none of these."
            )
        return sweep_problem(data, labelings, noise=noise), labelings, []

    points, cluster = read_clusterer(data, clusterer, seed)
    if cluster.pairwise:
        raise InputError(
            "choose_k needs coordinates, and the clusterer takes a precomputed matrix. "
            'Make the labelings, and compare them with rank and metric="precomputed".'
        )
    dense = as_dense(points)
    most = count_distinct(dense, wanted[-1])
    if most < wanted[0]:
        raise InputError(f"ks starts at {wanted[0]}, but data has {most} distinct rows. Lower ks.")
    notes = [f"No k above {most} was tried: no more rows are distinct."] * (most < wanted[-1])

    # A labeling goes by the clusters that it has, which may be fewer than were asked for.
    labelings, asked = {}, {}
    for k, labels in cluster(points, [k for k in wanted if k <= most], seed).items():
        count = len(read_clusters(labels, "The clusterer's result", noise)[1].sizes)
        if count == k or (count and count not in labelings):
            labelings[count], asked[count] = labels, k
    if missed := [k for k in wanted if k <= most and k not in labelings]:
        notes.append(f"The clusterer gave no labeling with k = {listed(missed)}.")
    if not labelings:
        raise InputError("The clusterer calls every point noise, for every k. Change its settings.")
    labelings = dict(sorted(labelings.items()))

    def run_trials(trial: Trial, runs: int) -> list[Any]:
        def run(random: np.random.Generator) -> Any:
            def recluster(others: Floats) -> dict[int, Ints]:
                sizes = {k: min(asked[k], len(others)) for k in labelings}
                found = cluster(others, sorted(set(sizes.values())), draw_seed(random))
                return {k: as_groups(found[size], noise) for k, size in sizes.items()}

            return trial(recluster, random)

        return cluster.repeat(run, runs, seed)

    return sweep_problem(dense, labelings, noise=noise, run_trials=run_trials), labelings, notes


def _read_ks(ks: Any) -> list[int]:
    values = list(ks) if isinstance(ks, Iterable) else []
    if not values:
        raise InputError(f"ks is {ks!r}. Give the numbers of clusters to try, as in range(1, 21).")
    return sorted({whole_number(k, "A value in ks", 1) for k in values})
