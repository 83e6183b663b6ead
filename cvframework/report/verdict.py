"""Puts a study into plain words, claiming no more than was measured."""

import math
from typing import Literal, NamedTuple

from cvframework.plots.text import percent
from cvframework.report.clusters import CROWDED
from cvframework.report.study import Study
from cvframework.report.wording import counted, number
from cvframework.selection.judging import GAP, SEPARATION
from cvframework.selection.merit import LEAST_COVERAGE
from cvframework.selection.results import listed

Tone = Literal["good", "mixed", "poor", "open"]
Scale = list[tuple[float, Tone, str]]  # the words for a score above each value

BORDERS: Scale = [
    (CROWDED, "poor", "not clearly separated"),
    (0.4, "mixed", "weakly separated"),
    (GAP, "good", "moderately separated"),
    (-math.inf, "good", "well separated"),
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
    makers = _ranking, _choice, _stability, _separation, _columns, _agreement, _noise
    return [finding for make in makers if (finding := make(study))]


def headline(study: Study, found: list[Finding]) -> str:
    phrases = "; ".join(finding.phrase for finding in found if finding.phrase)
    if study.k == 0:
        text = "no clusters: every point is noise."
    elif study.k == 1 and study.choice:
        was_open = len(study.choice.ks) > 1
        text = "no distinct clusters were found." if was_open else "only k = 1 was tried."
        if columns := next((each.phrase for each in found if each.topic == "Columns"), ""):
            text = f"{text[:-1]}, {columns}."
    else:
        text = f"{counted(study.k, 'cluster')}: {phrases or 'the main scores are undefined'}."
    if not study.ranking:
        return text[0].upper() + text[1:]
    place = "ties for first" if len(study.ranking.tied) > 1 else "ranks first"
    place = "narrowly ranks first" if study.ranking.close else place
    return f"“{study.ranking.best}” {place} of {len(study.ranking.order):,}. It has {text}"


def _columns(study: Study) -> Finding | None:
    if not study.cautions:
        return None
    phrase = "; ".join(filter(None, (caution.phrase for caution in study.cautions)))
    text = " ".join(caution.text for caution in study.cautions)
    return Finding("Columns", "poor" if phrase else "mixed", text, phrase)


def _ranking(study: Study) -> Finding | None:
    if not (ranking := study.ranking):
        return None
    voters, others = sum(map(bool, ranking.votes.values())), len(ranking.disagreements)
    text = (
        f"It has the best mean place, and is first by {voters - others} of {voters} voting indices."
    )
    if ranking.judge:
        text = f"It has the best {ranking.judge}."
    if ties := len(ranking.tied) - 1:
        text = f"The ranking cannot tell it from {counted(ties, 'other')}."
    if ranking.close:
        text += f" Against {listed(list(ranking.close))} it is too close to call."
    text += " A ranking only compares the candidates: what follows is how good this one is."
    return Finding("Ranking", "mixed" if ties or others or ranking.close else "good", text)


def _choice(study: Study) -> Finding | None:
    if not (choice := study.choice):
        return None
    topic, ks, rivals = "Number of clusters", choice.ks, choice.shortlist[1:]
    if len(ks) == 1:
        return Finding(topic, "open", f"Only k = {choice.k} was tried.")
    text = f"The evidence favours k = {choice.k}"
    if choice.k == 1:
        text += ". Groups that overlap heavily may still be there."
        return Finding(topic, "open", text)
    sentences = [f"{text}, as found by {choice.clusterer}."]
    if is_guess := not choice.is_clear:
        sentences.append("It is only a best guess.")
    if choice.is_at_limit:
        sentences.append("That is the largest tried, so there may be more.")
    if ks[0] > 1:
        sentences.append("Whether there are clusters at all (k = 1) was not tested.")
    if rivals and is_guess:
        sentences.append(f"Also worth a look: k = {listed(rivals)}.")
    is_plain = not (is_guess or choice.is_at_limit) and ks[0] == 1
    phrase = "k is a best guess" if is_guess else ""
    return Finding(topic, "good" if is_plain else "mixed", " ".join(sentences), phrase)


def _noise(study: Study) -> Finding | None:
    coverage = study.census.coverage
    if coverage == 1:
        return None
    share = percent(1 - coverage)
    text = f"Of the points, {share} are in no cluster."
    if study.internal and study.k > 1:
        text += " Most scores leave them out, which can flatter them."
    tone: Tone = "poor" if coverage < LEAST_COVERAGE else "mixed"
    return Finding("Noise", tone, text, f"{share} of the points left as noise" * (coverage < 0.9))


def _stability(study: Study) -> Finding | None:
    if study.k < 2:
        return None
    if not (tested := study.stability):
        text = "Not tested, so nothing here says that new data would give the same clusters."
        return Finding("Stability", "open", text)
    untested, stable = tested.untested, study.k - len(tested.notes)
    where = counted(tested.references, "subsample" if study.resampled else "reference partition")
    where += ", each clustered afresh" * study.resampled
    if stable == study.k:
        return Finding("Stability", "good", f"Every cluster recurs across {where}.", "all stable")
    aside = aside_phrase = ""
    if untested:
        aside = f" {counted(len(untested), 'cluster')} could not be tested."
        aside += f" For cluster {untested[0]}, {tested.notes[untested[0]]}"
        aside_phrase = f", {len(untested):,} untested"
    if len(untested) == study.k:
        return Finding("Stability", "open", aside.strip(), "stability untested")
    if not stable:
        text = f"No cluster recurs reliably across {where}.{aside}"
        return Finding("Stability", "poor", text, f"none stable{aside_phrase}")
    share = 1 - sum(map(tested.sizes.__getitem__, tested.notes)) / sum(tested.sizes.values())
    text = f"Across {where}, the stable clusters are {stable:,} of {study.k:,}"
    text += f", with {percent(share)} of the clustered points.{aside}"
    tone: Tone = "mixed" if share >= 0.5 or stable + len(untested) == study.k else "poor"
    return Finding("Stability", tone, text, f"{stable:,} of them stable{aside_phrase}")


def _separation(study: Study) -> Finding | None:
    if not (scores := study.internal) or (study.k == 1 and study.choice):
        return None
    if why := scores.undefined.get(SEPARATION):
        return Finding("Separation", "open", f"It cannot be measured: {why}.")
    tone, phrase = _grade(scores[SEPARATION], BORDERS)
    text = (
        f"The clusters are {phrase}. The density on their borders is "
        f"{scores[SEPARATION]:.2f}, where 0 means a gap and 1 an arbitrary cut."
    )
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
