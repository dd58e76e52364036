"""From a table of edges to a Graph."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import AsymmetryError, InputError, Remedy
from eigencut._files import words
from eigencut._files.ends import find_ends, has_two_sides
from eigencut._files.footer import check_footer
from eigencut._files.header import check_first_edge, is_unsettled
from eigencut._files.table import Table
from eigencut._files.vertices import DROP, rank, read_ends
from eigencut._files.weights import IGNORE, find_weights, read_weights
from eigencut._graph import Graph, graph_of_edges
from eigencut._inputs import add_parallel_edges

_KONECT = re.compile(r"% *(sym|asym|bip)\s+(\w+)\s*\n(?:% *(\d+) \d+ \d+)?")
_SNAP = re.compile(r"^# *Nodes: *\d+\s+Edges: *(\d+)", re.MULTILINE)


def declares_edges(table: Table) -> bool:
    """Whether a table's header or comments say that it is an edge list."""
    named = words.source_and_target(table.header or [])
    return bool(named or _KONECT.search(table.comments) or _SNAP.search(table.comments))


def read_edges(table: Table) -> tuple[Graph, str]:
    """The graph of an edge list, and a phrase on how it was read."""
    options = table.options
    structure, konect_type = _check_comments(table)
    ends = find_ends(table, bool(structure))
    sides, names, lacking = read_ends(table, ends)
    if is_unsettled(table) and not structure:
        check_first_edge(table, ends, sides)

    column = find_weights(table, ends, bool(structure))
    weights, manner = None, "edge list, unweighted"
    if column is not None:
        inverse = options.weight == "inverse"
        weights = read_weights(table, column, sides[0] == sides[1] if inverse else None)
        manner = f"edge list, {'inverse distances' if inverse else 'weights'} from {table.describe(column)}"
        if (blank := np.isnan(weights)).any():
            if options.missing == "refuse":
                table.reject_cells(
                    blank, [column], "is not a finite number, so the weight is missing", DROP
                )
            lacking = blank if lacking is None else blank | lacking
    if names is not None and not table.is_typed and not options.names:
        _check_last_rows(table, sides, names, weights)
    if lacking is not None:
        if lacking.all():
            raise InputError("every row has a missing value")
        sides = [side[~lacking] for side in sides]
        weights = None if weights is None else weights[~lacking]
        manner += f"; {lacking.sum():,} rows with missing values left out"

    bipartite = options.bipartite
    if bipartite is None:
        bipartite = structure == "bip" or (names is None and has_two_sides(table, ends, sides))
    titles = [table.name(j) or side for j, side in zip(ends, ("left", "right"), strict=True)]
    (sources, targets), names = (
        _two_sides(sides, names, titles) if bipartite else _one_side(sides, names)
    )

    symmetrize = options.symmetrize
    # In these types each line is one more edge between its ends.
    if konect_type in ("positive", "multiposweighted"):
        sources, targets, weights = add_parallel_edges(
            sources, targets, weights, structure == "asym"
        )
        symmetrize = symmetrize or "sum"
    try:
        graph = graph_of_edges(
            sources, targets, weights, len(names), symmetrize, names, options.n_threads
        )
    except AsymmetryError as error:
        if column is not None and options.weight == "auto" and not table.header and not structure:
            # Nothing says that this column holds weights, and combining times would be wrong.
            (rule,) = error.remedies
            rule = rule._replace(purpose=f"{rule.purpose} if column {column} holds weights")
            error.remedies = rule, IGNORE._replace(purpose="if it holds times or ids")
        raise
    return graph, manner + ", two sides" * bipartite


def _check_comments(table: Table) -> tuple[str, str]:
    """Hold the table to what SNAP's or KONECT's comments claim. Return KONECT's two words."""
    konect, snap = _KONECT.search(table.comments), _SNAP.search(table.comments)
    if konect and konect[2] == "dynamic":
        raise InputError("this KONECT network is dynamic: its lines add and remove edges over time")
    claim = konect[3] if konect else snap[1] if snap else None
    if claim and int(claim) > len(table):
        cause = f"the file ends after {len(table)} of the {claim} edges that its comment claims"
        table.reject(len(table) - 1, cause)
    return (konect[1], konect[2]) if konect else ("", "")


def _check_last_rows(
    table: Table, sides: list[NDArray[Any]], names: NDArray[Any], weights: NDArray[Any] | None
) -> None:
    """Names come in order of appearance, so a footer's cells are the last, and are new."""
    n = len(table)
    values = np.empty((n, 0)) if weights is None else weights[:, None]
    is_new = n > 2 and all(
        side[-1] > max(x[:-1].max() for x in sides) or names[side[-1]] == "" for side in sides
    )
    if is_new:
        check_footer(table, [names[side] for side in sides], values)
        if (
            any(names[side[-1]].isdecimal() for side in sides)
            and sum(map(str.isdecimal, names)) <= 2
        ):
            table.reject(
                n - 1,
                "this could be a footer",
                Remedy("footer", 1, "if it is"),
                Remedy("names", True, "if it is an edge"),
            )


def _one_side(
    sides: list[NDArray[Any]], names: NDArray[Any] | None
) -> tuple[list[NDArray[Any]], NDArray[Any]]:
    positions, ids = rank(sides)
    return positions, ids if names is None else names[ids]


def _two_sides(
    sides: list[NDArray[Any]], names: NDArray[Any] | None, titles: list[str]
) -> tuple[list[NDArray[Any]], NDArray[Any]]:
    ((sources,), left), ((targets,), right) = (_one_side([side], names) for side in sides)
    both = [
        f"{title} {x}"
        for title, side in zip(titles, (left, right), strict=True)
        for x in side.tolist()
    ]
    return [sources, targets + len(left)], np.array(both, object)
