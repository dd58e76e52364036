"""From a table of edges to a Graph."""

from __future__ import annotations

import re

import numpy as np

from eigencut._errors import AsymmetryError, InputError, Remedy
from eigencut._files import words
from eigencut._files.ends import find_ends, has_two_sides
from eigencut._files.footer import check_last_edge
from eigencut._files.header import check_first_edge, is_unsettled
from eigencut._files.table import Table
from eigencut._files.vertices import one_side, read_ends, two_sides
from eigencut._files.weights import find_weights, read_weights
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
    weights = None if column is None else read_weights(table, column, sides)
    if not (table.is_typed or options.names or structure):
        check_last_edge(table, sides, names, weights)

    source = "inverse distances" if options.weight == "inverse" else "weights"
    notes = [
        "edge list",
        "unweighted" if column is None else f"{source} from {table.describe(column)}",
    ]
    if weights is not None and (blank := np.isnan(weights)).any():
        lacking = blank if lacking is None else blank | lacking
    if lacking is not None:
        if lacking.all():
            raise InputError("every row has a missing value")
        sides = [side[~lacking] for side in sides]
        weights = None if weights is None else weights[~lacking]
        notes.append(f"{lacking.sum():,} rows with missing values left out")

    bipartite = options.bipartite
    if bipartite is None:
        bipartite = structure == "bip" or (names is None and has_two_sides(table, ends, sides))
    titles = [table.name(ends[0]) or "left", table.name(ends[1]) or "right"]
    sides, names = two_sides(sides, names, titles) if bipartite else one_side(sides, names)
    sources, targets = sides
    rule = options.symmetrize
    if konect_type in ("positive", "multiposweighted"):  # Each line is one more parallel edge.
        sources, targets, weights = add_parallel_edges(
            sources, targets, weights, structure == "asym"
        )
        rule = rule or "sum"
    try:
        graph = graph_of_edges(
            sources, targets, weights, len(names), rule, names, options.n_threads
        )
    except AsymmetryError as error:
        if options.weight == "auto" and not table.header and not structure:
            # Nothing says that this column holds weights, and to combine times would be wrong.
            combine = Remedy(
                "symmetrize", ..., f"with mean, max or sum if column {column} holds weights"
            )
            error.remedies = combine, Remedy("weight", None, "if it holds times or ids")
        raise
    return graph, ", ".join(notes + ["two sides"] * bipartite)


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
