"""Spectral clustering and spectral graph cuts."""

from importlib import import_module
from typing import TYPE_CHECKING

# Loading the core loads OpenMP, which threadpoolctl can only limit once it is there.
from eigencut import _core as _core

if TYPE_CHECKING:
    from eigencut import plot as plot
    from eigencut._cluster import Clustering as Clustering
    from eigencut._cluster import cluster as cluster
    from eigencut._cluster import cluster_each as cluster_each
    from eigencut._cut import Cut as Cut
    from eigencut._cut import SpectralCut as SpectralCut
    from eigencut._cut import spectral_cut as spectral_cut
    from eigencut._cut import sweep_cut as sweep_cut
    from eigencut._embed import Embedding as Embedding
    from eigencut._embed import embed as embed
    from eigencut._errors import ConvergenceError as ConvergenceError
    from eigencut._errors import LimitError as LimitError
    from eigencut._estimators import SpectralClustering as SpectralClustering
    from eigencut._estimators import SpectralEmbedding as SpectralEmbedding
    from eigencut._files import read_graph as read_graph
    from eigencut._files import read_points as read_points
    from eigencut._graph import Graph as Graph
    from eigencut._kmeans import KMeans as KMeans
    from eigencut._kmeans import kmeans as kmeans
    from eigencut._matrices import connected_components as connected_components
    from eigencut._matrices import laplacian as laplacian
    from eigencut._matrices import transition_matrix as transition_matrix
    from eigencut._partition import Partition as Partition
    from eigencut._partition import partition as partition
    from eigencut._score import Score as Score
    from eigencut._score import score as score
    from eigencut._similarity import grid_graph as grid_graph
    from eigencut._similarity import similarity_graph as similarity_graph
    from eigencut._spectrum import Spectrum as Spectrum
    from eigencut._spectrum import algebraic_connectivity as algebraic_connectivity
    from eigencut._spectrum import eigenpairs as eigenpairs
    from eigencut._spectrum import fiedler_vector as fiedler_vector
    from eigencut._spectrum import spectral_ordering as spectral_ordering

__version__ = "0.1.0"

# Modules load on first use, so that a program pays only for the dependencies that it needs.
_NAMES_BY_MODULE = {
    "_cluster": ["Clustering", "cluster", "cluster_each"],
    "_cut": ["Cut", "SpectralCut", "spectral_cut", "sweep_cut"],
    "_embed": ["Embedding", "embed"],
    "_errors": ["ConvergenceError", "LimitError"],
    "_estimators": ["SpectralClustering", "SpectralEmbedding"],
    "_files": ["read_graph", "read_points"],
    "_graph": ["Graph"],
    "_kmeans": ["KMeans", "kmeans"],
    "_matrices": ["connected_components", "laplacian", "transition_matrix"],
    "_partition": ["Partition", "partition"],
    "_score": ["Score", "score"],
    "_similarity": ["grid_graph", "similarity_graph"],
    "_spectrum": [
        "Spectrum",
        "algebraic_connectivity",
        "eigenpairs",
        "fiedler_vector",
        "spectral_ordering",
    ],
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}


def __dir__() -> list[str]:
    return [*_MODULE_OF, "plot"]


if not TYPE_CHECKING:
    # The estimators are left out, since a star import must work without scikit-learn.
    __all__ = [name for name, module in _MODULE_OF.items() if module != "_estimators"]

    def __getattr__(name: str) -> object:
        if name == "plot":
            return import_module("eigencut.plot")
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'eigencut' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"eigencut.{_MODULE_OF[name]}"), name)
        return globals()[name]
