"""Find which properties indices have, whatever they claim, and show them side by side."""

import argparse

from cvframework.cli import check
from cvframework.cli.output import print_json, say


def configure(parser: argparse.ArgumentParser) -> None:
    check.configure(parser)
    parser.add_argument("--format", choices=["text", "markdown", "csv"], default="text")
    parser.add_argument("--brief", action="store_true", help="leave out the counterexamples")


def run(args: argparse.Namespace) -> None:
    from cvframework.testing import audit

    found = audit(check.named_indices(args), tries=args.tries, seed=args.seed)
    if args.json:
        rows = {name: {row: check.record(f[row]) for row in f} for name, f in found.items()}
        print_json({"seed": args.seed, "tries": args.tries, "indices": rows})
    elif args.format == "csv":
        say(found.to_csv(counterexamples=not args.brief).rstrip())
    elif args.format == "markdown":
        say(found.to_markdown(counterexamples=not args.brief).rstrip())
    else:
        say(str(found) if args.brief else f"{found}\n\n{found.counterexamples()}".rstrip())
