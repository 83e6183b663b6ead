"""Finds the weights of the index `plausibility`, and prints them.

    python benchmarks/fit_plausibility.py FOLDER [--cache DIRECTORY]

FOLDER holds the public cases that cases.py describes. The held-out third is not read.
"""

import argparse
from pathlib import Path

import numpy as np
from joblib import Memory, Parallel, delayed
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

import cases
from cvframework import stats
from cvframework.engine.internal import internal_problems
from cvframework.errors import UndefinedIndexError
from cvframework_indices.plausibility import WEIGHTS, terms

# Each kind of case: its say in the fit, and how many are generated.
KINDS = {
    "shapes": (3, 0),
    "real": (3, 0),
    "subsets": (3, 120),
    "curves": (1.5, 90),
    "blobs": (1, 90),
    "tables": (0.7, 90),
    "mixtures": (0.7, 60),
    "extremes": (1.5, 120),
    "topics": (0.5, 30),
}
SOFTNESS = 0.07  # candidates whose ARI is this close count as nearly as good
PICK, CALIBRATION = 5, 3  # the say of the pick's expected ARI, and of the squared error


def measure(case):
    """The terms of each cluster of each distinct candidate that has a score, and their ARIs."""
    ari, distinct = np.unique(case["ari"], return_index=True)
    labelings = {str(i): case["candidates"][i] for i in distinct}
    kept, clusters = [], []
    for value, problem in zip(ari, internal_problems(case["data"], labelings), strict=True):
        try:
            shares = problem.value(stats.territories).shares
        except UndefinedIndexError:
            continue
        owner = np.full(len(shares), len(kept))
        clusters.append(problem.value(terms) | {"size": shares, "owner": owner})
        kept.append(value)
    columns = {name: np.concatenate([each[name] for each in clusters]) for name in clusters[0]}
    return columns, np.array(kept)


def loss(values, columns, ari, curves):
    """How badly the scores pick and predict the ARI in one case, and the gradient of that."""
    *weights, (sharpness,) = np.split(values, np.cumsum([len(curve) for curve in curves]))
    inputs = [np.array([columns[name] for name in curve]) for curve in curves]
    factors = [expit(w @ x) for w, x in zip(weights, inputs, strict=True)]
    parts = columns["size"] * np.prod(factors, axis=0)
    scores, scale = np.bincount(columns["owner"], parts), np.exp(sharpness)
    wanted, log_chances = softmax(ari / SOFTNESS), log_softmax(scale * scores)
    chances = np.exp(log_chances)
    pick = chances @ ari
    value = -wanted @ log_chances - PICK * pick + CALIBRATION * np.mean((scores - ari) ** 2)
    by_odds = chances - wanted - PICK * chances * (ari - pick)
    by_score = scale * by_odds + 2 * CALIBRATION * (scores - ari) / len(ari)
    by_part = by_score[columns["owner"]] * parts
    slopes = [x @ (by_part * (1 - factor)) for x, factor in zip(inputs, factors, strict=True)]
    return np.concatenate([[value], *slopes, [scale * by_odds @ scores]])


def fit(measured, curves):
    """From measured cases by kind, and the names of each curve's terms."""

    def total(values):
        means = [
            np.mean([loss(values, *case, curves) for case in each], axis=0)
            for each in measured.values()
        ]
        found = np.average(means, axis=0, weights=[KINDS[kind][0] for kind in measured])
        return found[0], found[1:]

    start = [float(name == "base") for curve in curves for name in curve]
    values = iter(minimize(total, [*start, 2], jac=True, method="BFGS", tol=1e-4).x)
    return [{name: round(float(next(values)), 2) for name in curve} for curve in curves]


def measure_all(folder, cache):
    generated = Memory(cache, verbose=0).cache(cases.generated)

    def one(kind, source):
        case = (
            dict(np.load(source)) if isinstance(source, Path) else generated(kind, source, folder)
        )
        return case and measure(case)

    def of_kind(kind, count):
        sources = range(count) or cases.public(folder, kind, held_out=False)
        return list(filter(None, Parallel(-1)(delayed(one)(kind, each) for each in sources)))

    return {kind: of_kind(kind, count) for kind, (_, count) in KINDS.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", help="where to keep the generated cases between runs")
    args = parser.parse_args()
    for curve in fit(measure_all(args.folder, args.cache), WEIGHTS):
        print(curve)
