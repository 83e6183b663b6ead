"""Finds the best of the candidates of `choose_k`, before asking if there are clusters at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cvframework.engine.internal import internal_problems
from cvframework.engine.problem import Problem
from cvframework.engine.run import score
from cvframework.index import Index
from cvframework.scores import Scores
from cvframework.selection.merit import Merit, merit
from cvframework.selection.results import listed
from cvframework.selection.sweeping import Candidate, Sweeper
from cvframework.stats import given
from cvframework.stats.of_landscape.sketch import MOST_ROWS
from cvframework.stats.of_landscape.territories import largest_crumb

DEFAULT_KS = list(range(1, 21))
PROBES = 27, 36, 48, 64  # a named clusterer tries these too, in case there are many clusters
ROWS_PER_PROBE, ROOM = 5, 1.2  # the range goes this many times as far as the best k
HEAD_START = 0.02  # a share of the score: for the first clusterer, and against crumbs


@dataclass(frozen=True, eq=False)
class Contest:
    sweeper: Sweeper
    ks: list[int] | None
    labelings: dict[Candidate, Any]
    referee: Index

    def score(self, keys: list[Candidate], indices: Sequence[Index]) -> list[Scores]:
        return score([self._problems[key] for key in keys], indices)

    @cached_property
    def scores(self) -> dict[Candidate, Scores]:
        """By the referee."""
        keys = list(self.labelings)
        return dict(zip(keys, self.score(keys, [self.referee]), strict=True))

    @cached_property
    def winner(self) -> Candidate:
        return max(self.labelings, key=self._merit)

    @property
    def tried(self) -> list[int]:
        return sorted({key.k for key in self.labelings})

    def has_crumbs(self, key: Candidate) -> bool:
        """Whether any of its clusters is only an outlier or three, in data large enough to tell."""
        sizes = self._problems[key].value(given.census).sizes
        return bool(sizes.min() <= largest_crumb(sizes.sum()))

    def best_of(self, source: Any) -> Candidate | None:
        own = (key for key in self.labelings if key.source == source)
        return max(own, key=self._merit, default=None)

    def sweep(self, source: Any) -> dict[int, Candidate]:
        """By rising k, one clusterer's candidates, or the best of the labelings that were given."""
        keys = [key for key in self.labelings if key.source == source or self.sweeper.given]
        if len({key.k for key in keys}) < len(keys):
            keys = sorted(keys, key=self._merit, reverse=True)[::-1]  # the last of each k stands
        return dict(sorted({key.k: key for key in keys}.items()))

    def gaps(self) -> list[str]:
        """Sentences on the values of k that no clusterer delivered."""
        if self.sweeper.given or not self.ks:
            return []
        most, made = self.sweeper.distinct(self.ks[-1]), self.tried
        notes = []
        if most < self.ks[-1]:
            notes.append(f"No k above {most} was tried: no more rows are distinct.")
        if missed := [k for k in self.ks if k <= most and k not in made]:
            notes.append(f"The clusterer gave no labeling with k = {listed(missed)}.")
        return notes

    @cached_property
    def _problems(self) -> dict[Candidate, Problem]:
        named, sweeper = {repr(key): each for key, each in self.labelings.items()}, self.sweeper
        found = internal_problems(sweeper.data, named, metric=sweeper.metric, noise=sweeper.noise)
        return dict(zip(self.labelings, found, strict=True))

    def _merit(self, key: Candidate) -> Merit:
        found = merit(self.referee, self.scores[key])
        if not found.defined or len(self.sweeper.clusterers) < 2:
            return found
        is_first = key.source == next(iter(self.sweeper.clusterers))
        start = -HEAD_START if self.has_crumbs(key) else HEAD_START if is_first else 0
        return found._replace(value=found.value + start * abs(found.value))


def hold(sweeper: Sweeper, ks: list[int] | None, referee: Index, *, widen: bool) -> Contest:
    """With no `ks`: the given labelings, or the default range, which `widen` lets grow."""

    def among(ks: list[int] | None, labelings: dict[Candidate, Any]) -> Contest:
        # A clusterer that finds its own k may miss what it was asked for.
        inside = {key: each for key, each in labelings.items() if not ks or key.k in ks}
        return Contest(sweeper, ks, inside or labelings, referee)

    if ks or sweeper.given:
        return among(ks, sweeper.candidates(ks))
    if not (widen and sweeper.is_named):
        return among(DEFAULT_KS, sweeper.candidates(DEFAULT_KS))
    scout = sweeper.thinned(MOST_ROWS)  # many clusters are costly to look for in all the rows
    probes = [k for k in PROBES if k * ROWS_PER_PROBE <= len(scout.points)]
    first = Contest(scout, None, scout.candidates(DEFAULT_KS + probes), referee)
    further = list(range(DEFAULT_KS[-1] + 1, round(ROOM * first.winner.k) + 1)) if probes else []
    if scout is not sweeper:
        return among(DEFAULT_KS + further, sweeper.candidates(DEFAULT_KS + further))
    more = sweeper.candidates(further) if further else {}
    return among(DEFAULT_KS + further, first.labelings | more)
