"""Errors, warnings, Ctrl-C, progress, threads and memory."""

import os
import signal
import sys
import threading
import time
import tracemalloc
import types
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import composed
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

import hgl

X = np.random.default_rng(0).normal(size=(12, 3))
Y = np.arange(12) % 2


def circular():
    spec = {}
    spec["method"] = spec
    return spec


def damaged():
    matrix = sparse.csc_array(X)
    matrix.indices[3] = 10**6
    return matrix


@pytest.mark.parametrize(
    "settings, data, cause",
    [
        ({"spec": "blnd"}, {}, "blend"),
        ({"spec": 3}, {}, "a spec is"),
        ({"spec": circular()}, {}, "contain themselves"),
        ({"spec": {"method": object()}}, {}, "but not <object"),
        ({"spec": {"plugins": ["./my.so"], "method": "ridge"}}, {}, "allow_code=True"),
        ({"overrides": {"method.rigde": 1}}, {}, "rigde"),
        ({"overrides": {"method.ridge": float("nan")}}, {}, "ridge must be"),
        ({"views": {"a": "lab_*"}}, {}, "lab_"),
        ({"types": {"0": "nmber"}}, {}, "nmber"),
        ({"n_jobs": 0}, {}, "n_jobs"),
        ({"random_state": -1}, {}, "random_state"),
        ({"plugin_dirs": "nowhere"}, {}, "nowhere"),
        ({}, {"X": np.where(X > 1, np.inf, X)}, "infinit"),
        ({}, {"X": X[:5]}, "5 rows, but y has 12"),
        ({}, {"X": X[None]}, "shape"),
        ({}, {"X": "table.csv"}, "load_dataset"),
        ({}, {"y": np.zeros((12, 0))}, "y is empty"),
        ({}, {"X": damaged()}, "ind"),
        ({}, {"X": {"a": X, "b": X[:3]}}, "same rows"),
        ({}, {"X": {"a": pd.DataFrame(X), "b": pd.DataFrame(X)[::-1]}}, "indexes differ"),
        ({}, {"X": pd.DataFrame({"a": ["\ud800"] * 12}, dtype=object)}, "surrogate"),
        ({}, {"y": [None] * 12}, "label"),
        ({}, {"y": X[:, 0]}, "continuous"),
        ({}, {"y": np.full((12, 2), -1)}, "unlabelled="),
        ({}, {"y": [0, 1, -1] * 4}, r"unlabelled=-1;.*unlabelled=\[\]"),
        ({}, {"X": np.eye(99), "y": np.arange(99) * 7 % 60 + 20}, "measurements"),
        ({}, {"y": [["a"], ["a", "b"]] * 6}, "MultiLabelBinarizer"),
        ({}, {"y": [1, "1"] * 6}, "spelled '1'"),
        ({}, {"groups": [1, 2]}, "groups has 2"),
        ({}, {"hyperedges": [[0, -1]]}, "-1 is no row number"),
        ({}, {"hyperedges": [["ann"]]}, "'ann' is no row number"),
        ({}, {"hyperedges": [0, 1]}, "lists of rows"),
        ({}, {"hyperedges": np.eye(12, 3, dtype=int).tolist()}, "incidence"),
        ({}, {"hyperedges": hgl.Hyperedges([[0, 1]], [1, 2])}, "2 weights"),
        ({}, {"graphs": np.full((12, 12), np.nan)}, "NaN"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(settings, data, cause):
    with pytest.raises(ValueError, match=cause):
        hgl.Classifier(**{"spec": "ridge", **settings}).fit(**{"X": X, "y": Y, **data})


def test_bad_new_rows_and_model_files_are_value_errors():
    frame = pd.DataFrame(X, columns=["age", "bmi", "hdl"])
    model = hgl.Classifier("l2f").fit(frame, Y)
    for new, cause in ((frame[["age"]], "bmi"), (X * np.inf, "infinit"), (X[:, :2], "expecting 3")):
        with pytest.raises(ValueError, match=cause):
            model.predict(new)
    model.save("m.hgl")
    Path("cut.hgl").write_bytes(Path("m.hgl").read_bytes()[:-9])
    with pytest.raises(ValueError, match="cut.hgl"):
        hgl.load("cut.hgl")


def test_warnings_are_pythons_and_point_at_the_caller():
    with pytest.warns(hgl.HglWarning, match="missing cell") as caught:
        hgl.Classifier("ridge").fit(np.where(X > 1.3, np.nan, X), Y)
    assert caught[0].filename == __file__


def test_ctrl_c_stops_the_library_and_python_plugins_and_the_next_call_works():
    started = threading.Event()

    @hgl.edges("start")
    def start(task, waits: bool = False):
        started.set()
        while waits:
            time.sleep(0.01)
        return sparse.eye_array(task.rows, k=1)

    def press():
        # This thread runs only if the GIL is free.
        started.wait()
        time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGINT)

    solver = {"type": "cg", "tolerance": 1e-300, "max_iterations": 10**9}
    y = np.r_[0, np.full(200_000, np.nan), 1]
    for spec in (
        composed("start", solver=solver, gamma=1e-9),
        composed({"type": "start", "waits": True}),
    ):
        started.clear()
        threading.Thread(target=press).start()
        with pytest.raises(KeyboardInterrupt):
            hgl.Classifier(spec, n_jobs=1).fit(None, y, graphs=[(0, 1)])
        for thread in threading.enumerate():
            if thread.name == "hgl":
                thread.join(20)
                assert not thread.is_alive()
    assert hgl.Classifier("ridge").fit(X, Y).predict(X).shape == (12,)


def test_progress_shows_in_a_notebook_but_not_in_a_log(monkeypatch, capsys):
    hgl.edges("slow")(lambda task: time.sleep(1.4) or [range(task.rows)])
    hgl.Classifier(composed("slow")).fit(X, Y)
    assert capsys.readouterr().err == ""
    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    hgl.Classifier(composed("slow")).fit(X, Y)
    assert "hgl: " in capsys.readouterr().err


def test_thread_counts_are_as_they_were():
    model = hgl.Classifier("l2f", n_jobs=2).fit(X, Y)
    with threadpool_limits(2):
        before = threadpool_info()
        model.fit(X, Y).predict(X)
        assert threadpool_info() == before
    assert sum(one["user_api"] == "blas" and one["num_threads"] == 2 for one in before) >= 2


@pytest.mark.parametrize("make", [np.asfortranarray, np.float32, pd.DataFrame])
def test_python_makes_no_copy_of_the_features(make):
    wide = make(np.random.default_rng(0).normal(size=(10_000, 64)))
    tracemalloc.start()
    hgl.Classifier("ridge").fit(wide, np.arange(10_000) % 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000 * 64 * 4


def test_a_model_does_not_change_with_the_array_that_it_was_fitted_on():
    own = X.copy()
    model = hgl.Classifier("l2f").fit(own, Y)
    expected = model.decision_function(X)
    own[:] = 0
    assert np.array_equal(model.decision_function(X), expected)
