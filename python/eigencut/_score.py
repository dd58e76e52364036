"""The scores of a labelling."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from eigencut._arguments import running
from eigencut._core import graph as core
from eigencut._graph import Graph, GraphLike, as_graph
from eigencut._results import data_frame, names_or_positions
from eigencut._stored import Result
from eigencut._vertices import Labels, describe_vertex, labels_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Score(Result):
    """How good a labelling is. W(C) is the weight of the edges that leave cluster C.

    Attributes
    ----------
    cut_weight : float
        The weight of the edges between clusters.
    ratio_cut, normalized_cut : float
        The sums of W(C) / size(C), and of W(C) / vol(C).
    modularity : float
        Newman's modularity, in which a self-loop counts once.
    conductance : ndarray
        W(C) / min(vol(C), vol(rest)) for each cluster, in ascending order of label.
    clusters : ndarray or None
        The distinct labels, in that order. None in a pickle that does not record them.
    """

    cut_weight: float
    ratio_cut: float
    normalized_cut: float
    modularity: float
    conductance: NDArray[np.float64]
    clusters: NDArray[Any] | None

    def to_frame(self) -> pd.DataFrame:
        """The clusters as a pandas table.

        Returns
        -------
        pandas.DataFrame
            One row for each cluster, with the columns ``label`` and ``conductance``.
        """
        labels = names_or_positions(self.clusters, len(self.conductance))
        return data_frame({"label": labels, "conductance": self.conductance})

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"clusters": None, **state})

    def __repr__(self) -> str:
        return (
            f"Score({len(self.conductance):,} clusters, cut weight {self.cut_weight:.6g}, "
            f"ratio cut {self.ratio_cut:.4g}, normalized cut {self.normalized_cut:.4g}, "
            f"modularity {self.modularity:.4g})"
        )


def score(graph: GraphLike, labels: Labels, *, n_threads: int | None = None) -> Score:
    """Measure how well a labelling divides a graph.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        The graph whose edges are cut.
    labels : result, array, mapping, pandas Series or list of groups
        A `Clustering`, `Partition` or `Cut`; one number, boolean or string per vertex, in the
        graph's order or by name; or the names in each cluster, as ``members()`` gives them.
    n_threads : int, optional
        The most threads to use.

    Returns
    -------
    Score
        The cut's weight, the usual objectives, and each cluster's conductance.
    """
    checked = as_graph(graph, n_threads)
    given = np.asarray(labels_of("labels", labels, checked))
    if given.ndim != 1:
        raise ValueError(f"labels must have one dimension, but have shape {given.shape}")
    if len(given) != checked.n_vertices:
        raise ValueError(f"there are {len(given)} labels for {checked.n_vertices} vertices")
    clusters, codes = _numbered(given, checked)
    with running(n_threads=n_threads) as run:
        return Score(**core.score(checked._core, codes, run), clusters=clusters)


def _numbered(labels: NDArray[Any], graph: Graph) -> tuple[NDArray[Any], NDArray[Any]]:
    """The distinct labels in ascending order, and integers for the core that sort as they do."""
    if np.can_cast(labels.dtype, np.intp) and labels.min() >= 0 and labels.max() < len(labels):
        # These can be counted. Sorting them would take longer than scoring them.
        present = np.flatnonzero(np.bincount(labels)).astype(labels.dtype)
        return present, labels.astype(np.int32, copy=False)
    try:
        if (missing := labels != labels).any():
            raise ValueError(f"the label of {describe_vertex(graph, missing.argmax())} is NaN")
        return np.unique(labels, return_inverse=True)
    except TypeError:
        raise ValueError("labels must be all numbers or all strings, with none missing") from None
