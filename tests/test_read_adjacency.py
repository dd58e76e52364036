"""METIS, DIMACS, PACE, Matrix Market and .npz files."""

import numpy as np
import pytest
from scipy import sparse

import eigencut as ec

PATH = np.array([[0, 5, 0, 0], [5, 0, 0.25, 0], [0, 0.25, 0, 0], [0, 0, 0, 0]])
BANNER = "%%MatrixMarket matrix "
GENERAL = BANNER + "coordinate real general\n"
SYMMETRIC = BANNER + "coordinate real symmetric\n"


@pytest.fixture
def read(tmp_path):
    def read_text(name, text, **options):
        (tmp_path / name).write_bytes(text.encode())
        return ec.read_graph(tmp_path / name, **options)

    return read_text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.graph", "% note\n4 2 1\n2 5\n% note\n 3 .25\t1 5 \n2 2.5e-1\n\n"),
        ("A.METIS", "\ufeff4 2 101\n9 2 5\n9 1 5 3 0.25\n9 2 0.25\n9\n\n\n"),
        ("a.col", "c note\n\np edge 4 2\ne 1 2 5\nc note\ne 3 2 0.25"),
        ("a.mtx", SYMMETRIC + "% note\n\n4 4 2\n2 1 5\n\n 3 2 .25"),
        ("a.txt", GENERAL + "4 4 4\n2 1 5\n1 2 5\n3 2 .25\n2 3 .25\n"),
        ("a.mtx", BANNER + "array real symmetric\n4 4\n0\n5\n0\n0\n0\n.25\n0\n0\n0\n0\n"),
    ],
)
def test_weighted_path(read, name, text, line_end):
    text = text.replace("\n", line_end)
    graph = read(name, text)
    np.testing.assert_array_equal(graph.to_scipy().toarray(), PATH)
    assert graph.names.tolist() == [1, 2, 3, 4]
    assert graph.vertex_weights is None
    np.testing.assert_array_equal(read(name, text, weight=None).to_scipy().toarray(), PATH > 0)


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.txt", "4 2\n2\n1 3\n2\n\n", {"format": "metis"}),
        ("a.graph", "4 2\n2\n3\n\n\n", {"symmetrize": "max"}),
        ("a.gr", "p tw 4 2\n1 2\n2 3\n", {}),
        ("a.col", "C note\n \n P\tEDGE\t4\t2\nE 1 2\nE 2 3\n", {}),
        ("a.col", "p edge 4 4\nn 1 7\ne 1 2\nn 2 7\ne 2 3\n", {}),
        ("a.col", "p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", {}),
        ("a.max", "p max 4 2\nn 1 s\nn 3 t\na 1 2 1\na 2 3 1\n", {}),
        ("a.mtx", BANNER + "coordinate unsigned-integer symmetric\n4 4 2\n2 1 1\n3 2 1\n", {}),
        ("a.mtx", BANNER + "coordinate pattern symmetric\n4 4 2\n2 1\n3 2\n", {}),
        ("a.mtx", SYMMETRIC + "4 4 2\n2 1 -1\n3 2 -2\n", {"weight": None}),
    ],
)
def test_unweighted_path(read, name, text, options):
    np.testing.assert_array_equal(read(name, text, **options).to_scipy().toarray(), PATH > 0)


def test_metis_vertex_weights(read):
    assert read("a.graph", "2 1 10\n7 2\n8 1\n").vertex_weights.tolist() == [7, 8]
    several = read("a.graph", "2 1 011 2\n7 0 2 3\n8 1 1 3\n")
    assert several.vertex_weights.tolist() == [[7, 0], [8, 1]]
    assert several.degrees.tolist() == [3, 3]


