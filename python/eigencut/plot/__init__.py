"""Pictures of results. Each function draws on matplotlib axes, or on new ones, and returns them."""

from importlib.util import find_spec

if find_spec("matplotlib") is None:
    raise ImportError("pictures need matplotlib: pip install matplotlib")

from eigencut.plot._adjacency import adjacency
from eigencut.plot._embedding import embedding
from eigencut.plot._graph import graph
from eigencut.plot._points import points
from eigencut.plot._spectrum import spectrum
from eigencut.plot._sweep import sweep

__all__ = ["adjacency", "embedding", "graph", "points", "spectrum", "sweep"]
