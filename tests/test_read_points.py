"""Tables and arrays of points."""

import io

import numpy as np
import pytest

import eigencut as ec

POINTS = [[1.5, -2], [3, 4.25], [0.5, 6]]


def read(text, *columns, **options):
    return ec.read_points(io.BytesIO(text.encode()), *columns, **options).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2\n3,4.25\n.5,6",
        "  1.5  -2\r\n  3e0  +4.25\r\n\r\n  0.5   6\r\n",
        "\ufeffX;Y\r1,5;-2\r3;4,25\r0,5;6\r",
        "1,5;-2,0\n3,0;4,25\n0,5;6,0\n",
        "1,5 -2,0\n3,0 4,25\n0,5 6,0\n",
        "Survey of 2024\n\nlength\twidth\n1.5\t-2\n# skipped\n3\t4.25\n0.5\t6\n",
        "ID,x,y,Label\n7,1.5,-2,0\n3,3,4.25,1\n9,0.5,6,1\n",
        "sample_id,x,y,timestamp\n7,1.5,-2,1700000000\n3,3,4.25,1\n9,0.5,6,1\n",
        "x,species,y,seen,\n1.5,elm,-2,2024-01-31,\n3,oak,4.25,2024-02-01,\n0.5,,6,2024-02-02,\n",
        "sep=,\n1.5,-2\n3,4.25\n.5,6",
        "elm,1.5,-2\noak,3,4.25\nash,0.5,6\n",
        ",0,1\n0,1.5,-2\n1,3,4.25\n2,0.5,6\n",
        "Unnamed: 0.1,ID_site,x,y,true_label\n4,7,1.5,-2,0\n2,3,3,4.25,1\n8,9,0.5,6,1\n",
        "# id x y\n7 1.5 -2\n3 3 4.25\n9 0.5 6\n",
    ],
)
def test_coordinates(text):
    assert read(text) == POINTS


