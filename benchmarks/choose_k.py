"""How often choose_k finds the right k, beside single indices and a Gaussian mixture's BIC.

    python benchmarks/choose_k.py [FOLDER] [--mixtures 200] [--first-seed 10000]

FOLDER holds NAME.csv files, whose column `class` is not a feature, and an expected.json that maps
each NAME to its acceptable values of k.
"""

import argparse
import json
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.mixture import GaussianMixture

import cvframework as cvf
from cvframework.display import text_table
from scenes import CLOUDS, cloud
from synthetic import STRUCTURELESS, mixture, structureless

SINGLE = ["silhouette", "calinski_harabasz", "davies_bouldin"]


def picks(data, largest):
    """Each method's k. The other rules and the single indices judge one sweep of k-means."""
    ks = range(1, largest + 1)
    rules = cvf.choose_k(data, "kmeans", ks, indices=["elbow", "icl"])
    singles = cvf.choose_k(data, rules.labelings, indices=SINGLE).picks
    found = {"default": cvf.choose_k(data, ks=ks).k, "elbow, icl": rules.k}
    return {**found, **singles, "mixture BIC": lowest_bic(data, largest)}


def lowest_bic(data, largest):
    def bic(k, covariance):
        return GaussianMixture(k, covariance_type=covariance, random_state=0).fit(data).bic(data)

    models = product(range(1, largest + 1), ["full", "tied", "diag", "spherical"])
    return min(models, key=lambda model: bic(*model))[0]


def read_set(folder, name):
    table = np.genfromtxt(folder / f"{name}.csv", delimiter=",", names=True)
    return np.column_stack([table[column] for column in table.dtype.names if column != "class"])


def labelled_sets(folder):
    rows, hits = {}, Counter()
    for name, acceptable in json.loads((folder / "expected.json").read_text()).items():
        found = picks(read_set(folder, name), 40)
        hits.update(method for method, k in found.items() if k in acceptable)
        rows[name] = {"acceptable": "/".join(map(str, acceptable)), **found}
    show("set", rows | {"(right)": hits})


def mixtures(seeds):
    misses = {}
    for seed in seeds:
        data, classes, shape = mixture(seed)
        k = len(set(classes))
        wrong = [method for method, found in picks(data, 20).items() if found != k]
        for group in "all", shape:
            misses.setdefault(group, Counter()).update(["sets", *wrong])
    show("misses", misses)


def no_clusters(seeds):
    misses = {kind: Counter(default=0) for kind in STRUCTURELESS}
    for seed, kind in product(seeds, STRUCTURELESS):
        random = np.random.default_rng(seed)
        n, d = random.choice([60, 200, 1000]), random.choice([1, 2, 3, 5, 10, 30])
        wrong = cvf.choose_k(structureless(kind, n, d, random)).k != 1
        misses[kind].update(sets=1, default=int(wrong))
    show("k is not 1", misses)


def one_cloud(seeds):
    misses = {kind: Counter(default=0) for kind in CLOUDS}
    for seed in seeds:
        wrong = cvf.choose_k(cloud(seed)[0]).k != 1
        misses[list(CLOUDS)[seed % len(CLOUDS)]].update(sets=1, default=int(wrong))
    show("k is not 1", misses)


def show(heading, rows):
    names = dict.fromkeys(name for row in rows.values() for name in row)
    columns = {
        name: [row.get(name, "" if name == "acceptable" else 0) for row in rows.values()]
        for name in names
    }
    print(text_table({heading: list(rows), **columns}), end="\n\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--mixtures", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=10_000)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.mixtures)
    no_clusters(seeds[: args.mixtures // 4])
    one_cloud(seeds)
    if args.folder:
        labelled_sets(args.folder)
    mixtures(seeds)
