"""Dividing a graph into parts of equal size."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eigencut._arguments import Progress, choice, integer, real_array, running
from eigencut._core import cut as core
from eigencut._graph import Graph, GraphLike, Names, as_graph
from eigencut._results import Labelling
from eigencut._vertices import Labels, PerVertex, describe_vertex, labels_of, per_vertex

_BALANCES = {"auto": None, **core.Balance.__members__}


@dataclass(frozen=True, eq=False, repr=False)
class Partition(Labelling):
    """A division of the vertices into balanced parts.

    `to_frame` has the columns ``vertex`` and ``label``.

    Attributes
    ----------
    labels : ndarray
        Each vertex's part. None is empty. They are numbered as in `initial`, or else by first
        appearance.
    n_parts : int
        The number of parts.
    cut_weight : float
        The weight of the edges between parts.
    imbalance : float
        The fraction by which the heaviest part exceeds the rounded-up mean, or 0.
    balance : {"vertices", "volume", "vertex weights"} or None
        What was balanced. None in a pickle that does not record it.
    names : ndarray or None
        The graph's vertex names.
    """

    labels: NDArray[np.int32]
    n_parts: int
    cut_weight: float
    imbalance: float
    balance: str | None
    names: Names

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"balance": None, **state})

    def __repr__(self) -> str:
        return (
            f"Partition({len(self.labels):,} vertices in {self.n_parts:,} "
            f"part{'s' * (self.n_parts > 1)}, cut weight {self.cut_weight:.6g}, "
            f"imbalance {self.imbalance:.2%})"
        )


def partition(
    graph: GraphLike,
    n_parts: int = 2,
    imbalance: float = 0.03,
    balance: Literal["auto", "vertices", "volume"] | PerVertex = "auto",
    initial: Labels | None = None,
    *,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Partition:
    """Divide a graph into balanced parts, cutting as little weight as can be found.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        It may be weighted, and disconnected.
    n_parts : int
        From 1 to the number of vertices.
    imbalance : float
        No part weighs more than ``1 + imbalance`` times the mean, rounded up.
    balance : {"auto", "vertices", "volume"}, array, mapping or pandas Series
        What a part weighs: its vertex count, its sum of degrees, or its sum of these weights,
        which are in the graph's order or by name.
        "auto" is the vertex weights of a METIS file if the graph has them, and else "vertices".
    initial : labels, optional
        Parts to rebalance and refine, in any form that `score` takes, such as an earlier result.
        They are numbered from 0 to ``n_parts - 1``, and keep their numbers.
    seed, n_threads, progress
        As in `eigenpairs`.

    Returns
    -------
    Partition
        Each vertex's part, the weight that was cut, and the balance that was reached.

    Raises
    ------
    ValueError
        If the vertices' weights are too large or uneven for the balance to be met, or if "auto"
        finds several weights for each vertex.
    """
    n_parts = integer("n_parts", n_parts)
    if not isinstance(imbalance, Real):
        raise ValueError(f"imbalance must be a number, but is {imbalance!r}")
    checked = as_graph(graph, n_threads)
    balanced, masses = _masses(checked, balance)
    labels = np.empty(0, np.int32) if initial is None else _labels(initial, checked)
    with running(seed, n_threads, progress) as run:
        fields = core.partition(checked._core, n_parts, float(imbalance), masses, labels, run)
    return Partition(**fields, n_parts=n_parts, balance=balanced, names=checked.names)


def _masses(graph: Graph, balance: PerVertex | None) -> tuple[str, core.Balance | NDArray[Any]]:
    """The name of what is balanced, and what each vertex weighs: by a rule, or as a number."""
    if balance is not None and not isinstance(balance, str):
        masses = _numbers("balance", per_vertex("balance", balance, graph), graph.n_vertices)
        return "vertex weights", masses.astype(np.float64)
    if (rule := choice("balance", balance, _BALANCES)) is not None:
        return str(balance), rule
    weights = graph.vertex_weights
    if weights is not None and weights.ndim > 1:
        raise ValueError(
            f"the file gives each vertex {weights.shape[1]} weights, and only one can be balanced; "
            "pass balance='vertices' or balance='volume', or in Python one of the columns of "
            "graph.vertex_weights"
        )
    return _masses(graph, "vertices" if weights is None else weights)


def _numbers(name: str, values: ArrayLike, n_vertices: int) -> NDArray[Any]:
    array = real_array(name, values)
    if array.shape != (n_vertices,):
        raise ValueError(
            f"{name} must hold one number for each of {n_vertices} vertices, "
            f"but has shape {array.shape}"
        )
    return array


def _labels(initial: Labels, graph: Graph) -> NDArray[np.int32]:
    given = _numbers("initial", labels_of("initial", initial, graph), graph.n_vertices)
    with np.errstate(invalid="ignore"):
        labels = given.astype(np.int32)
    if (changed := labels != given).any():
        vertex = describe_vertex(graph, changed.argmax())
        raise ValueError(f"the initial label of {vertex} is {given[changed][0]}, not a part")
    return labels
