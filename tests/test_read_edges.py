"""Edge lists, as people save them."""

import bz2
import gzip
import io
import lzma
import pickle
import subprocess
import sys

import numpy as np
import pytest

import eigencut as ec


def read(text, **options):
    return ec.read_graph(io.BytesIO(text.encode()), **options)


def edges(graph):
    entries, names = graph.to_scipy().tocoo(), graph.names.tolist()
    return {
        (names[i], names[j]): weight
        for i, j, weight in zip(entries.row, entries.col, entries.data, strict=True)
        if i <= j
    }


WEIGHTED = {(1, 2): 0.5, (2, 7): 2, (7, 9): 3}
NAMED = {("elm", "oak"): 0.5, ("oak", "ash"): 2, ("ash", "fir"): 3}


@pytest.mark.parametrize(
    "text",
    [
        "1 2 0.5\n2 7 2\n7 9 3\n",
        "1\t2\t.5\r\n2\t7\t2\r\n7\t9\t3",
        "1,2,0.5\r2,7,2\r7,9,3\r",
        "\ufeff1,2,0.5\n2,7,2e0\n9,7,3\n7,9,3\n",
        "  1   2  0.5 \n\n \t \n2\t7 2\n7 9\t\t3\n\n",
        "1 2\t0.5\n2 7\t2\n7 9\t3\n",
        "1|2|0.5\n2|7|2\n7|9|3\n",
        "1;2;0,5\n2;7;2\n7;9;3\n",
        "1 2 0,5\n2 7 2,0\n7 9 3,0\n",
        '1,2,"0,5"\n2,7,2\n7,9,3\n',
        '"1", "2", "0.5"\n"2", "7", "2"\n"7", "9", "3"\n',
        "1.0e+00 2.0e+00 5.0e-01\n2.0e+00 7.0e+00 2.0e+00\n7.0e+00 9.0e+00 3.0e+00\n",
        '# a "title\n%more\n1 2 0.5\n#4 5 6\n2 7 2\n  % note\n7 9 3\n# the end\n',
        "Small network\n1 2 0.5\n2 7 2\n7 9 3\n",
        "A very small network\n\n1 2 0.5\n2 7 2\n7 9 3\n",
        "Roads,,\n,,\nSOURCE, Target ,Weight\n1,2,0.5\n,,\n2,7,2\n7,9,3\n,,\n,\n",
        "Exported by,a tool,\nRows,3,\n\nfrom,to,weight\n1,2,0.5\n2,7,2\n7,9,3\n",
        "Roads,,\n,,\n1,2,0.5\n2,7,2\n7,9,3\n",
        "Ends,,Values\nsource,target,weight\n1,2,0.5\n2,7,2\n7,9,3\n",
        "sep=;\nsrc;dst;weight;\n1;2;0,5;\n2;7;2;\n7;9;3;\n",
        "weight,target,source\n0.5,2,1\n2,7,2\n3,9,7\n",
        "id,source,target,time,weight\n4,1,2,1700000000,0.5\n5,2,7,1,2\n6,7,9,2,3\n",
        ",u,v,w\n0,1,2,0.5\n1,2,7,2\n2,7,9,3\n",
        "weight,year,seller,buyer\n0.5,2020,1,2\n2,2020,2,7\n3,2021,7,9\n",
        "town,neighbour,weight\n1,2,0.5\n2,7,2\n7,9,3\n",
        "# source target timestamp weight\n1 2 9 0.5\n2 7 9 2\n7 9 9 3\n",
        "% sym posweighted\n% 3 4 4\n1 2 0.5 1700000000\n2 7 2 1700000001\n7 9 3 1700000002\n",
    ],
)
def test_numbered_vertices(text):
    graph = read(text)
    assert graph.names.tolist() == [1, 2, 7, 9]
    assert edges(graph) == WEIGHTED


