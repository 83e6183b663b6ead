"""One way to call a clusterer, whether it is a name, an estimator or a function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Self, TypeVar

import numpy as np

from cvframework.arrays import Matrix
from cvframework.engine.sweep import as_dense
from cvframework.errors import InputError, suggest, whole_number
from cvframework.inputs.alignment import check_length
from cvframework.inputs.data import read_data
from cvframework.inputs.labels import read_labels
from cvframework.inputs.lazy import check_in_memory
from cvframework.metrics.choice import MetricLike
from cvframework.runtime.threads import parallel_map
from cvframework.selection.coordinates import coordinates, dequantised
from cvframework.selection.estimators import fit_labels, fresh_copy, is_pairwise, unwrap, with_k
from cvframework.selection.named import NAMED

T = TypeVar("T")
AUTO = "auto"


@dataclass(frozen=True)
class Clusterer:
    # Labels of the points for each k, given a seed. A k of None is the clusterer's own.
    fit: Callable[[Matrix, Sequence[Any], int], dict[Any, Any]]
    pairwise: bool = False  # whether its input has a column for each row
    threads: int | None = None

    def __call__(self, points: Matrix, ks: Sequence[Any], seed: int) -> dict[Any, Any]:
        # One thread for each fit: the result is then repeatable, and fits can run side by side.
        with _native_pools().select(user_api="openmp").limit(limits=1):
            labelings = self.fit(points, ks, seed)
        for labels in labelings.values():
            count = len(read_labels(labels, "The clusterer's result").codes)
            check_length("The clusterer's result", count, "its data", points.shape[0])
        return labelings

    def repeat(self, trial: Callable[[np.random.Generator], T], runs: int, seed: int) -> list[T]:
        """`trial` of a random stream for each run. The result does not depend on the threads."""
        streams = np.random.default_rng(seed).spawn(whole_number(runs, "runs", 1))
        return side_by_side(trial, streams, self.threads)


class Chosen(str):
    """A clusterer's name, with all that is needed to cluster the same data in the same way."""

    clusterer: Any
    metric: MetricLike
    aside: list[int]  # the positions of the columns that were defused
    k: int

    @classmethod
    def of(cls, name: str, clusterer: Any, metric: MetricLike, aside: list[int], k: int) -> Self:
        chosen = cls(name)
        chosen.clusterer, chosen.metric, chosen.aside, chosen.k = clusterer, metric, aside, k
        return chosen


def side_by_side(fit: Callable[[Any], T], items: Sequence[Any], most: int | None = None) -> list[T]:
    # Estimators set and restore the BLAS limit themselves, which threads would interleave.
    with _native_pools().limit(limits=1 if len(items) > 1 else None):
        return parallel_map(fit, items, label="Clustering", most=most)


def transformed(data: Any, clusterer: Any, seed: int) -> tuple[Any, Any]:
    """The data after a pipeline's other steps, with any columns defused, and the last step."""
    check_in_memory(data, "data")  # a pipeline would load it
    if whole_number(seed, "seed", 0) >= 2**32:
        raise InputError(f"seed is {seed}. Give one below 2**32, as scikit-learn requires.")
    if isinstance(clusterer, Chosen):
        data, last = transformed(data, clusterer.clusterer, seed)
        return defused(data, clusterer.aside), last
    steps, last = unwrap(clusterer)
    for step in steps:
        data = fresh_copy(step, seed).fit_transform(data)
    return data, last


def defused(data: Any, columns: list[int]) -> Any:
    """These columns can then split nothing by their steps: a flag goes, and a count is blurred."""
    if not columns:
        return data
    matrix = as_dense(read_data(data)).copy()
    flags = [column for column in columns if len(np.unique(matrix[:, column])) == 2]
    matrix[:, columns] = dequantised(matrix[:, columns])
    return np.delete(matrix, flags, axis=1)


def read_clusterer(data: Any, clusterer: Any, seed: int) -> tuple[Matrix, Clusterer]:
    """The points as the clusterer sees them, and the clusterer."""
    metric = clusterer.metric if isinstance(clusterer, Chosen) else "euclidean"
    data, clusterer = transformed(data, clusterer, seed)
    if isinstance(clusterer, str):
        if clusterer == AUTO:
            raise InputError(
                f"The clusterer {AUTO!r} is for choose_k. Give the .clusterer of its result."
            )
        if clusterer not in NAMED:
            raise InputError(
                f"There is no clusterer {clusterer!r}.{suggest(clusterer, NAMED)} Give one of "
                f"{', '.join(NAMED)}, an estimator, or a function of (data, k)."
            )
        return coordinates(data, metric), Clusterer(partial(_fit_named, clusterer))
    if clusterer is None:
        raise InputError(
            "clusterer is None, as after choose_k among given labelings. Give the method that made "
            "them: a name, an estimator or a function."
        )
    if isinstance(clusterer, type):
        raise InputError(f"clusterer is a class. Give an instance: {clusterer.__name__}().")
    if hasattr(clusterer, "fit") or hasattr(clusterer, "fit_predict"):
        fit = partial(_fit_estimator, clusterer)
        return read_data(data), Clusterer(fit, is_pairwise(clusterer))
    if callable(clusterer):
        # A function may share a model or a random stream between calls, so it gets one thread.
        return read_data(data), Clusterer(partial(_fit_function, clusterer), threads=1)
    raise InputError(
        f"clusterer is a {type(clusterer).__name__}. Give one of {', '.join(NAMED)}, an estimator, "
        "or a function that returns labels."
    )


def own_k(clusterer: Any, k: int | None) -> int | None:
    """`k`, or else the one that was chosen with the clusterer."""
    return clusterer.k if k is None and isinstance(clusterer, Chosen) else k


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**31))


def _fit_named(name: str, points: Matrix, ks: Sequence[Any], seed: int) -> dict[Any, Any]:
    if None in ks:
        raise InputError(f"The clusterer {name!r} needs the number of clusters. Pass k=3, say.")
    return NAMED[name](points, ks, seed)


def _fit_estimator(estimator: Any, points: Matrix, ks: Sequence[Any], seed: int) -> dict[Any, Any]:
    models = {k: with_k(fresh_copy(estimator, seed), k) for k in ks}
    # Some estimators refuse to make one cluster.
    single = np.zeros(points.shape[0], np.intp)
    return {k: single if k == 1 else fit_labels(models.pop(k), points.copy()) for k in ks}


def _fit_function(function: Any, points: Matrix, ks: Sequence[Any], seed: int) -> dict[Any, Any]:
    from inspect import signature

    def labels(*k: int) -> Any:
        try:
            signature(function).bind(points, *k)
        except TypeError as error:
            fix = "Give a function of (data, k)." if k else "If it takes k, pass k=3, say."
            raise InputError(f"clusterer cannot be called: {error}. {fix}") from None
        return np.zeros(points.shape[0], np.intp) if k == (1,) else function(points.copy(), *k)

    return {k: labels() if k is None else labels(k) for k in ks}


@cache
def _native_pools() -> Any:
    import sklearn.cluster  # noqa: F401  (only libraries that are loaded can be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
