"""What results share: a table of their vertices, and the members of their groups."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from eigencut._stored import Result

if TYPE_CHECKING:
    import pandas as pd


def names_or_positions(names: NDArray[Any] | None, count: int) -> NDArray[Any]:
    """The names, or the positions that stand in for them."""
    return np.arange(count) if names is None else names


def data_frame(columns: Mapping[str, NDArray[Any]]) -> pd.DataFrame:
    """A pandas table with a copy of these columns."""
    try:
        import pandas as pd
    except ImportError as error:
        raise ImportError("to_frame() needs pandas: pip install pandas") from error
    # Names are often Python objects. As numbers or text they can be merged with other tables.
    return pd.DataFrame(columns).infer_objects()


class VertexResult(Result):
    """A result with values for each vertex."""

    _NAME_COLUMN: ClassVar[str] = "vertex"

    def to_frame(self) -> pd.DataFrame:
        """The result as a pandas table, with one row for each vertex.

        Returns
        -------
        pandas.DataFrame
            The rows are in the graph's order. The first column holds the vertices' names, or their
            positions if they have none. The class's description lists the columns.
        """
        columns = self._columns()
        count = len(next(iter(columns.values())))
        return data_frame({self._NAME_COLUMN: names_or_positions(self._names(), count), **columns})

    def _columns(self) -> dict[str, NDArray[Any]]:
        """The table's columns after the names."""
        raise NotImplementedError

    def _names(self) -> NDArray[Any] | None:
        return vars(self).get("names")


class Labelling(VertexResult):
    """A result that puts each vertex in a group."""

    # The fields with one value per vertex that a subclass may have, and their columns' names.
    _FIELD_COLUMNS: ClassVar[dict[str, str]] = {"outliers": "outlier", "vector": "vector"}

    def members(self) -> list[list[Any]]:
        """The names in each group.

        Returns
        -------
        list of list
            Entry i lists the vertices with label i, in the graph's order. Vertices that have no
            names are given by position.
        """
        labels = self._labels()
        names = names_or_positions(self._names(), len(labels))[labels.argsort(kind="stable")]
        return [group.tolist() for group in np.split(names, np.bincount(labels).cumsum()[:-1])]

    def _labels(self) -> NDArray[np.int32]:
        """Each vertex's group, numbered from 0."""
        return np.asarray(vars(self)["labels"])

    def _columns(self) -> dict[str, NDArray[Any]]:
        fields = vars(self)
        return {"label": self._labels()} | {
            column: fields[field]
            for field, column in self._FIELD_COLUMNS.items()
            if field in fields
        }
