"""Cutting a graph in two."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from eigencut._arguments import Progress, choice, real_array, running
from eigencut._core import cut as core
from eigencut._graph import GraphLike, Names, as_graph
from eigencut._results import Labelling
from eigencut._vertices import PerVertex, per_vertex

Objective: TypeAlias = Literal["sparsity", "expansion", "conductance", "normalized_cut"]


@dataclass(frozen=True, eq=False, repr=False)
class Cut(Labelling):
    """A split of the vertices into two sides.

    As a labelling, it gives 1 to the side in `mask` and 0 to the other. `to_frame` has the columns
    ``vertex`` and ``label``.

    Attributes
    ----------
    mask : ndarray of bool
        True on the side with fewer vertices.
    objective : str
        What was minimised.
    value : float
        The objective's value for this cut.
    cut_weight : float
        The weight of the edges between the sides.
    edges : ndarray
        A row for each of those edges: the position of its end in `mask`, then of the other.
    order : ndarray
        The vertices in the order of the sweep.
    profile : ndarray
        ``profile[i]`` is the value of ``order[: i + 1]``, before any refinement.
    names : ndarray or None
        The graph's vertex names.
    """

    mask: NDArray[np.bool_]
    objective: Objective
    value: float
    cut_weight: float
    edges: NDArray[np.int32]
    order: NDArray[np.int32]
    profile: NDArray[np.float64]
    names: Names

    def _labels(self) -> NDArray[np.int32]:
        return self.mask.astype(np.int32)

    def _summary(self) -> str:
        size = np.count_nonzero(self.mask)
        return (
            f"{size:,} | {len(self.mask) - size:,} vertices, cut weight {self.cut_weight:.6g}, "
            f"{self.objective.replace('_', ' ')} {self.value:.4g}"
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._summary()})"


@dataclass(frozen=True, eq=False, repr=False)
class SpectralCut(Cut):
    """A `Cut` with bounds: ``lower_bound <= optimum <= value <= upper_bound``.

    It has every field of `Cut` too. `to_frame` has the columns ``vertex``, ``label`` and
    ``vector``.

    Attributes
    ----------
    vector : ndarray
        The second eigenvector, which was swept.
    eigenvalue : float
        Its eigenvalue.
    lower_bound : float
        No cut has a smaller value. It is an estimate unless `certified`.
    upper_bound : float
        What Cheeger's inequality promises for the sweep of `vector`.
    certified : bool
        Whether `lower_bound` is positive and was proved by a factorisation.
    n_components : int
        The graph's number of components. If there are several, the cut is a union of them.
    """

    vector: NDArray[np.float64]
    eigenvalue: float
    lower_bound: float
    upper_bound: float
    certified: bool
    n_components: int

    def _summary(self) -> str:
        if self.n_components > 1:
            verdict = (
                f"the graph has {self.n_components:,} components; "
                "to cut within one, use largest_component()"
            )
        elif self.lower_bound > 0:
            rounded_up = Context(prec=3, rounding=ROUND_CEILING)
            factor = float(rounded_up.create_decimal(self.value / self.lower_bound))
            basis = "certified" if self.certified else "estimated"
            verdict = f"within a factor of {factor:g} of the optimum, {basis}"
        else:
            verdict = "the eigenvalue is too close to 0 to bound the optimum"
        return f"{super()._summary()}; {verdict}"


def sweep_cut(
    graph: GraphLike,
    vector: PerVertex,
    objective: Objective = "sparsity",
    *,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Cut:
    """Sort the vertices by `vector`, and return the best prefix.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        It must have at least two vertices.
    vector : array, mapping or pandas Series
        One finite number per vertex, in the graph's order or by name. Vertices with equal numbers
        keep the graph's order.
    objective : {"sparsity", "expansion", "conductance", "normalized_cut"}
        What to minimise; see `spectral_cut`.
    n_threads, progress
        As in `eigenpairs`.

    Returns
    -------
    Cut
        The first prefix with the least value, and the value of every other.
    """
    chosen = choice("objective", objective, core.Objective.__members__)
    checked = as_graph(graph, n_threads)
    values = real_array("vector", per_vertex("vector", vector, checked))
    if values.ndim != 1:
        raise ValueError(f"vector must have one dimension, but has shape {values.shape}")
    with running(n_threads=n_threads, progress=progress) as run:
        fields = core.sweep_cut(
            checked._core, np.require(values, np.float64, ["C", "A"]), chosen, run
        )
    return Cut(**fields, objective=objective, names=checked.names)


def spectral_cut(
    graph: GraphLike,
    objective: Objective = "sparsity",
    refine: bool = True,
    certify: bool = False,
    *,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> SpectralCut:
    """Cut a graph in two along its second eigenvector, and bound the distance to the optimum.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        It must have at least two vertices. If it is disconnected, the cut is a union of components.
    objective : {"sparsity", "expansion", "conductance", "normalized_cut"}
        What to minimise, for a set S whose edges to the rest weigh W. In that order:
        n W / (size(S) size(rest)), W / min(size(S), size(rest)), W / min(vol(S), vol(rest)),
        and W / vol(S) + W / vol(rest).
    refine : bool
        Look for a better cut than the sweep's. The result is never worse, so the bounds stand.
    certify : bool
        Prove the lower bound by a sparse factorisation, independently of the eigen-solver.
    seed, n_threads, progress
        As in `eigenpairs`.

    Returns
    -------
    SpectralCut
        The cut, the eigenpair that it came from, and bounds on the optimum.

    Raises
    ------
    LimitError
        If `certify` is true and the factorisation would be too large.
    ConvergenceError
        If the eigenvalue could not be found, or the certificate shows that it is wrong.
    """
    chosen = choice("objective", objective, core.Objective.__members__)
    for name, flag in (("refine", refine), ("certify", certify)):
        if flag not in (True, False):
            raise ValueError(f"{name} must be True or False, but is {flag!r}")
    checked = as_graph(graph, n_threads)
    with running(seed, n_threads, progress) as run:
        fields = core.spectral_cut(checked._core, chosen, bool(refine), bool(certify), run)
    return SpectralCut(**fields, objective=objective, names=checked.names)
