import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hgl
from hgl import _registry

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = Path(hgl.__file__).parent
DEMO = ROOT / "examples" / "demo"
DRUGS = ["insulin", "metformin", "sulphonylurea", "pioglitazone_15mg", "pioglitazone_30mg"]


def composed(*edges, **settings):
    """A quick spec that smooths the labels over the given edge sources."""
    terms = {"main": {"edges": list(edges or ["knn"])}}
    return {"method": {"type": "composed", "terms": terms, **settings}}


def program(*arguments):
    done = subprocess.run([PACKAGE / "bin" / "hgl", *map(str, arguments)], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def read_output(file):
    return pd.read_csv(file, index_col=0)


@pytest.fixture(autouse=True)
def own_folder_and_sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    _registry.DEFINED.clear()
    _registry.RECEIVED.clear()


@pytest.fixture
def blobs():
    """90 rows in three classes that overlap a little."""
    y = np.arange(90) % 3
    return np.random.default_rng(0).normal(size=(90, 4)) + 4 * np.eye(3, 4)[y], y


@pytest.fixture
def patients():
    """200 synthetic patients: their features, and their five labels."""
    table = read_output(DEMO / "patients.csv").dropna().iloc[:200]
    return table.drop(columns=DRUGS), table[DRUGS].astype(int)
