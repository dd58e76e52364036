"""What each command computes, and how it says so."""

from __future__ import annotations

import warnings
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray

import eigencut as ec
from eigencut._arguments import integer
from eigencut.cli.problem import Problem, check_k, cluster_arguments, command_arguments

# As many numbers as fit on a line of the summary.
_MOST_LISTED = 12
_DEFAULT_EIGENVALUES = 10


@dataclass(frozen=True)
class Answer:
    summary: list[str]
    fields: dict[str, Any]  # For --json.
    table: dict[str, NDArray[Any]]  # For --output.
    panels: list[Callable[[Any], object]]  # For --plot: each draws on the axes that it is given.
    labels: Any = None  # One for each vertex, if the command groups them.


def cut(problem: Problem, options: Namespace) -> Answer:
    found = ec.spectral_cut(problem.graph, **command_arguments(options))
    verdict = found._summary()
    if found.n_components > 1:
        verdict = (
            f"{ec.Cut._summary(found)}; the graph has {found.n_components:,} components; "
            "to cut within one, pass --largest-component"
        )
    summary = [
        f"cut: {verdict}",
        f"bounds: {found.lower_bound:.4g} <= optimum <= {found.value:.4g} "
        f"<= {found.upper_bound:.4g} (Cheeger's guarantee)",
    ]
    fields = _fields(
        found, "objective value cut_weight eigenvalue lower_bound upper_bound certified"
    )
    swept_later = found.mask != found.mask[found.order[0]]
    panels: list[Callable[[Any], object]] = [
        lambda ax: ec.plot.sweep(found, ax),
        lambda ax: ec.plot.graph(problem.graph, found, ax),
        lambda ax: ec.plot.adjacency(problem.graph, swept_later, found.order, ax),
    ]
    return _labelling(problem, found.mask.astype(np.int32), summary, fields, panels)


def partition(problem: Problem, options: Namespace) -> Answer:
    arguments = command_arguments(options)
    if "n_parts" in arguments:
        check_k(arguments["n_parts"], problem.graph.n_vertices)
    if "initial" in arguments:
        arguments["initial"] = ec.read_points(arguments["initial"], [-1], footer=0).ravel()
    loads, balance = problem.graph.vertex_weights, arguments.get("balance", "auto")
    if isinstance(balance, int):
        if loads is None:
            raise ValueError("--balance gives a vertex weight's position, but the file has none")
        columns = loads.reshape(len(loads), -1).T
        arguments["balance"] = columns[integer("--balance", balance, 0, len(columns) - 1)]
    elif loads is not None and loads.ndim > 1 and balance == "auto":
        raise ValueError(
            f"the file gives each vertex {loads.shape[1]} weights; pass --balance vertices or "
            "--balance volume, or --balance 0 for the first weight"
        )
    found = ec.partition(problem.graph, **arguments)
    summary = [
        f"partition: {found.n_parts:,} parts of {_sizes(found.labels)} vertices",
        f"cut weight {found.cut_weight:.6g}, imbalance {found.imbalance:.2%} in {found.balance}",
    ]
    fields = _fields(found, "balance n_parts cut_weight imbalance")
    panels = [
        lambda ax: ec.plot.graph(problem.graph, found, ax),
        lambda ax: ec.plot.adjacency(problem.graph, found.labels, ax=ax),
    ]
    return _labelling(problem, found.labels, summary, fields, panels)


def cluster(problem: Problem, options: Namespace) -> Answer:
    arguments = cluster_arguments(options, problem.graph.n_vertices)
    found = problem.clustering or ec.cluster(problem.graph, **arguments)
    score = ec.score(problem.graph, found.labels, n_threads=arguments.get("n_threads"))
    bound = (
        "" if found.lower_bound is None else f" (the optimum is at least {found.lower_bound:.4g})"
    )
    is_chosen = arguments["n_clusters"] == "auto"
    summary = [
        f"clusters: {found.n_clusters:,}{', chosen from the data,' * is_chosen} "
        f"of {_sizes(found.labels)} vertices",
        f"normalized cut {found.normalized_cut:.4g}{bound}, modularity {score.modularity:.3f}",
    ]
    if found.alternatives:
        summary.append(f"other counts worth a look: {', '.join(map(str, found.alternatives))}")
    if found.outliers.any():
        summary.append(
            f"outliers: {found.outliers.sum():,} vertices shaped no cluster, and were attached "
            "afterwards; --json lists them"
        )
    fields = _fields(found, "n_clusters alternatives normalized_cut lower_bound eigenvalues")
    fields["outliers"] = problem.for_each_row(found.outliers)
    fields["column_scales"] = problem.graph.column_scales
    fields |= _fields(score, "cut_weight modularity")
    points = problem.points
    panels: list[Callable[[Any], object]] = [
        lambda ax: ec.plot.spectrum(found, ax=ax, graph=problem.graph),
        lambda ax: (
            ec.plot.graph(problem.graph, found, ax)
            if points is None
            else ec.plot.points(points, found.labels, ax)
        ),
        lambda ax: ec.plot.adjacency(problem.graph, found.labels, ax=ax),
    ]
    return _labelling(problem, found.labels, summary, fields, panels)


