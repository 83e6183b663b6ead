"""Finding the columns that the user named, in whichever file has them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cvframework.errors import InputError
from cvframework.files.doubts import ROW_NAME
from cvframework.files.options import Request
from cvframework.files.table import Table, listed, no_such_column, position


class Column(NamedTuple):
    file: int
    position: int


@dataclass
class Roles:
    ids: list[Column]  # one for each file, or none
    labels: list[Column]
    truth: list[Column]
    references: list[Column]
    weights: list[Column]

    def taken(self, file: int) -> set[int]:
        """The columns of one file that have a role."""
        columns = [*self.ids, *self.labels, *self.truth, *self.references, *self.weights]
        return {column.position for column in columns if column.file == file}


def assign_roles(tables: Sequence[Table], request: Request) -> Roles:
    """Where files share a column name, truth and weights are the first's and labels the last's."""
    roles = Roles([], [], [], [], [])
    files = list(range(len(tables)))

    def search(option: str, wanted: str, among: Sequence[int], *, several: bool) -> list[Column]:
        found = [columns for f in among if (columns := _in_file(tables[f], f, wanted, roles))]
        if not found:
            raise no_such_column(option, wanted, *(tables[f] for f in among))
        columns = [column for own in found for column in own] if several else found[0]
        if len(columns) > 1 and not several:
            table = tables[columns[0].file]
            raise InputError(
                f"{option} needs one column, and {table.source} offers "
                f"{listed((table.names[c.position] for c in columns), 12)}. Name one."
            )
        return columns

    for f, table in enumerate(tables):
        if any(source.id for source in request.sources):
            roles.ids += search("--id", table.source.id or "", [f], several=False)
    if request.weights:
        roles.weights = search("--weights", request.weights, files, several=False)
    if request.truth:
        roles.truth = search("--truth", request.truth, files, several=False)
    for wanted in _split(request.labels, tables):
        among = files if request.several else files[::-1]
        found = search("--labels", wanted, among, several=request.several)
        roles.labels += [
            column for column in _outside_data(found, wanted) if column not in roles.labels
        ]
    for wanted in _split(request.references, tables):
        found = search("--references", wanted, files, several=True)
        roles.references += _outside_data(found, wanted)
    if len(roles.labels) > 1 and not request.several:
        raise InputError("--labels takes one column here. Use 'cvframework rank' for several.")
    for f, table in enumerate(tables):
        if len(roles.taken(f)) == bool(roles.ids) and not (f == 0 and request.data):
            raise InputError(
                f"none of the columns that were named is taken from {table.source}, which has "
                f"{listed(table.names, 12)}. Name one of these, or leave the file out."
            )
    return roles


def _split(names: Sequence[str], tables: Sequence[Table]) -> list[str]:
    """Read "a,b" as two names, unless a column or a file has that name."""
    whole = {name for name in names for t in tables if name == t.source.path or t.find(name)}
    return [part for name in names for part in ([name] if name in whole else name.split(","))]


def _in_file(table: Table, file: int, wanted: str, roles: Roles) -> list[Column]:
    if wanted == table.source.path:
        found = [i for i in range(len(table.names)) if i not in table.index]
        found = [i for i in found if not ROW_NAME.fullmatch(table.names[i])] or found
    else:
        found = table.find(wanted)
    if wanted == table.source.path or "*" in wanted:
        found = [i for i in found if i not in roles.taken(file)]
    return [Column(file, i) for i in found]


def _outside_data(columns: list[Column], wanted: str) -> list[Column]:
    """A position counts in the later files if it can, since the first may hold the data."""
    return [column for column in columns if column.file or not position(wanted)] or columns
