"""Compares a clustering with classes, a batch at a time."""

from typing import Any, Self

from cvframework.accumulators.base import Accumulator, has_no_rows
from cvframework.engine.batches import TableCounts
from cvframework.engine.external import counted_problem
from cvframework.engine.run import score
from cvframework.index import ExternalIndex
from cvframework.registry import IndicesLike, select
from cvframework.scores import Scores
from cvframework.scoring import DEFAULT_EXTERNAL


class ExternalAccumulator(Accumulator[TableCounts]):
    """Gives the scores of `compare` for all the batches that it has seen, in any order.

    It holds the non-zero cells of the contingency table. A pickle of it is for passing between
    processes that run the same version: it is not a format to store.
    """

    def __init__(self, noise: object = "auto", truth_noise: object = "auto") -> None:
        super().__init__(noise=noise, truth_noise=truth_noise)

    def update(self, truth: Any, labels: Any, *, weights: Any = None) -> Self:
        """Take in some rows. A bad batch raises `InputError` and changes nothing."""
        if not has_no_rows(truth, labels, weights):
            self._add(TableCounts.of(truth, labels, weights, **self._options))
        return self

    def scores(self, indices: IndicesLike = None) -> Scores:
        """The scores so far. Noise is decided here, on all the labels."""
        chosen = select(indices, ExternalIndex, DEFAULT_EXTERNAL)
        return score([counted_problem(self._total())], chosen)[0]
