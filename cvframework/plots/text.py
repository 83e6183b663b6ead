"""Users' labels in a plot: short, distinct, never read as math, and in a font that has them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from os.path import commonprefix, exists
from typing import Any
from unicodedata import east_asian_width

from cvframework.display import printable

LONGEST = 24  # in widths of a Latin letter
LETTER = 0.07  # inches


def short_names(labels: Iterable[object]) -> list[str]:
    """A name for each label that fits a plot. Long ones lose first what they all share."""
    names = [printable(label) for label in labels]
    long = [name for name in names if _width(name) > LONGEST]
    if len(set(long)) > 1:
        start = max(0, len(commonprefix(long)) - 10)  # noqa: RUF071
        end = max(0, len(commonprefix([name[start:][::-1] for name in long])) - 10)  # noqa: RUF071
        cut = {n: "…" * (start > 0) + n[start : len(n) - end] + "…" * (end > 0) for n in long}
        names = [cut.get(name, name) for name in names]
    seen: Counter[str] = Counter()
    distinct = []
    for name in map(_elide, names):
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} [{seen[name]}]")
    return distinct


def annotated(labels: Iterable[object], remarks: Iterable[str]) -> list[str]:
    """Each label's short name, with a remark in brackets."""
    return [f"{name} ({text})" for name, text in zip(short_names(labels), remarks, strict=True)]


def inches(texts: Iterable[str]) -> float:
    """Roughly how wide the widest is as a tick label."""
    return LETTER * max(map(_width, texts), default=0)


def literal(texts: Sequence[str]) -> dict[str, Any]:
    """The properties of a Matplotlib text that shows any of these as it is."""
    from matplotlib import font_manager, rcParams

    def lacking(path: Any, letters: set[str]) -> set[str]:
        font = font_manager.get_font(path)
        return {letter for letter in letters if not font.get_char_index(ord(letter))}

    families = list(rcParams["font.family"])
    missing = lacking(font_manager.findfont(font_manager.FontProperties()), set("".join(texts)))
    installed = font_manager.fontManager.ttflist if missing else []
    # Matplotlib falls back only on the families that it is given. Its Last Resort draws boxes.
    for font in sorted(installed, key=lambda font: ("Sans" not in font.name, font.name)):
        is_plain = (font.style, font.weight) == ("normal", 400) and "Last Resort" not in font.name
        is_usable = missing and is_plain and exists(font.fname)  # the list outlives its fonts
        if is_usable and (left := lacking(font.fname, missing)) != missing:
            families.append(font.name)
            missing = left
    return {"parse_math": False, "usetex": False, "fontfamily": families}


def amount(count: float) -> str:
    """A count or a total weight, in a few characters."""
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if max(1e4, 0.9995 * size) <= count < 999.5 * size:
            return f"{count / size:.3g}{suffix}"
    return f"{count:.4g}" if count >= 100 else f"{count:.3g}"


def percent(share: float) -> str:
    """A share that never rounds to all or nothing unless it is that."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return "under 1%" if share < 0.01 else "over 99%"
    return f"{share:.0%}"


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _elide(name: str) -> str:
    def fitting(letters: str) -> int:
        return sum(total < LONGEST / 2 for total in accumulate(map(_width, letters)))

    if _width(name) <= LONGEST:
        return name
    return f"{name[: fitting(name)]}…{name[-fitting(name[::-1]) :]}"
