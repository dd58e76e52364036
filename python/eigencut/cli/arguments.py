"""The command line's parser."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any, NoReturn

from eigencut import __version__
from eigencut.cli import flags

# Each command's purpose, and the columns of its output.
_COMMANDS = {
    "cut": ("cut a graph in two, with bounds on the optimum", "vertex,label"),
    "partition": ("divide a graph into balanced parts", "vertex,label"),
    "cluster": ("find the clusters of a graph or of points", "vertex,label"),
    "embed": ("give each vertex spectral coordinates", "vertex,x1,x2,..."),
    "spectrum": ("find a graph's extreme eigenvalues", "index,eigenvalue"),
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"eigencut: error: {message} (see {self.prog} --help)\n")


def parse_arguments(arguments: Sequence[str] | None) -> Namespace:
    parser = _Parser(prog="eigencut", description="Spectral cuts and clusters of a file.")
    parser.add_argument("--version", action="version", version=f"eigencut {__version__}")
    parser.set_defaults(content="edges", cut_edges=None, metis_output=None)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (purpose, columns) in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("file", metavar="FILE", help="the input, or - for standard input")
        _add_flags(command, flags.COMMAND[name] + flags.RUN)
        _add_outputs(command.add_argument_group("output"), name, columns)
        reading = command.add_argument_group("reading")
        _add_flags(reading, flags.EDGES + flags.TABLE)
        reading.add_argument(
            "--largest-component", action="store_true", help="leave out the other components"
        )
        if name in ("cluster", "embed"):
            command.set_defaults(content=None)
            either = reading.add_mutually_exclusive_group()
            for content in "points", "edges":
                either.add_argument(
                    f"--{content}",
                    dest="content",
                    action="store_const",
                    const=content,
                    help=f"the table's rows are {content}",
                )
            _add_flags(command.add_argument_group("from points to a graph"), flags.SIMILARITY)
    return parser.parse_args(arguments)


def given(options: Namespace, group: Sequence[flags.Flag]) -> dict[str, Any]:
    """The arguments that these flags have set."""
    return {x.parameter: getattr(options, x.parameter) for x in group if x.parameter in options}


def _add_flags(parser: Any, group: Sequence[flags.Flag]) -> None:
    for flag in group:
        parser.add_argument(
            *flag.names, dest=flag.parameter, default=SUPPRESS, help=flag.help, **flag.settings
        )


def _add_outputs(parser: Any, command: str, columns: str) -> None:
    def destination(name: str) -> str:
        return "-" if name == "/dev/stdout" else name

    add = parser.add_argument
    add("-o", "--output", type=destination, metavar="CSV", help=f"write {columns}; - prints it")
    add("--json", action="store_true", help="print the whole result as JSON")
    add("--plot", metavar="PICTURE", help="draw the result: .png, .svg or .pdf")
    if columns == "vertex,label":
        add("--cut-edges", type=destination, metavar="CSV", help="write the edges between groups")
    if command == "partition":
        add("--metis-output", type=destination, metavar="FILE", help="write a label a line")
