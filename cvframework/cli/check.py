"""Test the traits that indices declare. Exits 1, with a counterexample as code, if one is false."""

import argparse
import dataclasses
from typing import TYPE_CHECKING, Any

import cvframework as cvf
from cvframework.cli.output import print_json, say

if TYPE_CHECKING:
    from cvframework.testing import Finding


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="an index's name or alias")
    parser.add_argument("--plugin", metavar="DISTRIBUTION", help="all the indices of this plugin")
    parser.add_argument("--tries", type=int, default=300, help="cases to draw (default: 300)")
    parser.add_argument("--seed", type=int, default=0, help="decides which cases are drawn")
    parser.add_argument("--json", action="store_true", help="print JSON and nothing else")


def run(args: argparse.Namespace) -> int:
    from cvframework.testing.check import examine
    from cvframework.testing.trial import Trial

    reports = []
    for index in named_indices(args):
        reports.append(report := examine(Trial(index, args.tries, args.seed)))
        if not args.json:
            say(f"{report}\n" if report.passed else f"{report}\n\n{report.explanation()}\n")
    failed = [report.index.name for report in reports if not report.passed]
    if args.json:
        found = {r.index.name: {claim: record(r[claim]) for claim in r} for r in reports}
        print_json({"seed": args.seed, "tries": args.tries, "failed": failed, "indices": found})
    else:
        say(f"Failed: {', '.join(failed)}." if failed else "Passed: no claim was refuted.")
    return 1 if failed else 0


def named_indices(args: argparse.Namespace) -> list[cvf.Index]:
    chosen = [cvf.get(name) for name in args.names]
    if args.plugin:
        offered = cvf.indices(plugin=args.plugin)
        if not offered:
            raise cvf.InputError(f"{args.plugin} has no indices. `cvframework plugins` says why.")
        chosen += offered
    if not chosen:
        raise cvf.InputError("name an index, or a plugin with --plugin DISTRIBUTION.")
    return list({index.name: index for index in chosen}.values())


def record(finding: "Finding") -> dict[str, Any]:
    found = dataclasses.asdict(finding)
    return {"verdict": finding.verdict, **{key: found[key] for key in ("tries", "counterexample")}}
