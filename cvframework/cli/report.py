"""Write one self-contained HTML page about a clustering, or about the best of several --labels.

Without --labels it chooses k, clusters the data and tests the clusters' stability. With them,
name the --clusterer that made them to test their stability, or give "auto" to look for one.
"""

import argparse
import os
import shlex

import cvframework as cvf
from cvframework.cli import inputs, options
from cvframework.cli.output import print_json, say
from cvframework.cli.results import account
from cvframework.display import printable
from cvframework.errors import InputError
from cvframework.report.settings import spans, versions

DEFAULT_PATH = "report.html"
PASSED_ON = "metric noise truth_noise sample clusterer ks k runs fraction seed"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", "-o", type=_page_path, metavar="FILE", help=f"default: a new {DEFAULT_PATH}")
    add("--title", help="default: the first file's name")
    add("--json", action="store_true", help="print the verdict as JSON and nothing else")
    options.add_labels(parser, several=True)
    options.add_truth(parser)
    options.add_weights(parser)
    add(
        "--sample",
        type=lambda text: text if text == "auto" else _sample(text),
        default="auto",
        metavar="N",
        help="estimate from about N points, or 'none' (default: 2000, past 50,000 rows)",
    )
    add("--ks", type=options.k_range, metavar="RANGE", help="to choose k from (default: 1-20)")
    options.add_resampling(parser)
    options.add_indices(parser)
    options.add_features(parser)
    options.add_files(parser, "the data, then any files that hold clusterings")
    parser.set_defaults(clusterer=None, default_of=parser.get_default)


def run(args: argparse.Namespace) -> None:
    command = _command(args)
    if not args.output and os.path.lexists(DEFAULT_PATH):
        raise InputError(f"{DEFAULT_PATH} exists. Replace it, or name another file, with --output.")
    args.output = args.output or DEFAULT_PATH
    chosen = inputs.indices(args, "internal", *["external"] * bool(args.truth))
    optional = bool(args.truth)  # a file of labels and classes alone is enough
    dataset = inputs.load(
        args, data=True, data_optional=optional, labels_optional=True, several=True
    )
    if chosen and dataset.data is None and "all" in args.index:
        chosen = [index for index in chosen if index.kind == "external"]
    lines = account(dataset.used)
    name = "standard input" if args.files[0] == "-" else os.path.basename(args.files[0])
    report = cvf.report(
        dataset.named_data,
        dataset.labelings or None,
        truth=dataset.truth,
        weights=dataset.weights,
        indices=chosen,
        title=args.title or f"Clustering report: {name}",
        about={"command": command, "input": ". ".join(lines)},
        **{name: getattr(args, name) for name in PASSED_ON.split()},
    )
    report.save(args.output)
    if args.json:
        found = {"verdict": report.verdict, "findings": report.findings, "weak": report.weak}
        print_json({**found, "output": args.output, **dataset.used, "versions": versions()})
    else:
        say("\n".join(map(printable, lines)) + f"\n\n{report}\n\nWrote {printable(args.output)}")


def _command(args: argparse.Namespace) -> str:
    """A command that makes this report again: the files, and each option that was changed."""
    words = ["cvframework", "report", *args.files]
    for name, value in vars(args).items():
        if name in ("files", "output", "json") or value == args.default_of(name):
            continue
        option = f"--{name.replace('_', '-')}"
        values = [spans(value)] if name == "ks" else value if isinstance(value, list) else [value]
        for each in values:
            text = "none" if each is None else str(each)
            pair = [f"{option}={text}"] if text.startswith("-") else [option, text]
            words += [option] if each is True else pair
    return shlex.join(words)


def _sample(text: str) -> int | None:
    return None if text == "none" else options.positive(text)


def _page_path(path: str) -> str:
    if not path.lower().endswith((".html", ".htm")):
        raise argparse.ArgumentTypeError(f"{path!r} must end in .html")
    return path
