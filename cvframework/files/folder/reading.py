"""What a worker does with one piece of a folder. The rules are those for a single file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cvframework.arrays import Array, Bools
from cvframework.files.features import read_features
from cvframework.files.folder.pieces import Piece
from cvframework.files.labels import encode, read_label_column
from cvframework.files.numbers import decimal_mark, read_numbers
from cvframework.files.options import Request
from cvframework.files.roles import Column, Roles
from cvframework.files.rows import JoinedRows
from cvframework.files.table import Table, to_numpy


@dataclass(frozen=True, eq=False)
class Plan:
    request: Request  # with every feature named
    roles: Roles


@dataclass(frozen=True, eq=False)
class Part:
    piece: Piece
    plan: Plan
    kept: Bools | slice

    def table(self, columns: Sequence[int]) -> Table:
        table = self.piece.table()
        table.load(columns)
        return table


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Each text in a column of the whole folder, and the label that it stands for."""

    texts: pa.Array
    labels: Array


class Scan(NamedTuple):
    lengths: list[int]  # the rows to use in each piece
    texts: dict[Column, pa.Array]  # the distinct cells of each column of labels but integers


def scan(piece: Piece, plan: Plan) -> Scan:
    rows = _checked(piece, plan)
    cells = {c: rows.tables[0].cells[c.position] for c in plan.roles.labels + plan.roles.truth}
    texts = {
        column: encode(values, str(piece.source))[1]
        for column, values in cells.items()
        if not pa.types.is_integer(values.type)
    }
    return Scan([int(np.count_nonzero(~rows.dropped))], texts)


def merge_scans(scans: Sequence[Scan]) -> Scan:
    texts = {
        c: pa.chunked_array([each.texts[c] for each in scans]).unique() for c in scans[0].texts
    }
    return Scan([length for each in scans for length in each.lengths], texts)


def vocabulary(texts: pa.Array, name: str, request: Request) -> Vocabulary:
    """Spelling, and whether "7.0" is 7, are decided once for all pieces."""
    cells = pa.chunked_array([texts, texts])  # twice, as values that never repeat seem measurements
    table = Table(request.sources[0], [name], lambda _: [cells], {})
    table.load([0])
    found = read_label_column(table, 0, request.spelling)
    labels = found.names[found.codes[: len(texts)]]  # a missing label's rows are dropped
    are_whole = all(isinstance(label, int) for label in found.names.tolist())
    return Vocabulary(texts, labels.astype(np.int64) if are_whole else labels)


def part_to_use(block: Array, plan: Plan) -> Part:
    [(piece, length)] = block
    return Part(
        piece, plan, slice(None) if length == piece.rows else ~_checked(piece, plan).dropped
    )


def labels(part: Part, column: Column, known: Vocabulary | None) -> Array:
    [cells] = part.piece.fetch([column.position])
    if known is None:
        return to_numpy(cells.fill_null(0))[part.kept]
    codes, texts = encode(cells, str(part.piece.source))
    own = known.labels[to_numpy(pc.index_in(texts, known.texts))]
    return np.asarray(own[codes[part.kept]])


def weights(part: Part) -> Array:
    [(_, column)] = part.plan.roles.weights
    table = part.table([column])
    return read_numbers(table, column, decimal_mark(table, [column]), gaps=True)[part.kept]


def features(part: Part) -> Array:
    request, table = part.plan.request, part.piece.table()
    table.load(column for name in request.features for column in table.find(name))
    return np.asarray(read_features(table, request, ()).values[part.kept])


def _checked(piece: Piece, plan: Plan) -> JoinedRows:
    """The features are read here only if they may cost a row its place."""
    request, roles = plan.request, plan.roles
    with_data = request.data and request.missing == "drop"
    rows = JoinedRows([piece.table()], roles, replace(request, data=with_data))
    rows.labels(roles.labels + roles.truth)
    if roles.weights:
        rows.weights(*roles.weights)
    if with_data:
        rows.features()
    return rows
