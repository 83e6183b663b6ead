"""Numbers as a reader wants them."""

import math


def number(value: float) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "-∞" if value < 0 else "∞"
    if 1000 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    text = f"{value:.3g}" if abs(value) < 100 else f"{value:.4g}"
    return f"{text[:-1]}0.999" if text in ("1", "-1") and abs(value) < 1 else text


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"
