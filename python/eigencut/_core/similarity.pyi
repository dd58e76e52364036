from collections.abc import Sequence
from typing import Any, ClassVar, overload

import numpy as np
from numpy.typing import NDArray

from eigencut._core.graph import Graph
from eigencut._core.run import RunOptions

class Kind:
    __members__: ClassVar[dict[str, Kind]]

class Metric:
    __members__: ClassVar[dict[str, Metric]]

class Points:
    @overload
    def __init__(self, rows: NDArray[Any], /) -> None: ...
    @overload
    def __init__(
        self, offsets: NDArray[Any], columns: NDArray[Any], values: NDArray[Any], dimension: int, /
    ) -> None: ...

class SimilarityOptions:
    def __init__(
        self,
        kind: Kind,
        n_neighbors: int | None,
        metric: Metric,
        gamma: float | None,
        radius: float | None,
        exact: bool,
        scale: bool | None,
        /,
    ) -> None: ...

def similarity_graph(
    points: Points, options: SimilarityOptions, run: RunOptions, /
) -> tuple[Graph, str]: ...
def nearest_neighbors(
    points: Points, queries: Points | None, k: int, metric: Metric, exact: bool, run: RunOptions, /
) -> tuple[NDArray[np.int32], NDArray[np.float64]]: ...
def grid_graph(
    pixels: Points,
    shape: Sequence[int],
    mask: NDArray[np.bool_],
    gamma: float | None,
    run: RunOptions,
    /,
) -> Graph: ...
