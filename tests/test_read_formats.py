"""Square matrices in text, the formats that other libraries parse, and those refused by name."""

import io
import sys

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigencut as ec

NAMES = ["elm", "oak", "ash", "fir é"]
MATRIX = np.array([[0, 2, 0, 1], [2, 0, 0.5, 0], [0, 0.5, 0, 4], [1, 0, 4, 0]])
SQUARE = pd.DataFrame(MATRIX, NAMES, NAMES)
NETWORK = nx.from_pandas_adjacency(SQUARE)
EDGES = nx.to_pandas_edgelist(NETWORK)
POINTS = pd.DataFrame({"id": [9, 4, 7], "x": [1.5, 3, 0.25], "y": [2, 1, 8], "kind": NAMES[:3]})


def read(text, **options):
    return ec.read_graph(io.BytesIO(text.encode()), **options)


def matrix_of(graph, names=NAMES):
    order = [graph.names.tolist().index(name) for name in names]
    assert graph.n_vertices == len(names)
    return graph.to_scipy().toarray()[order][:, order]


@pytest.mark.parametrize(
    "text",
    [
        SQUARE.to_csv(),
        SQUARE.to_csv(index_label="tree", sep=";", decimal=","),
        SQUARE.to_csv(index=False),
        SQUARE.to_csv(header=False),
        SQUARE.to_csv(index_label=False, sep="\t"),
        SQUARE[NAMES[::-1]].to_csv(),
        SQUARE.rename(columns=str.upper).assign(note="seen").to_csv(),
        SQUARE.where(np.tri(4, k=-1, dtype=bool)).to_csv(),
    ],
)
def test_labelled_matrix(text):
    assert_array_equal(matrix_of(read(text)), MATRIX)
    with pytest.raises(ValueError, match="square matrix"):
        ec.read_points(io.BytesIO(text.encode()))


def test_matrix_without_names():
    frame = pd.DataFrame(MATRIX)
    for text in (
        frame.to_csv(),
        frame.set_axis(np.arange(4.0)).to_csv(),
        frame.to_csv(index=False, header=False),
    ):
        assert_array_equal(read(text).to_scipy().toarray(), MATRIX)
    assert read("0 3\n3 0\n", format="matrix").degrees.tolist() == [3, 3]


def test_a_matrix_of_distances_needs_a_choice():
    places = np.array([0, 1, 3, 7, 12, 20.0])
    distances = abs(places[:, None] - places)
    text = pd.DataFrame(distances).to_csv()
    with pytest.raises(ValueError, match=r"looks like distances.* weight='inverse'"):
        read(text)
    assert_allclose(read(text, weight="inverse").to_scipy().toarray() * distances, 1 - np.eye(6))
    assert_array_equal(read(text, weight="weight").to_scipy().toarray(), distances)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.iloc[:3].to_csv(), "no row for column 'fir é'"),
        (SQUARE.to_csv() + "Total,3,2.5,4.5,5\n", "line 6: .* 'Total'"),
        (SQUARE.replace(0.5, -0.5).to_csv(), "line 3: '-0.5' in column 'ash' is negative"),
        (SQUARE.replace(0.5, np.nan).to_csv(), "line 3: .* missing='drop'"),
        (SQUARE.mul([1, 1, 1, 2], axis=0).to_csv(), "between 'elm' and 'fir é' .* symmetrize"),
    ],
)
def test_broken_matrix(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.graphml", lambda path: nx.write_graphml(NETWORK, path)),
        ("a.gexf", lambda path: nx.write_gexf(NETWORK, path)),
        ("a.gml", lambda path: nx.write_gml(NETWORK, path)),
        ("a.net", lambda path: nx.write_pajek(NETWORK, path)),
        (
            "a.xml",
            lambda path: igraph.Graph.TupleList(EDGES.values, weights=True).write_graphml(path),
        ),
        ("a.parquet", EDGES.to_parquet),
        ("a.parquet", SQUARE.to_parquet),
        ("a.xlsx", lambda path: EDGES.to_excel(path, startrow=2, startcol=1, index=False)),
        ("a.xlsx", SQUARE.to_excel),
    ],
)
def test_a_graph_by_its_name_and_by_its_content(tmp_path, name, write):
    path = tmp_path / name
    write(str(path))
    assert_array_equal(matrix_of(ec.read_graph(path)), MATRIX)
    assert_array_equal(matrix_of(ec.read_graph(io.BytesIO(path.read_bytes()))), MATRIX)
    assert_array_equal(matrix_of(ec.read_graph(path, weight=None)), MATRIX > 0)
    assert_allclose(matrix_of(ec.read_graph(path, weight="inverse")) * MATRIX, MATRIX > 0)
    path.write_bytes(path.read_bytes()[:-60] + b"\n9 x y")
    with pytest.raises(ValueError, match=f"{name}: .*broken"):
        ec.read_graph(path)


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 4\n*Arcs\n*Edges\n1 2 3\n% note\n2 3\n",
        "*Network a\n*Vertices 4\n1 1\n*Arcs\n1 2 3\n2 1 3\n*Edgeslist\n3 2\n",
        "*vertices 4\n*matrix\n0 3 0 0\n3 0 1 0\n0 1 0 0\n0 0 0 0\n",
        'Creator "x"\ngraph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] node [ id 4 ]\n'
        "edge [ source 1 target 2 value 1 ] edge [ source 2 target 1 value 2 ]\n"
        "edge [ source 2 target 3 value 1 ] ]",
    ],
)
def test_networks_as_older_programs_write_them(text):
    graph = read(text)
    assert graph.names.tolist() == [1, 2, 3, 4]
    assert graph.degrees.tolist() == [3, 4, 1, 0]


