"""Clusterings in order, with the reasons in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from cvframework.index import Index
from cvframework.scores import Scores
from cvframework.selection.judging import JUDGE, contrast
from cvframework.selection.merit import LEAST_COVERAGE
from cvframework.selection.results import Explained, listed, plain


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Explained):
    """Clusterings from best to worst. Each mapping from a clustering's name is in that order."""

    scores: dict[Any, Scores]
    clusters: dict[Any, int]  # how many each has, not counting noise
    consensus: dict[Any, float]  # its mean place in the vote, from 1
    ranks: dict[str, dict[Any, float]]  # by index: each one's place, with ties sharing the mean
    votes: dict[str, float]  # by index: its weight, 0 if it had no say
    parts: dict[Any, Scores] = field(default_factory=dict)  # what its plausibility is made of
    # The rivals that are too close to call and really differ from `best`, with their agreement.
    close: dict[Any, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # the reasons in words

    @property
    def judge(self) -> str | None:
        """The index that decided alone, or None after a vote."""
        voters = [index for index, weight in self.votes.items() if weight]
        return voters[0] if len(voters) == 1 else None

    @property
    def order(self) -> list[Any]:
        return list(self.consensus)

    @property
    def best(self) -> Any:
        return self.order[0]

    @property
    def tied(self) -> list[Any]:
        """`best`, and any others that share the first place."""
        first = self.consensus[self.best]
        return [name for name, place in self.consensus.items() if place - first < 1e-9]

    @property
    def winners(self) -> dict[str, Any]:
        """Each index's own first choice. Of equal ones, the highest in the consensus."""
        return {index: min(ranks, key=ranks.__getitem__) for index, ranks in self.ranks.items()}

    @property
    def disagreements(self) -> dict[str, Any]:
        """The winners that are not `best`, of the indices that voted."""
        return {i: name for i, name in self.winners.items() if self.votes[i] and name != self.best}

    def to_dict(self) -> dict[str, Any]:
        """Everything, in the types of strict JSON."""
        fields = "best tied close judge order consensus scores parts clusters ranks votes winners"
        fields += " disagreements notes"
        found = {name: getattr(self, name) for name in fields.split()}
        found["coverage"] = {name: scores.coverage for name, scores in self.scores.items()}
        found["undefined"] = {name: scores.undefined for name, scores in self.scores.items()}
        return dict(plain(found))

    def _parts(self) -> tuple[str, dict[str, list[Any]], list[str]]:
        rows = list(self.scores.values())
        columns: dict[str, list[Any]] = {
            "clustering": list(map(str, self.order)),
            "k": list(self.clusters.values()),
            "mean place": [round(place, 2) for place in self.consensus.values()],
        }
        if any(scores.coverage < 1 for scores in rows):
            columns["coverage"] = [f"{scores.coverage:.1%}" for scores in rows]
        for index, best in rows[0].best.items():
            heading = f"{index} ({'higher' if best == 'max' else 'lower'})" if best else index
            columns[heading] = [scores[index] for scores in rows]
        tie = ", in a tie" if len(self.tied) > 1 else ""
        tie = ", but it is too close to call" if self.close else tie
        return f"Best: {self.best}{tie}.", columns, self.notes


def explain(ranking: Ranking, indices: Sequence[Index]) -> list[str]:
    """Sentences on ties, disagreements, abstentions and noise."""
    tied = ranking.tied
    notes = [f"It is a tie between {listed(tied)}."] if len(tied) > 1 else []
    if len(indices) > 1 or ranking.parts:
        notes += _decision(ranking)
    for rival in dict.fromkeys(ranking.disagreements.values()):
        backers = [index for index, name in ranking.disagreements.items() if name == rival]
        notes.append(f"{rival} comes first by {listed(backers)}.")

    drifting = [i.name for i in indices if i.drifts_with_k and i.name in ranking.ranks]
    has_say = not ranking.judge or ranking.judge in drifting
    if drifting and has_say and len(set(ranking.clusters.values())) > 1:
        if len(drifting) < len(ranking.ranks):
            notes.append(f"No vote across different k, for drifting with k: {listed(drifting)}.")
        else:
            notes.append(
                f"This order may only reflect k, since every index here drifts with it: "
                f"{listed(drifting)}. Add one that does not, or use choose_k."
            )
    if silent := [index.name for index in indices if index.name not in ranking.ranks]:
        notes.append(f"No vote, for having no direction or no value: {listed(silent)}.")

    for name, scores in ranking.scores.items():
        if scores.coverage < 1:
            cost = (
                "puts it after the others"
                if scores.coverage < LEAST_COVERAGE
                else "counts against it"
            )
            notes.append(
                f"{name} calls {1 - scores.coverage:.1%} of the points noise, which {cost}."
            )
        if missing := [index for index in scores.undefined if index in ranking.ranks]:
            why = scores.undefined[missing[0]]
            notes.append(f"{name} is last where it has no score: {listed(missing)} ({why}).")
    return notes


def _decision(ranking: Ranking) -> list[str]:
    """Which index decided, which rivals it cannot tell from the best, and why the next one lost."""
    if not (judge := ranking.judge):
        return []
    best, notes = ranking.best, [f"{judge} decides."]
    values = {name: scores[judge] for name, scores in ranking.scores.items()}
    notes += [
        f"{name} is too close to call: it scores {values[name]:.3f} against {values[best]:.3f}, "
        f"and is a different clustering (adjusted Rand {agreement:.2f} with {best})."
        for name, agreement in ranking.close.items()
    ]
    others = (name for name in ranking.parts if name not in ranking.tied)
    rival = next(iter(ranking.close), next(others, best))
    if judge == JUDGE and (why := contrast(ranking.parts[best], ranking.parts[rival])):
        notes.append(f"Against {rival}, {best} is {why}.")
    return notes
