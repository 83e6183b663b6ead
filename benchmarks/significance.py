"""How often the significance tests and the stability verdicts raise a false or a true alarm.

    python benchmarks/significance.py [FOLDER] [--trials 100]

FOLDER holds labelled sets, as for choose_k.py. Each is tested at its first acceptable k.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

import cvframework as cvf
from choose_k import read_set, show
from synthetic import STRUCTURELESS, structureless

LEVEL, RUNS = 0.05, 19  # the fewest runs that can reach the level


def internal_p(data, seed, index="silhouette", k=3):
    return cvf.internal_significance(data, "ward", index, k=k, runs=RUNS, seed=seed).p_value


def internal(trials):
    rows = {}
    for kind in [*STRUCTURELESS, "three clusters"]:
        rows[kind] = {"trials": trials, "silhouette": 0, "calinski_harabasz": 0}
        for seed in range(trials):
            random = np.random.default_rng([seed, 1])
            data = structureless(kind, 120, [2, 5, 10][seed % 3], random)
            if kind == "three clusters":
                data[:, :2] += triangle(4, 40)
            for index in "silhouette", "calinski_harabasz":
                rows[kind][index] += internal_p(data, seed, index) <= LEVEL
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


def triangle(side, size):
    return np.repeat(side * np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]]), size, axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    args = parser.parse_args()
    internal(args.trials)
    external(10 * args.trials)
    verdicts(args.trials // 2)
    if args.folder:
        expected = json.loads((args.folder / "expected.json").read_text())
        p_values = {
            n: internal_p(read_set(args.folder, n), 0, k=ks[0]) for n, ks in expected.items()
        }
        show("set", {name: {"p": p} for name, p in p_values.items()})
