"""What both accumulators do: keep summaries of batches, and merge them."""

from collections.abc import Sequence, Sized
from copy import copy
from typing import Any, Generic, Protocol, Self, TypeVar

from cvframework.errors import InputError
from cvframework.inputs.lazy import check_in_memory


class Summary(Protocol):
    """Never changed once made, so accumulators can share it."""

    @property
    def size(self) -> int: ...
    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self: ...


S = TypeVar("S", bound=Summary)


class Accumulator(Generic[S]):
    def __init__(self, **options: Any) -> None:
        self._options = options
        # Each is over twice the size of the next. So a small batch does not pay for a merge with
        # a large summary, and all together are under twice the size of the first.
        self._parts: tuple[S, ...] = ()

    def merge(self, other: Self) -> Self:
        """A new accumulator with the rows of both. Neither of the two is changed."""
        if type(other) is not type(self) or other._options != self._options:
            raise InputError(
                f"other is {other!r:.200}, which cannot be merged with {self!r}. Make both "
                "accumulators of one kind, with the same options."
            )
        merged = copy(self)
        for part in other._parts:
            merged._add(part)
        return merged

    def _add(self, new: S) -> None:
        parts = list(self._parts)
        while parts and parts[-1].size <= 2 * new.size:
            new = new.merge([parts.pop(), new])
        self._parts = (*parts, new)  # the one change, after all that can fail

    def _total(self) -> S:
        if not self._parts:
            raise InputError("The accumulator is empty. Call update() with some rows first.")
        if len(self._parts) > 1:
            self._parts = (self._parts[0].merge(self._parts),)
        return self._parts[0]

    def __copy__(self) -> Self:
        twin = type(self)(**self._options)
        twin._parts = self._parts
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_parts": (self._total(),) if self._parts else ()}

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self._options.items())
        return f"{type(self).__name__}({options})"


def has_no_rows(*arguments: Any) -> bool:
    """Whether a batch is empty, as one from a filtered stream may be."""

    def is_empty(value: Any) -> bool:
        check_in_memory(value, "A batch")
        if hasattr(value, "shape"):
            return tuple(value.shape[:1]) == (0,)
        return isinstance(value, Sized) and not len(value)

    *required, weights = arguments
    return all(map(is_empty, required)) and (weights is None or is_empty(weights))
