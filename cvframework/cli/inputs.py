"""From the options to what they stand for: the data set and the indices."""

import argparse
import ast
import os
from typing import TYPE_CHECKING, Any

import cvframework as cvf
from cvframework.cli.cluster import uses_dask
from cvframework.cli.options import count
from cvframework.errors import InputError
from cvframework.index import Index

if TYPE_CHECKING:
    from cvframework.files.dataset import Dataset
    from cvframework.files.options import Source

_SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "space": " ",
    "none": "\x1f",
}
_DECIMALS = {"point": ".", "comma": ",", ".": ".", ",": ","}


def load(
    args: argparse.Namespace,
    *,
    data: bool,
    several: bool = False,
    data_optional: bool = False,
    labels_optional: bool = False,
) -> "Dataset":
    """Read the files as the options say, after checking that the outputs can be written."""
    from cvframework.files import dataset
    from cvframework.files.options import Request
    from cvframework.files.writing import check_targets

    given = vars(args)
    labels, references = given.get("labels", []), given.get("references", [])
    if "labels" in given and not labels:
        labels = args.files[1:] if several else args.files[1:][-1:]
        if not (labels or labels_optional):
            raise InputError("name the column that holds the clustering with --labels COLUMN.")
    for name in [*labels, given.get("truth"), *references]:
        if name and "." in name and os.path.isfile(name) and name not in args.files:
            args.files.append(name)
    precomputed = given.get("metric") == "precomputed"
    if precomputed and args.standardize:
        raise InputError("--standardize applies to features, not to precomputed distances.")
    existing = [path for path in args.files if path == "-" or os.path.exists(path)]
    check_targets(output_paths(args), inputs=existing)
    passed_on = ["truth", "weights", "features", "include", "exclude", "standardize"]
    request = Request(
        sources(args),
        data=data,
        data_optional=data_optional,
        labels=labels,
        several=several,
        references=references,
        precomputed=precomputed,
        missing=args.missing,
        spelling=args.spelling,
        by_row=args.by_row,
        **{name: given[name] for name in passed_on if name in given},
    )
    if uses_dask(args):
        from cvframework.files import folder

        return folder.load(request)
    return dataset.load(request)


def output_paths(args: argparse.Namespace) -> list[str]:
    paths = (vars(args).get(name) for name in ("output", "per_cluster", "per_class", "per_point"))
    return [path for path in paths if path]


def sources(args: argparse.Namespace) -> list["Source"]:
    """Each file with its own reading options."""
    from cvframework.files.options import Source

    parsers: dict[str, Any] = {
        "id": str,
        "encoding": str,
        "separator": lambda text: text if _is_separator(text) else _SEPARATORS[text],
        "decimal": _DECIMALS.__getitem__,
        "header": {"yes": True, "no": False}.__getitem__,
        "skip_rows": count,
        "skip_footer": count,
        "sheet": str,
    }
    choices: list[dict[str, Any]] = [{} for _ in args.files]
    for name, parse in parsers.items():
        option, texts = f"--{name.replace('_', '-')}", getattr(args, name) or ["auto"]
        if len(texts) not in (1, len(choices)):
            raise InputError(f"give {option} once, or once for each file.")
        for choice, text in zip(choices, texts * len(choices), strict=False):
            try:
                choice[name] = None if text == "auto" else parse(text)
            except (KeyError, argparse.ArgumentTypeError):
                raise InputError(f"{option} cannot be {text!r}. See --help.") from None
    embedding = vars(args).get("embedding")
    if embedding and not args.files[0].lower().endswith((".h5ad", ".parquet", ".pq")):
        raise InputError("--embedding needs an .h5ad or Parquet file as the first file.")
    choices[0]["embedding"] = embedding
    return [Source(path, **choice) for path, choice in zip(args.files, choices, strict=True)]


def _is_separator(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text not in '"\r\n'


def indices(args: argparse.Namespace, *kinds: str) -> list[Index] | None:
    """The indices of these kinds that were chosen, with their parameters. None is the default."""
    cvf.configure(threads=args.threads)
    chosen: list[Index] = []
    for name in ",".join(args.index).split(",") if args.index else ():
        if name == "all":
            chosen += [index for kind in kinds for index in cvf.indices(kind=kind)]
        elif (index := cvf.get(name)).kind in kinds:
            chosen.append(index)
        else:
            hint = "needs --truth, or is" if index.kind == "external" else "is"
            raise InputError(
                f"{index.name} is of the {index.kind} kind, so it {hint} for another command. "
                f"`cvframework list --kind {kinds[0]}` shows what can be used here."
            )
    for setting in args.param:
        chosen = _with_param(chosen, setting)
    return chosen or None


def _with_param(chosen: list[Index], setting: str) -> list[Index]:
    target, equals, text = setting.partition("=")
    owner, _, name = target.rpartition(".")
    formula = cvf.get(owner).formula if owner else None
    takers = [i for i in chosen if name in i.params and formula in (None, i.formula)]
    if not (equals and takers):
        known = ", ".join(f"{index.name}.{param}" for index in chosen for param in index.params)
        raise InputError(
            f"--param {setting}: give NAME=VALUE for a parameter of an index that --index names. "
            f"Those have {known or 'none'}."
        )
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError):
        value = {"true": True, "false": False, "inf": float("inf")}.get(text, text)
    return [index.with_params(**{name: value}) if index in takers else index for index in chosen]