@pytest.mark.parametrize(
    "text",
    [
        "elm oak 0.5\noak ash 2\nash fir 3\n",
        "elm oak 0,5\noak ash 2,0\nash fir 3,0\n",
        "tree,near,weight\nelm,oak,0.5\n# a note, with, commas\noak,ash,2\nash,fir,3\n",
        '"source" "target" "weight"\n"elm"  "oak" 0.5\n"oak" "ash" 2\n"ash" "fir" 3\n',
        "#node1\tnode2\tweight\nelm\toak\t0.5\noak\tash\t2\nash\tfir\t3\n",
        "#trees\nelm,oak,0.5\noak,ash,2\nash,fir,3\n",
        "Trees\nSource,Target,Type,Label,Weight\nelm,oak,x,,0.5\noak,ash,x,,2\nash,fir,x,,3\n",
    ],
)
def test_named_vertices(text):
    graph = read(text)
    assert graph.names.tolist() == ["elm", "oak", "ash", "fir"]
    assert edges(graph) == NAMED


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("007,7\n7,08\n", ["007", "7", "08"]),
        ("0x1f,31\n31,0x20\n0x20,0x1f\n", ["0x1f", "31", "0x20"]),
        ("source,target\nNa,Nan\nnone,Null\n", ["Na", "Nan", "none", "Null"]),
        ("from,to\nNew York,b\u00a0\nb,New\u00a0York\n\u200bb,c\n", ["New York", "b", "c"]),
        ("from,to\nJos\u00e9,b\nb,Jose\u0301\n", ["Jos\u00e9", "b"]),
        ("from,to\n-----,-----\na,b\n=====\nb,c\n", ["a", "b", "c"]),
        ("| from | to |\n|:---|---:|\n| a | b |\n| b | c |\n", ["a", "b", "c"]),
        ("10.0.0.1 10.0.0.2\n10.0.0.2 10.0.0.1\n", ["10.0.0.1", "10.0.0.2"]),
        ("from,to\n1 Main St,10.1/a\n", ["1 Main St", "10.1/a"]),
        ("#my graph\n#made today\n1 2\n2 2\n", [1, 2]),
        ("# weighted edge list\n1 2 5\n2 3 6\n", [1, 2, 3]),
        ("".join(f"{i} {i + 1} {i % 7 + 1}\n" for i in range(8)), list(range(9))),
        ("a\u00a0b  c\nc d\u00a0\n", ["a b", "c", "d"]),
        ("1 -- 2\n2 -- 3\n", [1, 2, 3]),
        ("from\tto\na, b\tc, d\nc, d\te, f\n", ["a, b", "c, d", "e, f"]),
        ('"from" "to" "kind"\n"1" "a b" "c" "x"\n"2" "c" "d" "x"\n', ["a b", "c", "d"]),
        ("1,2\n" * 150 + "2,01\n", ["1", "2", "01"]),
        ('from,to\n"a, b","say ""hi"""\n"two\nlines",é\n', ["a, b", 'say "hi"', "two\nlines", "é"]),
        ("New York\tLos Angeles\nLos Angeles\tRoom 1\n", ["New York", "Los Angeles", "Room 1"]),
        ("Room 1,Room 2\nRoom 2,Room 3\n", ["Room 1", "Room 2", "Room 3"]),
        ('"a  b" c\nc   d\n', ["a  b", "c", "d"]),
        ("source,target\n#red,#green\n#green,C#\n", ["#red", "#green", "C#"]),
        ("Trees,\n\nelm,oak\noak,ash\n", ["elm", "oak", "ash"]),
        ("v1 v2\nv3 v4\nv4 v1\n", ["v1", "v2", "v3", "v4"]),
        ("character1,character2\nelm,oak\n", ["elm", "oak"]),
        ("1 99999999999999999999\n1 2\n", ["1", "99999999999999999999", "2"]),
        ("9000000000000000001 -5\n-5 40\n", [-5, 40, 9000000000000000001]),
        ("from_id,from_name,to_name,to_id\n1,a,b,2\n2,b,c,3\n", [1, 2, 3]),
        ("sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C\n", ["sp|P1|A", "sp|P2|B", "sp|P3|C"]),
        ("elm,oak,near\noak,ash,far\n", ["elm", "oak", "ash"]),
        ("\ufeffa,b\n\ufeffa,c\n", ["a", "b", "c"]),
        ("0,1\n1,2\n2,3\n", [0, 1, 2, 3]),
        ("1e+05,2\n2,3\n", [2, 3, 100000]),
        ("-1 2\n2 0\n0 -1\n", [-1, 0, 2]),
        ("FromNodeId\tToNodeId\n2\t0\n0\t1\n", [0, 1, 2]),
    ],
)
def test_names_survive(text, names):
    assert read(text).names.tolist() == names


