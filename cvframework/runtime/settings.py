"""The process-wide settings."""

import os
from contextlib import ExitStack
from dataclasses import dataclass

from cvframework.errors import whole_number


@dataclass
class Settings:
    threads: int | None = None
    progress: bool | None = None  # None shows a bar in a terminal or notebook only


settings = Settings()


def configure(*, threads: int | None = None, progress: bool | None = None) -> ExitStack:
    """Set the number of threads, or turn progress bars on or off.

    The change lasts for the process or, in a `with` statement, until the block ends.
    """
    if threads is not None:
        whole_number(threads, "threads", 1)
    restore = ExitStack()
    for name, value in {"threads": threads, "progress": progress}.items():
        if value is not None:
            restore.callback(setattr, settings, name, getattr(settings, name))
            setattr(settings, name, value)
    return restore


def thread_limit() -> int:
    """How many threads may work at once."""
    if settings.threads:
        return settings.threads
    # joblib and Dask give each worker process its share of the cores through this variable.
    share = os.environ.get("OMP_NUM_THREADS", "")
    if share.isdigit() and int(share):
        return int(share)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
