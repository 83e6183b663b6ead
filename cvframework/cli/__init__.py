"""The command line. A command is a line in COMMANDS and a module with `configure` and `run`."""

import argparse
import atexit
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from cvframework import __version__
from cvframework.cli.output import complain, in_option_terms
from cvframework.errors import InputError, MissingPackageError, UndefinedIndexError

COMMANDS = {
    "evaluate": "score a clustering against its data",
    "compare": "score a clustering against known classes or another clustering",
    "rank": "order several clusterings, best first",
    "choose-k": "find how many clusters the data has, if any",
    "stability": "find which clusters would survive new data",
    "hierarchy": "score a hierarchical clustering against its data",
    "report": "write one HTML page about a clustering, to send to a colleague",
    "list": "list the indices, filtered by their traits",
    "describe": "explain an index",
    "plugins": "list the plugins, and why any failed to load",
    "check": "test the traits that an index declares",
    "audit": "find which properties an index has",
    "new-plugin": "start a package for an index of your own",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if argv is None:  # a process of its own: spare it from rescanning what imports allocate
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    words = sys.argv[1:] if argv is None else argv
    args = _parser(words[0] if words else "").parse_args(words or ["--help"])
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
            status: int = args.run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader left, as `head` does. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, UndefinedIndexError, MissingPackageError, OSError) as error:
        complain(f"error: {in_option_terms(str(error))}")
        return 2
    except MemoryError:
        complain("error: out of memory. Use fewer rows or columns.")
        return 2
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    return status


def _parser(chosen: str) -> argparse.ArgumentParser:
    """The parser, with the options of the chosen command only: the others stay unimported."""
    parser = argparse.ArgumentParser(
        prog="cvframework",
        description="Is this clustering any good?",
        epilog="Run 'cvframework COMMAND --help' for a command's options.",
    )
    parser.add_argument("--version", action="version", version=f"cvframework {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            module = import_module(f"{__name__}.{name.replace('-', '_')}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
    return parser
