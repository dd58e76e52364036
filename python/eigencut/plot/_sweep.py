"""The picture of a sweep."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from eigencut._cut import Cut, SpectralCut
from eigencut.plot._style import ACCENT, RESOLUTION, axes_or_new, count_along

# Values that span less than this factor read better on a linear scale.
_LEAST_LOG_RANGE = 50


def sweep(cut: Cut, ax: Axes | None = None) -> Axes:
    """Draw the value of each prefix of the sweep, with the cut found and the lower bound.

    Parameters
    ----------
    cut : Cut
        A result of `eigencut.spectral_cut` or `eigencut.sweep_cut`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.
    """
    ax = axes_or_new(ax)
    shown = _extremes(cut.profile)
    ax.plot(shown + 1, cut.profile[shown], label="sweep")
    # The cut's side that the sweep starts in.
    starts_inside = cut.mask[cut.order].nonzero()[0].mean() <= (len(cut.mask) - 1) / 2
    size = np.count_nonzero(cut.mask == starts_inside)
    ax.plot([size], [cut.value], "o", color=ACCENT, label=f"cut: {cut.value:.3g}")
    if isinstance(cut, SpectralCut) and cut.lower_bound > 0:
        label = (
            f"{'certified' if cut.certified else 'estimated'} lower bound: {cut.lower_bound:.3g}"
        )
        ax.axhline(cut.lower_bound, color="grey", linestyle="--", label=label)
    if 0 < _LEAST_LOG_RANGE * cut.value < cut.profile.max():
        ax.set_yscale("log")
    ax.set(xlabel="vertices swept", ylabel=cut.objective.replace("_", " "))
    count_along(ax.xaxis)
    ax.legend(fontsize="small")
    return ax


def _extremes(values: NDArray[Any]) -> NDArray[np.intp]:
    """The positions of the least and greatest value in each stretch, which outline the curve."""
    stretch = len(values) // (2 * RESOLUTION) + 1
    starts = np.arange(0, len(values), stretch)
    padded = np.pad(values, (0, -len(values) % stretch), mode="edge").reshape(-1, stretch)
    return np.union1d(starts + padded.argmin(axis=1), starts + padded.argmax(axis=1))
