"""Score how faithfully a hierarchy keeps the distances: one from a file, or one for each method."""

import argparse
from typing import Any

import numpy as np

import cvframework as cvf
from cvframework.cli import inputs, options
from cvframework.cli.results import deliver
from cvframework.cli.score_tables import record_of
from cvframework.display import text_table
from cvframework.errors import InputError
from cvframework.metrics.choice import metric_name, read_points

METHODS = ("single", "complete", "average", "weighted", "centroid", "median", "ward")
MAX_POINTS = 30_000  # SciPy holds every distance twice while it builds a tree: 7 GB


def configure(parser: argparse.ArgumentParser) -> None:
    tree = parser.add_mutually_exclusive_group()
    tree.add_argument("--linkage", metavar="FILE", help="a tree in SciPy's four-column format")
    tree.add_argument(
        "--method",
        action="append",
        choices=METHODS,
        help="build the tree in this way; repeat it to compare several (default: average)",
    )
    options.add_indices(parser)
    options.add_features(parser)
    options.add_files(parser, "the data")
    options.add_outputs(parser)


def run(args: argparse.Namespace) -> None:
    chosen = inputs.indices(args, "hierarchical")
    dataset = inputs.load(args, data=True)
    if args.linkage:
        args.files.append(args.linkage)
        trees = {args.linkage: _read_linkage(args.linkage)}
    else:
        args.method = args.method or ["average"]
        trees = _build(dataset.data, args.method, args.metric)
    scores = {
        name: cvf.evaluate_hierarchy(dataset.data, tree, chosen, metric=args.metric)
        for name, tree in trees.items()
    }
    names = list(next(iter(scores.values())))
    table = {"tree": list(scores), **{name: [s[name] for s in scores.values()] for name in names}}
    records = {name: record_of(each) for name, each in scores.items()}
    # One tree's scores are at the top of the record, as in the other commands.
    record = {"trees": records} | (records[next(iter(records))] if len(records) == 1 else {})
    reasons = [
        f"\n{name} is undefined for {tree}: {why}"
        for tree, each in scores.items()
        for name, why in each.undefined.items()
    ]
    deliver(args, dataset, text_table(table) + "".join(reasons), record, output=lambda: table)


def _read_linkage(path: str) -> Any:
    from cvframework.files.dataset import load
    from cvframework.files.options import Request, Source

    return load(Request([Source(path)], data=True, include=["*"])).data


def _build(data: Any, methods: list[Any], metric: str) -> dict[str, Any]:
    from scipy.cluster.hierarchy import linkage

    if not 2 <= data.shape[0] <= MAX_POINTS:
        raise InputError(
            f"building a tree takes 2 to {MAX_POINTS:,} rows, and there are {data.shape[0]:,}. "
            "A tree of any size can be scored with --linkage."
        )
    for method in {"centroid", "median", "ward"}.intersection(methods):
        if metric_name(metric) not in ("euclidean", "precomputed"):
            raise InputError(f"--method {method} needs Euclidean distances, not {metric}.")
    distances = _condensed_distances(data, metric)
    return {method: linkage(distances, method) for method in methods}


def _condensed_distances(data: Any, metric: str) -> Any:
    """As `pdist` gives them, but for every metric and kind of data that the scores accept."""
    points, fit = read_points(data, metric)
    measure = fit(points, np.ones(len(points)))
    pieces = []
    for start in range(0, len(points), 256):
        rows, later = points.take(slice(start, start + 256)), points.take(slice(start, None))
        tile = measure.exactly_between(measure.prepare(rows), measure.prepare(later))
        pieces += [row[i + 1 :] for i, row in enumerate(tile)]
    return np.concatenate(pieces)
