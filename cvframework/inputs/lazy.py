"""Tells Dask collections from rows in memory, so that none is loaded by accident."""

import sys

from cvframework.errors import InputError


def on_dask(*arguments: object) -> bool:
    dask = sys.modules.get("dask")  # nothing is a Dask collection unless it is imported
    return dask is not None and any(map(dask.is_dask_collection, arguments))


def check_in_memory(values: object, argument: str) -> None:
    if on_dask(values):
        raise InputError(
            f"{argument} is a Dask collection, and this call needs all its rows in memory. Call "
            ".compute() on it, or on a sample of its rows. compare, evaluate, match and rank "
            "take Dask collections as they are."
        )
