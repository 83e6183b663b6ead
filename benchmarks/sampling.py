"""Measure how often the 95% intervals of `sample=` hold the score of the full data.

python benchmarks/sampling.py
"""

import numpy as np

import cvframework as cvf
from harness import print_header, print_row

SEEDS = 400
INDICES = ["silhouette", "silhouette_cluster_mean", "normalized_hubert_gamma", "mcclain_rao"]
LAYOUTS = {  # the clusters' sizes, and the spread of their centres
    "5 equal clusters": ([1000] * 5, 3.0),
    "4,700, 250, 40 and 10 points": ([4700, 250, 40, 10], 3.0),
    "5 clusters that overlap": ([1000] * 5, 0.7),
    "random labels": ([1000] * 5, 0.0),
    "100 clusters": ([50] * 100, 5.0),
}


def coverage(sizes, gap, sample):
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    data = gap * random.normal(size=(len(sizes), 4))[labels] + random.normal(size=(len(labels), 4))
    exact = cvf.evaluate(data, labels, INDICES)
    runs = [cvf.evaluate(data, labels, INDICES, sample=sample, seed=seed) for seed in range(SEEDS)]
    for name in INDICES:
        low, high = np.array([scores.interval[name] for scores in runs]).T
        yield f"{np.mean((low <= exact[name]) & (exact[name] <= high)):.1%}"


if __name__ == "__main__":
    print_header("5,000 points", "sample", *INDICES)
    for title, layout in LAYOUTS.items():
        for sample in 100, 1000:
            print_row(title, sample, *coverage(*layout, sample))
