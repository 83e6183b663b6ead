"""From a file or standard input, gzipped or not, to UTF-8."""

import gzip
import io
import os
import sys
from typing import IO, Any

import chardet

from cvframework.errors import InputError
from cvframework.files.formats.damage import reading_as
from cvframework.files.options import Source

MAX_BYTES = 4 * 2**30
MAX_LINE = 8 * 2**20
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
# chardet takes a few terminal codes in a short file for a sign of binary data.
_BLANK_TERMINAL_CODES = bytes.maketrans(b"\a\b\x1b", b"   ")


def read_utf8(source: Source) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it had."""
    raw = _read_bytes(source)
    encoding = source.encoding or _detect_encoding(raw, source)
    return _as_utf8(raw, encoding, source), encoding


def _read_bytes(source: Source) -> bytes:
    piped = source.path == "-"
    stdin: Any = sys.stdin
    with io.BufferedReader(stdin.buffer) if piped else open(source.path, "rb") as file:
        if source.path.lower().endswith(".gz") or file.peek(2).startswith(b"\x1f\x8b"):
            with reading_as("gzip", source):
                return _read_at_most(gzip.open(file), 0, source)  # type: ignore[arg-type]
        return _read_at_most(file, 0 if piped else os.stat(source.path).st_size, source)


def _read_at_most(file: IO[bytes], size: int, source: Source) -> bytes:
    blocks: list[bytes] = []
    total = 0
    while max(size, total) <= MAX_BYTES:
        if not (block := file.read(max(size - total, MAX_LINE))):
            return b"".join(blocks)
        if len(block) >= MAX_LINE and b"\n" not in block and b"\r" not in block:
            raise InputError(f"{source} has a line longer than {MAX_LINE >> 20} MB, the limit.")
        blocks.append(block)
        total += len(block)
    raise InputError(f"{source} is over the {MAX_BYTES >> 30} GB limit for text. Use Parquet.")


def _detect_encoding(raw: bytes, source: Source) -> str:
    sample = (raw[:100_000] if raw.isascii() else raw).translate(_BLANK_TERMINAL_CODES)
    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        raise InputError(
            f"{source} is not text: it looks like {found['mime_type']}. Give it the extension of "
            "its format (.xlsx, .parquet, .npy, .h5ad), or if it is text, add --encoding."
        )
    return found["encoding"]


def _as_utf8(raw: bytes, encoding: str, source: Source) -> bytes:
    try:
        data = raw if encoding == "ascii" and raw.isascii() else raw.decode(encoding).encode()
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"{source} cannot be read as {encoding}: {error}. Name its encoding with --encoding."
        ) from error
    return data.removeprefix(b"\xef\xbb\xbf")
