"""The options that several commands share."""

import argparse
import re

from cvframework.selection.clusterers import AUTO
from cvframework.selection.named import NAMED
from cvframework.selection.resampling import BOOTSTRAP_SHARE


def add_files(parser: argparse.ArgumentParser, meaning: str) -> None:
    """The files, and how to read and join them."""
    parser.add_argument("files", nargs="+", metavar="FILE", help=f"{meaning} ('-' is stdin)")
    add = parser.add_argument_group("rows").add_argument
    add("--id", action="append", metavar="COLUMN", help="join the files on this column")
    add("--by-row", action="store_true", help="pair rows in order, though their IDs disagree")
    add(
        "--missing",
        choices=["drop", "singletons"],
        help="leave out rows that lack a value, or make each unlabelled row a group of its own",
    )
    add(
        "--spelling",
        choices=["exact", "merge"],
        help="keep apart, or merge, labels that differ only in case or spacing",
    )
    group = parser.add_argument_group(
        "reading", "Each is detected. Give it once for all files, or once a file ('auto' detects)."
    )
    for option, metavar, text in [
        ("--encoding", "NAME", "such as utf-8, cp1250 or shift_jis"),
        ("--separator", "MARK", "a character, or comma, semicolon, tab, space or none"),
        ("--decimal", "{point,comma}", "the decimal mark"),
        ("--header", "{yes,no}", "whether a row names the columns; otherwise they are 1, 2, ..."),
        ("--skip-rows", "N", "rows of title above the table"),
        ("--skip-footer", "N", "rows of totals or notes at the end"),
        ("--sheet", "NAME", "the sheet of a workbook"),
    ]:
        group.add_argument(option, action="append", metavar=metavar, help=text)


def add_features(parser: argparse.ArgumentParser) -> None:
    """The options that choose the data among the first file's columns."""
    add = parser.add_argument_group(
        "data",
        "A COLUMN is a name, a position from 1, a list such as x,y or a pattern such as 'pc*'.",
    ).add_argument
    for option, text in [
        ("--features", "use only these columns (default: all the columns of numbers)"),
        ("--exclude", "leave out these columns"),
        ("--include", "use these too, though they look like IDs or clusterings"),
    ]:
        add(option, action="append", default=[], metavar="COLUMN", help=text)
    add("--embedding", metavar="NAME", help="in .h5ad, such as X_pca; or a Parquet column of lists")
    add("--standardize", action="store_true", help="give each feature mean 0 and variance 1")
    add(
        "--metric",
        default="euclidean",
        help="a SciPy metric, or 'precomputed' if the data is a distance matrix",
    )


def add_labels(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    """The clustering, or the clusterings, and the mark of their noise."""
    text = (
        "the clusterings: repeat it, or use a pattern such as 'k*'" if several else "the clustering"
    )
    parser.add_argument(
        "--labels", action="append", default=[], metavar="COLUMN", help=f"{text} (or a file)"
    )
    _add_noise(parser, "--noise", "the label of unclustered points (default: -1)")


def add_truth(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--truth", metavar="COLUMN", help="the known classes (or a file)")
    _add_noise(parser, "--truth-noise", "the class of points that belong to none")


def add_weights(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--weights", metavar="COLUMN", help="how many times each row counts")


def _add_noise(parser: argparse.ArgumentParser, option: str, meaning: str) -> None:
    parser.add_argument(
        option, default="auto", type=_noise, metavar="LABEL", help=f"{meaning}, or 'none'"
    )


def _noise(text: str) -> int | str | None:
    if text in ("auto", "none"):
        return text if text == "auto" else None
    from cvframework.files.labels import as_typed

    return as_typed(text)


def add_indices(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("scoring").add_argument
    add("--index", action="append", metavar="NAME", help="repeat it, list a,b or say 'all'")
    add(
        "--param",
        action="append",
        default=[],
        metavar="[INDEX.]NAME=VALUE",
        help="a parameter of the chosen indices, such as beta=2",
    )
    add("--threads", type=positive, metavar="N", help="default: all the cores")


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=count, default=0, help="of the random choices (default: 0)")


def add_clusterer(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--clusterer", choices=[AUTO, *NAMED], default=AUTO, help="default: the one that fits best"
    )
    add_seed(parser)


def add_resampling(parser: argparse.ArgumentParser) -> None:
    add_clusterer(parser)
    add = parser.add_argument
    add("--k", type=positive, help="clusters in each run (default: as many as the labels have)")
    add("--runs", type=positive, default=50, metavar="N", help="subsamples (default: 50)")
    add("--fraction", type=float, default=BOOTSTRAP_SHARE, help="of the rows in each (%(default)s)")


def add_outputs(parser: argparse.ArgumentParser, *tables: str) -> None:
    """--json, --output, and an option such as --per-cluster for each of the other tables."""
    add = parser.add_argument_group("output", "A FILE ends in .csv or .json.").add_argument
    add("--json", action="store_true", help="print JSON and nothing else")
    add("--output", "-o", type=_result_path, metavar="FILE", help="also write the scores here")
    for each in tables:
        add(f"--per-{each}", type=_result_path, metavar="FILE", help=f"write a row for each {each}")


def _result_path(path: str) -> str:
    if not path.lower().endswith((".csv", ".json")):
        raise argparse.ArgumentTypeError(f"{path!r} must end in .csv or .json")
    return path


def count(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**32):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 2**32 - 1")
    return int(text)


def positive(text: str) -> int:
    if not count(text):
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def k_range(text: str) -> list[int]:
    ks: list[int] = []
    for part in text.split(","):
        if not (ends := re.fullmatch(r"\s*(\d{1,6})(?:(?:-|:|\.\.)(\d{1,6}))?\s*", part)):
            raise argparse.ArgumentTypeError(f"{text!r} is not a range such as 2-12 or 2,4,8")
        low, high = sorted([int(ends[1]), int(ends[2] or ends[1])])
        ks += range(low, high + 1)
    return ks
