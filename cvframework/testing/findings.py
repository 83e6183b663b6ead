"""What a check or an audit says about one property of one index."""

from dataclasses import dataclass

SHOWN = "shown by an example"


@dataclass(frozen=True)
class Counterexample:
    reason: str
    code: str = ""  # runs when pasted, and prints the values that the reason speaks of


@dataclass(frozen=True)
class Finding:
    """`tries` counts the cases on which the property could be tested."""

    tries: int
    counterexample: Counterexample | None = None
    note: str = ""

    @property
    def refuted(self) -> bool:
        return self.counterexample is not None

    @property
    def verdict(self) -> str:
        if self.counterexample:
            return "refuted"
        if self.note or not self.tries:
            return self.note or "untested: the index had no value"
        return f"no counterexample in {self.tries:,} {'try' if self.tries == 1 else 'tries'}"
