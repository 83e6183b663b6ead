"""Puts one index to the test: scores cases, searches them for a counterexample and shows it."""

import math
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from cvframework.errors import InputError, UndefinedIndexError, whole_number
from cvframework.index import Index
from cvframework.passes import tiles
from cvframework.selection.choosing import choose_k
from cvframework.testing import snippets
from cvframework.testing.case import Case
from cvframework.testing.corpus import corpus, ordinary
from cvframework.testing.findings import Counterexample, Finding
from cvframework.testing.shrinking import shrink

TRIES = 300
KS = range(1, 6)  # for a rule that needs a clusterer


@dataclass(frozen=True)
class Failure:
    """Why a property fails, and the cases or the lines of code that show it."""

    reason: str
    shown: tuple[Case | str, ...]


# A test of one case: True if the property holds, None if the case cannot tell.
Outcome: TypeAlias = Failure | bool | None
Test: TypeAlias = Callable[[Case], Outcome]


@contextmanager
def small_tiles(side: int = 3) -> Iterator[None]:
    """Cut the distances into small tiles, so that a few points exercise a reducer's merging."""
    usual, tiles.SIDE = tiles.SIDE, side
    try:
        yield
    finally:
        tiles.SIDE = usual


class Trial:
    def __init__(
        self, index: Index, tries: int = TRIES, seed: int = 0, *, minimal: bool = True
    ) -> None:
        self.index = index
        self.tries, self.seed = whole_number(tries, "tries", 1), whole_number(seed, "seed", 0)
        self.minimal = minimal  # whether to shrink a counterexample
        self.errors: dict[Case, Exception] = {}
        self._scores: dict[Case, float] = {}

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        cases = corpus(self.index.kind, self.tries, self.seed)
        if self.index.kind == "relative" and all(math.isnan(self.score(each)) for each in cases):
            # A rule that clusters data of its own takes a clusterer, and far longer.
            blobs = ordinary("internal", self.tries // 15 + 6, self.seed, sizes=(12, 24))
            return tuple(case.with_partitions() for case in blobs)
        return cases

    def score(self, case: Case) -> float:
        """NaN where the index is undefined or raises."""
        if (value := self._scores.get(case)) is None:
            try:
                value = self._call(case)
            except Exception as error:
                value, self.errors[case] = math.nan, error.with_traceback(None)
            self._scores[case] = value
        return value

    def crashed(self, case: Case) -> bool:
        self.score(case)
        return not isinstance(self.errors.get(case), UndefinedIndexError | InputError | None)

    def search(self, test: Test, cases: Iterable[Case] | None = None) -> Finding:
        """Try the cases until one fails."""
        tries = 0
        for case in self.cases if cases is None else cases:
            outcome = test(case)
            tries += outcome is not None
            if isinstance(outcome, Failure):
                return self.refute(self._shrunk(test, case, outcome), tries)
        return Finding(tries)

    def _shrunk(self, test: Test, case: Case, failure: Failure) -> Failure:
        def gaps(failure: Failure) -> int:
            return sum(each in self.errors for each in failure.shown)

        def fails(simpler: Case) -> bool:
            nonlocal failure
            outcome = test(simpler)
            # Two values that differ say more than a value and an undefined one.
            if isinstance(outcome, Failure) and gaps(outcome) <= gaps(failure):
                failure = outcome
            return failure is outcome

        if self.minimal:
            shrink(case, fails)
        return failure

    def refute(self, failure: Failure, tries: int) -> Finding:
        # A crash would end the pasted code, so it comes last.
        shown = sorted(
            failure.shown, key=lambda each: isinstance(each, Case) and self.crashed(each)
        )
        lines = [each if isinstance(each, str) else self._code(each) for each in shown]
        return Finding(tries, Counterexample(failure.reason, self._preamble + "\n".join(lines)))

    def describe(self, case: Case) -> str:
        """The score of a case, or what was raised in its place."""
        value, error = self.score(case), self.errors.get(case)
        return " ".join(f"{type(error).__name__}: {error}".split()) if error else repr(value)

    @cached_property
    def _preamble(self) -> str:
        return snippets.preamble(self.index)

    def _needs_clusterer(self, case: Case) -> bool:
        return self.index.kind == "relative" and not case.partitions

    def _call(self, case: Case) -> float:
        with warnings.catch_warnings(action="ignore"):  # awkward input makes libraries talk
            if self._needs_clusterer(case):
                return choose_k(case.points, "ward", KS, indices=[self.index]).k
            with small_tiles(max(3, len(case) // 3) if case.tiled else tiles.SIDE):
                return self.index(**case.arguments(self.index.kind))

    def _code(self, case: Case) -> str:
        call = snippets.call("index", case.arguments(self.index.kind))
        if self._needs_clusterer(case):
            data = snippets.literal(case.points)
            call = f"cvf.choose_k({data}, 'ward', {KS}, indices=[index]).k"
        line = f"print({call})  # {self.describe(case)}"
        if isinstance(self.errors.get(case), UndefinedIndexError):
            handler = "except cvf.UndefinedIndexError as reason:\n    print(reason)"
            line = f"try:\n{textwrap.indent(line, '    ')}\n{handler}"
        if case.tiled:
            context = f"with small_tiles({max(3, len(case) // 3)}):\n"
            imports = "from cvframework.testing import small_tiles\n"
            return imports + context + textwrap.indent(line, "    ")
        return line
