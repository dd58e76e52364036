"""DuckDB, as a guest in the caller's process."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from eigencut._core.run import usable_threads


@contextmanager
def connected(n_threads: int | None) -> Iterator[duckdb.DuckDBPyConnection]:
    """A private database in memory, which downloads, writes and prints nothing."""
    settings: dict[str, Any] = {
        "threads": usable_threads(n_threads or 0),
        "autoinstall_known_extensions": False,
        "temp_directory": "",
    }
    try:
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection
    except duckdb.OutOfMemoryException as error:
        raise MemoryError from error
    except RuntimeError as error:
        # This is how DuckDB passes on Ctrl-C.
        raise error.__cause__ or error from None


def fetch(connection: duckdb.DuckDBPyConnection, query: str) -> list[NDArray[Any]]:
    return [np.asanyarray(column) for column in connection.execute(query).fetchnumpy().values()]


def number_cells(connection: duckdb.DuckDBPyConnection) -> tuple[NDArray[Any], NDArray[Any]]:
    """For the table `cells`: each cell's position among the distinct ones, and those."""
    connection.execute(
        "CREATE OR REPLACE TABLE names AS SELECT x FROM cells GROUP BY x ORDER BY min(rowid)"
    )
    rows, found = fetch(
        connection, "SELECT cells.rowid AS a, names.rowid::INT AS b FROM cells JOIN names USING (x)"
    )
    codes = np.empty_like(found)
    codes[rows] = found
    return codes, fetch(connection, "FROM names")[0]


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
