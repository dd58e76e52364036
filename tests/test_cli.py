"""The command line."""

import csv
import gzip
import inspect
import io
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eigencut as ec
from eigencut import _progress
from eigencut._files.source import OPENERS
from eigencut.cli import flags, main

LEFT = ["=1+1", "a, b", 'é "x"']
RIGHT = ["-5", "@sum", "007", "oak"]
BRIDGE = [LEFT[0], RIGHT[0], 0.5]


@pytest.fixture(autouse=True)
def cliques(tmp_path, monkeypatch):
    """Cliques of 3 and 4 vertices, joined by one light edge."""
    monkeypatch.chdir(tmp_path)
    pairs = [*itertools.combinations(LEFT, 2), *itertools.combinations(RIGHT, 2)]
    with open("in.csv", "w", encoding="utf-8", newline="") as file:
        rows = [["source", "target", "weight"], *([a, b, 2] for a, b in pairs), BRIDGE]
        csv.writer(file).writerows(rows)


@pytest.fixture
def run(capsys):
    def printed(command):
        assert main(command.split()) == 0
        return capsys.readouterr().out

    return printed


def rows(name):
    with open(name, encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def write_blobs():
    points = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat([[0], [50]], 30, axis=0)
    lines = [f"p{i},{x},{y}\n" for i, (x, y) in enumerate(points)]
    Path("points.csv").write_text("".join(["id,x,y\n", *lines]))


def test_cut(run):
    summary = run("cut in.csv --certify -o out.csv --cut-edges edges.csv")
    assert "7 vertices, 10 edges" in summary
    assert "3 | 4 vertices, cut weight 0.5" in summary
    assert "<= optimum <= 0.2917" in summary
    names = ["'=1+1", "a, b", 'é "x"', "-5", "'@sum", "007", "oak"]
    assert rows("out.csv") == [["vertex", "label"], *map(list, zip(names, "1110000", strict=True))]
    assert rows("edges.csv") == [["source", "target", "weight"], ["'=1+1", "-5", "0.5"]]
    assert sorted(os.listdir()) == ["edges.csv", "in.csv", "out.csv"]


def test_json_has_exact_names_and_bounds(run):
    result = json.loads(run("cut in.csv --json --weight none --objective conductance --certify"))
    assert result["vertices"] == LEFT + RIGHT
    assert result["labels"] == [1, 1, 1, 0, 0, 0, 0]
    assert result["value"] == pytest.approx(1 / 7)
    assert 0 < result["lower_bound"] <= result["value"] <= result["upper_bound"]
    assert result["certified"] is True


def test_cluster_a_graph(run):
    result = json.loads(run("cluster in.csv -k 2 --json"))
    assert result["labels"] == [0, 0, 0, 1, 1, 1, 1]
    assert result["normalized_cut"] == pytest.approx(0.5 / 12.5 + 0.5 / 24.5)


def test_cluster_points(run):
    write_blobs()
    assert "60 points in 2 dimensions (left out: column 'id')" in run(
        "cluster points.csv -k 2 -o out.csv"
    )
    assert rows("out.csv")[1:] == [[f"p{i}", str(i // 30)] for i in range(60)]


def test_partition_balances_the_files_vertex_weights(run):
    Path("path.graph").write_text("4 3 10\n3 2\n1 1 3\n1 2 4\n1 3\n")
    assert "in vertex weights" in run("partition path.graph --imbalance 0 --metis-output parts")
    assert Path("parts").read_text() == "0\n1\n1\n1\n"
    printed = run("partition path.graph --imbalance 0 --balance vertices -o -")
    assert printed == "vertex,label\n1,0\n2,0\n3,1\n4,1\n"


def test_spectrum_and_embedding_of_a_path(run):
    Path("path.edges").write_text("10 20\n20 30\n30 40\n77 78\n")
    run("spectrum path.edges --largest-component -o out.csv")
    expected = [[j + 1, 2 - 2 * np.cos(np.pi * j / 4)] for j in range(4)]
    np.testing.assert_allclose(np.float64(rows("out.csv")[1:]), expected, atol=1e-9)

    run("embed path.edges --largest-component -k 1 --matrix unnormalized -o out.csv")
    header, *table = rows("out.csv")
    vertices, coordinates = np.float64(table).T
    assert (header, vertices.tolist()) == (["vertex", "x1"], [10, 20, 30, 40])
    wave = np.cos(np.pi * (np.arange(4) + 0.5) / 4) / np.sqrt(2)
    assert abs(coordinates @ wave) == pytest.approx(1)


def test_a_warning_is_one_line(capsys):
    Path("two.edges").write_text("1 2\n3 4\n")
    assert main(["embed", "two.edges", "--matrix", "random_walk"]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("eigencut: warning: the graph has 2 components")


@pytest.mark.parametrize(
    ("command", "start"),
    [
        ("cut in.csv --plot out.png", b"\x89PNG"),
        ("cluster points.csv -k 2 --plot out.PNG", b"\x89PNG"),
        ("cluster in.csv --plot out.svg", b"<?xml"),
        ("partition in.csv --plot out.pdf", b"%PDF"),
        ("embed in.csv --plot out.png", b"\x89PNG"),
        ("spectrum in.csv --plot out.png", b"\x89PNG"),
    ],
)
def test_pictures(run, command, start):
    write_blobs()
    run(command)
    assert Path(command.split()[-1]).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("cut absent.csv", "absent.csv: No such file"),
        ("cut in.csv -o ./in.csv", "this is the input"),
        ("cut in.csv -o link.csv", "this is the input"),
        ("cut in.csv -o old.csv --cut-edges old.csv", "two outputs"),
        ("cut in.csv -o old.csv --cut-edges absent/edges.csv", "a folder that exists"),
        ("cut in.csv -o old.csv --plot out.txt", "must end with .png"),
        ("cut in.csv -o - --json", "both need standard output"),
        ("cut either.txt -o old.csv", "pass --weight none to ignore it, or --weight 2"),
        ("cluster either.txt", "pass --points or --edges"),
        ("cluster either.txt --points --weight 2", "apply to edges"),
        ("cluster in.csv -k many", "-k must be an integer"),
        ("embed in.csv -k 7", "-k must be at most 6"),
        ("partition in.csv --metis-output out --largest-component", "every vertex"),
        ("partition two.graph", "pass --balance vertices or --balance volume"),
    ],
)
def test_an_error_is_one_line_and_changes_nothing(capsys, command, message):
    Path("either.txt").write_text("1 2 1999\n2 3 2000\n")
    Path("two.graph").write_text("2 1 10 2\n7 0 2\n8 1 1\n")
    Path("old.csv").write_text("old")
    Path("link.csv").symlink_to("in.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(command.split()) == 1
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert line.startswith("eigencut: error: ")
    assert message in line
    assert printed.out == ""
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_failed_write_leaves_no_file(monkeypatch):
    def fill_the_disk(path, _):
        path.write_bytes(b"sou")
        raise OSError("No space left on device")

    monkeypatch.setitem(OPENERS, ".gz", fill_the_disk)
    assert main(["cut", "in.csv", "-o", "out.csv", "--cut-edges", "edges.csv.gz"]) == 1
    assert os.listdir() == ["in.csv"]


def test_version_and_wrong_options(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"eigencut {ec.__version__}\n"
    with pytest.raises(SystemExit, match="2"):
        main(["cut", "in.csv", "--objective", "best"])
    assert len(capsys.readouterr().err.splitlines()) == 1


@pytest.mark.parametrize(("output", "status"), [("out.csv", 0), ("in.csv", 1)])
def test_standard_input(output, status):
    Path("out.csv").write_text("old")
    with open("in.csv") as file:
        command = [sys.executable, "-m", "eigencut", "cut", "-", "-o", output]
        assert subprocess.run(command, stdin=file, capture_output=True).returncode == status
    assert len(rows("in.csv")) == 11
    assert len(rows("out.csv")) == (1 if status else 8)


def test_progress_bar(monkeypatch):
    monkeypatch.setattr(_progress, "_DELAY", 0)
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    with _progress.progress_bar() as show:
        show("solving", 0.9)
        show("rounding", 0.25)
    assert "solving:  90%" in sys.stderr.getvalue()
    assert "rounding:  25%" in sys.stderr.getvalue()


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_log_behind_a_standard_stream_is_kept(stream):
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        command = [sys.executable, "-m", "eigencut", "cut", "in.csv", "-o", f"/dev/{stream}"]
        subprocess.run(command, check=True, **{stream: log})
    assert rows("log")[:2] == [["earlier"], ["vertex", "label"]]
    assert len(rows("log")) == 9


def test_an_output_is_compressed_as_its_name_says(run):
    run("cut in.csv -o plain.csv --cut-edges edges.csv.gz")
    assert gzip.decompress(Path("edges.csv.gz").read_bytes()).startswith(b"source,target,weight")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o kept.csv", "read-only"),
        ("-o missing/", "must be a file"),
        ("--neighbors 3", "applies to points"),
        ("-k 50", "-k must be from 1"),
    ],
)
def test_options_that_cannot_be_obeyed(options, message, capsys):
    Path("kept.csv").touch(0o444)
    assert main(f"cluster in.csv {options}".split()) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("call", "group"),
    [
        ("read_graph", flags.TABLE + flags.EDGES),
        ("read_points", flags.TABLE),
        ("similarity_graph", flags.SIMILARITY),
        ("spectral_cut", flags.COMMAND["cut"]),
        ("partition", flags.COMMAND["partition"]),
        ("cluster", flags.COMMAND["cluster"]),
        ("eigenpairs", flags.COMMAND["embed"]),
        ("eigenpairs", flags.COMMAND["spectrum"]),
    ],
)
def test_every_parameter_of_a_call_has_a_flag(call, group):
    _, *parameters = inspect.signature(getattr(ec, call)).parameters
    assert set(parameters) - {x.parameter for x in flags.RUN} == {x.parameter for x in group}


def test_flags_reach_their_calls(run):
    write_blobs()
    assert "1,770 edges" in run("cluster points.csv -k 2 --kind full --gamma 0.001")
    assert json.loads(run("spectrum in.csv -k 3 --solver lanczos --json"))["solver"] == "lanczos"
    assert main(["cluster", "points.csv", "--max-clusters", "0"]) == 1
    Path("start").write_text("1\n1\n1\n0\n0\n0\n0\n")
    assert "cut weight 0.5" in run("partition in.csv --imbalance 0.2 --initial start")


def test_rows_with_missing_values_are_counted_and_unlabelled(run):
    write_blobs()
    lines = Path("points.csv").read_text().splitlines()
    lines[3], lines[60] = "p2,NA,1", "p59,,"
    Path("points.csv").write_text("\n".join(lines))
    summary = run("cluster points.csv -k 2 -o out.csv")
    assert "58 points" in summary
    assert "2 of 60 rows, with missing values" in summary
    assert rows("out.csv")[1:] == [
        [f"p{i}", "" if i in (2, 59) else str(i // 30)] for i in range(60)
    ]
    result = json.loads(run("embed points.csv --largest-component --kind radius --radius 9 --json"))
    assert result["embedding"][result["vertices"].index("p2")] == [None, None]
    assert (result["n_missing"], result["n_vertices"]) == (2, 29)
    assert main(["cluster", "points.csv", "--missing", "refuse"]) == 1


def test_a_matrix_is_clustered_as_a_graph(run):
    np.savetxt("matrix.txt", ec.read_graph("in.csv").to_scipy().toarray())
    assert "7 vertices, 10 edges (matrix)" in run("cluster matrix.txt -k 2")
    assert "7 points" in run("cluster matrix.txt -k 2 --points --columns 0,1,2,3 --neighbors 2")


def test_advice_is_spelled_as_flags_but_cells_are_not(capsys):
    Path("bad.csv").write_text("from,to\n1,2\n2,3\n3,weight=None\n")
    assert main(["cut", "bad.csv"]) == 1
    printed = capsys.readouterr().err
    assert "'weight=None' in column 'to'" in printed
    assert "pass --names" in printed


@pytest.mark.parametrize(
    "change", [lambda x: x, lambda x: x.iloc[:, ::-1], lambda x: x.where(np.tri(30) > 0)]
)
def test_precomputed_distances_are_matched_by_label(run, change):
    places, names = np.r_[:15, 100:115], [f"p{i}" for i in range(30)]
    change(pd.DataFrame(abs(places[:, None] - places), names, names)).to_csv("far.csv")
    assert "30 points and their distances" in run("cluster far.csv --metric precomputed -k 2 -o o")
    found, labels = zip(*rows("o")[1:], strict=True)
    assert list(found) == names
    assert len(set(labels[:15])) == len(set(labels[15:])) == 1 < len(set(labels))


def test_a_symmetric_array_is_clustered_as_a_graph(run):
    np.save("a.npy", ec.read_graph("in.csv").to_scipy().toarray())
    assert "7 vertices, 10 edges (matrix)" in run("cluster a.npy -k 2")


def test_the_picture_has_the_standardised_points(run, monkeypatch):
    np.save("a.npy", np.random.default_rng(0).normal(size=(60, 3)) * [1, 1000, 0])
    drawn = []
    monkeypatch.setattr(ec.plot, "points", lambda points, *_: drawn.append(points))
    run("cluster a.npy -k 2 --scale --plot a.png")
    np.testing.assert_allclose(drawn[0].std(axis=0), [1, 1, 0], rtol=0.02)
