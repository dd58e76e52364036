from typing import Any, ClassVar

from numpy.typing import NDArray

from eigencut._core.graph import Graph
from eigencut._core.run import RunOptions
from eigencut._core.similarity import Points, SimilarityOptions
from eigencut._core.spectrum import Solver

class Method:
    __members__: ClassVar[dict[str, Method]]

class Rounding:
    __members__: ClassVar[dict[str, Rounding]]

class ClusterOptions:
    def __init__(
        self,
        method: Method,
        regularization: float | None,
        max_clusters: int | None,
        rounding: Rounding,
        n_vectors: int | None,
        restarts: int,
        solver: Solver,
        tol: float | None,
        run: RunOptions,
        min_clusters: int,
        /,
    ) -> None: ...

def embed(
    graph: Graph, count: int, solver: Solver, tol: float, run: RunOptions, /
) -> tuple[NDArray[Any], NDArray[Any]]: ...
def kmeans(points: NDArray[Any], k: int, restarts: int, run: RunOptions, /) -> dict[str, Any]: ...
def cluster(graph: Graph, k: int | None, options: ClusterOptions, /) -> dict[str, Any]: ...
def cluster_points(
    points: Points, k: int | None, similarity: SimilarityOptions, options: ClusterOptions, /
) -> tuple[dict[str, Any], Graph]: ...
def cluster_each(
    graph: Graph, counts: list[int], options: ClusterOptions, /
) -> list[dict[str, Any]]: ...
