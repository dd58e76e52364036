"""Tables inside other formats: workbooks, Parquet and ARFF."""

from __future__ import annotations

import csv
from pathlib import Path

import numpy as np

from eigencut._core.run import require_memory
from eigencut._errors import InputError, Remedy
from eigencut._files.options import Options
from eigencut._files.source import optional_library, parsing
from eigencut._files.table import Table


def sheet_as_text(path: Path, sheet: str | int | None, text: Path) -> Path:
    """A sheet has titles, footers and mixed columns as a text has, so it is read as one."""
    calamine = optional_library("python_calamine", "a workbook")
    with parsing("a workbook"), path.open("rb") as file:
        book = calamine.CalamineWorkbook.from_filelike(file)
        names = book.sheet_names
        if sheet is not None and sheet not in [*names, *range(len(names))]:
            raise InputError(f"there is no sheet {sheet!r} among {', '.join(map(repr, names))}")
        visible = calamine.SheetVisibleEnum.Visible
        shown = [x.name for x in book.sheets_metadata if x.visible == visible]
        wanted = shown if sheet is None else [sheet if isinstance(sheet, str) else names[sheet]]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted]
        # A sheet of notes has one column, or one row.
        sheets = [x for x in sheets if min(x.height, x.width) > 1] or sheets[:1]
        if len(sheets) > 1:
            cause = f"the sheets {', '.join(repr(x.name) for x in sheets)} all hold tables"
            raise InputError(cause, Remedy("sheet", ..., "to choose one"))
        rows = sheets[0].to_python(skip_empty_area=False)
    with text.open("w", encoding="utf-8", newline="") as copy:
        writer = csv.writer(copy, delimiter="\t", lineterminator="\n")
        writer.writerows(map(_as_text, row) for row in rows)
    return text


def _as_text(cell: object) -> str:
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15
    return f"{cell:.0f}" if is_whole else str(cell).replace("\r", "")


def read_parquet(path: Path, options: Options) -> Table:
    parquet = optional_library("pyarrow.parquet", "Parquet")
    with parsing("Parquet"), parquet.ParquetFile(path) as file:
        require_memory(16.0 * file.metadata.num_rows * file.metadata.num_columns, "its columns")
        stored = file.read(use_threads=options.n_threads != 1)
        names, columns = [], []
        for name, column in zip(stored.column_names, stored.columns, strict=True):
            cells = column.to_numpy()
            # A column of lists holds a vector in each row.
            parts = np.stack(cells).T if len(cells) and np.ndim(cells[0]) else [cells]
            names += ["index" if name.startswith("__index_level") else name] * len(parts)
            columns += list(parts)
    return Table(names, columns, options)


def read_arff(path: Path, options: Options) -> Table:
    from scipy.io.arff import loadarff

    with parsing("dense ARFF without string attributes"), path.open(encoding="utf-8") as file:
        rows, declared = loadarff(file)
    columns = [rows[name] for name in declared.names()]
    nominal = [
        np.where(x == b"?", np.array(None), x.astype(str)) if x.dtype.kind == "S" else x
        for x in columns
    ]
    return Table(declared.names(), nominal, options)