def test_choice_of_columns():
    text = "id,x,y\n7,1.5,-2\n3,3,4.25\n"
    assert read(text, ["Y", 0]) == [[-2, 7], [4.25, 3]]
    assert read("site,2019,2020\nelm,1,2\n", header=True) == [[1, 2]]
    assert read("Cells\n1,5\n2,25\n", header=False) == [[1, 5], [2, 25]]
    assert read(text, "x") == [[1.5], [3]]
    assert read("0,1\n1.5,2\n", header=True) == [[1.5, 2]]
    assert read("0,1\n1.5,2\n", header=False) == [[0, 1], [1.5, 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n", "no points"),
        ("name\nelm\n", "no column holds coordinates"),
        ("x,y\n1,2\n3,NA\n5,6\n", "line 3: 'NA' in column 'y'"),
        ("x,y\n1,NA\n3,NA\n5,6\n", "line 2: 'NA' in column 'y'"),
        (",2\n3,4\n5,6\n", "line 1: '' in column 0"),
        ("1,2\n#DIV/0!,4\n5,6\n", "line 2: '#DIV/0!'"),
        ("# cluster data\n1.5 2\n3 4\n", "column 'cluster' is named as a label"),
        ("1,n/a\n3,4\n5,6\n", "line 1: 'n/a'"),
        ("x,y\n1,2 cm\n3,4 cm\n", "line 2: '2 cm'"),
        ("x,y\n1,2\n3,inf\n", "line 3: 'inf' .* not a finite"),
        ("x,y\n1,2\n3,4\n5", "line 4: expected 2 cells"),
        ("x,y\n1,5,2,5\n3,5,4,5\n5,5,6,5\n", "line 1: expected 4 cells"),
        ("0,1,2\n1.5,2,3\n", "line 1: .* header=True"),
        ("name,2019,2020\nelm,1,2\noak,3,4\n", "line 1: .* header=True"),
        ("name,x\nelm,1\noak,2\nTotal,3\n", "line 4: .* totals"),
        ("".join(f"{i},0.{i}\n" for i in range(1, 9)), "column 0 counts the rows"),
        ("".join(f"0.{i},{i}\n" for i in range(1, 9)), "column 1 counts the rows"),
        ("country,2019,2020\nChad,1,2\nPeru,3,4\n", "line 1: .* header=True"),
        ("400,410,420\n0.1,0.2,0.3\n0.2,0.3,0.4\n", "line 1: .* header=True"),
        ("height\n1,5\n2,25\n3,7\n", "line 2: .* decimal comma"),
        ("customerid,age\n10,19\n5,21\n", "'customerid' could hold ids"),
        ("x,created_at\n1,1700000000\n3,1700000100\n", "'created_at' looks like timestamps"),
        ("x,lead\n1,<LOD\n3,<LOD\n5,0.3\n", "line 2: '<LOD'"),
        ("name,x\nelm,1\noak,2\nMean,1.5\n", "line 4: .* means"),
        ("name,x\nTotal,3\nelm,1\noak,2\n", "line 2: .* totals"),
        ("p tw 2 1\n1 2\n", "holds a graph"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=f"^input: .*{message}"):
        read(text)


def test_floats_are_read_exactly(tmp_path):
    points = np.random.default_rng(0).normal(size=(300, 3)) * [1e-200, 1, 1e200]
    np.savetxt(tmp_path / "points.txt.gz", points, header="a b c")
    np.testing.assert_array_equal(ec.read_points(tmp_path / "points.txt.gz"), points)


def test_npy(tmp_path):
    path = tmp_path / "points.npy"
    np.save(path, np.float32(POINTS))
    assert ec.read_points(path).dtype == np.float32
    assert ec.read_points(path, [1]).tolist() == [[-2], [4.25], [6]]
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(ValueError, match=r"points\.npy: the file is broken"):
        ec.read_points(path)
    np.save(path, np.array([{}], dtype=object))
    with pytest.raises(ValueError, match="allow_pickle"):
        ec.read_points(path)
    np.save(path, [[1, 2], [3, np.nan]])
    with pytest.raises(ValueError, match="row 1, column 1 is nan"):
        ec.read_points(path)


def table(head, row, tail=""):
    """Thirty points, in rows that may also show an id and a class, and the points themselves."""
    rng = np.random.default_rng(0)
    points = (rng.normal(size=(30, 2)) + 4).round(3)
    ids = 500 + np.cumsum(rng.integers(1, 9, 30))
    rows = [
        row.format(x=x, y=y, id=ids[i], key=i * 7 % 31, group=i % 3, mark="#" * (i % 9 == 0))
        for i, (x, y) in enumerate(points)
    ]
    total, mean = (",".join(f"{x:.4f}" for x in f(points, axis=0)) for f in (np.sum, np.mean))
    return head + "\n".join(rows) + "\n" + tail.format(total=total, mean=mean), points.tolist()


@pytest.mark.parametrize(
    "parts",
    [
        ("id,a,b\n", "{mark}{id},{x},{y}"),
        ("", "{mark}s{id},{x},{y}"),
        ("No.,a,b,year\n", "{id},{x},{y},201{group}"),
        ("a,b\n---,---\n", "{x},{y}"),
        ('"a" "b"\n', '"{id}" {x} {y}'),
    ],
)
def test_only_coordinates_are_read(parts):
    text, points = table(*parts)
    assert read(text) == points


@pytest.mark.parametrize(
    ("parts", "message", "options"),
    [
        (("30 2\n", "{x} {y}"), "line 1: .* header=True", {"header": True}),
        (("30\n", "{x} {y}"), "line 1: .* header=True", {"header": True}),
        (("a,b\n", "{x},{y}", "Source: a book,"), "line 32: .* footer=1", {"footer": 1}),
        (("900,800\n", "{x},{y}"), "line 1: .* header=True", {"header": True}),
        (("", "{id},{x},{y}"), "column 0 counts", {"columns": [1, 2]}),
        (("", "{key},{x},{y}"), "column 0 could hold ids", {"columns": [1, 2]}),
        (("", "{x},{y},{group}"), "column 2 could hold classes", {"columns": [0, 1]}),
        (("a,b,y\n", "{x},{y},{group}"), "'y' could hold classes", {"columns": ["a", "b"]}),
        (("a,b,seen\n", "{x},{y},4530{group}"), "timestamps", {"columns": [0, 1]}),
        (("", "{x},{y}", "{total}"), "line 31: .* footer=1", {"footer": 1}),
        (("", "p{id},{x},{y}", "Mittel,{mean}"), "line 31: .* footer=1", {"footer": 1}),
        (("", "p{id},{x},{y}", "N,30,30\nSD,1,1\nMax,7,7"), "line 31: .* footer=3", {"footer": 3}),
        (("", "{x},{y}", "NA,1\n2,"), "line 31: .* missing='drop'", {"missing": "drop"}),
    ],
)
def test_a_doubt_is_refused_and_an_option_settles_it(parts, message, options):
    text, points = table(*parts)
    with pytest.raises(ValueError, match=message):
        read(text)
    assert read(text, **options) == points


def test_missing_values_can_be_kept():
    np.testing.assert_array_equal(read("x,y\n1,NA\n2,3\n", missing="keep"), [[1, np.nan], [2, 3]])


def test_a_fraction_below_the_sample_is_read():
    assert read("x,y\n" + "1,2\n3,1\n" * 100 + "0.5,2\n")[-1] == [0.5, 2]


def test_thousands_of_columns():
    points = np.random.default_rng(0).normal(size=(12, 20_000)).round(4)
    assert read("\n".join(",".join(map(str, row)) for row in points.tolist())) == points.tolist()


def test_the_row_numbers_that_r_calls_x_are_no_axis():
    rows = "".join(f"{i + 1},{i * 7 % 5}.5\n" for i in range(8))
    with pytest.raises(ValueError, match="'X' counts the rows"):
        read("X,height\n" + rows)
    assert np.shape(read("X,Y\n" + rows)) == (8, 2)


def test_counts_are_coordinates_but_a_class_beside_them_is_doubted():
    def text(table):
        return "".join(",".join(map(str, row)) + "\n" for row in table)

    counts = np.random.default_rng(0).poisson(1, (200, 8))
    counts[5, 1] = counts[6, -2] = 9  # So no outer column has just its neighbour's values.
    assert read(text(counts)) == counts.tolist()
    with pytest.raises(ValueError, match="column 8 could hold classes"):
        read(text(np.c_[counts, np.arange(200) % 5]))
