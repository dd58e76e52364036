"""Names beside dots, shown only where there is room."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

_LONGEST_NAME = 24
# A name's offset from its dot in points, and its alignment, in the order that they are tried.
_SIDES: list[tuple[tuple[int, int], Any, Any]] = [
    ((0, 3), "center", "bottom"),
    ((0, -4), "center", "top"),
    ((4, 0), "left", "center"),
    ((-4, 0), "right", "center"),
    ((-2, 3), "left", "bottom"),
    ((2, 3), "right", "bottom"),
]


def write_names(ax: Axes, names: Iterable[Any], plane: NDArray[Any]) -> None:
    """Write each name beside its point. Where two would overlap, the earlier one is shown."""
    texts = [
        ax.annotate(
            name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…",
            (x, y),
            (0, 0),
            textcoords="offset points",
            fontsize=7,
            parse_math=False,
            in_layout=False,
            path_effects=[withStroke(linewidth=1.8, foreground="white", alpha=0.8)],
        )
        for name, (x, y) in zip(map(str, names), plane, strict=True)
    ]
    ax.add_artist(_Arranger(texts))


class _Arranger(Artist):
    """Moves and hides texts just before each drawing, when the axes' size and zoom are known."""

    def __init__(self, texts: list[Annotation]) -> None:
        super().__init__()
        self._texts = texts
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        taken: list[Bbox] = []
        for text in self._texts:
            text.set_visible(True)  # A hidden text has no extent.
            for text.xyann, horizontal, vertical in _SIDES:
                text.set(horizontalalignment=horizontal, verticalalignment=vertical)
                box = text.get_window_extent(renderer).expanded(1.05, 1.2)
                if self._is_inside(box) and not box.count_overlaps(taken):
                    taken.append(box)
                    break
            else:
                text.set_visible(False)

    def _is_inside(self, box: Bbox) -> bool:
        frame = self.get_clip_box()
        return frame is None or frame.count_contains(box.get_points()) == 2
