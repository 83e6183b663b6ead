"""Score a clustering against known classes, or against another clustering.

With two files, the truth is in the first and the clustering in the second.
"""

import argparse

import cvframework as cvf
from cvframework.cli import cluster, inputs, options
from cvframework.cli.score_tables import deliver_scores
from cvframework.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_truth(parser)
    options.add_labels(parser)
    options.add_weights(parser)
    options.add_indices(parser)
    options.add_files(parser, "one file with both columns, or a file for each")
    cluster.add_scheduler(parser)
    options.add_outputs(parser, "cluster", "class", "point")


def run(args: argparse.Namespace) -> None:
    chosen = inputs.indices(args, "external")
    if not args.truth and len(args.files) == 1:
        raise InputError("name the column of known classes with --truth COLUMN, or give two files.")
    args.truth = args.truth or args.files[0]
    with cluster.scheduler(args):
        dataset = inputs.load(args, data=False)
        scores = cvf.compare(
            dataset.truth,
            dataset.labels,
            chosen,
            weights=dataset.weights,
            noise=args.noise,
            truth_noise=args.truth_noise,
        )
    deliver_scores(args, dataset, scores)
