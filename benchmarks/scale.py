"""Scores 500 million labels and 100 million points on one Dask worker process, then on two.

    python benchmarks/scale.py [SHARE]    # 0.01 runs a hundredth of the rows

The workers generate the rows, anew in each pass, and that is part of the time. The client's
memory includes the scheduler's, which runs in its process. Exits 1 if a score or a bound fails.
"""

import resource
import sys
import time

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

import cvframework as cvf
from harness import duration, print_header, print_row, print_setup

LABELS, POINTS, PAIRED = 500_000_000, 100_000_000, 100_000
CLASSES, CLUSTERS, FEATURES = 1000, 100, 8
KEPT = 0.7  # the share of rows whose cluster is their class; the others get any
CLIENT_MB, WORKER_MB = 500, 1500
CENTRES = 4 * np.random.default_rng(0).normal(size=(CLUSTERS, FEATURES))


def label_job(rows):
    random, chunks = da.random.default_rng(0), min(5_000_000, rows // 8)
    truth, other = (random.integers(CLASSES, size=rows, chunks=chunks) for _ in range(2))
    labels = da.where(random.random(rows, chunks=chunks) < KEPT, truth, other)
    expected = {"adjusted_rand": KEPT**2, "purity": KEPT + (1 - KEPT) / CLASSES}
    return lambda: cvf.compare(truth, labels), expected


def points(rows):
    random, chunks = da.random.default_rng(0), min(1_000_000, rows // 8)
    labels = random.integers(CLUSTERS, size=rows, chunks=chunks)
    # Uniform on -1..1 around the centre, which is quicker to draw than a Gaussian.
    steps = random.uniform(-1, 1, size=(rows, FEATURES), chunks=(chunks, FEATURES))
    centres = labels[:, None].map_blocks(lambda block: CENTRES[block[:, 0]], chunks=steps.chunks)
    return centres + steps, labels


def centroid_job(rows):
    data, labels = points(rows)
    sse, between = rows * FEATURES / 3, rows * CENTRES.var(axis=0).sum()
    expected = {"sse": sse, "calinski_harabasz": between / (CLUSTERS - 1) / (sse / rows)}
    return lambda: cvf.evaluate(data, labels, [*expected, "davies_bouldin"]), expected


def pair_job(rows):
    data, labels = points(rows)
    return lambda: cvf.evaluate(data, labels, ["silhouette", "dunn"]), {}


def peak_megabytes():
    most = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return most / 1e6 if sys.platform == "darwin" else most * 1024 / 1e6


def measure(job, rows, workers):
    """The scores, the seconds and the largest worker's peak, on a cluster of its own."""
    options = {"threads_per_worker": 1, "memory_limit": WORKER_MB * 10**6, "host": "127.0.0.1"}
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=workers, **options, **quiet) as cluster, Client(cluster) as client:
        job(max(4000, rows // 500))[0]()  # so that imports and compiling are not timed
        call, expected = job(rows)
        start = time.perf_counter()
        scores = call()
        taken = time.perf_counter() - start
        if scores.undefined or any(abs(scores[n] / v - 1) > 0.01 for n, v in expected.items()):
            sys.exit(f"Expected about {expected}, but found:\n{scores}")
        return list(scores.values()), taken, max(client.run(peak_megabytes).values())


def main(share=1.0):
    print_setup("dask")
    print_header("work", "1 worker", "2 workers", "speed-up", "worker peak", "client peak")
    for title, job, rows in [
        ("`compare`, {:,} labels", label_job, round(LABELS * share)),
        ("three centroid indices, {:,} points", centroid_job, round(POINTS * share)),
        ("`silhouette` and `dunn`, {:,} points", pair_job, round(PAIRED * share**0.5)),
    ]:
        scores, times, peaks = zip(*(measure(job, rows, n) for n in (1, 2)), strict=True)
        np.testing.assert_allclose(*scores, rtol=1e-9)
        memory = f"{max(peaks):.0f} MB", f"{peak_megabytes():.0f} MB"
        print_row(title.format(rows), *map(duration, times), f"{times[0] / times[1]:.2f}", *memory)
        if max(peaks) > WORKER_MB or (job is not pair_job and peak_megabytes() > CLIENT_MB):
            sys.exit(f"The bounds are {CLIENT_MB} MB for the client and {WORKER_MB} for a worker.")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
