"""Any index as the `scoring=` of scikit-learn's searches."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cvframework.errors import InputError
from cvframework.index import ExternalIndex, Index, InternalIndex
from cvframework.inputs.data import is_sparse
from cvframework.metrics.choice import MetricLike
from cvframework.registry import get
from cvframework.scoring import compare, evaluate
from cvframework.selection.estimators import fit_labels, fresh_copy, is_pairwise, unwrap
from cvframework.selection.judging import JUDGE
from cvframework.selection.merit import merit


@dataclass(frozen=True)
class Scorer:
    index: Index
    metric: MetricLike
    noise: object
    truth_noise: object
    space: str

    def __call__(self, estimator: Any, X: Any, y: Any = None) -> float:
        if isinstance(self.index, ExternalIndex) and y is None:
            raise InputError(f"{self.index.name} needs the true classes. Pass them to fit as y.")
        steps, final = unwrap(estimator)
        seen = X
        for step in steps:
            # A step such as t-SNE can only embed the rows that it is fitted on.
            transform = getattr(step, "transform", None) or fresh_copy(step, 0).fit_transform
            seen = transform(seen)
        if hasattr(final, "predict"):
            labels = final.predict(seen)
        else:  # its labels_ are those of the training rows, which these may not be
            if is_pairwise(final):
                _check_among_own_rows(seen)
            labels = fit_labels(fresh_copy(final, 0), seen)

        if isinstance(self.index, ExternalIndex):
            scores = compare(y, labels, self.index, noise=self.noise, truth_noise=self.truth_noise)
        else:
            data = X if self.space == "input" else seen
            metric = _metric_of(final) if is_pairwise(final) and data is seen else self.metric
            scores = evaluate(data, labels, self.index, metric=metric, noise=self.noise)
        found = merit(self.index, scores)
        return found.value if found.covers_enough else -math.inf


def _check_among_own_rows(matrix: Any) -> None:
    """A search gives a pairwise clusterer's scorer the test rows by the training rows."""
    rows, columns = np.shape(matrix)
    if rows != columns or not (is_sparse(matrix) or np.allclose(matrix, np.transpose(matrix))):
        raise InputError(
            "The clusterer takes a precomputed matrix, and a held-out fold has none among its own "
            "rows. Fit and score on all rows: cv=[(rows, rows)], with rows = np.arange(len(X))."
        )


def _metric_of(pairwise_estimator: Any) -> str:
    if getattr(pairwise_estimator, "affinity", None) == "precomputed":
        raise InputError(
            "The clusterer takes affinities, and an internal index needs distances or coordinates. "
            "Score it by an external index, or make the labelings and compare them with rank."
        )
    return "precomputed"


def scorer(
    index: str | Index = JUDGE,
    *,
    metric: MetricLike = "euclidean",
    noise: object = "auto",
    truth_noise: object = "auto",
    space: Literal["transformed", "input"] = "transformed",
) -> Scorer:
    """A `scoring=` for `GridSearchCV`, `cross_val_score` and their like. Greater is better.

    An index that is best when low is negated. A candidate whose score is undefined, or that calls
    most points noise, gets minus infinity. A clusterer without `predict` is fitted again on the
    rows that are scored.

    Parameters
    ----------
    index : str or Index
        An internal index, or an external one, which takes `y` as the truth.
    metric, noise, truth_noise
        As for `evaluate` and `compare`.
    space : {"transformed", "input"}
        Where an internal index measures a pipeline's clusters: in what its last step sees, or in
        its input, which is the fair choice when the search varies the earlier steps.

    Returns
    -------
    callable
        A function of an estimator, X and y.
    """
    chosen = get(index)
    if not isinstance(chosen, ExternalIndex | InternalIndex):
        raise InputError(f"{chosen.name} is {chosen.kind}. Give an internal or external index.")
    if not chosen.best:
        raise InputError(f"{chosen.name} has no better direction. Give an index that has one.")
    if space not in ("transformed", "input"):
        raise InputError(f"space is {space!r}. Give 'transformed' or 'input'.")
    return Scorer(chosen, metric, noise, truth_noise, space)
