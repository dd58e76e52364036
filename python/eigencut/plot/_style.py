"""What all pictures share: axes, colours, and dots in groups."""

from __future__ import annotations

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator
from numpy.typing import ArrayLike, NDArray

# Cells along an axis, about one per pixel: drawing more takes longer and shows nothing new.
RESOLUTION = 300
# More would make a PDF or SVG slow to open.
MOST_VECTOR_SHAPES = 5_000
ACCENT = "tab:red"
# A longer legend hides more than it explains.
_MOST_IN_LEGEND = 12


def axes_or_new(ax: Axes | None) -> Axes:
    """The given axes, or those of a new figure."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.figure(layout="constrained").add_subplot()


def count_along(axis: Any) -> None:
    """Give an axis whole-number ticks, such as 0, 20k and 40k."""
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5], integer=True))
    axis.set_major_formatter(EngFormatter(sep=""))


def marker_size(count: int) -> float:
    """The diameter, in points, at which this many dots stay apart."""
    return float(np.clip(150 / np.sqrt(count + 1), 1.5, 6))


def colours(codes: ArrayLike) -> NDArray[np.float64]:
    """The colour of each group: ten strong ones, then ten pale ones, and round again."""
    strong_then_pale = mpl.colormaps["tab20"](np.r_[0:20:2, 1:20:2])
    return np.take(strong_then_pale, np.asarray(codes), axis=0, mode="wrap")


def numbered(labels: ArrayLike | None, n: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The distinct labels, and the position of each of n labels among them."""
    given = np.zeros(n, int) if labels is None else np.asarray(labels)
    if given.shape != (n,):
        raise ValueError(f"labels must have shape ({n},), but have shape {given.shape}")
    # A data frame's column of text may have gaps, which don't sort among the names.
    return np.unique(given.astype(str) if given.dtype == object else given, return_inverse=True)


def scatter(
    ax: Axes, plane: NDArray[Any], groups: NDArray[Any], codes: NDArray[Any]
) -> list[Line2D]:
    """Draw points in the colours of their groups, none of which is empty."""
    # One point per cell and group is drawn, so that no outlier and no small group is lost.
    span = np.ptp(plane.astype(float), axis=0)
    cells = ((plane - plane.min(axis=0)) / np.where(span > 0, span, 1) * RESOLUTION).astype(int)
    keys = np.ravel_multi_index((codes, *cells.T), (len(groups), RESOLUTION + 1, RESOLUTION + 1))
    shown = np.unique(keys, return_index=True)[1]
    members = np.split(shown, np.flatnonzero(np.diff(codes[shown])) + 1)
    lines = []
    for group, rows, colour in zip(groups, members, colours(range(len(groups))), strict=True):
        lines += ax.plot(
            *plane[rows].T,
            "o",
            color=colour,
            label=str(group),
            markersize=marker_size(len(shown)),
            markeredgewidth=0,
            rasterized=len(shown) > MOST_VECTOR_SHAPES,
            zorder=2 - len(rows) / len(shown) / 4,  # Small groups on top.
        )
    return lines


def legend(ax: Axes, lines: list[Line2D]) -> None:
    """Name the groups that `scatter` drew, beside the axes, if there are a few."""
    if 1 < len(lines) <= _MOST_IN_LEGEND:
        # Left to itself, a legend drops "_a" and reads "$5-$9" as mathematics.
        ax.legend(
            lines,
            [str(line.get_label()).replace("$", r"\$") for line in lines],
            markerscale=6 / lines[0].get_markersize(),
            loc="center left",
            bbox_to_anchor=(1, 0.5),
            frameon=False,
            handletextpad=0,
            borderaxespad=0,
        )
