"""Inner loops, compiled by Numba on their first call so that importing stays quick."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


class Compiled(Generic[P, R]):
    """A serial loop that releases the GIL. Numba's own threads crash under fork."""

    def __init__(self, loop: Callable[P, R], **options: object) -> None:
        self.loop = loop
        self.options = options

    @cached_property
    def _dispatcher(self) -> Any:
        import numba

        dispatcher = numba.njit(self.loop, nogil=True, error_model="numpy", **self.options)
        with suppress(RuntimeError):  # raised where no folder is writable
            dispatcher.enable_caching()
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        """Lets one compiled loop call another."""
        return self._dispatcher._numba_type_

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        result: R = self._dispatcher(*args, **kwargs)
        return result


def compiled(loop: Callable[P, R]) -> Compiled[P, R]:
    """Compile a loop, with its arithmetic exactly as written."""
    return Compiled(loop)


def compiled_sum(loop: Callable[P, R]) -> Compiled[P, R]:
    """Compile a loop whose sums may be taken in any order, so that they use vector instructions."""
    return Compiled(loop, fastmath={"reassoc", "nsz", "contract"})
