"""Everything that a report found, before it is put into words."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cvframework.engine.external import external_problem
from cvframework.index import Index
from cvframework.inputs.labels import read_labels
from cvframework.inputs.partition import Census, read_partition
from cvframework.inputs.weights import read_weights
from cvframework.scores import ByLabel, Scores
from cvframework.selection.choice import KChoice
from cvframework.selection.columns import Caution
from cvframework.selection.ranking import Ranking
from cvframework.selection.verdicts import StabilityScores
from cvframework.stats.of_tables.table import contingency


@dataclass(eq=False, repr=False)
class Study:
    """The results about one clustering. A part that was not done is None."""

    labels: Any  # given, chosen, or the best of several
    truth: Any
    weights: Any
    noise: object
    truth_noise: object
    indices: dict[str, Index] = field(default_factory=dict)  # those of the scores, by name
    choice: KChoice | None = None
    ranking: Ranking | None = None
    internal: Scores | None = None
    external: Scores | None = None
    stability: StabilityScores | None = None
    cautions: list[Caution] = field(default_factory=list)  # on columns that decide the clusters
    resampled: bool = False  # whether stability is against subsamples, not references given

    @property
    def pairing(self) -> dict[str, Any]:
        """The arguments that compare the labels with the truth."""
        names = "truth", "labels", "weights", "noise", "truth_noise"
        return {name: getattr(self, name) for name in names}

    @cached_property
    def census(self) -> Census:
        labels = read_labels(self.labels, "labels")
        return read_partition(labels, read_weights(self.weights, len(labels.codes)), self.noise)[1]

    @property
    def k(self) -> int:
        return len(self.census.sizes)

    @cached_property
    def main_classes(self) -> dict[Any, tuple[Any, float]]:
        """Each cluster's commonest class, None if that is noise, and its share of the cluster."""
        if self.truth is None:
            return {}
        table = external_problem(**self.pairing).value(contingency)
        cells = table.clusters.best_cell(table.cells.points)[: len(table.clusters.names)]
        shares = (table.cells.points / table.clusters.size_at_cell)[cells]
        classes = ByLabel(table.clusters.names, table.classes.name_at(cells))
        return dict(zip(classes, zip(classes.values(), shares.tolist(), strict=True), strict=True))
