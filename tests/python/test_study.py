import functools
import json

import numpy as np
import pytest
from conftest import DEMO, PACKAGE, composed, program, read_output
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import hgl


def test_one_study_compares_all_kinds_of_method_on_the_same_splits(blobs):
    X, y = blobs
    X = np.column_stack([X, np.arange(90) / 1000])
    by_source, by_forest = set(), set()

    @hgl.edges("same_peak")
    def same_peak(task):
        by_source.add(tuple(np.flatnonzero(~np.isnan(task.y[:, 0]))))
        return [np.flatnonzero(task.X.argmax(axis=1) == peak) for peak in range(3)]

    class Forest(RandomForestClassifier):
        def fit(self, X, y):
            by_forest.add(tuple(np.round(X[:, -1] * 1000)))
            return super().fit(X, y)

    methods = {
        "Python": composed("same_peak"),
        "C++": composed("sequence"),
        "blend": hgl.Classifier("blend"),
        "forest": Forest(20),
    }
    data = hgl.Dataset(X, y, split={"test_fraction": 0.5}, name="blobs")
    study = {"datasets": [data], "methods": methods, "repeats": 3}
    found = hgl.study(study, plugin_dirs=PACKAGE.parent / "plugins")
    assert len(by_source) == 3 and by_source == by_forest
    accuracy = found.results.groupby("method").accuracy.mean()
    assert accuracy.drop("C++").min() > 0.9 and accuracy["C++"] < 0.5
    assert len(found.results) == 12 and len(found.tests) > 0
    assert "forest" in repr(found) and "&lt;table" in found._repr_html_()


def test_a_study_resumes_and_reruns_what_was_edited(blobs):
    def run(size, depth):
        hgl.edges("first")(lambda task: [range(size, task.rows), range(size)])
        methods = {"mine": composed("first"), "tree": DecisionTreeClassifier(max_depth=depth)}
        data = hgl.Dataset(*blobs, split=[range(40), range(50, 90)])
        found = hgl.study({"methods": {**methods, "None": "ridge"}, "repeats": 2}, data, out="out")
        assert set(found.results.method) == {"mine", "tree", "None"}
        return found.ran, found.reused

    assert [run(9, 1), run(9, 1), run(6, 1), run(6, 2)] == [(6, 0), (0, 6), (2, 4), (2, 4)]


@pytest.mark.parametrize("wrap", [functools.partial, functools.cache])
def test_an_edit_behind_a_wrapper_counts(blobs, wrap):
    def run(size):
        first = wrap(lambda: range(size))
        hgl.edges("first")(lambda task: [range(task.rows), first()])
        return hgl.study({"methods": {"mine": composed("first")}}, blobs, out="o").ran

    assert [run(9), run(9), run(6)] == [5, 0, 5]


def test_names_that_look_like_numbers_stay_text(blobs):
    found = hgl.study({"methods": {"1": "ridge", "02": "l2f"}}, blobs)
    assert set(found.results.method) == {"1", "02"}
    assert (found.tests.method_a[0], found.tests.method_b[0]) == ("1", "02")


def test_a_file_gives_the_programs_results(tmp_path):
    study = {
        "hgl": 1,
        "datasets": [str(DEMO / "patients.yaml")],
        "methods": ["ridge"],
        "repeats": 2,
    }
    (tmp_path / "s.yaml").write_text(json.dumps(study))
    program("study", "s.yaml", "--out", "theirs")
    assert hgl.study("s.yaml").results.f1.tolist() == read_output("theirs/results.csv").f1.tolist()


def test_an_exception_arrives_after_the_other_runs_are_kept(blobs):
    hgl.edges("mine")(lambda task: 1 / 0)
    study = {"methods": {"mine": composed("mine"), "ridge": "ridge"}, "repeats": 1}
    data = {"blobs": blobs}
    with pytest.raises(ZeroDivisionError):
        hgl.study(study, data, out="out")
    hgl.edges("mine")(lambda task: [range(task.rows)])
    assert hgl.study(study, data, out="out").reused == 5
