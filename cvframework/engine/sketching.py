"""Draws the sketch of data in memory, once for all of its labelings."""

from functools import cached_property

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.errors import InputError, UndefinedIndexError
from cvframework.inputs.partition import Census
from cvframework.metrics import Points
from cvframework.metrics.choice import Fit
from cvframework.stats.of_landscape.landscape import Landscape, survey
from cvframework.stats.of_landscape.sketch import (
    Sketch,
    all_distances,
    draw,
    priorities,
    sketch_size,
)


class Sketcher:
    def __init__(
        self, points: Points, fit: Fit, weights: Floats | None, priority: Floats | None = None
    ) -> None:
        self.points, self.fit, self.weights, self.priority = points, fit, weights, priority
        self.censuses: list[Census] = []  # of every labeling, before any is sketched

    def __call__(self, codes: Ints, kept: Ints | None) -> Sketch:
        """From the clusters of the rows `kept`. The other rows are noise, or weigh nothing."""
        rows = self._sample[0]
        if kept is None:
            codes = codes[rows]
        else:
            places = np.searchsorted(kept, rows).clip(max=len(kept) - 1)
            codes = np.where(kept[places] == rows, codes[places], -1)
        return Sketch(codes, self._with_noise if codes.min() < 0 else lambda: self._landscape)

    @cached_property
    def _sample(self) -> tuple[Ints, Floats]:
        weights = np.ones(len(self.points)) if self.weights is None else self.weights
        priority = priorities(weights) if self.priority is None else self.priority
        return draw(priority, weights, sketch_size(*self.censuses))

    @cached_property
    def _landscape(self) -> Landscape:
        rows, weights = self._sample
        points = self.points.only(rows)
        return survey(all_distances(points.take(slice(None)), self.fit(points, weights)), weights)

    def _with_noise(self) -> Landscape:
        """Rows that the metric refuses may be labelled as noise, which other indices never read."""
        try:
            return self._landscape
        except InputError as error:
            raise UndefinedIndexError(f"it reads the noise too, and {error}") from None
