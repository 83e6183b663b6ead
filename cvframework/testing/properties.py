"""The properties that hold or fail case by case."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import permutations

from cvframework.testing import changes
from cvframework.testing.case import NOISE, Case, Labels
from cvframework.testing.corners import table_shape
from cvframework.testing.findings import Counterexample, Finding
from cvframework.testing.trial import Failure, Outcome, Trial

RELATIVE, ABSOLUTE = 1e-8, 1e-10  # a difference within either is rounding
ENDLESS = 1e14  # a ratio this large has only rounding error below the line
EXACT = 1e-12  # for a declared constant
MOST_SHUFFLED = 6  # rows, so that all their orders can be gone through


def same(a: float, b: float) -> bool:
    if math.isnan(a) or math.isnan(b):
        return math.isnan(a) and math.isnan(b)
    is_endless = min(a, b) > ENDLESS or max(a, b) < -ENDLESS
    return is_endless or math.isclose(a, b, rel_tol=RELATIVE, abs_tol=ABSOLUTE)


def better(a: float, b: float, best: str) -> bool:
    return not same(a, b) and (a > b if best == "max" else a < b)


def varied(trial: Trial) -> list[Case]:
    """The cases, and where the kind takes weights, some with whole and fractional ones."""
    cases = list(trial.cases)
    if trial.index.kind in ("external", "internal"):
        cases += [changes.weighted(case) for case in trial.cases[::2]]
        cases += [changes.weighted(case, (0.125, 0.5, 1, 1.5, 64)) for case in trial.cases[1::6]]
    return cases


def has_values(trial: Trial) -> Finding:
    """It never raises on valid input, and is not undefined on nearly all of it."""

    def test(case: Case) -> Outcome:
        if not trial.crashed(case):
            return True
        advice = "Where it has no value, say why with cvf.require(condition, reason)"
        return Failure(f"it raised {trial.describe(case)}. {advice}", (case,))

    found = trial.search(test, varied(trial))
    # On identical partitions the engine may supply the value.
    telling = [case for case in trial.cases if not (len(case.partitions) == 2 and agrees(case))]
    undefined = [case for case in telling if math.isnan(trial.score(case))]
    if found.refuted or len(undefined) <= 0.97 * len(telling):
        return found
    reason = f"it has no value in {len(undefined)} of {len(telling)} tries"
    return trial.refute(Failure(reason, (min(undefined, key=lambda c: abs(len(c) - 8)),)), 0)


def within_bounds(trial: Trial) -> Finding:
    low, high = trial.index.bounds

    def test(case: Case) -> Outcome:
        if math.isnan(value := trial.score(case)):
            return None
        return low <= value <= high or Failure(f"{value!r} is outside [{low}, {high}]", (case,))

    return trial.search(test, varied(trial))


def picks_a_given_k(trial: Trial) -> Finding:
    def test(case: Case) -> Outcome:
        if math.isnan(k := trial.score(case)):
            return None
        ks = [len(set(labels)) for labels in case.partitions]
        return k in ks or not ks or Failure(f"it picks {k}, which is not among {ks}", (case,))

    return trial.search(test)


def unchanged(
    trial: Trial,
    change: changes.Change,
    words: str,
    cases: Iterable[Case] | None = None,
) -> Finding:
    """The score is the same after a change, or undefined both times."""

    def test(case: Case) -> Outcome:
        if (pair := change(case)) is None:
            return None
        before, after = map(trial.score, pair)
        if math.isnan(before) and (case.weights or math.isnan(after)):
            return None  # an index may refuse weights
        if same(before, after):
            return True
        shown = ["undefined" if math.isnan(value) else f"{value:.12g}" for value in (before, after)]
        return Failure(f"{words} turns {shown[0]} into {shown[1]}", pair)

    return trial.search(test, cases)


def honours_weights(trial: Trial) -> Finding:
    cases = map(changes.weighted, trial.cases[::2])
    found = unchanged(trial, changes.repeat, "repeating rows in place of weights", cases)
    return found if found.tries else Finding(0, note="undefined with weights")


def agrees(case: Case) -> bool:
    """Whether the first two partitions are the same."""
    first, second = case.partitions[:2]
    pairs = set(zip(first, second, strict=True))
    return NOISE not in second and len(pairs) == len(set(first)) == len(set(second))


def perfect(case: Case) -> Case:
    """The case with its first partition in place of all the others."""
    return case.with_partitions(*[case.partitions[0]] * len(case.partitions))


def identical_gives(trial: Trial, expected: float) -> Finding:
    def test(case: Case) -> Outcome:
        pair = changes.rename(perfect(case))
        assert pair
        if math.isnan(value := trial.score(pair[1])):
            return None
        is_right = math.isclose(value, expected, rel_tol=EXACT, abs_tol=EXACT)
        return is_right or Failure(f"identical partitions give {value!r}", pair[1:])

    return trial.search(test)


def never_beats(trial: Trial, limit: float, best: str) -> Finding:
    def test(case: Case) -> Outcome:
        if math.isnan(value := trial.score(case)):
            return None
        reason = f"{value!r} is better than the {limit!r} of identical partitions"
        return Failure(reason, (case,)) if better(value, limit, best) else True

    return trial.search(test, varied(trial))


@cache
def _shuffles(truth: Labels, labels: Labels) -> list[tuple[Case, float]]:
    """The tables that shuffling the labels can give, each with its probability."""
    orders = {order: table_shape(truth, order) for order in dict.fromkeys(permutations(labels))}
    counts, cases = Counter(orders.values()), {v: Case((truth, k)) for k, v in orders.items()}
    return [(cases[shape], count / len(orders)) for shape, count in counts.items()]


def chance_mean(trial: Trial, case: Case) -> tuple[float, str] | None:
    """The exact mean over all orders of the labels, and its code. Shuffling must matter."""
    truth, labels = (tuple(sorted(each)) for each in case.partitions)
    is_trivial = any(len(set(each)) in (1, len(case)) for each in (truth, labels))
    if len(case) > MOST_SHUFFLED or NOISE in labels or is_trivial:
        return None
    mean = sum(share * trial.score(each) for each, share in _shuffles(truth, labels))
    code = (
        "from itertools import permutations\n"
        f"print(np.mean([index({list(truth)}, list(p)) for p in permutations({list(labels)})]))"
        f"  # {mean:.12g}"
    )
    return None if math.isnan(mean) else (mean, code)


def zero_by_chance(trial: Trial) -> Finding:
    def test(case: Case) -> Outcome:
        if (found := chance_mean(trial, case)) is None:
            return None
        mean, code = found
        return same(mean, 0) or Failure(f"its mean over shuffled labels is {mean:.6g}", (code,))

    return trial.search(test)


def unless_untested(found: Finding) -> Finding:
    """A claim that no case could test has not passed."""
    if found.tries or found.refuted or found.note:
        return found
    return Finding(0, Counterexample("the index had no value on any case that could test it"))
