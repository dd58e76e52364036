"""The picture of a table of points."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from eigencut._arguments import real_array
from eigencut._embed import Embedding
from eigencut._results import Labelling
from eigencut.plot._style import axes_or_new, legend, numbered, scatter

# Enough rows to find the principal plane.
_PROJECTION_SAMPLE = 10_000


def points(
    coordinates: ArrayLike | Embedding,
    labels: ArrayLike | Labelling | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw points, coloured by label.

    Parameters
    ----------
    coordinates : array of shape (n_points, n_coordinates), or Embedding
        Points with more than two coordinates are shown in their principal plane. The two columns
        of a data frame name the axes.
    labels : result or array, optional
        A clustering of the points, or one label for each.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.
    """
    rows = finite_rows(
        "coordinates",
        coordinates.coordinates if isinstance(coordinates, Embedding) else coordinates,
    )
    groups, codes = numbered(
        labels._labels() if isinstance(labels, Labelling) else labels, len(rows)
    )
    ax = axes_or_new(ax)
    if rows.shape[1] == 1:
        rows = np.column_stack([np.arange(len(rows)), rows])
        ax.set(xlabel="position", ylabel="coordinate")
    elif rows.shape[1] > 2:
        rows = rows @ principal_plane(rows)
        ax.set(xlabel="first principal axis", ylabel="second principal axis")
    elif (columns := getattr(coordinates, "columns", None)) is not None:
        ax.set_xlabel(columns[0], parse_math=False)
        ax.set_ylabel(columns[1], parse_math=False)
    legend(ax, scatter(ax, rows, groups, codes))
    return ax


def finite_rows(argument: str, values: ArrayLike) -> NDArray[Any]:
    """A table of coordinates that can be drawn."""
    rows = real_array(argument, values)
    if rows.ndim != 2 or rows.size == 0 or not np.isfinite(rows).all():
        raise ValueError(f"{argument} must be finite numbers, with a row for each point")
    return rows


def principal_plane(rows: NDArray[Any]) -> NDArray[Any]:
    """The two directions in which the rows vary most, as columns."""
    sample = rows[:: len(rows) // _PROJECTION_SAMPLE + 1]
    centred = sample - sample.mean(axis=0)
    centred /= np.abs(centred).max() or 1
    return np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
