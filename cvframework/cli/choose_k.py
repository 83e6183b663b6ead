"""Find how many clusters the data has: by trying clusterers at each k, or among some --labels."""

import argparse

import cvframework as cvf
from cvframework.cli import inputs, options
from cvframework.cli.results import Columns, deliver
from cvframework.cli.score_tables import point_columns
from cvframework.inputs.labels import read_labels


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ks", type=options.k_range, metavar="RANGE", help="such as 2-12 or 2,4,8 (default: 1-20)"
    )
    options.add_clusterer(parser)
    options.add_labels(parser, several=True)
    options.add_indices(parser)
    options.add_features(parser)
    options.add_files(parser, "the data, then any files that hold clusterings")
    options.add_outputs(parser, "point")


def run(args: argparse.Namespace) -> None:
    chosen = inputs.indices(args, "relative", "internal")
    dataset = inputs.load(args, data=True, labels_optional=True, several=True)
    if dataset.labelings:
        args.clusterer = None
    choice = cvf.choose_k(
        dataset.named_data,
        dataset.labelings or args.clusterer,
        args.ks,
        metric=args.metric,
        indices=chosen,
        noise=args.noise,
        seed=args.seed,
    )

    def curves() -> Columns:
        values = {name: list(curve.values()) for name, curve in choice.curves.items()}
        return {"k": list(choice.labelings), **values}

    def labels() -> Columns:
        return point_columns(dataset, read_labels(choice.labels, "labels"))

    deliver(args, dataset, str(choice), choice.to_dict(), output=curves, per_point=labels)
