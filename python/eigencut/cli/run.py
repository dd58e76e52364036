"""One run of a command: check, read, compute, write, and report."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from typing import Any

from numpy.typing import NDArray

from eigencut.cli import output
from eigencut.cli.commands import COMMANDS
from eigencut.cli.problem import Problem, read_problem


def run(options: Namespace) -> None:
    asked = options.output, options.cut_edges, options.metis_output, options.plot
    destinations = [name for name in asked if name is not None]
    output.check_destinations(destinations, options.file)
    picture_format = options.plot and output.picture_format(options.plot)
    if options.json and "-" in destinations:
        raise ValueError("--json and an output of - both need standard output")
    if options.metis_output and options.largest_component:
        raise ValueError(
            "--metis-output has a line for every vertex, so --largest-component can't apply"
        )

    problem = read_problem(options)
    answer = COMMANDS[options.command](problem, options)

    contents = {}
    if options.output:
        contents[options.output] = output.csv_of(answer.table)
    if options.cut_edges:
        contents[options.cut_edges] = output.csv_of(_cut_edges(problem, answer.labels))
    if options.metis_output:
        lines = "".join(f"{label}\n" for label in answer.labels.tolist())
        contents[options.metis_output] = lines.encode()
    if options.plot:
        contents[options.plot] = output.picture_of(answer.panels, picture_format)
    output.publish(contents)

    if options.json:
        size = {"n_vertices": problem.graph.n_vertices, "n_edges": problem.graph.n_edges}
        if problem.all_names is not None:
            size["n_missing"] = len(problem.all_names) - problem.graph.n_vertices
        fields = {"command": options.command, "file": options.file, **size, **answer.fields}
        print(json.dumps(fields, default=_plain), flush=True)
    else:
        written = [f"wrote {name}" for name in contents if name != "-"]
        summary = "\n".join(problem.summary + answer.summary + written)
        stream = sys.stderr if "-" in contents else sys.stdout
        encoding = stream.encoding  # A name that the terminal can't show must not fail the run.
        print(summary.encode(encoding, "backslashreplace").decode(encoding), file=stream)
        sys.stdout.flush()


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _cut_edges(problem: Problem, labels: NDArray[Any]) -> dict[str, NDArray[Any]]:
    entries = problem.graph.to_scipy().tocoo()
    kept = (entries.row < entries.col) & (labels[entries.row] != labels[entries.col])
    return {
        "source": problem.names[entries.row[kept]],
        "target": problem.names[entries.col[kept]],
        "weight": entries.data[kept],
    }