@pytest.mark.parametrize(
    "text",
    [
        "source,target,timestamp\n1,2,1700000000\n2,3,1700000001\n",
        "1,2,2024-01-31\n2,3,2024-02-01\n",
        "# FromNodeId ToNodeId Year\n1 2 5\n2 3 6\n",
        "1 2 {}\n2 3 {}\n",
        "# sender receiver time\n1 2 20\n2 3 40\n",
    ],
)
def test_other_columns_are_not_weights(text):
    assert edges(read(text)) == {(1, 2): 1, (2, 3): 1}


def test_options_settle_what_is_ambiguous():
    text = "one,other,km,trips\n1,2,9,4\n2,3,8,5\n"
    assert edges(read(text, weight="Trips")) == {(1, 2): 4, (2, 3): 5}
    assert edges(read(text, weight=2)) == {(1, 2): 9, (2, 3): 8}
    assert edges(read(text, weight=None, columns=["km", 3])) == {(4, 9): 1, (5, 8): 1}
    assert read("pet,owner\nelm,oak\n", header=True).names.tolist() == ["elm", "oak"]
    assert read("pet,owner\nelm,oak\n", header=False).n_edges == 2
    assert read("1 2\n2 3\n3 root\n", names=True).names.tolist() == ["1", "2", "3", "root"]
    assert edges(read("a pp b\nb pd c\n", columns=[0, 2])) == {("a", "b"): 1, ("b", "c"): 1}
    assert edges(read("a b 1\nb a 4\n", symmetrize="mean")) == {("a", "b"): 2.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("# only this\n", "no rows"),
        ("source,target\n", "no edges"),
        ("1\n2\n", "two columns"),
        ("1 2\n\n# c\n2 3\n3 4\n4", "line 6: expected 2 cells, but found 1"),
        ("5 6\n1 2 1\n2 3 1\n3 4 1\n", "line 1: expected 3 cells"),
        ("from,to,weight\n1,2,0,5\n2,3,1,5\n3,4,2,5\n", "line 1: expected 4 cells"),
        ("1,2,1\n\n2,3,x\n3,4,1\n", "line 3: 'x' in column 2 is not a number"),
        ("a,b,n/a\nb,c,1\nc,d,2\n", "line 1: 'n/a'"),
        ("1,2,3 kg\n2,3,4 kg\n", "line 1: '3 kg'"),
        ("1,2,1\n2,3,\n", "line 2: '' in column 2"),
        ("1 2 1\n2 3 nan\n", "line 2: 'nan' .* not a finite"),
        ("1 2 1\n2 3 -1\n", "line 2: '-1' .* negative"),
        ("1\t2\t1,234\n2\t3\t12\n", "line 1: '1,234' .* thousands"),
        ("1;2;1.234\n2;3;0,5\n", "line 1: '1.234' .* thousands"),
        ("1 2\n2 3\n3 4x\n", "line 3: '4x' .* not a whole number"),
        ("1,2\n2,3\n#N/A,4\n3,4\n", "line 3: '#N/A'"),
        ("target,weight\na,1\nb,2\n", "columns="),
        ("from,to,\n1,2,5\n2,3,6\n", "column 2 could hold weights"),
        ("1;2\n2;3.000\n", "line 2: '3.000' .* not a whole number"),
        ("0.5 1.5\n2.5 3.5\n", "line 1: .* read_points"),
        ("from,to,w\na,b,1\nTotal,,1\n", "line 3: the vertex in column 'to' is missing"),
        ("from,to\na,b\nfrom,to\nb,c\n", "line 3: this repeats the header"),
        ('from,to\na,b\nb,"c\nc,d\n', "line 3: a quote is left open"),
        ("a b\nb c\n#c d\n", "line 3: this could be a comment or an edge"),
        ("pet,owner\nelm,oak\noak,ash\n", "line 1: .* header=True"),
        ("4 3\n1 2\n2 3\n3 4\n", "line 1: this could count the vertices"),
        ("1 2 1700000000\n2 3 1700000005\n", "timestamps"),
        ("1 2 1999\n2 3 2004\n", "timestamps"),
        ("1 2 1 5\n2 3 1 6\n", "weight=2"),
        ("source,target,distance\n1,2,5\n", "holds distances.* weight='inverse'"),
        ("a b {'weight': 2}\nb c {'weight': 3}\n", "networkx"),
        ("id,label,size\n1,a,3\n2,b,4\n", "columns="),
        ("# Nodes: 9 Edges: 5\n1 2\n2 3\n", "line 3: the file ends after 2 of the 5 edges"),
        ("elm oak 1\noak elm 2\n", "between 'elm' and 'oak' .* symmetrize"),
        ("a pp b\nb pp c\nc pd a\n", "column 0 and column 1 have no vertex in common"),
        ("a -> b\nb -> c\n", "no vertex in common.* columns="),
        ("Gene A,Score,Gene B\na,0.5,b\nb,0.7,c\n", "no vertex in common"),
        ("2020-01-01,1,2\n2020-01-01,2,3\n", "no vertex in common"),
        ("1700000000 1 2\n1700000007 2 3\n", "no vertex in common"),
        ("year,seller,buyer,value\n2020,4,5,1\n2020,7,6,3\n", "columns="),
        ("1 2 0\n2 3 1700000000\n3 4 1700000005\n", "timestamps"),
        ("".join(f"{i % 3} {i % 4 + 3} {20 * i}\n" for i in range(12)), "timestamps"),
        ("from,to\na,b\nb,NA\n", "line 3: 'NA' says .* missing"),
        ("from,to\na,b\nNULL,b\n", "line 3: 'NULL' says .* missing"),
        ("from,to\na,b\nb,--\n", "line 3: '--' says .* missing"),
        ("1,2\n2,3\n#3,4\n", "line 3: '#3'"),
        ('a\tb\t3\n"\tc\t2\nb\tc\t1\n"\ta\t1\n', "line 2: a quote is left open"),
        ("a,b,c\n" * 150 + 'a,b,"c\nd,e,f"\na,b,c\n', "line 151: a quote is left open"),
        ("a b\nb c\nc a\n3 rows\n", "line 4: .* footer=1"),
        ("from,to,w\na,b,1\nb,c,2\nTotal,all,3\n", "line 4: .* totals"),
        ("from,to\na,b\nb,c\nMade in 2024\n", "line 4: expected 2 cells.* footer=1"),
        ("4 6\n1 2\n2 3\n3 4\n", "line 1: this could count the vertices"),
        ("1 2\n2 3\n3 1\n1 3\n2 1\n3 5\n", "line 6: this could count the vertices"),
        ("% sym dynamic\n1 2 1 5\n1 2 -1 6\n", "dynamic"),
        ("shop_id,town_id\n1,1\n2,1\n", "two kinds of vertex.* bipartite=True"),
        ("4 4 3\n1 2 1\n2 3 1\n3 4 1\n", "line 1: this could count the vertices"),
        ("0,1\nelm,oak\noak,ash\n", "line 1: this could number the columns"),
        ("0,1,2\n0,2,0.5\n1,2,1.0\n", "line 1: this could number the columns"),
        ("from,to\n5,2\n1.23457E+15,2\n", "line 3: .* has lost digits"),
        ("from;to;weight\na;b;987\nb;c;1.234\n", "line 3: '1.234' .* thousands"),
        ("\ufefffrom,to\na,b\n\ufefffrom,to\nb,c\n", "line 3: this repeats the header"),
        ("1 2\n2 \0003\n", "line 2: there is a NUL"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=f"^input: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weight": "size"}, "no columns are named 'size'"),
        ({"weight": 1}, "holds vertices"),
        ({"weight": 3}, "at most 2"),
        ({"columns": [0, 0]}, "two different"),
        ({"header": 0}, "header must be True, False or None"),
        ({"format": "lgl"}, "format must be one of"),
        ({"missing": "keep"}, "missing must be one of"),
        ({"delimiter": ", "}, "one character"),
        ({"decimal": ";"}, "decimal must be one of"),
        ({"encoding": "klingon"}, "no encoding named"),
        ({"footer": -1}, "footer must be at least 0"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        read("source,target,weight\n1,2,3\n", **options)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, suffix, module):
    path = tmp_path / f"edges.txt.{suffix}"
    packed = module.compress(b"1 2 0.5\n2 7 2\n7 9 3\n")
    path.write_bytes(packed)
    assert edges(ec.read_graph(path)) == WEIGHTED
    path.write_bytes(packed[:-9])
    with pytest.raises(ValueError, match=f"{path.name}: the file is broken"):
        ec.read_graph(path)