def test_distances_need_a_choice(read):
    text = "p sp 3 4\na 1 2 4\na 2 1 4\na 2 3 2\na 3 3 0\n"
    with pytest.raises(ValueError, match="distances, not similarities"):
        read("a.gr", text)
    assert read("a.gr", text, weight="inverse").degrees.tolist() == [0.25, 0.75, 0.5]
    assert read("a.gr", text, weight="weight").degrees.tolist() == [4, 6, 2]
    assert read("a.gr", text, weight=None).degrees.tolist() == [1, 2, 2]
    with pytest.raises(ValueError, match="line 2: the distance 0 has no inverse"):
        read("a.gr", "p sp 2 1\na 1 2 0\n", weight="inverse")
    with pytest.raises(ValueError, match="this format has no columns"):
        read("a.gr", text, weight=2)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.graph", "", "no header"),
        ("a.graph", "3 2\n2\n1 3\n", "line 3: the file ends after 2 of its 3 vertices"),
        ("a.graph", "2 1\n\n2\n1\n", "line 4: the file goes on"),
        ("a.graph", "2 1\n3\n1\n", "line 2: vertex 3 is outside 1 to 2"),
        ("a.graph", "2 2\n2 2\n1 1\n", "line 2: vertex 2 is listed twice"),
        ("a.graph", "2 1 1\n2 1,5\n1 1,5\n", "line 2: expected an edge weight, but found '1,5'"),
        ("a.graph", "2 1 1\n2 1\n1\n", "line 3: an edge weight is missing"),
        ("a.graph", "2 1 1\n2 -1\n1 -1\n", "line 2: an edge weight is negative"),
        ("a.graph", "2 1 2\n2\n1\n", "line 1: the format code"),
        ("a.graph", "3 3\n2\n1 3\n2\n", "claims 3 edges"),
        ("a.graph", "2000000000 1\n2\n1\n", "line 1: .* more than the file can hold"),
        ("a.graph", "2 1 10 2000000000\n2\n1\n", "line 1: .* more than the file can hold"),
        ("a.graph", "3 1 1\n\n3 1\n2 2\n", "between 2 and 3 .* symmetrize"),
        ("a.gr", "1 2\n", "line 1: expected the problem line"),
        ("a.gr", "p tw 3 2\n1 2\n", "line 2: the file ends after 1 of its 2 edges"),
        ("a.col", "p edge 4 3\ne 1 2\ne 2 3\n", "line 3: the file ends after 2 of its 3 edges"),
        ("a.mtx", GENERAL + "2 2 1\n1 1 1 5\n", "claims 1 entries"),
        ("a.gr", "p tw 3 1\n1 2\n2 3\n", "line 3: the file goes on"),
        ("a.gr", "p tw 3 2\n1 2\n2 3 7\n", "line 3: expected the line to end"),
        ("a.gr", "p tw 3 2000000000\n1 2\n", "more than the file can hold"),
        ("a.gr", "p tw 2000000000 1\n1 2\n", "claims 2000000000 vertices"),
        ("a.mtx", "2 2 1\n1 2 1\n", "Line 1"),
        ("a.mtx", GENERAL + "2 3 0\n", "must be square"),
        ("a.mtx", GENERAL + "2 2 9000000000\n1 1 1\n", "line 3: the header claims 9000000000"),
        ("a.mtx", GENERAL + "2000000000 2000000000 1\n1 1 1\n", "claims 2000000000 vertices"),
        ("a.mtx", GENERAL + "2 2 1\n1 1 1,5\n", "line 3: '1 1 1,5'"),
        ("a.mtx", GENERAL + "2 2 1\n1 3 1\n", "Line 3"),
        ("a.mtx", GENERAL + "3 3 1\n2 3 1\n", "between 2 and 3 .* symmetrize"),
        ("a.mtx", SYMMETRIC + "2 2 1\n1 1 -1\n", "row 1, column 1 is negative"),
        ("a.mtx", SYMMETRIC + "2 2 2\n1 2 1\n2 1 1\n", "lists an entry twice"),
        ("a.mtx", BANNER + "coordinate integer general\n1 1 1\n1 1 1.5\n", "line 3"),
        ("a.mtx", BANNER + "coordinate complex general\n1 1 1\n1 1 1 1\n", "complex"),
        ("a.mtx", BANNER + "array real symmetric\n2 2\n1\n2\n", "claims 3 entries, but 2"),
        ("a.npz", "not an archive", "broken"),
        ("a.npy", "", "read_points"),
    ],
)
def test_refusals(read, name, text, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read(name, text)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "dia"])
def test_npz(tmp_path, layout):
    sparse.save_npz(tmp_path / "a.npz", sparse.coo_array(PATH).asformat(layout))
    graph = ec.read_graph(tmp_path / "a.npz")
    np.testing.assert_array_equal(graph.to_scipy().toarray(), PATH)
    assert graph.names is None
