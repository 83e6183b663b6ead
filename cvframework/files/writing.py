"""Writing results: whole files or none, never over an input, and with text kept as text."""

import csv
import io
import math
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from cvframework.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@")


def check_targets(paths: Iterable[str | Path], *, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse paths that cannot or must not be written. Call it before long work, too."""
    sources = [os.fstat(0) if path == "-" else os.stat(path) for path in inputs]
    seen = set()
    for path in map(Path, paths):
        if path.exists() and any(os.path.samestat(path.stat(), source) for source in sources):
            raise InputError(f"{path} is an input and is never overwritten. Choose another name.")
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is a folder or a device. Name a file.")
        if not path.resolve().parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}.")
        if path.resolve() in seen:
            raise InputError(f"{path} is named for two outputs. Give each its own file.")
        seen.add(path.resolve())


def write_files(
    texts: Mapping[str, str] | Mapping[Path, str], *, inputs: Iterable[str | Path] = ()
) -> None:
    """Write each text as UTF-8. No file is replaced until all the texts are on disk."""
    check_targets(texts, inputs=inputs)
    with ExitStack() as cleanup:
        drafts = {}
        for name, text in texts.items():
            path = Path(name).resolve()
            try:
                folder = tempfile.TemporaryDirectory(prefix=".cvframework-", dir=path.parent)
                drafts[path] = Path(cleanup.enter_context(folder), path.name)
                drafts[path].write_bytes(text.encode(errors="backslashreplace"))
            except OSError as error:
                raise InputError(f"cannot write {name}: {error.strerror}.") from error
            if path.exists():
                drafts[path].chmod(path.stat().st_mode)
        for path, draft in drafts.items():
            draft.replace(path)


def csv_text(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """A CSV table in which NaN is an empty cell and no text is a spreadsheet formula."""
    text = io.StringIO()
    # Quoted text stays one cell in a spreadsheet that splits on semicolons or tabs as well.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
        return f"'{value}" if is_formula else value
    return None if isinstance(value, float) and math.isnan(value) else value
