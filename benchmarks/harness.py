"""Generated inputs, and the timing and printing that the benchmarks share."""

import os
import platform
import time
import tracemalloc
from importlib.metadata import version

import numpy as np


def blobs(n, features, k, dtype=np.float64):
    """Gaussian clusters of about equal size, in shuffled rows."""
    random = np.random.default_rng(0)
    labels = random.permutation(np.arange(n) % k)
    data = 4 * random.normal(size=(k, features))[labels] + random.normal(size=(n, features))
    return data.astype(dtype), labels


def label_pair(n, k, *, uneven=False):
    """Classes, and clusters that agree with them on 70% of the rows."""
    random = np.random.default_rng(0)
    shares = random.dirichlet(np.ones(k)) if uneven else None
    truth = random.choice(k, n, p=shares)
    return truth, np.where(random.random(n) < 0.7, truth, random.choice(k, n, p=shares))


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def race(calls, budget=6.0):
    """Each call's result and median time. They take turns, after one call each to warm up."""
    results, times = [call() for call in calls], [[] for _ in calls]
    end = time.perf_counter() + budget
    while min(map(len, times)) < 3 or time.perf_counter() < end:
        for call, taken in zip(calls, times, strict=True):
            time.sleep(0.2)  # idle BLAS threads spin for a while, and would slow the next call
            turn_ends = time.perf_counter() + 0.3
            while time.perf_counter() < turn_ends:
                taken.append(seconds(call))
    return results, [float(np.median(taken)) for taken in times]


def peak_megabytes(call):
    """The most that a call has allocated at once, beyond its inputs."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def duration(taken):
    scale, unit = (1, "s") if taken >= 1 else (1e3, "ms") if taken >= 1e-3 else (1e6, "µs")
    return f"{taken * scale:.3g} {unit}"


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells):
    print_row(*cells)
    print("|" + "---|" * len(cells))


def print_setup(*packages):
    versions = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "scipy", "numba", *packages)
    )
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {versions}\n")
