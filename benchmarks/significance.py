"""How often the significance tests and the stability verdicts raise a false or a true alarm.

    python benchmarks/significance.py [FOLDER] [--trials 100]

FOLDER holds labelled sets, as for choose_k.py. Each is tested at its first acceptable k.
"""

import argparse
import json
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.stats import ortho_group
from sklearn.cluster import HDBSCAN, KMeans, SpectralClustering
from sklearn.neighbors import kneighbors_graph

import cvframework as cvf
from choose_k import read_set, show
from synthetic import mixture

LEVEL, RUNS = 0.05, 19  # the fewest runs that can reach the level
COLUMNS, ROWS = [2, 3, 5, 10, 20], [200, 200, 200, 400, 400, 400, 1000]
TESTS = {
    "Ward, silhouette": ("ward", "silhouette"),
    "k-means, silhouette": (KMeans(n_init=2), "silhouette"),
    "k-means, Calinski-Harabasz": (KMeans(n_init=2), "calinski_harabasz"),
}

CONTINUOUS = {
    "uniform": lambda random, n, d: random.random((n, d)),
    "Gaussian": lambda random, n, d: random.normal(size=(n, d)),
    "lognormal": lambda random, n, d: random.lognormal(size=(n, d)),
    "exponential": lambda random, n, d: random.exponential(size=(n, d)),
    "gamma": lambda random, n, d: random.gamma(2, size=(n, d)),
    "independent t": lambda random, n, d: random.standard_t(3, (n, d)),
    "multivariate t": lambda random, n, d: (
        random.normal(size=(n, d)) / np.sqrt(random.chisquare(3, (n, 1)))
    ),
    "correlated lognormal": lambda random, n, d: np.exp(
        0.7 * (random.normal(size=(n, d)) + random.normal(size=(n, 1)))
    ),
}
DISCRETE = {
    "Poisson": lambda random, n, d: random.poisson(random.choice([0.3, 1, 3, 10]), (n, d)),
    "negative binomial": lambda random, n, d: random.negative_binomial(
        2, random.choice([0.1, 0.5]), (n, d)
    ),
    "Gaussian and coin flips": lambda random, n, d: standardised(
        np.c_[random.normal(size=(n, d - d // 2)), random.integers(2, size=(n, d // 2))]
    ),
}
BLOBS = {  # their shares of the rows, and the standard deviations between their centres
    "two blobs, 6 apart": ([0.5, 0.5], 6),
    "three blobs, 6 apart": ([1 / 3] * 3, 6),
    "two blobs, 4 apart": ([0.5, 0.5], 4),
    "blobs of 90% and 10%, 8 apart": ([0.9, 0.1], 8),
}


def standardised(data):
    return (data - data.mean(axis=0)) / data.std(axis=0)


def sample(kind, seed):
    """The data of one trial, and the k to test it at."""
    random = np.random.default_rng([seed, 1])
    n, d = ROWS[seed % len(ROWS)], COLUMNS[seed % len(COLUMNS)]
    if kind == "mixtures":
        data, classes, _ = mixture(seed)
        return data[random.permutation(len(data))[:n]], classes.max() + 1
    if kind in BLOBS:
        shares, gap = BLOBS[kind]
        data = random.normal(size=(n, d))
        data[:, 0] += gap * random.choice(len(shares), n, p=shares)
        return data, len(shares)
    data = (CONTINUOUS | DISCRETE)[kind](random, n, d)
    if kind in CONTINUOUS and seed % 2:
        lengths = np.geomspace(random.choice([1, 2, 5]), 1, d)
        data = data * lengths @ ortho_group.rvs(d, random_state=random)
    return standardised(data) if seed % 4 > 1 else data, 2 + seed % 3


def internal_p(data, k, seed, clusterer="ward", index="silhouette", runs=RUNS):
    return cvf.internal_significance(data, clusterer, index, k=k, runs=runs, seed=seed).p_value


def is_significant(data, k, seed, test):
    # The first runs are the same however many follow, and one that is as good settles it.
    return all(internal_p(data, k, seed, *test, runs) <= 1 / (runs + 1) for runs in (2, RUNS))


def internal(trials, kinds):
    rows = {}
    for kind in kinds:
        rows[kind] = {"trials": trials} | {
            name: sum(is_significant(*sample(kind, seed), seed, test) for seed in range(trials))
            for name, test in TESTS.items()
        }
    show("significant", rows)


def external(trials):
    row = {"trials": trials, "adjusted_rand": 0, "purity": 0}
    for seed in range(trials):
        truth, labels = np.random.default_rng([seed, 1]).integers(4, size=(2, 120))
        for index in "adjusted_rand", "purity":
            test = cvf.external_significance(truth, labels, index, runs=RUNS, seed=seed)
            row[index] += test.p_value <= LEVEL
    show("significant", {"independent labels": row})


def verdicts(trials):
    """Three equal clusters are cut into k, and the references have that k or the right one."""
    rows = {}
    for name, k in ("merged", 2), ("right", 3), ("split", 4):
        rows[f"k={k}, {name}"] = row = {"trials": trials, "same k": 0, "k=3": 0}
        for seed in range(trials):
            data = triangle(8, 100) + np.random.default_rng([seed, 1]).normal(size=(300, 2))
            model = KMeans(k, n_init=3, random_state=seed)
            labels = model.fit_predict(data)
            for column, reference_k in ("same k", k), ("k=3", 3):
                references = cvf.resample(data, model, k=reference_k, seed=seed)
                row[column] += bool(cvf.stability(labels, references).notes)
    show("a cluster is flagged", rows)


def small_groups(trials):
    """The verdicts on a real group of 13 in 700 rows, and on 13 rows cut off a group of 250."""
    clusterers = {
        "HDBSCAN": HDBSCAN(min_cluster_size=10, copy=True),
        "spectral": SpectralClustering(5, affinity="nearest_neighbors", n_init=2),
        "components": lambda data: connected_components(kneighbors_graph(data, 10))[1],
        "k-means": KMeans(5, n_init=3),
    }
    warnings.filterwarnings("ignore", "Graph is not fully connected")
    rows = {}
    for name, clusterer in clusterers.items():
        found = {"real": Counter(), "fragment": Counter()}
        for seed in range(trials):
            labels = np.repeat(range(5), [250, 200, 150, 87, 13])
            data = np.random.default_rng([seed, 1]).normal(size=(700, [5, 10, 20][seed % 3]))
            data[np.arange(700), labels] += 10
            labels[data[:250, 1].argsort()[:13]] = 5
            verdicts = cvf.stability(labels, cvf.resample(data, clusterer, seed=seed)).verdicts
            found["real"][verdicts[4]] += 1
            found["fragment"][verdicts[5]] += 1
        for group, counts in found.items():
            rows[f"{name}, {group}"] = {
                "stable": counts["highly stable"] + counts["stable"],
                "untested": counts["untested"],
                "less than stable": counts["doubtful"] + counts["untrustworthy"],
            }
    show("verdict", rows)


def triangle(side, size):
    return np.repeat(side * np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]]), size, axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    args = parser.parse_args()
    internal(args.trials, CONTINUOUS | DISCRETE)
    internal(args.trials // 2, ["mixtures", *BLOBS])
    external(10 * args.trials)
    verdicts(args.trials // 2)
    small_groups(args.trials // 5)
    if args.folder:
        expected = json.loads((args.folder / "expected.json").read_text())
        p_values = {n: internal_p(read_set(args.folder, n), ks[0], 0) for n, ks in expected.items()}
        show("set", {name: {"p": p} for name, p in p_values.items()})
