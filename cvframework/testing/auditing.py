"""Finds out which properties an index has, whatever it claims."""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from cvframework import registry
from cvframework.display import html_table, printable, text_table
from cvframework.errors import InputError
from cvframework.files.writing import csv_text
from cvframework.index import Index
from cvframework.runtime.progress import progress
from cvframework.scores import ByIndex
from cvframework.testing import probes, scrambling
from cvframework.testing.check import YES_OR_NO, Claim, claims, explain
from cvframework.testing.findings import Finding
from cvframework.testing.trial import TRIES, Trial


class Audit(ByIndex[Mapping[str, Finding]]):
    """`audit[index][property]` is a `Finding`. It prints as a table, with a column per index."""

    def __init__(self, found: Mapping[Index, Mapping[str, Finding]], tries: int, seed: int) -> None:
        super().__init__({i.name: found[i] for i in found}, {i.name: i.aliases for i in found})
        self.tries, self.seed = tries, seed

    @property
    def caption(self) -> str:
        """All that it takes to get the same table again."""
        from importlib.metadata import version

        versions = ", ".join(f"{n} {version(n)}" for n in ("cvframework", "hypothesis", "numpy"))
        return f"Seed {self.seed}, {self.tries} drawn cases; {versions}."

    def counterexamples(self) -> str:
        """The code behind each "refuted"."""
        return "\n\n".join(
            explain(name, f'"{row}"', finding.counterexample)
            for name, findings in self.items()
            for row, finding in findings.items()
            if finding.counterexample
        )

    def to_markdown(self, *, counterexamples: bool = True) -> str:
        header, *rows = self._rows()
        lines = [map(_markdown_text, header), ["---"] * len(header)]
        lines += [map(_markdown_text, row) for row in rows]
        parts = ["\n".join(f"| {' | '.join(line)} |" for line in lines), self.caption]
        if counterexamples and (code := self.counterexamples()):
            fence = "```" + "`" * max(map(len, re.findall("`+", code)), default=0)
            parts.append(f"{fence}python\n{code}\n{fence}")
        return "\n\n".join(parts) + "\n"

    def to_csv(self, *, counterexamples: bool = True) -> str:
        header, *rows = self._rows()
        for name, findings in self.items() if counterexamples else ():
            header.append(f"counterexample for {name}")
            for row in rows:
                found = findings.get(row[0], Finding(0)).counterexample
                row.append(explain(name, f'"{row[0]}"', found) if found else "")
        return csv_text(header, rows)

    def _rows(self) -> list[list[str]]:
        names = dict.fromkeys(row for findings in self.values() for row in findings)
        return [["property", *self]] + [
            [row, *(found[row].verdict if row in found else "" for found in self.values())]
            for row in names
        ]

    def _columns(self) -> dict[str, list[str]]:
        return {heading: cells for heading, *cells in zip(*self._rows(), strict=True)}

    def __repr__(self) -> str:
        return f"{text_table(self._columns())}\n\n{self.caption}"

    def _repr_html_(self) -> str:
        return f"{html_table(self._columns())}<p>{self.caption}</p>"


def audit(
    *indices: str | Index | Iterable[str | Index], tries: int = TRIES, seed: int = 0
) -> Audit:
    """Look for a counterexample to each property that an index of that kind might have.

    Args:
        indices: indices or their names, one by one or in a list.
        tries: how many cases to draw. The smallest cases are tried besides.
        seed: decides which cases are drawn.
    """
    groups = [each if isinstance(each, Iterable) else [each] for each in indices]
    flat = [each for group in groups for each in ([group] if isinstance(group, str) else group)]
    if not flat:
        raise InputError("indices is empty. Name an index to audit.")
    chosen = registry.select(list(map(registry.get, flat)), Index)
    found = {}
    with progress(len(chosen), "Audit") as advance:
        for index in chosen:
            trial = Trial(index, tries, seed)
            found[index] = {row: probe(trial) for row, probe in _probes(trial).items()}
            advance()
    return Audit(found, tries, seed)


def _probes(trial: Trial) -> dict[str, Claim]:
    kind, basics = trial.index.kind, claims(trial.index)
    rows: dict[str, Claim] = {"has values, never raises": basics["defined"]}
    rows["ignores row order"] = basics["row_order"]
    if "label_names" in basics:
        rows["ignores label names"] = basics["label_names"]
    rows["observed range"] = probes.observed_range
    if "shift_invariant" in trial.index.traits:
        for change in "shift", "scale", "rotation":
            rows[f"{change} invariant"] = YES_OR_NO[f"{change}_invariant"]
    if kind == "external":
        rows["symmetric"] = YES_OR_NO["symmetric"]
        rows["triangle inequality"] = probes.triangle_inequality
        rows["constant baseline under chance"] = probes.constant_baseline
        rows["zero baseline under chance"] = YES_OR_NO["chance_corrected"]
    if kind in ("external", "stability"):
        rows["constant on identical partitions"] = probes.constant_on_identical
    if kind == "relative":
        return rows

    best = trial.index.best or scrambling.apparent_direction(trial)
    words = {"max": "higher", "min": "lower", None: "neither"}[best]
    rows["better scores are"] = lambda _: Finding(0, note=words)
    return rows | (_directed_probes(kind, best) if best else {})


def _directed_probes(kind: str, best: str) -> dict[str, Claim]:
    rows: dict[str, Claim] = {}
    if kind == "external":
        on_identical = partial(probes.best_on_identical, best=best)
        worsens = partial(probes.worsens, best=best)
        rows["best on identical partitions"] = partial(on_identical, only=False)
        rows["best only on identical partitions"] = partial(on_identical, only=True)
        rows["worse with each split of a class"] = partial(worsens, step=probes.split_further)
        rows["worse with each merge of classes"] = partial(worsens, step=probes.merge_further)
    if kind == "internal":
        improves = partial(probes.improves, best=best)
        rows["better as clusters tighten"] = partial(improves, move=probes.tighter)
        rows["better as clusters move apart"] = partial(improves, move=probes.farther_apart)
    rows["worse as rows are scrambled"] = partial(scrambling.worsens_with_scrambling, best=best)
    if kind != "hierarchical":
        rows["no bias toward many clusters"] = partial(probes.unbiased, best=best, many=True)
        rows["no bias toward few clusters"] = partial(probes.unbiased, best=best, many=False)
    return rows


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
