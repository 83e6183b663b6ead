"""Puts a study into plain words, claiming no more than was measured."""

import math
from typing import Literal, NamedTuple

from cvframework.plots.text import percent
from cvframework.report.clusters import LEAST_SILHOUETTE
from cvframework.report.study import Study
from cvframework.report.wording import counted, number
from cvframework.selection.choosing import DEFAULT_RULES
from cvframework.selection.merit import LEAST_COVERAGE
from cvframework.selection.results import listed

Tone = Literal["good", "mixed", "poor", "open"]
Scale = list[tuple[float, Tone, str]]  # the words for a score above each value

SEPARATION: Scale = [
    (0.7, "good", "well separated"),
    (0.5, "good", "moderately separated"),
    (LEAST_SILHOUETTE, "mixed", "weakly separated"),
    (-math.inf, "poor", "not clearly separated"),
]
AGREEMENT: Scale = [
    (0.8, "good", "a close match to the known classes"),
    (0.4, "mixed", "a partial match to the known classes"),
    (-math.inf, "poor", "a poor match to the known classes"),
]


class Finding(NamedTuple):
    topic: str
    tone: Tone
    text: str
    phrase: str = ""  # its part of the headline


def findings(study: Study) -> list[Finding]:
    makers = _ranking, _choice, _stability, _separation, _agreement, _noise
    return [finding for make in makers if (finding := make(study))]


def headline(study: Study, found: list[Finding]) -> str:
    phrases = "; ".join(finding.phrase for finding in found if finding.phrase)
    if study.k == 0:
        text = "no clusters: every point is noise."
    elif study.k == 1 and study.choice:
        was_open = len(study.choice.labelings) > 1
        text = "no distinct clusters were found." if was_open else "only k = 1 was tried."
    else:
        text = f"{counted(study.k, 'cluster')}: {phrases or 'the main scores are undefined'}."
    if not study.ranking:
        return text[0].upper() + text[1:]
    place = "ties for first" if len(study.ranking.tied) > 1 else "ranks first"
    return f"“{study.ranking.best}” {place} of {len(study.ranking.order):,}. It has {text}"


def _ranking(study: Study) -> Finding | None:
    if not (ranking := study.ranking):
        return None
    voters, others = sum(map(bool, ranking.votes.values())), len(ranking.disagreements)
    text = (
        f"It has the best mean place, and is first by {voters - others} of {voters} voting indices."
    )
    if ties := len(ranking.tied) - 1:
        text = f"The vote cannot tell it from {counted(ties, 'other')}."
    text += " A ranking only compares the candidates: what follows is how good this one is."
    return Finding("Ranking", "mixed" if ties or others else "good", text)


def _choice(study: Study) -> Finding | None:
    if not (choice := study.choice):
        return None
    topic, ks, rivals = "Number of clusters", list(choice.labelings), choice.shortlist[1:]
    if len(ks) == 1:
        return Finding(topic, "open", f"Only k = {choice.k} was tried.")
    text = f"Of k from {ks[0]} to {ks[-1]}, the evidence favours {choice.k}."
    is_guess = not any(choice.clear.get(rule) for rule in DEFAULT_RULES)
    text += " It is only a best guess." * is_guess
    if choice.k == 1:
        text += " Groups that overlap heavily, or have shapes that this clusterer cannot follow,"
        return Finding(topic, "open", f"{text} may still be there.")
    if choice.k == ks[-1]:
        text += " That is the largest tried, so there may be more."
    if ks[0] > 1:
        text += " Whether there are clusters at all (k = 1) was not tested."
    if rivals:
        text += f" Other indices prefer {listed(rivals)}."
    is_plain = not (rivals or is_guess) and choice.k < ks[-1] and ks[0] == 1
    return Finding(topic, "good" if is_plain else "mixed", text, "k is a best guess" * is_guess)


def _noise(study: Study) -> Finding | None:
    coverage = study.census.coverage
    if coverage == 1:
        return None
    share = percent(1 - coverage)
    text = f"Of the points, {share} are in no cluster."
    if study.internal and study.k > 1:
        text += " The silhouette leaves them out, which can flatter it."
    tone: Tone = "poor" if coverage < LEAST_COVERAGE else "mixed"
    return Finding("Noise", tone, text, f"{share} of the points left as noise" * (coverage < 0.9))


def _stability(study: Study) -> Finding | None:
    if study.k < 2:
        return None
    if not (tested := study.stability):
        text = "Not tested, so nothing here says that new data would give the same clusters."
        return Finding("Stability", "open", text)
    stable = study.k - len(tested.notes)
    where = counted(tested.references, "subsample" if study.resampled else "reference partition")
    where += ", each clustered afresh" * study.resampled
    if stable == study.k:
        return Finding("Stability", "good", f"Every cluster recurs across {where}.", "all stable")
    if not stable:
        text = f"No cluster recurs reliably across {where}."
        return Finding("Stability", "poor", text, "none stable")
    share = 1 - sum(map(tested.sizes.__getitem__, tested.notes)) / sum(tested.sizes.values())
    text = f"Across {where}, the stable clusters are {stable:,} of {study.k:,}"
    text += f", with {percent(share)} of the clustered points."
    return Finding(
        "Stability", "mixed" if share >= 0.5 else "poor", text, f"{stable:,} of them stable"
    )


def _separation(study: Study) -> Finding | None:
    if not (scores := study.internal) or (study.k == 1 and study.choice):
        return None
    if why := scores.undefined.get("silhouette"):
        return Finding("Separation", "open", f"The silhouette is undefined: {why}.")
    tone, phrase = _grade(scores["silhouette"], SEPARATION)
    estimated = "estimated at " if scores.interval else ""
    text = (
        f"The clusters are {phrase}. The silhouette is {estimated}{number(scores['silhouette'])}, "
        "where 1 means tight and far apart, and 0 overlapping."
    )
    if tone != "good":
        text += " It favours round clusters, so long or nested ones can be real and score low."
    return Finding("Separation", tone, text, phrase)


def _agreement(study: Study) -> Finding | None:
    if not (scores := study.external):
        return None
    if why := scores.undefined.get("adjusted_rand"):
        return Finding("Known classes", "open", f"The adjusted Rand index is undefined: {why}.")
    value = scores["adjusted_rand"]
    tone, phrase = _grade(value, AGREEMENT)
    if value == 1:
        phrase = "identical to the known classes"
    text = (
        f"The clustering is {phrase}. The adjusted Rand index is {number(value)}, where 1 means "
        "identical and 0 no better than chance."
    )
    return Finding("Known classes", tone, text, phrase)


def _grade(value: float, scale: Scale) -> tuple[Tone, str]:
    return next((tone, phrase) for above, tone, phrase in scale if value > above)
