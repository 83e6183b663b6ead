"""What a pass and its reducers agree on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

from cvframework.arrays import Bools
from cvframework.errors import InputError
from cvframework.runtime.threads import share_out

STATE_BYTES = 2**30  # what the reducers of all threads may hold together


class Reducer(Protocol):
    """Builds a result from pieces, which come in any order. Each thread has its own reducer."""

    def add(self, piece: Any, /) -> None:
        """Take in a `Tile` of distances or a chunk of `Rows`, without changing it."""

    def merge(self, other: Self, /) -> None:
        """Take in all that another reducer has seen, which may be nothing."""


# A reducer that raises is replaced by its error, so that the others in the pass go on.
Outcome = Reducer | Exception


class Source(Protocol):
    def reduce(self, reductions: Sequence["Reduction"]) -> list[Outcome]:
        """Make one pass, and return each reduction's merged reducer."""


@dataclass(frozen=True, eq=False)
class Reduction:
    """A request to join the next pass over `source`. A statistic yields it and gets the reducer."""

    source: Source
    start: Callable[[], Reducer]
    tiles: Bools | None = None  # which tiles of distances it needs, if not all
    state_bytes: int = 0  # the size of one reducer, where that should limit the threads


def feed(
    starts: Sequence[Callable[[], Reducer]], pieces: Iterable[tuple[Any, Iterable[int]]]
) -> list[Outcome]:
    """Start the reducers, and give each piece to those whose numbers come with it."""
    outcomes: list[Outcome] = [_attempt(start) for start in starts]
    for piece, takers in pieces:
        for taker in takers:
            reducer = outcomes[taker]
            if not isinstance(reducer, Exception):
                failure = _attempt(reducer.add, piece)
                if isinstance(failure, Exception):
                    outcomes[taker] = failure
    return outcomes


def merge(shares: Sequence[list[Outcome]]) -> list[Outcome]:
    """Merge the reducers of several shares of one pass, into those of the first."""
    merged = shares[0]
    for share in shares[1:]:
        for place, (reducer, other) in enumerate(zip(merged, share, strict=True)):
            if not isinstance(reducer, Exception):
                failure = other if isinstance(other, Exception) else _attempt(reducer.merge, other)
                if isinstance(failure, Exception):
                    merged[place] = failure
    return merged


def reduce_on_threads(
    reductions: Sequence[Reduction],
    count: int,
    piece: Callable[[int], tuple[Any, Iterable[int]]],
    label: str,
) -> list[Outcome]:
    """Feed the pieces 0..count-1 to the reductions, on the threads that cores and memory allow."""
    starts = [reduction.start for reduction in reductions]
    most = max(1, STATE_BYTES // (1 + sum(reduction.state_bytes for reduction in reductions)))

    def work(steps: Iterator[int]) -> list[Outcome]:
        return feed(starts, map(piece, steps))

    return merge(share_out(count, work, label=label, most=most))


def _attempt(action: Callable[..., Any], *arguments: object) -> Any:
    try:
        return action(*arguments)
    except InputError:
        raise
    except Exception as error:
        return error
