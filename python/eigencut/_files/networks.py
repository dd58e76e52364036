"""GraphML, GEXF, GML and Pajek, parsed by networkx."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np

from eigencut._core.formats import check_claimed_vertices
from eigencut._errors import InputError
from eigencut._files.formats import TITLES
from eigencut._files.options import Options
from eigencut._files.source import Source, optional_library, parsing
from eigencut._files.table import Table
from eigencut._files.weights import find_weights, read_weights
from eigencut._graph import Graph, graph_of_edges
from eigencut._inputs import add_parallel_edges, name_array


def read_network(source: Source, options: Options) -> Graph:
    """The edges' attributes are a table, in which the weights are found as in any edge list."""
    title = TITLES[source.format or "table"]
    networkx = optional_library("networkx", title)
    with parsing(title):
        network = _parse(networkx, source)
    position = {node: i for i, node in enumerate(network)}
    edges = list(network.edges(data=True))
    sources, targets = (
        np.array([(position[u], position[v]) for u, v, _ in edges], int).reshape(-1, 2).T
    )
    defaults = {"weight": 1} | network.graph.get("edge_default", {})
    keys = list(dict.fromkeys(key for *_, data in edges for key in data if key != "networkx_key"))
    columns = [name_array([data.get(key, defaults.get(key)) for *_, data in edges]) for key in keys]
    table = Table(keys, columns, replace(options, missing="keep"))
    weights = None
    if (column := find_weights(table, [], False)) is not None:
        weights = read_weights(table, column, [sources, targets])
        weights[np.isnan(weights)] = 1
    sources, targets, weights = add_parallel_edges(sources, targets, weights, network.is_directed())
    return graph_of_edges(
        sources,
        targets,
        weights,
        len(position),
        options.symmetrize,
        _names(network),
        options.n_threads,
    )


def _parse(networkx: Any, source: Source) -> Any:
    if source.format == "graphml":
        return networkx.read_graphml(source.path)
    if source.format == "gexf":
        return networkx.read_gexf(source.path)
    text = source.path.read_text(encoding="utf-8")
    if source.format == "gml":
        # networkx refuses parallel edges unless they are declared.
        text = re.sub(
            r"\bgraph\s*\[", "graph [ multigraph 1 ", re.sub(r"\bmultigraph \d", "", text), count=1
        )
        return networkx.parse_gml(text, label=None)
    return _parse_pajek(networkx, text)


def _parse_pajek(networkx: Any, text: str) -> Any:
    """networkx reads one section of edges, and wants a line for each vertex."""
    lines = [x.strip() for x in text.splitlines() if x.strip() and not x.lstrip().startswith("%")]
    _, *parts = re.split(r"^\*(\w+)(.*)$", "\n".join(lines), flags=re.MULTILINE)
    labels: dict[str, str] = {}
    network = networkx.MultiDiGraph()
    for kind, rest, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        kind, rows = kind.lower(), body.strip().splitlines()
        if kind == "vertices" and not labels:
            check_claimed_vertices(n := int(rest.split()[0]), len(lines))
            labels = {str(i): str(i) for i in range(1, n + 1)}
            labels |= {
                x[1]: x[2] or x[3]
                for row in rows
                if (x := re.match(r'(\d+)\s+(?:"(.+?)"|(\S+))', row))
            }
            network.add_nodes_from((i, {"label": label}) for i, label in labels.items())
        elif kind in ("edges", "arcs", "matrix"):
            vertices = [f"*vertices {len(labels)}", *(f"{i} {i}" for i in labels)]
            network.add_edges_from(
                networkx.parse_pajek([*vertices, f"*{kind}", *rows]).edges(data=True)
            )
        elif kind in ("edgeslist", "arcslist"):
            network.add_edges_from(
                networkx.parse_adjlist(rows, create_using=networkx.MultiDiGraph).edges()
            )
    if not {"edges", "arcs", "matrix"} & {x.lower().removesuffix("list") for x in parts[::3]}:
        raise InputError("the file is broken: it has no section of edges")
    if len(network) > len(labels):
        raise InputError(f"an edge has the vertex {list(network)[-1]!r}, which is not declared")
    return network


def _names(network: Any) -> Any:
    """The ids, unless they only count the vertices and an attribute names each of them."""
    names = list(network)
    if all(re.fullmatch(r"n?\d+", str(x)) for x in names):
        for key in "name", "label":
            labels = [label for _, label in network.nodes(data=key)]
            if None not in labels and len(set(map(str, labels))) == len(labels):
                names = labels
                break
    are_ids = all(re.fullmatch(r"0|[1-9]\d{0,17}", str(x)) for x in names)
    return np.array(list(map(int, names))) if are_ids else name_array(names)
