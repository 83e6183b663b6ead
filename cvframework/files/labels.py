"""Cells as labels: text as typed, with an empty cell missing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from cvframework.arrays import Array
from cvframework.errors import InputError
from cvframework.files.table import Table, fold, listed, to_numpy
from cvframework.inputs.labels import Labels

MISSING = -1
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?[0-9]+[.,][0-9]+([eE][-+]?[0-9]{1,2})?")
_MINUS_ONE = re.compile(r"[-\u2212]1([.,]0+)?")
_MOST_FRACTIONAL_LABELS = 20

Label = int | str


class LabelColumn(Labels):
    """Labels that may be MISSING. Whole numbers are ints, so -1 means what it does in Python."""

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: NDArray[np.intp]) -> "LabelColumn":
        """These rows, where a row of MISSING has a missing label."""
        return LabelColumn(np.append(self.codes, MISSING)[rows], self.names)

    def with_singletons(self) -> "LabelColumn":
        """Each missing label as a group of its own."""
        rows = np.flatnonzero(self.codes == MISSING)
        codes = self.codes.copy()
        codes[rows] = len(self.names) + np.arange(len(rows))
        # The leading space keeps these apart from real labels, which are trimmed.
        extra = np.array([f" (missing {row + 1})" for row in rows.tolist()], dtype=object)
        return LabelColumn(codes, np.concatenate([self.names.astype(object), extra]))


def read_label_column(table: Table, column: int, spelling: str | None = None) -> LabelColumn:
    """A column as labels. `spelling` settles the ambiguous cases: "exact" or "merge"."""
    where = f"{table.source}, column {table.names[column]!r}"
    codes, distinct = encode(table.cells[column], where)
    whole = pc.match_substring_regex(distinct, f"^({_WHOLE.pattern})$")
    if pc.all(whole, skip_nulls=False).as_py():
        numbers, ranks = np.unique(to_numpy(distinct.cast(pa.int64())), return_inverse=True)
        return _recoded(codes, ranks, numbers)
    texts = [unicodedata.normalize("NFC", text or "") for text in distinct.to_pylist()]
    if spelling != "exact":
        texts = _one_spelling(texts, where, merge=spelling == "merge")
    texts = [
        (text if spelling == "exact" else text.strip()) if text.strip() else "" for text in texts
    ]
    parse = _parser([text for text in texts if text], len(codes), where, spelling)
    labels = [parse(text) if text else "" for text in texts]
    names = sorted(set(labels) - {""}, key=lambda label: (isinstance(label, str), label))
    numbering = {name: code for code, name in enumerate(names)}
    new_codes = [numbering.get(label, MISSING) for label in labels]
    return _recoded(codes, new_codes, np.array(names, dtype=object))


def _recoded(codes: Array, new_codes: ArrayLike, names: Array) -> LabelColumn:
    narrow: Array = np.asarray(new_codes, np.int32)  # the core widens them only where it must
    return LabelColumn(narrow[codes], names)


def encode(column: pa.ChunkedArray, where: str) -> tuple[NDArray[np.integer], pa.Array]:
    """Each cell's code, and the distinct cells as text. Null and NaN are a null among them."""
    try:
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        encoded = column.dictionary_encode(null_encoding="encode").combine_chunks()
        distinct = encoded.dictionary
        if pa.types.is_floating(distinct.type):
            distinct = pc.if_else(pc.is_nan(distinct), None, pc.add(distinct, 0))  # -0 is 0
        return to_numpy(encoded.indices), distinct.cast(pa.large_string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise InputError(f"{where} holds {column.type}, which cannot be read as text.") from error


def _one_spelling(texts: list[str], where: str, *, merge: bool) -> list[str]:
    spellings = defaultdict(list)
    for text in dict.fromkeys(texts):
        spellings[fold(text)].append(text)
    alike = [group for key, group in spellings.items() if key and len(group) > 1]
    if alike and not merge:
        more = f"; and {len(alike) - 10} more" if len(alike) > 10 else ""
        raise InputError(
            f"{where}: some labels differ only in case or spacing: "
            f"{'; '.join(map(listed, alike[:10]))}{more}. "
            "Add --spelling merge to make each set one group, or --spelling exact to keep them."
        )
    first = {text: group[0] for group in alike for text in group}
    return [first.get(text, text) for text in texts]


def _parser(
    texts: list[str], rows: int, where: str, spelling: str | None
) -> Callable[[str], Label]:
    """How to read this column's labels. "7.0" is 7 only where that merges no two labels."""
    if all(_DECIMAL.fullmatch(text) or _WHOLE.fullmatch(text) for text in texts):
        numbers = {text: float(text.replace(",", ".")) for text in texts}
        if all(map(float.is_integer, numbers.values())):
            if len(set(numbers.values())) == len(numbers) or spelling == "merge":
                return lambda text: int(text) if _WHOLE.fullmatch(text) else int(numbers[text])
        elif spelling != "exact" and len(numbers) > min(_MOST_FRACTIONAL_LABELS, max(rows / 2, 4)):
            raise InputError(
                f"{where} looks like a measurement, not labels: {listed(texts)}. "
                "Choose another column, or add --spelling exact to take each value as a group."
            )
    return as_typed


def as_typed(text: str) -> Label:
    """One label. Only a whole number in its plain spelling, or -1, is not text."""
    if _MINUS_ONE.fullmatch(text):
        return -1
    return int(text) if _WHOLE.fullmatch(text) else text
