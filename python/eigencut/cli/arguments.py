"""The command line's options."""

from __future__ import annotations

import re
import shlex
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from typing import NoReturn

from eigencut import __version__

_LAPLACIANS = ["unnormalized", "normalized", "random_walk"]
# The library's messages advise in Python's terms.
_OPTION_OF_ADVICE = {
    "weight=None": "--weight none",
    "header=True": "--header",
    "header=False": "--no-header",
    "names=True": "--names",
    "columns=": "--columns",
    "pass symmetrize": "pass --symmetrize",
    "largest_component()": "--largest-component",
    "n_clusters must": "-k must",
    "n_parts must": "-k must",
    "n_threads must": "--threads must",
    "n_neighbors must": "--neighbors must",
    "use read_points": "use cluster or embed with --points",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"eigencut: error: {message} (see {self.prog} --help)\n")


def parse_arguments(arguments: Sequence[str] | None) -> Namespace:
    parser = _Parser(prog="eigencut", description="Spectral cuts and clusters of a file.")
    parser.add_argument("--version", action="version", version=f"eigencut {__version__}")
    parser.set_defaults(content="edges", neighbors=None, cut_edges=None, metis_output=None)
    commands = parser.add_subparsers(dest="command", required=True)

    def add_command(name: str, purpose: str, output: str) -> ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        _add_shared(command, output)
        return command

    cut = add_command("cut", "cut a graph in two, with bounds on the optimum", "vertex,label")
    cut.add_argument(
        "--objective",
        choices=["sparsity", "expansion", "conductance", "normalized_cut"],
        default="sparsity",
        help="what to minimise (default: sparsity)",
    )
    cut.add_argument("--certify", action="store_true", help="prove the lower bound")
    cut.add_argument("--no-refine", action="store_true", help="return the plain sweep's cut")

    partition = add_command("partition", "divide a graph into balanced parts", "vertex,label")
    partition.add_argument("-k", type=int, default=2, help="parts (default: 2)")
    partition.add_argument(
        "--imbalance", type=float, default=0.03, help="excess over the mean (default: 0.03)"
    )
    partition.add_argument(
        "--balance",
        choices=["auto", "vertices", "volume"],
        default="auto",
        help="what to balance (default: auto, a METIS file's vertex weights or else vertices)",
    )
    partition.add_argument(
        "--metis-output", type=destination, metavar="FILE", help="write a label a line, as METIS"
    )

    cluster = add_command("cluster", "find the clusters of a graph or of points", "vertex,label")
    cluster.add_argument("-k", type=number_or_name, default="auto", help="clusters (default: auto)")
    cluster.add_argument(
        "--method",
        choices=["auto", *_LAPLACIANS],
        default="auto",
        help="auto, or the textbook algorithm on a Laplacian",
    )

    embed = add_command("embed", "give each vertex spectral coordinates", "vertex,x1,x2,...")
    embed.add_argument("-k", type=int, default=2, help="coordinates (default: 2)")
    embed.add_argument(
        "--matrix", choices=_LAPLACIANS, default="random_walk", help="default: random_walk"
    )

    spectrum = add_command("spectrum", "find a graph's extreme eigenvalues", "index,eigenvalue")
    spectrum.add_argument("-k", type=int, help="eigenvalues (default: up to 10)")
    spectrum.add_argument(
        "--matrix",
        choices=[*_LAPLACIANS, "transition", "adjacency"],
        default="unnormalized",
        help="default: unnormalized",
    )

    for command in cut, partition, cluster:
        command.add_argument(
            "--cut-edges", type=destination, metavar="CSV", help="write the edges between groups"
        )
    for command in cluster, embed:
        _add_content(command)
    return parser.parse_args(arguments)


def _add_shared(command: ArgumentParser, output: str) -> None:
    command.add_argument("file", metavar="FILE", help="the input, or - for standard input")
    command.add_argument(
        "-o", "--output", type=destination, metavar="CSV", help=f"write {output}; - prints it"
    )
    command.add_argument("--json", action="store_true", help="print the whole result as JSON")
    command.add_argument("--plot", metavar="PICTURE", help="draw the result: .png, .svg or .pdf")
    command.add_argument("--seed", type=int, default=0, help="default: 0")
    command.add_argument("--threads", type=int, help="the most threads to use")

    add = command.add_argument_group("reading").add_argument
    add(
        "--weight",
        type=number_or_name,
        default="auto",
        metavar="COLUMN",
        help="a name, a position from 0, or none; for DIMACS distances, none, inverse or weight",
    )
    add("--symmetrize", choices=["mean", "max", "sum"], help="combine weights that disagree")
    add("--largest-component", action="store_true", help="leave out the other components")
    add(
        "--columns",
        type=lambda text: [number_or_name(part.strip()) for part in text.split(",")],
        metavar="A,B",
        help="the columns of an edge's ends, or of a point's coordinates",
    )
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--names", action="store_true", help="take every vertex as text")
    add(
        "--format",
        choices=["table", "metis", "dimacs", "mtx", "npz", "npy"],
        help="default: by the file's suffix and first lines",
    )


def _add_content(command: ArgumentParser) -> None:
    command.set_defaults(content=None)
    either = command.add_mutually_exclusive_group()
    for content in "points", "edges":
        either.add_argument(
            f"--{content}",
            dest="content",
            action="store_const",
            const=content,
            help=f"the table's rows are {content}",
        )
    command.add_argument("--neighbors", type=int, help="per point (default: 10)")


def destination(name: str) -> str:
    return "-" if name == "/dev/stdout" else name


def number_or_name(text: str) -> int | str:
    return int(text) if re.fullmatch(r"-?\d+", text) else text


def in_option_terms(message: str) -> str:
    """A message of the library's, with its advice spelled as options."""
    for advice, option in _OPTION_OF_ADVICE.items():
        message = message.replace(advice, option)
    return re.sub(
        r"\b(weight|format|balance)=(?:'([^']*)'|(\d+))",
        lambda found: f"--{found[1]} {shlex.quote(found[2] or found[3] or '')}",
        message,
    )
