"""The rows' order by their coordinates, which breaks ties the same way in any order of rows."""

from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from cvframework.arrays import Bools, Ints, Matrix
from cvframework.errors import require
from cvframework.inputs.partition import Census
from cvframework.metrics import Metric
from cvframework.passes.reducer import Reduction
from cvframework.passes.rows import Rows, RowSource
from cvframework.stats import given
from cvframework.stats.definition import Steps, statistic

KEY_BYTES = 2**27  # how much of the rows' keys one pass collects


class _Keys:
    """A stretch of the sort key of each wanted row."""

    def __init__(self, wanted: Bools, stretch: slice) -> None:
        self.wanted, self.stretch = wanted, stretch
        self.keys: dict[int, bytes] = {}

    def add(self, rows: Rows) -> None:
        assert rows.first is not None
        chosen = np.flatnonzero(self.wanted[rows.first : rows.first + rows.values.shape[0]])
        keys = (key[self.stretch] for key in _sort_keys(rows.values[chosen]))
        self.keys.update(zip((rows.first + chosen).tolist(), keys, strict=True))

    def merge(self, other: Self) -> None:
        self.keys |= other.keys


@statistic(given.metric)
def has_coordinates(metric: Metric) -> None:
    """The distances are not precomputed."""
    require(metric.has_coordinates, "it needs coordinates, and the distances are precomputed")


@statistic(given.rows, given.census, requires=(has_coordinates,))
def coordinate_ranks(rows: RowSource, census: Census) -> Steps[Ints]:
    """Each row's place when sorted by its first coordinate, then its second, and so on."""
    ranks = np.zeros(census.rows, np.intp)  # rows that are tied so far share their first place
    tied, start = np.ones(census.rows, bool), 0
    while tied.any():
        width = 1 + KEY_BYTES // int(tied.sum())
        found: _Keys = yield Reduction(rows, partial(_Keys, tied, slice(start, start + width)))
        tied, start, places = np.zeros_like(tied), start + width, ranks.tolist()
        entries = sorted((places[row], key, row) for row, key in found.keys.items())
        del found
        place = entries[0][0]
        for (rank, key, row), (next_rank, next_key, next_row) in pairwise(entries):
            place = place + 1 if next_rank == rank else next_rank
            if next_rank == rank and next_key == key:
                ranks[next_row] = ranks[row]
                tied[row] = tied[next_row] = len(key) == width  # or both keys have ended
            else:
                ranks[next_row] = place
        del entries
    return np.argsort(np.argsort(ranks, kind="stable"))


def _sort_keys(rows: Matrix) -> list[bytes]:
    """Bytes that sort as the rows do, from their non-zero entries alone."""
    from scipy.sparse import csr_array

    entries = csr_array(rows, dtype=np.float64, copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    # An entry sorts first by its sign and by how early it comes, and a row ends with a zero.
    earliness = np.sign(entries.data) * (rows.shape[1] - entries.indices)
    bits = np.column_stack([earliness, entries.data]).view(np.int64)
    sign = np.int64(-(2**63))
    packed = (bits ^ (bits >> 63 | sign)).astype(">i8").tobytes()
    return [packed[16 * a : 16 * b] + b"\x80" for a, b in pairwise(entries.indptr.tolist())]
