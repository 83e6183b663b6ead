"""Score a clustering against its data, and with --truth against known classes too."""

import argparse

import cvframework as cvf
from cvframework.cli import cluster, inputs, options
from cvframework.cli.score_tables import deliver_scores


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_labels(parser)
    options.add_truth(parser)
    options.add_weights(parser)
    parser.add_argument(
        "--sample", type=options.positive, metavar="N", help="estimate from about N points"
    )
    options.add_seed(parser)
    options.add_indices(parser)
    options.add_features(parser)
    options.add_files(parser, "the data, then any files that hold labels")
    cluster.add_scheduler(parser)
    options.add_outputs(parser, "cluster", "class", "point")


def run(args: argparse.Namespace) -> None:
    chosen = inputs.indices(args, "internal", *["external"] * bool(args.truth))
    internal = chosen and [index for index in chosen if index.kind == "internal"]
    external = chosen and [index for index in chosen if index.kind == "external"]
    with cluster.scheduler(args):
        dataset = inputs.load(args, data=True)
        shared = {"weights": dataset.weights, "noise": args.noise}
        parts = []
        if args.truth and external != []:
            truth, labels = dataset.truth, dataset.labels
            parts.append(
                cvf.compare(truth, labels, external, truth_noise=args.truth_noise, **shared)
            )
        if internal != []:
            shared |= {"metric": args.metric, "sample": args.sample, "seed": args.seed}
            parts.insert(0, cvf.evaluate(dataset.data, dataset.labels, internal, **shared))
    deliver_scores(args, dataset, *parts)
