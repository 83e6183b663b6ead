"""Time every external and internal index alone, at three sizes, with its peak memory.

python benchmarks/breadth.py [NAME ...]
"""

import sys
from contextlib import suppress
from functools import cache, partial

import cvframework as cvf
from harness import (
    blobs,
    duration,
    label_pair,
    peak_megabytes,
    print_header,
    print_row,
    print_setup,
    seconds,
)

ROWS = (200, 100_000, 1_000_000)
POINTS_IN_PAIRS = (200, 2_500, 25_000)


@cache
def inputs(kind, n):
    return label_pair(n, 50, uneven=True) if kind == "external" else blobs(n, 8, 10)


def score(index, n):
    with suppress(cvf.UndefinedIndexError):
        index(*inputs(index.kind, n))


def run(index):
    sizes = POINTS_IN_PAIRS if index.cost == "quadratic" else ROWS
    calls = [partial(score, index, n) for n in sizes]
    times = [
        min(seconds(call) for _ in range(tries))
        for call, tries in zip(calls, (20, 3, 2), strict=True)
    ]
    print_row(
        index.name,
        *(f"{duration(taken)} at {n:,}" for taken, n in zip(times, sizes, strict=True)),
        f"{times[2] / times[1]:.0f}x",
        f"{peak_megabytes(calls[2]):.0f} MB",
    )


if __name__ == "__main__":
    print_setup()
    print_header("index", "small", "large", "ten times that", "growth", "peak memory")
    everything = cvf.indices(kind="external") + cvf.indices(kind="internal")
    for index in map(cvf.get, sys.argv[1:] or everything):
        run(index)
