"""A graph's components and matrices."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eigencut._arguments import choice, running
from eigencut._core import graph as core
from eigencut._graph import GraphLike, as_graph, square_csr

LaplacianName: TypeAlias = Literal["unnormalized", "normalized", "random_walk"]

MATRICES = core.Matrix.__members__
LAPLACIANS = {name: MATRICES[name] for name in ("unnormalized", "normalized", "random_walk")}


def connected_components(graph: GraphLike, *, n_threads: int | None = None) -> NDArray[np.int32]:
    """Each vertex's component, numbered from 0 by first appearance.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        The graph to search.
    n_threads : int, optional
        The most threads to use.

    Returns
    -------
    ndarray of shape (n_vertices,)
        Two vertices have the same number if a path joins them.
    """
    with running(n_threads=n_threads) as run:
        return core.connected_components(as_graph(graph, n_threads)._core, run)


def laplacian(
    graph: GraphLike, matrix: LaplacianName = "unnormalized", *, n_threads: int | None = None
) -> sparse.csr_array[np.float64]:
    """A Laplacian of the graph, in which an isolated vertex has a row of zeros.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        Its adjacency matrix is A, and D is the diagonal matrix of its degrees.
    matrix : {"unnormalized", "normalized", "random_walk"}
        D - A, I - D^-1/2 A D^-1/2, or I - D^-1 A.
    n_threads : int, optional
        The most threads to use.

    Returns
    -------
    scipy.sparse.csr_array
        The Laplacian, with rows and columns in the graph's order.
    """
    kind = choice("matrix", matrix, LAPLACIANS)
    with running(n_threads=n_threads) as run:
        return square_csr(core.laplacian(as_graph(graph, n_threads)._core, kind, run))


def transition_matrix(
    graph: GraphLike, *, n_threads: int | None = None
) -> sparse.csr_array[np.float64]:
    """The random walk's matrix D^-1 A, in which an isolated vertex stays put.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        Its adjacency matrix is A, and D is the diagonal matrix of its degrees.
    n_threads : int, optional
        The most threads to use.

    Returns
    -------
    scipy.sparse.csr_array
        Row i holds the probabilities of the steps from vertex i, which add up to 1.
    """
    with running(n_threads=n_threads) as run:
        return square_csr(core.transition_matrix(as_graph(graph, n_threads)._core, run))
