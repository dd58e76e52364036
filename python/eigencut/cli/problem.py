"""The graph that a command works on."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import eigencut as ec
from eigencut._arguments import INDEX_LIMIT, integer
from eigencut._cluster import cluster_points
from eigencut._errors import InputError, Remedy
from eigencut._files.options import Options
from eigencut._files.points import Points
from eigencut._files.reader import Reader, reading
from eigencut._similarity import similarity_options
from eigencut.cli import flags
from eigencut.cli.arguments import given


@dataclass(frozen=True)
class Problem:
    graph: ec.Graph
    names: NDArray[Any]
    summary: list[str]
    points: NDArray[Any] | None = None
    # If rows were left out for missing values: the names of all rows, and each vertex's row.
    all_names: NDArray[Any] | None = None
    rows: NDArray[Any] | None = None
    # Points are clustered as their graph is built, since the clusters shape it.
    clustering: ec.Clustering | None = None

    def for_each_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """The vertices' values, with None for the rows that were left out."""
        if self.all_names is None:
            return values
        spread = np.full((len(self.all_names), *values.shape[1:]), None)
        spread[self.rows] = values
        return spread

    @property
    def row_names(self) -> NDArray[Any]:
        return self.names if self.all_names is None else self.all_names


def read_problem(options: Namespace) -> Problem:
    file = sys.stdin.buffer if options.file == "-" else options.file
    settings = given(options, flags.TABLE + flags.EDGES)
    with reading(
        file, Options(**settings, n_threads=getattr(options, "n_threads", None))
    ) as reader:
        name = reader.source.name
        if _content(reader, options) == "edges":
            graph, manner = reader.graph()
            points = None
        elif _has_distances(options):
            points = reader.distances()
        else:
            points = reader.points(getattr(options, "missing", "keep"), options.content == "points")
    if points is not None:
        return _of_points(name, points, options)
    summary = [f"read {name}: {_size(graph)} ({manner})"]
    if options.largest_component:
        graph = graph.largest_component()
        summary.append(f"largest component: {_size(graph)}")
    return Problem(
        graph, np.arange(graph.n_vertices) if graph.names is None else graph.names, summary
    )


def run_options(options: Namespace) -> dict[str, Any]:
    """The arguments that every computing call takes."""
    return {"progress": sys.stderr.isatty()} | given(options, flags.RUN)


def command_arguments(options: Namespace) -> dict[str, Any]:
    """The arguments of the command's own call."""
    return given(options, flags.COMMAND[options.command]) | run_options(options)


def cluster_arguments(options: Namespace, n_vertices: int) -> dict[str, Any]:
    arguments: dict[str, Any] = {"n_clusters": "auto"} | command_arguments(options)
    if arguments["n_clusters"] != "auto":
        check_k(arguments["n_clusters"], n_vertices)
    return arguments


def check_k(k: int | str, n_vertices: int) -> None:
    if not 1 <= integer("-k", k, -INDEX_LIMIT) <= n_vertices:
        raise ValueError(f"-k must be from 1 to {n_vertices}, the number of vertices, but is {k}")


def _has_distances(options: Namespace) -> bool:
    return getattr(options, "metric", None) == "precomputed"


def _content(reader: Reader, options: Namespace) -> str:
    of_edges, of_points = (
        [flags.as_flag(name, ...) for name in given(options, group)]
        for group in (flags.EDGES, flags.SIMILARITY)
    )
    if _has_distances(options) and not options.content:
        options.content = "points"
    content = options.content or ("edges" if of_edges else reader.content())
    if content is None and not of_points:
        raise InputError("the rows could be points or edges; pass --points or --edges")
    if content == "points" and of_edges:
        raise InputError(f"options such as {of_edges[0]} apply to edges, not to --points")
    if content == "edges" and of_points:
        raise InputError(
            f"{of_points[0]} applies to points, but this holds a graph",
            Remedy("points", True, "if its rows are points"),
        )
    return content or "points"


def _of_points(name: str, read: Points, options: Namespace) -> Problem:
    points = read.coordinates
    names = np.arange(len(points)) if read.names is None else read.names
    is_complete = ~np.isnan(points).any(axis=1)
    rows = np.flatnonzero(is_complete)
    if len(rows) == 0:
        raise InputError(
            f"{name}: every row has a missing value", Remedy("columns", ..., "to choose fewer")
        )
    unused = f" (left out: {', '.join(read.left_out)})" if read.left_out else ""
    unused += ", named by row from 0" * (bool(read.left_out) and read.names is None)
    space = (
        "and their distances" if _has_distances(options) else f"in {points.shape[1]:,} dimensions"
    )
    summary = [f"read {name}: {len(rows):,} points {space}{unused}"]
    if n_lacking := len(points) - len(rows):
        summary.append(
            f"left out and unlabelled: {n_lacking:,} of {len(points):,} rows, with missing values"
        )
    complete = points[rows] if n_lacking else points
    clustering, graph = _graph_of_points(complete, options)
    if graph.column_scales is not None:
        why = "" if "scale" in options else ", since one would decide the distances alone"
        summary.append(f"standardised the columns{why}")
        complete = complete / graph.column_scales  # The picture shows what was clustered.
    summary.append(f"neighbour graph: {_size(graph)}")
    if options.largest_component:
        graph = graph.largest_component()
        rows, complete = rows[graph.names], complete[graph.names]
        summary.append(f"largest component: {_size(graph)}")
    problem = Problem(
        graph,
        names[rows],
        summary,
        None if _has_distances(options) else complete,
        clustering=clustering,
    )
    if not n_lacking:
        return problem
    listed = np.union1d(rows, np.flatnonzero(~is_complete))
    return replace(problem, all_names=names[listed], rows=np.searchsorted(listed, rows))


def _graph_of_points(
    points: NDArray[Any], options: Namespace
) -> tuple[ec.Clustering | None, ec.Graph]:
    similarity = given(options, flags.SIMILARITY)
    if options.command != "cluster" or options.largest_component or "gamma" in similarity:
        return None, ec.similarity_graph(points, **similarity, **run_options(options))
    arguments = cluster_arguments(options, len(points))
    return cluster_points(points, similarity=similarity_options(**similarity), **arguments)


def _size(graph: ec.Graph) -> str:
    return f"{graph.n_vertices:,} vertices, {graph.n_edges:,} edges"
