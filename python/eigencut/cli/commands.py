"""What each command computes, and how it says so."""

from __future__ import annotations

import warnings
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import eigencut as ec
from eigencut._arguments import integer
from eigencut.cli.problem import Problem, run_options

# As many numbers as fit on a line of the summary.
_MOST_LISTED = 12
_DEFAULT_EIGENVALUES = 10


@dataclass(frozen=True)
class Answer:
    summary: list[str]
    fields: dict[str, Any]  # For --json.
    table: dict[str, NDArray[Any]]  # For --output.
    panels: list[Callable[[Any], object]]  # For --plot: each draws on the axes that it is given.


def cut(problem: Problem, options: Namespace) -> Answer:
    found = ec.spectral_cut(
        problem.graph,
        options.objective,
        refine=not options.no_refine,
        certify=options.certify,
        **run_options(options),
    )
    summary = [
        f"cut: {found._summary().replace('largest_component()', '--largest-component')}",
        f"bounds: {found.lower_bound:.4g} <= optimum <= {found.value:.4g} "
        f"<= {found.upper_bound:.4g} (Cheeger's guarantee)",
    ]
    fields = _fields(
        found, "objective value cut_weight eigenvalue lower_bound upper_bound certified"
    )
    swept_later = found.mask != found.mask[found.order[0]]
    panels: list[Callable[[Any], object]] = [
        lambda ax: ec.plot.sweep(found, ax),
        lambda ax: ec.plot.adjacency(problem.graph, swept_later, found.order, ax),
    ]
    return _labelling(problem, found.mask.astype(np.int32), summary, fields, panels)


def partition(problem: Problem, options: Namespace) -> Answer:
    found = ec.partition(
        problem.graph,
        integer("-k", options.k),
        options.imbalance,
        options.balance,
        **run_options(options),
    )
    summary = [
        f"partition: {found.n_parts:,} parts of {_sizes(found.labels)} vertices",
        f"cut weight {found.cut_weight:.6g}, imbalance {found.imbalance:.2%} in {found.balance}",
    ]
    fields = _fields(found, "balance n_parts cut_weight imbalance")
    panels = [lambda ax: ec.plot.adjacency(problem.graph, found.labels, ax=ax)]
    return _labelling(problem, found.labels, summary, fields, panels)


def cluster(problem: Problem, options: Namespace) -> Answer:
    k: Any = options.k if options.k == "auto" else integer("-k", options.k)
    found = ec.cluster(problem.graph, k, options.method, **run_options(options))
    score = ec.score(problem.graph, found.labels, n_threads=options.threads)
    bound = (
        "" if found.lower_bound is None else f" (the optimum is at least {found.lower_bound:.4g})"
    )
    summary = [
        f"clusters: {found.n_clusters:,}{', chosen from the spectrum,' * (k == 'auto')} "
        f"of {_sizes(found.labels)} vertices",
        f"normalized cut {found.normalized_cut:.4g}{bound}, modularity {score.modularity:.3f}",
    ]
    fields = _fields(found, "n_clusters normalized_cut lower_bound eigenvalues")
    fields |= _fields(score, "cut_weight modularity")
    points = problem.points
    panels: list[Callable[[Any], object]] = [
        lambda ax: ec.plot.spectrum(found, ax=ax),
        lambda ax: (
            ec.plot.embedding(found, ax)
            if points is None
            else ec.plot.points(points, found.labels, ax)
        ),
        lambda ax: ec.plot.adjacency(problem.graph, found.labels, ax=ax),
    ]
    return _labelling(problem, found.labels, summary, fields, panels)


def embed(problem: Problem, options: Namespace) -> Answer:
    k = integer("-k", options.k, 1, problem.graph.n_vertices - 1)
    found = ec.eigenpairs(problem.graph, k + 1, options.matrix, **run_options(options))
    n_components = ec.connected_components(problem.graph).max() + 1
    if n_components > 1:
        warnings.warn(
            f"the graph has {n_components:,} components, and the first coordinates only tell them "
            "apart; to embed one, pass --largest-component",
            stacklevel=1,
        )
    values, rows = found.values[1:], found.vectors[:, 1:]
    return Answer(
        [f"embedding: {k:,} coordinates, of the {options.matrix} eigenvalues {_listed(values)}"],
        {
            "matrix": options.matrix,
            "eigenvalues": values,
            "vertices": problem.names,
            "embedding": rows,
        },
        {"vertex": problem.names} | {f"x{j + 1}": rows[:, j] for j in range(k)},
        [lambda ax: ec.plot.points(rows[:, :2], ax=ax).set_title("spectral embedding")],
    )


def spectrum(problem: Problem, options: Namespace) -> Answer:
    n = problem.graph.n_vertices
    k = min(_DEFAULT_EIGENVALUES, n) if options.k is None else integer("-k", options.k, 1, n)
    found = ec.eigenpairs(problem.graph, k, options.matrix, **run_options(options))
    return Answer(
        [
            f"{options.matrix} eigenvalues: {_listed(found.values)}",
            f"solver {found.solver}, largest residual {found.residuals.max():.2g}",
        ],
        {
            "matrix": options.matrix,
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
    fields = fields | {"sizes": np.bincount(labels), "vertices": problem.names, "labels": labels}
    return Answer(summary, fields, {"vertex": problem.names, "label": labels}, panels)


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
