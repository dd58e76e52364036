"""Which format a file has, by its first bytes or else by its suffix."""

import re
from typing import Literal, TypeAlias

from eigencut._errors import InputError

Format: TypeAlias = Literal[
    "table", "matrix", "xlsx", "parquet", "arff", "npy", "npz", "metis", "dimacs", "mtx",
    "graphml", "gml", "gexf", "pajek",
]  # fmt: skip

# Each format's title, its suffixes, and a pattern for its first bytes.
_READ: dict[Format, tuple[str, str, bytes | None]] = {
    "metis": ("METIS", ".graph .mgraph .metis .chaco", None),
    "dimacs": (
        "DIMACS",
        ".gr .dimacs",
        rb"([ \t]*(c\b.*)?\n)*[ \t]*p[ \t]+[a-z]+([ \t]+\d+){2} *\n",
    ),
    "mtx": ("Matrix Market", ".mtx", rb"\s*%+MatrixMarket\s"),
    "npz": ("SciPy .npz", ".npz", rb"(?s)PK\x03\x04.{26}\w+\.npy"),
    "npy": ("NumPy .npy", ".npy", rb"\x93NUMPY"),
    "xlsx": ("workbook", ".xlsx .xlsm .xlsb .xls .ods", rb"(?s)PK\x03\x04.*xl/work"),
    "parquet": ("Parquet", ".parquet .pq", rb"PAR1\x15"),
    "arff": ("ARFF", ".arff", rb"(\s*%.*\n)*\s*@relation\s"),
    "graphml": ("GraphML", ".graphml", rb"(?s)\s*(<[?!].*)?<graphml\b"),
    "gexf": ("GEXF", ".gexf", rb"(?s)\s*(<[?!].*)?<gexf\b"),
    "gml": ("GML", ".gml", rb"(\s*(#|creator\b|version\b).*\n)*\s*graph\s*\["),
    "pajek": ("Pajek", ".paj .pajek", rb"(\s*(%|\*network).*\n)*\s*\*vertices\s"),
}
_REFUSED: dict[str, tuple[str, bytes | None]] = {
    "an LGL file": (".lgl", None),
    "a MATLAB .mat file": (".mat", rb"MATLAB \d\.\d MAT"),
    "an image": (
        ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .svg",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    ),
    "an AnnData .h5ad file": (".h5ad", None),
    "an HDF5 file": (".h5 .hdf5 .hdf .loom .nc", rb"\x89HDF"),
    "a JSON file": (".json .jsonl .ndjson .cyjs", rb'[\s\[]*\{\s*"|\s*\[\s*\['),
    "a Graphviz DOT file": (".dot .gv", rb"\s*(strict\s+)?(di)?graph\b[^\n,]*\{"),
    "an XML or HTML file": (".xml .html .xgmml", rb"\s*<(\?xml|!doctype|html)"),
    "an adjacency list": (".adjlist .adj", None),
    "a GDF file": (".gdf", rb"nodedef>"),
    "a UCINET DL file": (".dl", rb"dl\s+n\s*="),
    "a TGF file": (".tgf", None),
    "a graph6 file": (".g6 .s6", None),
    "a LIBSVM file": (".libsvm .svmlight", None),
    "an R data file": (".rds .rda .rdata", None),
    "an SPSS, Stata or SAS file": (".sav .dta .sas7bdat", None),
    "a pickle": (".pkl .pickle .gpickle .pt", None),
    "an Arrow or Feather file": (".arrow .feather", rb"ARROW1\0"),
    "an SQLite database": (".sqlite", rb"SQLite format 3"),
    "a PDF or Word document": (".pdf .doc .docx", rb"%PDF-"),
    "a ZIP, tar or Zstandard archive": (".zip .tar .tgz .7z .zst", rb"PK\x03\x04|\x28\xb5\x2f\xfd"),
    "a compressed file without its suffix": ("", rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ"),
}
TITLES = {format: title for format, (title, _, _) in _READ.items()}
# The others are text. XML states its own encoding.
BINARY = ("npz", "npy", "xlsx", "parquet", "graphml", "gexf")


def find_format(suffix: str, head: bytes) -> Format | None:
    """The format, or None for a table in text. A format that is known but not read is refused."""
    head = head.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    for format, (_, _, start) in _READ.items():
        if start and re.match(start, head, re.IGNORECASE):
            return format
    for format, (_, suffixes, _) in _READ.items():
        if suffix in suffixes.split():
            return format
    for title, (suffixes, start) in _REFUSED.items():
        if suffix in suffixes.split() or (start and re.match(start, head, re.IGNORECASE)):
            raise InputError(f"this is {title}, which is not read; convert it, for example to CSV")
    return None
