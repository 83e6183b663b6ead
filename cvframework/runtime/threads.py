"""Shares work between threads, without taking more cores than the process may use."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

from cvframework.runtime.progress import progress
from cvframework.runtime.settings import thread_limit

T = TypeVar("T")
R = TypeVar("R")

# Until it has seen a large block freed, glibc hands each step's arrays back to the system, and the
# next step pays for their pages again (mallopt(3), M_MMAP_THRESHOLD). This one is never touched.
np.empty(30_000_000, np.uint8)


class _Cores:
    """Counts the threads at work in all calls, and holds BLAS to one thread while any is."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.busy = 0
        self.blas_limit: Any = None

    @contextmanager
    def borrow(self, wanted: int) -> Iterator[int]:
        with self.lock:
            granted = max(1, min(wanted, thread_limit() - self.busy))
            if not self.busy:
                self.blas_limit = _blas().limit(limits=1)
            self.busy += granted
        try:
            yield granted
        finally:
            with self.lock:
                self.busy -= granted
                if not self.busy:
                    self.blas_limit.restore_original_limits()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


_cores = _Cores()
if hasattr(os, "register_at_fork"):  # a child inherits the count, but none of the threads
    os.register_at_fork(after_in_child=lambda: _Cores.__init__(_cores))


def share_out(
    count: int, work: Callable[[Iterator[int]], R], *, label: str, most: int | None = None
) -> list[R]:
    """Deal the steps 0..count-1 to at most `most` threads, and return what each thread made.

    Each thread calls `work` once, with its steps. An error or Ctrl-C stops them all after the
    step that they are on.
    """
    if count <= 1:
        return [work(iter(range(count)))]

    with _cores.borrow(min(count, most or count)) as threads, progress(count, label) as advance:
        results: dict[int, R] = {}
        errors: list[BaseException] = []

        def steps(first: int) -> Iterator[int]:
            for step in range(first, count, threads):
                if errors:
                    return
                yield step
                advance()

        def run(first: int) -> None:
            try:
                with np.errstate(all="ignore"):  # a new thread does not inherit this
                    results[first] = work(steps(first))
            except BaseException as error:
                errors.append(error)

        others = [threading.Thread(target=run, args=(first,)) for first in range(1, threads)]
        try:
            for thread in others:
                thread.start()
            run(0)
            for thread in others:
                thread.join()
        except BaseException as interruption:
            errors.append(interruption)
    if errors:
        raise errors[0]
    return [results[first] for first in range(threads)]


def parallel_map(
    function: Callable[[T], R], items: Sequence[T], *, label: str, most: int | None = None
) -> list[R]:
    """`function` of each item, in the items' order, computed on several threads."""
    if len(items) == 1:
        return [function(items[0])]
    shares = share_out(
        len(items), lambda steps: {i: function(items[i]) for i in steps}, label=label, most=most
    )
    results = {step: result for share in shares for step, result in share.items()}
    return [results[step] for step in range(len(items))]


def spans(length: int, step: int) -> list[slice]:
    """0..length cut into slices of `step`."""
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]
