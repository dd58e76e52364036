"""Sphinx's settings for the manual. `python3 run.py docs` builds it."""

import sys
from pathlib import Path

project = "eigencut"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon"]
html_theme = "furo"
html_title = project
html_show_copyright = False
myst_heading_anchors = 3

# The docstrings are read from the source, so the core need not be compiled.
sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
autodoc_mock_imports = ["eigencut._core"]
autodoc_typehints = "none"  # The docstrings give the types in words.
default_role = "py:obj"
napoleon_use_ivar = True
napoleon_use_param = False
napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"
