"""Find which clusters recur: in --references, or else in reclustered subsamples of the data."""

import argparse
from typing import TYPE_CHECKING

import numpy as np

import cvframework as cvf
from cvframework.cli import inputs, options
from cvframework.cli.results import Columns, deliver
from cvframework.cli.score_tables import by_group, by_index, record_of
from cvframework.selection.reproducing import for_labels, withhold

if TYPE_CHECKING:
    from cvframework.files.labels import LabelColumn


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_labels(parser)
    parser.add_argument(
        "--references",
        action="append",
        default=[],
        metavar="COLUMN",
        help="other partitions: repeat it, or give a pattern or a file. Cells may be empty",
    )
    options.add_resampling(parser)
    options.add_indices(parser)
    options.add_features(parser)
    options.add_files(parser, "the data, then any files that hold labels")
    options.add_outputs(parser, "cluster")


def run(args: argparse.Namespace) -> None:
    chosen = inputs.indices(args, "stability")
    dataset = inputs.load(args, data=not args.references)
    clusterer = match = None
    if args.references:
        references = list(map(_covered_rows, dataset.references.values()))
        method = f"Against {len(references)} references."
        del args.clusterer, args.runs, args.fraction, args.seed, args.k, args.metric
    else:
        given = dataset.data, dataset.labels, args.clusterer, args.k, args.metric, args.noise
        clusterer, match = for_labels(*given, args.seed)
        args.clusterer, args.k = str(clusterer), clusterer.k
        settings = {name: getattr(args, name) for name in ("runs", "fraction", "seed")}
        references = cvf.resample(dataset.data, clusterer, **settings)
        method = f"Against {args.runs} runs of {clusterer} with k={args.k} on subsamples."
    scores = cvf.stability(dataset.labels, references, chosen, noise=args.noise)
    withhold(scores, str(clusterer), match)

    def by_cluster() -> Columns:
        verdicts = {"verdict": scores.verdicts, "note": scores.notes}
        counts = {"size": scores.sizes, "references": scores.counted}
        return by_group("cluster", {**counts, **scores.per_cluster, **verdicts})

    deliver(
        args,
        dataset,
        f"{method}\n{scores}",
        scores.details() | record_of(scores),
        output=lambda: by_index(scores),
        per_cluster=by_cluster,
    )


def _covered_rows(labels: "LabelColumn") -> cvf.Reference:
    rows = np.flatnonzero(labels.codes >= 0)
    return cvf.Reference(rows, labels.take(rows))
