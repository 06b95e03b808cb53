"""The manual's Python and the example notebook run, and the package describes itself."""

import ast
import json
import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT

import hgl
from hgl import _core

BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run(pieces):
    assert pieces
    names = {"__name__": "__main__"}
    for piece in pieces:
        exec(piece, names)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("^import hgl", p.read_text(), re.M)]
)
def test_a_page_runs(page):
    shutil.copytree(ROOT / "examples", "examples")
    run(BLOCK.findall(page.read_text()))


def test_the_notebook_runs():
    cells = json.loads((ROOT / "examples" / "notebook" / "digits.ipynb").read_text())["cells"]
    run(["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"])


def test_no_page_installs_the_unrelated_package_called_hgl():
    assert not [page for page in PAGES if re.search(r"pip install hgl(?![-_])", page.read_text())]


def test_public_names_have_docstrings_and_the_stubs_match_the_extension():
    assert all(getattr(hgl, name).__doc__ for name in hgl.__all__)

    def names(nodes):
        named = [getattr(node, "target", node) for node in nodes]
        return {getattr(node, "name", getattr(node, "id", "_")) for node in named}

    def public(found):
        return {name for name in found if not name.startswith("_")}

    stubs = ast.parse((ROOT / Path("framework/python/hgl/_core.pyi")).read_text()).body
    assert public(names(stubs)) == public(vars(_core))
    for node in stubs:
        if isinstance(node, ast.ClassDef):
            assert public(names(node.body)) == public(vars(getattr(_core, node.name)))
