"""Runs a command through Dask, when it is given a folder of Parquet files or a scheduler."""

import argparse
import os
import re
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from cvframework.errors import InputError, import_optional
from cvframework.runtime.settings import thread_limit

_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})")


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "large data", "FILE may be a folder of Parquet files, which is read a piece at a time."
    )
    group.add_argument(
        "--scheduler",
        type=_address,
        metavar="ADDRESS",
        help="a Dask scheduler, such as tcp://host:8786, whose workers can read the folder",
    )


def uses_dask(args: argparse.Namespace) -> bool:
    return "scheduler" in args and bool(args.scheduler or any(map(os.path.isdir, args.files)))


@contextmanager
def scheduler(args: argparse.Namespace) -> Iterator[None]:
    """The scheduler that was named, or else threads, whatever Dask's own configuration says."""
    if not uses_dask(args):
        yield
        return
    if args.per_point:
        raise InputError("--per-point cannot go with a folder or --scheduler.")
    package, purpose = "dask[array,dataframe,distributed]", "A folder or --scheduler"
    dask = import_optional("dask", package=package, purpose=purpose)
    if not args.scheduler:
        with dask.config.set(scheduler="threads", num_workers=thread_limit()):
            yield
        return
    distributed = import_optional("distributed", package=package, purpose=purpose)
    try:
        client = distributed.Client(args.scheduler, direct_to_workers=False)
    except (OSError, RuntimeError, TypeError) as error:
        raise InputError(f"cannot connect to the scheduler at {args.scheduler}: {error}") from error
    with client:
        try:
            yield
        except distributed.KilledWorker as error:
            raise InputError(
                "Dask's workers keep dying, as they do when out of memory. Give them more, or "
                "write the files with smaller row groups."
            ) from error
        except CancelledError as error:
            raise InputError(f"the scheduler at {args.scheduler} gave up: {error}") from error


def _address(text: str) -> str:
    """Checked here because, given an empty address, Dask would start a cluster of its own."""
    found = _ADDRESS.fullmatch(text)
    if not (found and 0 < int(found["port"]) < 2**16):
        raise argparse.ArgumentTypeError(f"{text!r} is not an address such as tcp://host:8786")
    return text
