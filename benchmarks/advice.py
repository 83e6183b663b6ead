"""How good the default picks are, beside single indices: the mean ARI against unseen classes.

    python benchmarks/advice.py FOLDER [--part design | held-out]

FOLDER holds the public cases that cases.py describes.
"""

import argparse
import time
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np

import cases
import cvframework as cvf
from cvframework.display import text_table

SINGLE = ["silhouette", "calinski_harabasz", "davies_bouldin", "dunn", "dbcv"]
KINDS, JOBS = ("shapes", "real"), ("all", "four", "choose_k")


def picks(case, members):
    """The ARI of each method's pick among these candidates."""
    runs, ari = {int(i): case["candidates"][i] for i in members}, case["ari"]
    singles = cvf.rank(runs, data=case["data"], indices=SINGLE).ranks
    found = {"default": cvf.rank(runs, data=case["data"]).best}
    found |= {name: min(runs, key=singles[name].get) for name in SINGLE}
    scores = {name: ari[pick] for name, pick in found.items()}
    return scores | {"a random candidate": ari[members].mean(), "the best": ari[members].max()}


def measure(case):
    """(job, method, ARI). Four candidates are drawn five times, with the best always among them."""
    count, best = len(case["ari"]), case["ari"].argmax()
    for method, ari in picks(case, np.random.default_rng(0).permutation(count)).items():
        yield "all", method, ari
    random, others = np.random.default_rng(0), np.delete(range(count), best)
    for _ in range(5):
        four = random.permutation([best, *random.choice(others, 3, replace=False)])
        for method, ari in picks(case, four).items():
            yield "four", method, ari
    yield "choose_k", "default", cases.agreement(case["truths"], cvf.choose_k(case["data"]).labels)
    kmeans = cvf.choose_k(case["data"], "kmeans", range(2, 21), indices=SINGLE)
    for method, k in kmeans.picks.items():
        yield "choose_k", method, cases.agreement(case["truths"], kmeans.labelings[k])


def show(title, found):
    methods = list(dict.fromkeys(method for _, _, method in found))
    columns = {
        f"{job}: {kind}": [
            f"{np.mean(values):.3f}" if (values := found.get((job, kind, method))) else ""
            for method in methods
        ]
        for job, kind in product(JOBS, KINDS)
    }
    print(text_table({title: methods, **columns}), end="\n\n", flush=True)


def speed(paths):
    """The slowest of the cases that have 1,500 rows."""
    seconds = defaultdict(float)
    for case in (case for case in map(dict, map(np.load, paths)) if len(case["data"]) == 1500):
        runs = list(np.resize(case["candidates"], (100, 1500)))
        start = time.perf_counter()
        cvf.rank(runs, data=case["data"])
        middle = time.perf_counter()
        cvf.choose_k(case["data"])
        seconds["rank of 100"] = max(seconds["rank of 100"], middle - start)
        seconds["choose_k"] = max(seconds["choose_k"], time.perf_counter() - middle)
    print(*(f"{name} on 1,500 rows: at most {s:.1f} s" for name, s in seconds.items()), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["design", "held-out"])
    args = parser.parse_args()
    whole, paths = defaultdict(list), []
    for part in [args.part] if args.part else ["design", "held-out"]:
        found = defaultdict(list)
        for kind in KINDS:
            for path in cases.public(args.folder, kind, held_out=part == "held-out"):
                paths.append(path)
                for job, method, ari in measure(dict(np.load(path))):
                    found[job, kind, method].append(ari)
                    whole[job, kind, method].append(ari)
        show(part, found)
    if not args.part:
        show("all sets", whole)
    speed(paths)
