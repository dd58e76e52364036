"""The manual's Python runs, page by page, its links lead somewhere, and the docstrings are whole.

Its C++ is compiled and run by tests/cpp/CMakeLists.txt. Run as a script, this draws the manual's
pictures again.
"""

import dataclasses
import inspect
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import eigencut as ec

ROOT = Path(__file__).parents[1]
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PUBLIC = {name: getattr(ec, name) for name in dir(ec) if name != "plot"}
PUBLIC |= {f"plot.{name}": getattr(ec.plot, name) for name in ec.plot.__all__}


def python_of(text):
    """The page with all but its Python blanked, so that a traceback gives the page's lines."""
    code = ""
    for block in PYTHON_BLOCK.finditer(text):
        code += "\n" * (text.count("\n", 0, block.start(1)) - code.count("\n")) + block[1]
    return code


def run_page(page, folder):
    """Run a page's Python in an empty folder, and return the pictures that it saved and shows."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "page.py").write_text(python_of(PAGES[page]), encoding="utf-8")
    environment = os.environ | {"MPLBACKEND": "Agg"}
    subprocess.run([sys.executable, "page.py"], cwd=folder, env=environment, check=True)
    return [picture for picture in folder.glob("*.png") if f"]({picture.name})" in PAGES[page]]


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if python_of(text)])
def test_python_runs(page, tmp_path):
    run_page(page, tmp_path)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`.*?`", "", PAGES[page], flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def described(item):
    """The names that have a description in a docstring, or in one that it sends the reader to."""
    docstring = inspect.getdoc(item)
    entries = re.findall(r"^(\w+(?:, \w+)*)(?: : .*)?\n    \S", docstring, re.MULTILINE)
    names = {name for entry in entries for name in entry.split(", ")}
    return names.union(*(described(PUBLIC[name]) for name in re.findall(r"See `(\w+)`", docstring)))


@pytest.mark.parametrize("name", [name for name in PUBLIC if not name.endswith("Error")])
def test_every_parameter_and_field_is_described(name):
    item = PUBLIC[name]
    bases = filter(dataclasses.is_dataclass, getattr(item, "__mro__", []))
    assert set(inspect.signature(item).parameters) <= described(item).union(*map(described, bases))


if __name__ == "__main__":
    for page in PAGES:
        with tempfile.TemporaryDirectory() as folder:
            for picture in run_page(page, Path(folder)):
                shutil.copy(picture, (ROOT / page).parent)