def test_an_unknown_attribute_needs_a_choice():
    text = "\n".join(nx.generate_graphml(nx.Graph([(0, 1, {"trips": 4}), (1, 2, {"trips": 2})])))
    with pytest.raises(ValueError, match="weight='trips'"):
        read(text)
    assert read(text, weight="trips").degrees.tolist() == [4, 6, 2]


def test_points_in_other_formats(tmp_path):
    POINTS.to_parquet(tmp_path / "a.parquet")
    POINTS.to_excel(tmp_path / "a.xlsx")
    vectors = pd.DataFrame({"name": NAMES[:3], "vector": POINTS[["x", "y"]].values.tolist()})
    vectors.to_parquet(tmp_path / "b.parquet")
    (tmp_path / "a.arff").write_text(
        "% note\n@relation r\n@attribute x real\n@attribute y integer\n@attribute c {1,2}\n"
        "@data\n1.5,2,1\n3,1,2\n?,5,1\n0.25,8,?\n"
    )
    for path in tmp_path.iterdir():
        assert_array_equal(ec.read_points(path, missing="drop"), POINTS[["x", "y"]])


def test_sheets(tmp_path):
    path = tmp_path / "a.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["Made today"]}).to_excel(book, sheet_name="notes", index=False)
        EDGES.to_excel(book, sheet_name="links", index=False)
    assert_array_equal(matrix_of(ec.read_graph(path)), MATRIX)
    with pd.ExcelWriter(path, mode="a") as book:
        POINTS.to_excel(book, sheet_name="trees", index=False)
    with pytest.raises(ValueError, match=r"'links', 'trees' .* sheet="):
        ec.read_graph(path)
    with pytest.raises(ValueError, match="no sheet 'other'"):
        ec.read_graph(path, sheet="other")
    assert_array_equal(matrix_of(ec.read_graph(path, sheet=1)), MATRIX)
    assert ec.read_points(path, sheet="trees").shape == (3, 2)


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("a.lgl", b"# a\nb\nc\n", "LGL"),
        ("a.mat", b"\0\1", "MATLAB"),
        ("a.txt", b"MATLAB 5.0 MAT-file", "MATLAB"),
        ("a", b"\x89PNG\r\n", "image"),
        ("a.h5ad", b"\x89HDF\r\n", "AnnData"),
        ("a.txt", b'{"nodes": []}', "JSON"),
        ("a.txt", b"graph G {\n1 -- 2\n}", "DOT"),
        ("a.csv", b"\x1f\x8b\x08", "compressed"),
    ],
)
@pytest.mark.parametrize("call", [ec.read_graph, ec.read_points])
def test_other_formats_are_refused_by_name(tmp_path, call, name, content, title):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"this is .*{title}"):
        call(tmp_path / name)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ImportError, match=r"pip install python-calamine$"):
        read("", format="xlsx")


def test_a_numbered_matrix_from_write_table():
    rows = [f'"{i}" ' + " ".join(map(str, row)) for i, row in enumerate(MATRIX, 1)]
    graph = read("\n".join(['"1" "2" "3" "4"', *rows]))
    assert_array_equal(matrix_of(graph, [1, 2, 3, 4]), MATRIX)


def test_a_symmetric_array_is_a_graph(tmp_path):
    np.save(path := tmp_path / "a.npy", MATRIX)
    assert_array_equal(ec.read_graph(path).to_scipy().toarray(), MATRIX)
    assert_array_equal(ec.read_points(path), MATRIX)
    np.save(path, MATRIX[:, :3])
    with pytest.raises(ValueError, match="not a symmetric matrix"):
        ec.read_graph(path)


def test_distances_in_parquet_need_a_choice(tmp_path):
    places = np.array([0, 1, 3, 7, 12, 20.0])
    frame = pd.DataFrame(abs(places[:, None] - places), list("abcdef"), list("abcdef"))
    frame.to_parquet(tmp_path / "a.parquet")
    with pytest.raises(ValueError, match="looks like distances"):
        ec.read_graph(tmp_path / "a.parquet")
    assert_array_equal(ec.Graph(frame).to_scipy().toarray(), frame)


def test_a_square_frame_of_booleans():
    assert_array_equal(matrix_of(ec.Graph(SQUARE > 0)), MATRIX > 0)


def test_positions_in_a_frame_leave_out_its_index():
    graph = ec.Graph(EDGES.rename_axis("edge ID"), weight=2, columns=(0, 1))
    assert_array_equal(matrix_of(graph), MATRIX)
