"""Tests the traits that an index declares, and what every index must do."""

import textwrap
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeAlias

from cvframework import registry
from cvframework.display import html_table, text_table
from cvframework.errors import InputError, suggest
from cvframework.index import Index
from cvframework.scores import ByIndex
from cvframework.testing import baseline, changes, properties, scrambling
from cvframework.testing.findings import SHOWN, Counterexample, Finding
from cvframework.testing.properties import unchanged
from cvframework.testing.trial import TRIES, Trial

Claim: TypeAlias = Callable[[Trial], Finding]

# The traits that are True or False. False is a claim too: that a counterexample exists.
YES_OR_NO: dict[str, Claim] = {
    "symmetric": partial(unchanged, change=changes.swap, words="swapping the two sides"),
    "chance_corrected": properties.zero_by_chance,
    "shift_invariant": partial(unchanged, change=changes.shift, words="shifting the data"),
    "scale_invariant": partial(unchanged, change=changes.scale, words="scaling the data"),
    "rotation_invariant": partial(unchanged, change=changes.rotate, words="rotating the data"),
}
EXTRA_SEEDS = range(5)  # searched as well, before saying that there is no such counterexample


class Report(ByIndex[Finding]):
    """The finding for each claim of one index. It prints as a table."""

    def __init__(self, index: Index, findings: Mapping[str, Finding]) -> None:
        super().__init__(findings, {})
        self.index = index

    @property
    def passed(self) -> bool:
        return not any(finding.refuted for finding in self.values())

    def explanation(self) -> str:
        """Each refuted claim with its counterexample."""
        return "\n\n".join(
            explain(self.index.name, self._heading(claim), finding.counterexample)
            for claim, finding in self.items()
            if finding.counterexample
        )

    def _heading(self, claim: str) -> str:
        traits = self.index.traits
        return f"{claim}={traits[claim]!r}" if claim in traits else claim

    def _columns(self) -> dict[str, list[str]]:
        verdicts = [finding.verdict for finding in self.values()]
        return {self.index.name: list(map(self._heading, self)), "verdict": verdicts}

    def __repr__(self) -> str:
        return text_table(self._columns())

    def _repr_html_(self) -> str:
        return html_table(self._columns())


def check_index(
    index: str | Index, *, only: str | Iterable[str] = (), tries: int = TRIES, seed: int = 0
) -> Report:
    """Test an index, and raise `AssertionError` with a minimal counterexample if a claim is false.

    Args:
        index: an index or its name.
        only: the claims to test, such as "bounds" or "row_order". By default, all of them.
        tries: how many cases to draw. The smallest cases are tried besides.
        seed: decides which cases are drawn.
    """
    __tracebackhide__ = True
    return assert_passed(examine(Trial(registry.get(index), tries, seed), only))


def assert_passed(report: Report) -> Report:
    __tracebackhide__ = True
    if not report.passed:
        raise AssertionError(report.explanation())
    return report


def examine(trial: Trial, only: str | Iterable[str] = ()) -> Report:
    known = claims(trial.index)
    findings = {}
    for name in ([only] if isinstance(only, str) else list(only)) or known:
        if name not in known:
            raise InputError(
                f"{trial.index.name} makes no claim {name!r}.{suggest(name, known)} "
                f"Its claims: {', '.join(known)}."
            )
        findings[name] = properties.unless_untested(known[name](trial))
    return Report(trial.index, findings)


def claims(index: Index) -> dict[str, Claim]:
    """What there is to test of an index, by name."""
    kind, traits = index.kind, index.traits
    found: dict[str, Claim] = {"defined": properties.has_values, "bounds": properties.within_bounds}

    def same_after(name: str, change: changes.Change, words: str, step: int = 1) -> None:
        found[name] = lambda trial: unchanged(trial, change, words, trial.cases[::-step][::-1])

    same_after("row_order", changes.reorder, "reordering the rows")
    if kind != "hierarchical":
        same_after("label_names", changes.rename, "renaming the labels")
    if kind in ("external", "internal"):
        found["weights"] = properties.honours_weights
    if "shift_invariant" in traits:
        same_after("float_type", changes.narrow, "passing float32", step=4)
    if "distances" in index.statistics:
        same_after("tile_size", changes.tile, "using smaller tiles of distances", step=6)
    if kind == "stability":
        same_after("reference_order", changes.reorder_references, "reordering the references")
    if kind == "relative":
        found["given_k"] = properties.picks_a_given_k
    elif index.best:
        found["best"] = scrambling.right_direction
    if traits.get("identical") is not None:
        found["identical"] = _identical_is_best
    for trait, claim in YES_OR_NO.items():
        if traits.get(trait) is not None:
            found[trait] = claim if traits[trait] else partial(_has_witness, claim)
    if index.drifts_with_k is not None and kind not in ("hierarchical", "relative"):
        found["drifts_with_k"] = partial(baseline.drifts_as_claimed, claim=index.drifts_with_k)
    return found


def explain(name: str, claim: str, counterexample: Counterexample) -> str:
    """Code that can be pasted whole, with the words as its first comment."""
    heading = textwrap.wrap(f"{name}: {claim} is refuted: {counterexample.reason}.", 98)
    return "\n".join([*(f"# {line}" for line in heading), counterexample.code]).rstrip()


def _identical_is_best(trial: Trial) -> Finding:
    value, best = trial.index.traits["identical"], trial.index.best
    found = properties.identical_gives(trial, value)
    if best and not found.refuted:
        beaten = properties.never_beats(trial, value, best)
        return beaten if beaten.refuted else found
    return found


def _has_witness(opposite: Claim, trial: Trial) -> Finding:
    tries = 0
    others = [(max(TRIES, trial.tries), seed) for seed in EXTRA_SEEDS]
    for count, seed in dict.fromkeys([(trial.tries, trial.seed), *others]):
        found = opposite(Trial(trial.index, count, seed, minimal=False))
        tries += found.tries
        if found.refuted:
            return Finding(tries, note=SHOWN)
    reason = f"nothing in {tries:,} tries shows it. Declare True, or None for no claim"
    return Finding(tries, Counterexample(reason) if tries else None)