def embed(problem: Problem, options: Namespace) -> Answer:
    arguments = command_arguments(options)
    k = integer("-k", arguments.pop("k", 2), 1, problem.graph.n_vertices - 1)
    matrix = arguments.get("matrix", "random_walk")
    if "matrix" in arguments:
        values, rows = _plain_eigenmap(problem.graph, k, arguments)
    else:
        found = ec.embed(problem.graph, k, **arguments)
        values, rows = found.eigenvalues, found.coordinates
    listed = problem.for_each_row(rows)
    return Answer(
        [f"embedding: {k:,} coordinates, of the {matrix} eigenvalues {_listed(values)}"],
        {
            "matrix": matrix,
            "eigenvalues": values,
            "vertices": problem.row_names,
            "embedding": listed,
        },
        {"vertex": problem.row_names} | {f"x{j + 1}": listed[:, j] for j in range(k)},
        [lambda ax: ec.plot.points(rows[:, :2], ax=ax).set_title("spectral embedding")],
    )


def _plain_eigenmap(
    graph: ec.Graph, k: int, arguments: dict[str, Any]
) -> tuple[NDArray[Any], NDArray[Any]]:
    found = ec.eigenpairs(graph, k + 1, **arguments)
    n_components = ec.connected_components(graph).max() + 1
    if n_components > 1:
        warnings.warn(
            f"the graph has {n_components:,} components, and the first coordinates only tell them "
            "apart; to embed one, pass --largest-component",
            stacklevel=1,
        )
    return found.values[1:], found.vectors[:, 1:]


def spectrum(problem: Problem, options: Namespace) -> Answer:
    n = problem.graph.n_vertices
    arguments: dict[str, Any] = {"k": min(_DEFAULT_EIGENVALUES, n)} | command_arguments(options)
    k = integer("-k", arguments["k"], 1, n)
    matrix = arguments.get("matrix", signature(ec.eigenpairs).parameters["matrix"].default)
    found = ec.eigenpairs(problem.graph, **arguments)
    return Answer(
        [
            f"{matrix} eigenvalues: {_listed(found.values)}",
            f"solver {found.solver}, largest residual {found.residuals.max():.2g}",
        ],
        {
            "matrix": matrix,
            "eigenvalues": found.values,
            **_fields(found, "residuals solver"),
        },
        {"index": np.arange(k) + 1, "eigenvalue": found.values},
        [lambda ax: ec.plot.spectrum(found, ax=ax)],
    )


COMMANDS = {command.__name__: command for command in (cut, partition, cluster, embed, spectrum)}


def _labelling(
    problem: Problem,
    labels: NDArray[Any],
    summary: list[str],
    fields: dict[str, Any],
    panels: list[Callable[[Any], Any]],
) -> Answer:
    names, listed = problem.row_names, problem.for_each_row(labels)
    fields = fields | {"sizes": np.bincount(labels), "vertices": names, "labels": listed}
    return Answer(summary, fields, {"vertex": names, "label": listed}, panels, labels)


def _fields(result: object, names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names.split()}


def _listed(values: NDArray[Any]) -> str:
    more = ", ..." if len(values) > _MOST_LISTED else ""
    return ", ".join(f"{value:.6g}" for value in values[:_MOST_LISTED]) + more


def _sizes(labels: NDArray[Any]) -> str:
    sizes = np.bincount(labels)
    if len(sizes) > _MOST_LISTED:
        return f"{sizes.min():,} to {sizes.max():,}"
    return " | ".join(f"{size:,}" for size in sizes)
