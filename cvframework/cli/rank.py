"""Order several clusterings: by how well they fit the data, or by agreement with --truth."""

import argparse
from typing import Any

import cvframework as cvf
from cvframework.cli import inputs, options
from cvframework.cli.results import Columns, deliver
from cvframework.cli.score_tables import record_of


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_labels(parser, several=True)
    options.add_truth(parser)
    options.add_weights(parser)
    options.add_indices(parser)
    options.add_features(parser)
    options.add_files(parser, "the data, then any files that hold clusterings")
    options.add_outputs(parser)


def run(args: argparse.Namespace) -> None:
    chosen = inputs.indices(args, "internal", *["external"] * bool(args.truth))
    # With a truth, a file of labels alone is enough, unless an internal index was named.
    names_internal = any(index.kind == "internal" for index in chosen or ())
    needs_data = not args.truth or (names_internal and "all" not in args.index)
    wants_data = needs_data or names_internal or chosen is None
    dataset = inputs.load(args, data=wants_data, data_optional=not needs_data, several=True)
    if chosen and dataset.data is None:
        chosen = [index for index in chosen if index.kind == "external"]
    ranking = cvf.rank(
        dataset.labelings,
        data=dataset.named_data,
        truth=dataset.truth,
        indices=chosen,
        metric=args.metric,
        weights=dataset.weights,
        noise=args.noise,
        truth_noise=args.truth_noise,
    )
    reasons = {name: record_of(scores)["undefined"] for name, scores in ranking.scores.items()}
    record = ranking.to_dict() | {"undefined": reasons}
    deliver(args, dataset, str(ranking), record, output=lambda: _table(ranking))


def _table(ranking: cvf.Ranking) -> Columns:
    rows = list(ranking.scores.values())
    columns: dict[str, list[Any]] = {
        "clustering": ranking.order,
        "k": list(ranking.clusters.values()),
        "mean_place": list(ranking.consensus.values()),
        "coverage": [scores.coverage for scores in rows],
    }
    return columns | {index: [scores[index] for scores in rows] for index in rows[0]}
