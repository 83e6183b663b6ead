"""List the installed indices, or those that have all the given traits."""

import argparse
import dataclasses
from typing import Any

import cvframework as cvf
from cvframework.cli.describe import index_record, range_text
from cvframework.cli.output import print_json, print_table, say
from cvframework.index import KINDS
from cvframework.registry.lookup import TRAITS

_OPTIONS: dict[str, dict[str, Any]] = {
    "kind": {"choices": [kind.kind for kind in KINDS]},
    "best": {"choices": ["max", "min"]},
    "bounds": {"nargs": "+", "metavar": "END", "help": "such as 0 1, or 0 inf, or =-inf,inf"},
    "identical": {"type": float, "metavar": "VALUE", "help": "its value on identical partitions"},
    "plugin": {"metavar": "DISTRIBUTION"},
    "needs": {"action": "append", "metavar": "STATISTIC", "help": "such as pair_counts"},
}
_YES_OR_NO = {f.name for kind in KINDS for f in dataclasses.fields(kind) if f.type == bool | None}


def configure(parser: argparse.ArgumentParser) -> None:
    for trait in sorted(TRAITS):
        flag = {"action": argparse.BooleanOptionalAction} if trait in _YES_OR_NO else {}
        parser.add_argument(f"--{trait.replace('_', '-')}", **_OPTIONS.get(trait, flag))
    parser.add_argument("--json", action="store_true", help="print every trait as JSON")


def run(args: argparse.Namespace) -> None:
    query = {trait: value for trait in TRAITS if (value := getattr(args, trait)) is not None}
    if args.bounds:
        try:
            low, high = map(float, ",".join(args.bounds).split(","))
        except ValueError:
            raise cvf.InputError("--bounds takes two numbers, such as 0 1.") from None
        query["bounds"] = (low, high)
    found = cvf.indices(**query)
    if args.json:
        print_json([index_record(index) for index in found])
    elif found:
        rows = [[i.name, i.kind, i.best, range_text(i), i.summary] for i in found]
        print_table(["index", "kind", "best", "range", "measures"], rows)
    else:
        say("No index has all of these traits.")
