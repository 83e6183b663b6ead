"""Handles estimators in scikit-learn's style, without changing the caller's own."""

from typing import Any

from cvframework.arrays import Matrix
from cvframework.errors import InputError

K_PARAMETERS = ("n_clusters", "n_components", "k")


def unwrap(estimator: Any) -> tuple[list[Any], Any]:
    """The transformers of a pipeline, if it is one, and the estimator at its end."""
    if not hasattr(estimator, "steps"):
        return [], estimator
    *before, last = (step for _, step in estimator.steps)
    inner, final = unwrap(last)
    return [step for step in before if step not in (None, "passthrough")] + inner, final


def fresh_copy(estimator: Any, seed: int) -> Any:
    """An unfitted copy, with `seed` for each random state that is not set."""
    from sklearn.base import clone

    copy = clone(estimator, safe=False)
    if hasattr(copy, "get_params"):
        params = copy.get_params()
        unset = [name for name in params if name.endswith("random_state") and params[name] is None]
        copy.set_params(**dict.fromkeys(unset, seed))
    return copy


def with_k(estimator: Any, k: int | None) -> Any:
    """Set the estimator's number of clusters, unless `k` is None."""
    if k is None:
        return estimator
    for name in K_PARAMETERS:
        if hasattr(estimator, name):
            setattr(estimator, name, k)
            return estimator
    raise InputError(
        f"{type(estimator).__name__} has no n_clusters or n_components, so k cannot be set. "
        "Run it with several settings, and compare the labelings with rank."
    )


def fit_labels(estimator: Any, points: Matrix) -> Any:
    if hasattr(estimator, "fit_predict"):
        return estimator.fit_predict(points)
    estimator.fit(points)
    if hasattr(estimator, "labels_"):
        return estimator.labels_
    if hasattr(estimator, "predict"):
        return estimator.predict(points)
    raise InputError(
        f"{type(estimator).__name__} has no fit_predict, labels_ or predict. Give a clusterer."
    )


def is_pairwise(estimator: Any) -> bool:
    """Whether it takes a square matrix of distances or affinities in place of coordinates."""
    settings = (getattr(estimator, name, None) for name in ("metric", "affinity"))
    return any(isinstance(each, str) and each.startswith("precomputed") for each in settings)