def test_a_file_opened_as_text_is_refused():
    with pytest.raises(ValueError, match="opened as binary"):
        ec.read_graph(io.StringIO("1 2\n"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_given_encoding(encoding):
    file = io.BytesIO("from,to\r\né,b\r\nb,€\r\n".encode(encoding))
    assert ec.read_graph(file, encoding=encoding).names.tolist() == ["é", "b", "€"]


def test_other_encodings_are_refused():
    with pytest.raises(ValueError, match=r"line 2: .* UTF-8"):
        ec.read_graph(io.BytesIO("a b\nb é\n".encode("latin-1")))


@pytest.mark.parametrize(("prefix", "stride"), [("", 1), ("", 10**12), ("v", 1)])
def test_a_file_of_several_blocks(prefix, stride):
    n = 400_000
    labels = [f"{prefix}{i * stride}" for i in np.random.default_rng(0).permutation(n).tolist()]
    text = "".join(f"{labels[i]} {labels[i + 1]}\n" for i in range(n - 1))
    graph = read(text)
    position = {str(name): i for i, name in enumerate(graph.names.tolist())}
    walk = np.array([position[label] for label in labels])
    assert (graph.n_vertices, graph.n_edges) == (n, n - 1)
    assert (graph.to_scipy()[walk[:-1], walk[1:]] == 1).all()
    assert (np.diff(walk if prefix else graph.names) > 0).all()


def test_text_loads_neither_arrow_nor_pandas():
    script = """
import io, sys, eigencut as ec
ec.read_graph(io.BytesIO(b"p tw 2 1\\n1 2\\n"))
ec.read_graph(io.BytesIO(b"a,b,1\\n,,\\nb,c,2\\n"))
ec.read_points(io.BytesIO(b"name;x\\na;1,5\\n"))
assert not {"pandas", "pyarrow", "networkx"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("from,to\nNA,ZA\n", {"names": True}, {("NA", "ZA"): 1}),
        ("from,to,w\n1,2,3\nNA,5,1\n6,7,\n", {"missing": "drop"}, {(1, 2): 3}),
        ("1:2:3\n", {"delimiter": ":"}, {(1, 2): 3}),
        ("1;2;1.234\n", {"decimal": ","}, {(1, 2): 1234}),
        ("1\t2\t1,234\n", {"decimal": "."}, {(1, 2): 1234}),
        ("1\t2\t1,234\n", {"decimal": ","}, {(1, 2): 1.234}),
        ("1;2;1.234,5\n2;3;2.000\n", {}, {(1, 2): 1234.5, (2, 3): 2000}),
        ('a\t"\t2\n"\tb\t3\n', {"quotes": False}, {("a", '"'): 2, ('"', "b"): 3}),
        ("1 2\n2 3\n\nThat is all\n\n", {"footer": 1}, {(1, 2): 1, (2, 3): 1}),
        ("u,v,km\n1,2,4\n2,2,0\n", {"weight": "inverse"}, {(1, 2): 0.25}),
        ("1 2 5 4\n", {"weight": "inverse", "columns": [0, 1, 3]}, {(1, 2): 0.25}),
        ("% sym positive\n1 2\n2 1\n1 2\n2 3\n", {}, {(1, 2): 3, (2, 3): 1}),
        ("% asym multiposweighted\n1 2 1\n1 2 2\n2 1 4\n", {}, {(1, 2): 7}),
        ("% asym multiposweighted\n1 2 3\n1 2 2\n2 1 4\n", {"symmetrize": "max"}, {(1, 2): 5}),
        ("% bip unweighted\n1 1\n2 1\n", {}, {("left 1", "right 1"): 1, ("left 2", "right 1"): 1}),
        ("userId,movieId,rating\n1,1,4\n", {"weight": 2}, {("userId 1", "movieId 1"): 4}),
        ("user_id,friend_id\n1,2\n2,3\n", {}, {(1, 2): 1, (2, 3): 1}),
        ("user,item\n1,2\n2,3\n", {"bipartite": False}, {(1, 2): 1, (2, 3): 1}),
    ],
)
def test_what_the_rows_mean(text, options, expected):
    assert edges(read(text, **options)) == expected


def test_a_distance_of_zero_has_no_inverse():
    with pytest.raises(ValueError, match=r"line 3: '0' .* has no inverse"):
        read("u,v,km\n1,2,4\n2,3,0\n", weight="inverse")


def test_a_name_in_a_second_spelling_is_pointed_out():
    text = "from,to\nelm,oak\noak,ash\nOak.,elm\n"
    with pytest.warns(UserWarning, match="'oak' and 'Oak.' are two vertices"):
        assert read(text).n_vertices == 4
    assert read(text, names=True).n_vertices == 4


RING = [(i, (i + step) % 12) for step in (1, 5) for i in range(12)]


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("", "{i},{u},{v}"),
        ("", "{i} {u} {v} 0.{i}1"),
        ("road,first,second,length\n", "{i},{u},{v},1.5"),
        ("", "{time} {u} {v}"),
        ("", "{u} {v} {time}"),
        ("", "{u} {v} 170000{time}"),
    ],
)
def test_following_the_first_advice_gives_the_right_edges(head, row):
    rows = (row.format(i=i, u=u, v=v, time=1000 + 20 * (i // 2)) for i, (u, v) in enumerate(RING))
    text, options, graph = head + "\n".join(rows), {}, None
    for _ in range(3):
        try:
            graph = read(text, **options)
        except ValueError as error:
            options[error.remedies[0].option] = error.remedies[0].value
    assert options
    assert set(edges(graph)) == {tuple(sorted(pair)) for pair in RING}


def test_an_error_keeps_its_parts_even_in_a_pickle():
    with pytest.raises(ValueError, match="missing") as caught:
        read("from,to\na,b\nb,\n")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.place, error.remedies[0][:2]) == (
        "input",
        "line 3",
        ("missing", "drop"),
    )
    assert str(error) == str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        '"","V1","V2"\n"1","elm","oak"\n"2","ash","fir"\n',
        '"V1" "V2"\n"1" "elm" "oak"\n"2" "ash" "fir"\n',
        ",0,1\n0,elm,oak\n1,ash,fir\n",
        "user_id,friend_id\nelm,oak\nash,fir\n",
        "sender,receiver\nelm,oak\nash,fir\n",
    ],
)
def test_headers_and_row_names_over_text(text):
    assert edges(read(text)) == {("elm", "oak"): 1, ("ash", "fir"): 1}


def test_the_header_of_a_stacked_series_is_no_edge():
    text = "level_0,level_1,0\nelm,oak,0.5\noak,ash,2\nash,fir,3\n"
    with pytest.raises(ValueError, match="could be column names"):
        read(text)
    with pytest.raises(ValueError, match="weight=2 if it holds similarities"):
        read(text, header=True)
    assert edges(read(text, header=True, weight=2)) == NAMED
