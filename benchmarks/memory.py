"""Measure the time and peak memory of the largest jobs: python benchmarks/memory.py"""

from functools import partial

import numpy as np
from scipy.cluster.hierarchy import linkage

import cvframework as cvf
from harness import blobs, duration, label_pair, peak_megabytes, print_header, print_row, seconds


def overlapping(n, k):
    """Clusters whose distances within and between are mixed: the hardest case for ranks."""
    data, labels = blobs(n, 16, k)
    return data + 8 * np.random.default_rng(1).normal(size=data.shape), labels


def with_tree(n):
    data, _ = blobs(n, 16, 10)
    return data, linkage(data, "single")


def records():
    """400,000 entities, with a tenth of the rows linked to the wrong one."""
    truth, other = label_pair(1_000_000, 400_000)
    return truth, np.where(np.arange(len(truth)) % 3, truth, other)


def internal(indices):
    return partial(cvf.evaluate, indices=indices)


JOBS = [
    (
        "`silhouette`, 200,000 points, 10 clusters",
        partial(blobs, 200_000, 16, 10),
        internal("silhouette"),
    ),
    (
        "`silhouette`, 200,000 points, 2,000 clusters",
        partial(blobs, 200_000, 16, 2000),
        internal("silhouette"),
    ),
    *(
        (f"`{name}`, 25,000 points", partial(overlapping, 25_000, 2), internal(name))
        for name in ("c_index", "baker_hubert_gamma", "dbcv")
    ),
    ("All internal indices, 25,000 points", partial(overlapping, 25_000, 10), internal("all")),
    ("`cophenetic_correlation`, 25,000 points", partial(with_tree, 25_000), cvf.evaluate_hierarchy),
    (
        "All external indices, 1M labels in 400,000 groups",
        records,
        partial(cvf.compare, indices="all"),
    ),
]

if __name__ == "__main__":
    cvf.evaluate(*blobs(1000, 16, 3), "all")  # loads the compiled loops
    print_header("work", "time", "peak memory")
    for title, inputs, work in JOBS:
        call = partial(work, *inputs())
        print_row(title, duration(seconds(call)), f"{peak_megabytes(call):.0f} MB")
