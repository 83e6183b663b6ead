"""Explain an index: what it measures, its formula, its traits and its source."""

import argparse
from typing import Any

import cvframework as cvf
from cvframework.cli.output import print_json, print_table, say
from cvframework.index import Index


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="an index's name or alias")
    parser.add_argument("--json", action="store_true", help="print JSON and nothing else")


def run(args: argparse.Namespace) -> None:
    index = cvf.get(args.name)
    if args.json:
        print_json(index_record(index))
        return
    facts = index.traits | {
        "bounds": range_text(index),
        "aliases": ", ".join(index.aliases),
        "parameters": ", ".join(f"{name}={value!r}" for name, value in index.params.items()),
        "statistics": ", ".join(index.statistics),
        "source": index.source,
    }
    say(f"{index.name}\n\n{index.description}\n")
    rows = [[name, _text(value)] for name, value in facts.items() if value not in (None, "")]
    print_table(["trait", "value"], rows)


def index_record(index: Index) -> dict[str, Any]:
    """All that is known of an index. In JSON, an infinite bound is null."""
    others = ("aliases", "summary", "description", "params", "statistics", "source")
    return {"name": index.name, **index.traits, **{name: getattr(index, name) for name in others}}


def range_text(index: Index) -> str:
    return "{:g} to {:g}".format(*index.bounds)


def _text(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
