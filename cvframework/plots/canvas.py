"""The axes and the colours that all plots share."""

from typing import TYPE_CHECKING, TypeAlias

from cvframework.errors import InputError, import_optional, whole_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Target: TypeAlias = "Axes | Figure | None"

BLUE, PALE, ORANGE, RED, GREY = "#2b6ca3", "#8db8dc", "#e9a23b", "#c23b3b", "#6b7280"
WIDTH = 4.8  # inches: two fit across a page, and one is legible on a phone
ROW = 0.26


def open_axes(target: Target, width: float, height: float) -> "Axes":
    """The axes to draw on. A figure that is ours to fill gets this size, in inches."""
    import_optional("matplotlib", package="matplotlib", purpose="A plot")
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    if target is None:
        from matplotlib import pyplot

        target = pyplot.figure()
    if isinstance(target, Figure) and not target.axes:
        target.set_size_inches(max(width, WIDTH), height)
        target.set_layout_engine("constrained")
        target = target.add_subplot()
    if not isinstance(target, Axes):
        raise InputError(f"ax is a {type(target).__name__}. Give one Axes, or an empty Figure.")
    target.spines[["top", "right"]].set_visible(False)
    target.tick_params(labelsize="small")
    return target


def check_result(value: object, kind: type, maker: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"This plot draws what {maker}() returns, not a {type(value).__name__}.")


def limit(most: int) -> int:
    return whole_number(most, "most", 1)
