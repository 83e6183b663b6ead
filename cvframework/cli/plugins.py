"""List each installed plugin with its indices, or with the reason why it failed to load."""

import argparse
import textwrap
import warnings
from typing import Any

import cvframework as cvf
from cvframework.cli.output import print_json, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON and nothing else")


def run(args: argparse.Namespace) -> None:
    warnings.simplefilter("ignore", cvf.PluginWarning)  # the failures are in the listing
    # The registry has the names that work, which differ from a plugin's own after a clash.
    registered = {(index.plugin, index.recipe): index.name for index in cvf.indices()}
    records: list[dict[str, Any]] = [
        vars(plugin) | {"indices": sorted(registered[i.plugin, i.recipe] for i in plugin.indices)}
        for plugin in cvf.plugins()
    ]
    if args.json:
        print_json(records)
        return
    for record in records:
        state = "failed to load" if record["error"] else f"{len(record['indices'])} indices"
        say("{distribution} {version} ({name}): ".format(**record) + state)
        details = record["error"] or ", ".join(record["indices"])
        say(textwrap.indent(textwrap.fill(details, 98, break_on_hyphens=False), "  "))
