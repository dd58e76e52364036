"""From points and images to graphs."""

from __future__ import annotations

import warnings
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from eigencut._arguments import INDEX_LIMIT, Progress, choice, integer, real_array, running
from eigencut._core import similarity as core
from eigencut._errors import LimitError
from eigencut._graph import Graph, wrap_graph

PointsLike: TypeAlias = "ArrayLike | sparse.sparray | sparse.spmatrix"
Kind: TypeAlias = Literal["knn", "mutual_knn", "radius", "full"]
Metric: TypeAlias = Literal["euclidean", "sqeuclidean", "manhattan", "cosine", "precomputed"]
Scale: TypeAlias = bool | Literal["auto"]


def similarity_graph(
    points: PointsLike,
    kind: Kind = "knn",
    n_neighbors: int | None = None,
    metric: Metric = "euclidean",
    gamma: float | None = None,
    radius: float | None = None,
    exact: bool = False,
    *,
    scale: Scale = "auto",
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Graph:
    """The graph that joins similar points, with one vertex per row and no self-loops.

    Parameters
    ----------
    points : array or sparse matrix of shape (n_points, n_coordinates)
        Contiguous float32 and float64 rows are read in place.
    kind : {"knn", "mutual_knn", "radius", "full"}
        Two points are joined if either is among the other's nearest neighbours, if each is, if
        they are within `radius`, or always.
    n_neighbors : int, optional
        Distinct neighbours of each point. With any kind, they set the local scale. By default
        "knn" without `gamma` takes up to 30, to suit the table, and the others take 10.
    metric : {"euclidean", "sqeuclidean", "manhattan", "cosine", "precomputed"}
        The distance. With `gamma`, "sqeuclidean" gives the Gaussian kernel. With "precomputed",
        `points` is a square matrix of distances; a sparse one lists each point's neighbours.
    gamma : float, optional
        Edges weigh exp(-gamma * distance). By default weights are scaled to each point's
        neighbourhood, so units don't matter, and "knn" joins its components by faint edges.
    radius : float, optional
        For kind "radius", the longest distance in the metric.
    exact : bool
        Forbid the approximate search that large tables of high dimension get, which finds at
        least 95% of the neighbours.
    scale : bool or "auto"
        Whether to divide each column of a dense table by its standard deviation. "auto" does so if
        one column would decide the distances alone, but never with `gamma`, `radius` or "cosine".
    seed, n_threads, progress
        The seed of the approximate search, the most threads to use, and True or a function of
        (stage, fraction) to follow the work.

    Returns
    -------
    Graph
        Its `n_neighbors` and `column_scales` say what was chosen.

    Warns
    -----
    UserWarning
        If `gamma` is so large that the graph falls apart numerically.
    """
    options = similarity_options(kind, n_neighbors, metric, gamma, radius, exact, scale)
    with running(seed, n_threads, progress) as run:
        graph, warning = core.similarity_graph(point_table(points), options, run)
    if warning:
        warnings.warn(warning, stacklevel=2)
    return wrap_graph(graph)


def similarity_options(
    kind: Kind = "knn",
    n_neighbors: int | None = None,
    metric: Metric = "euclidean",
    gamma: float | None = None,
    radius: float | None = None,
    exact: bool = False,
    scale: Scale = "auto",
) -> core.SimilarityOptions:
    """The arguments of `similarity_graph`, checked."""
    return core.SimilarityOptions(
        choice("kind", kind, core.Kind.__members__),
        None if n_neighbors is None else integer("n_neighbors", n_neighbors),
        choice("metric", metric, core.Metric.__members__),
        _optional_number("gamma", gamma),
        _optional_number("radius", radius),
        bool(exact),
        checked_scale(scale),
    )


def checked_scale(scale: object) -> bool | None:
    """None for "auto"."""
    if isinstance(scale, bool | np.bool_):
        return bool(scale)
    if isinstance(scale, str) and scale == "auto":
        return None
    raise ValueError(f"scale must be True, False or 'auto', but is {scale!r}")


def nearest_neighbors(
    points: PointsLike,
    n_neighbors: int,
    queries: PointsLike | None = None,
    metric: Metric = "euclidean",
    exact: bool = False,
    *,
    seed: int = 0,
    n_threads: int | None = None,
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """The rows of each query's nearest points and their distances, nearest first.

    Without `queries`, these are each point's nearest other points. With them the search is exact.
    """
    asked: Any = queries
    if (
        metric != "precomputed"
        and asked is not None
        and sparse.issparse(asked) != sparse.issparse(points)
    ):
        asked = sparse.csr_array(asked) if sparse.issparse(points) else asked.toarray()
    with running(seed, n_threads) as run:
        return core.nearest_neighbors(
            point_table(points),
            None if asked is None else point_table(asked),
            integer("n_neighbors", n_neighbors),
            choice("metric", metric, core.Metric.__members__),
            bool(exact),
            run,
        )


def grid_graph(
    image: ArrayLike,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    gamma: float | None = None,
    *,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Graph:
    """The graph that joins each pixel to the next along each axis, weighted by their likeness.

    Vertices are in the order of ``image.ravel()``, or of ``image[mask]``.

    Parameters
    ----------
    image : array
        A 2-D or 3-D image, with one more axis if it has channels.
    mask : array of bool, optional
        The pixels to keep, in the image's shape without its channels.
    channel_axis : int, optional
        The axis of the colours. By default the image is grey.
    gamma : float, optional
        Edges weigh exp(-gamma * difference), down to a floor. By default it is read from the
        image, so units don't matter.
    n_threads, progress
        The most threads to use, and True or a function of (stage, fraction) to follow the work.

    Returns
    -------
    Graph
    """
    values = real_array("image", image)
    if values.ndim - (channel_axis is not None) not in (2, 3) or values.size == 0:
        raise ValueError(
            "an image must have pixels along 2 or 3 axes, besides any channel_axis, "
            f"but has shape {values.shape}"
        )
    if channel_axis is None:
        values = values[..., np.newaxis]
    else:
        axis = integer("channel_axis", channel_axis, -values.ndim, values.ndim - 1)
        values = np.moveaxis(values, axis, -1)
    shape = values.shape[:-1]
    kept = np.empty(0, bool) if mask is None else np.asarray(mask)
    if mask is not None and (kept.dtype != bool or kept.shape != shape):
        raise ValueError(
            f"mask must hold booleans in shape {shape}, "
            f"but holds {kept.dtype.name} in shape {kept.shape}"
        )
    pixels = point_table(values.reshape(-1, values.shape[-1]))
    with running(n_threads=n_threads, progress=progress) as run:
        return wrap_graph(
            core.grid_graph(pixels, shape, kept, _optional_number("gamma", gamma), run)
        )


def _optional_number(name: str, value: object) -> float | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError(f"{name} must be a number, but is {value!r}")
    return float(value)


def point_table(points: Any) -> core.Points:
    """The rows as the core takes them."""
    is_sparse = sparse.issparse(points)
    table: Any = points if is_sparse else real_array("points", points)
    if table.ndim != 2:
        raise ValueError(
            f"points must be a table with a row for each, but have shape {table.shape}; "
            "for a single coordinate, use reshape(-1, 1)"
        )
    if table.shape[1] > INDEX_LIMIT:
        raise LimitError(
            f"points may have {INDEX_LIMIT:,} columns, but have {table.shape[1]:,}; "
            "drop the empty ones, or hash them to fewer"
        )
    dimension = integer("the number of coordinates", table.shape[1])
    if not is_sparse:
        # Single precision holds the narrow types exactly.
        narrow = np.can_cast(table.dtype, np.float32)
        return core.Points(_contiguous(table, np.float32 if narrow else np.float64))
    rows = _compressed_rows(table)
    return core.Points(
        _contiguous(rows.indptr, np.int64),
        _contiguous(rows.indices, np.int64),
        _contiguous(real_array("points", rows.data), np.float64),
        dimension,
    )


def _compressed_rows(table: Any) -> Any:
    if table.format == "csr":
        if len(table.indptr) != table.shape[0] + 1:
            raise ValueError("broken CSR arrays: the row offsets do not match the rows")
        return table
    # SciPy converts without looking at the indices, unless it is asked to.
    checked = table.copy()
    if table.format in ("csc", "bsr"):
        checked.check_format()
    entries = checked.tocoo()
    values = real_array("points", entries.data).astype(np.float64)
    return sparse.csr_array((values, (entries.row, entries.col)), shape=table.shape)


def _contiguous(values: NDArray[Any], dtype: type) -> NDArray[Any]:
    return np.require(values, dtype, ["C", "A"])
