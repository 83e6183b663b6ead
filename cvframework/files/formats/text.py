"""CSV, TSV and plain lists."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice

import clevercsv
import pyarrow as pa
import pyarrow.csv

from cvframework.errors import InputError
from cvframework.files.formats.decoding import read_utf8
from cvframework.files.formats.layout import HEAD_ROWS, empty_rows, find_layout, refuse_stray_rows
from cvframework.files.options import Source
from cvframework.files.table import Table, check_width, listed

NO_SEPARATOR = "\x1f"
_PADDING = re.compile(rb"(?<![^ \r\n]) +| +(?![^\r\n])")  # spaces that only align columns


def open_table(source: Source, asked: Sequence[str]) -> Table:
    data, encoding = read_utf8(source)
    if source.separator == " " and b'"' not in data:
        data = _PADDING.sub(b"", data)
    text = _Text(_without_footer(data, source), source, asked)
    separator = None if text.separator == NO_SEPARATOR else text.separator
    reading = {"format": "text", "encoding": encoding, "separator": separator}
    return Table(
        source, text.layout.names, text.fetch, reading | text.layout.describe(), text.row_number
    )


def _without_footer(data: bytes, source: Source) -> bytes:
    end = len(data)
    for _ in range(min(source.skip_footer or 0, end)):
        while end and data[end - 1] in b" \t\r\n,;|":  # empty rows do not count
            end -= 1
        while end and data[end - 1] not in b"\r\n":
            end -= 1
    return data[:end]


class _Text:
    """Arrow parses the cells. The `csv` module reads the first rows, and explains bad ones."""

    def __init__(self, data: bytes, source: Source, asked: Sequence[str]) -> None:
        self.data, self.source = data, source
        skipped = source.skip_rows or 0
        lines = _first_lines(islice(self._lines(), skipped, None), 100_000, spare=5)
        self.longest = max(map(len, lines), default=0)
        check_width(source, max((line.count(",") for line in lines), default=0))
        sample = "".join(_first_lines(lines, 20_000, spare=1))
        self.separator = source.separator or _detect_separator(sample)
        head = list(islice(self._records(strict=False), skipped + len(lines)))
        widths = [len(row) for _, row in head[skipped:] if "".join(row).strip()]
        if not source.separator and 2 * widths.count(1) > len(widths) and widths != sorted(widths):
            self.separator = NO_SEPARATOR  # a list of labels, of which a few have commas
            head = list(islice(self._records(strict=False), skipped + len(lines)))
        if self.separator == NO_SEPARATOR and not source.separator:
            _refuse_spaced_columns(lines, source)
        self.layout = find_layout([row for _, row in head], source, asked)
        self.width = len(self.layout.names)
        self.lines_above = head[self.layout.start - 1][0] if self.layout.start else 0

    def fetch(self, columns: Sequence[int]) -> list[pa.ChunkedArray]:
        wanted = sorted({0, *columns})  # the first column is where totals are announced
        table = self._parse(wanted)
        empty = empty_rows(table.columns)
        if empty.any() and len(wanted) < self.width:
            empty = empty_rows(self._parse(range(self.width)).columns)
        if self.width == 1:  # in a list, an empty line before the end is a missing label
            table = table[: 0 if empty.all() else len(empty) - empty[::-1].argmin()]
        elif empty.any():
            table = table.filter(~empty)
        refuse_stray_rows(table.columns, [self.layout.names[i] for i in wanted], self.source)
        return [table[str(i)] for i in columns]

    def row_number(self, row: int) -> int:
        body = islice(self._records(strict=False), self.layout.start, None)
        filled = (line for line, cells in body if self.width == 1 or "".join(cells).strip())
        return next(islice(filled, row, None))

    def _parse(self, columns: Sequence[int]) -> pa.Table:
        offset = sum(len(line.encode()) for line in islice(self._lines(), self.lines_above))
        body = pa.py_buffer(self.data)[offset:]
        if not body:
            raise InputError(f"{self.source} has no rows of data.")
        quoted = b'"' in self.data
        try:
            table = pyarrow.csv.read_csv(
                body,
                pyarrow.csv.ReadOptions(
                    column_names=[str(i) for i in range(self.width)],
                    block_size=min(max(2**22, 256 * self.longest), 2**28),
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator,
                    newlines_in_values=quoted,
                    ignore_empty_lines=self.width > 1,
                    invalid_row_handler=self._skip_if_empty,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types={str(i): pa.string() for i in columns},
                    include_columns=[str(i) for i in columns],
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid as error:
            self._check_rows()
            raise InputError(f"{self.source} cannot be parsed: {error}") from error
        # Arrow lets a quote that is never closed swallow the rows after it.
        if quoted and (self.data.count(b'"') % 2 or self.data.count(b"\n", offset) != len(table)):
            self._check_rows()
        return table

    def _skip_if_empty(self, row: pyarrow.csv.InvalidRow) -> str:
        return "error" if row.text.replace(self.separator, "").strip() else "skip"

    def _check_rows(self) -> None:
        for line, cells in islice(self._records(strict=True), self.layout.start, None):
            if len(cells) != self.width and "".join(cells).strip():
                raise InputError(
                    f"{self.source}, row {line}: expected {self.width} cells and found "
                    f"{len(cells)} ({listed(cells)}). The file may be cut short. If not, use "
                    "--skip-footer N for notes below the table, or check --separator."
                )

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8", newline="")

    def _records(self, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
        """Each row's cells, with the line on which it ends."""
        reader = csv.reader(self._lines(), delimiter=self.separator, strict=strict)
        line = 0
        try:
            for cells in reader:
                line = reader.line_num
                yield line, cells
        except csv.Error as error:
            raise InputError(
                f"{self.source}, row {line + 1}: a quote is not closed properly, or a cell is too "
                f"long ({error})."
            ) from error


def _first_lines(lines: Iterable[str], characters: int, *, spare: int) -> list[str]:
    """The lines that hold so many characters, and a few more."""
    head = list(islice(lines, HEAD_ROWS))
    return head[: sum(total < characters for total in accumulate(map(len, head))) + 1 + spare]


def _refuse_spaced_columns(lines: Sequence[str], source: Source) -> None:
    """As a list of labels, such lines would put every point alone and match any other such file."""
    spaced = {line for line in lines if re.search(r"\S +-?[\d.]+\s*$", line)}
    if len(spaced) >= max(len(lines) - 1, 3):
        raise InputError(
            f"{source}: spaces seem to separate its columns. Add --separator space, or "
            "--separator none if each line is one label."
        )


def _detect_separator(sample: str) -> str:
    dialect = clevercsv.Detector().detect(
        sample.replace("\0", ""), delimiters=[",", ";", "\t", "|"]
    )
    return (dialect and dialect.delimiter) or NO_SEPARATOR
