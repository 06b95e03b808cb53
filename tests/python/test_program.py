"""Python and the program give the same bits, and read each other's models."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import DEMO, DRUGS, program, read_output

import hgl


@pytest.fixture
def visits():
    """A frame with a column of each type, and a class that is known in two rows of three."""
    random = np.random.default_rng(1)
    kind = random.integers(3, size=120)
    frame = pd.DataFrame(
        {
            "lab_a": random.normal(kind),
            "lab_b": np.where(random.random(120) < 0.1, np.nan, random.normal(-kind)),
            "ward": pd.Categorical((kind + random.integers(2, size=120)) * 10),
            "sex": random.choice(["female", "male"], 120),
            "smokes": random.random(120) < 0.3,
            "dx": [[f"E{one}", f"I{random.integers(4)}"] for one in kind],
        },
        pd.Index([f"v{row}" for row in range(120)], name="visit"),
    )
    outcome = pd.Series(np.array(["home", "Ward", "icu"])[kind], frame.index, name="outcome")
    return frame, outcome.mask(np.arange(120) % 3 == 0)


@pytest.mark.filterwarnings("ignore::hgl.HglWarning")
@pytest.mark.parametrize("spec", ["l2f", "blend"])
def test_a_frame_and_its_file_give_the_same_scores_and_models(visits, spec):
    X, y = visits
    X.assign(outcome=y, dx=X.dx.str.join(";")).to_csv("visits.csv")
    types = ["--type", "dx=list", "--type", "ward=category"]
    views = ["--view", "labs=lab_*", "--view", "rest=ward,sex,smokes,dx"]
    data = ["--data", "visits.csv", "--id", "visit", "--class", "outcome"]
    program("run", spec, *data, *types, *views, "--seed", 3, "--out", "run", "--save", "a.hgl")
    views = {"labs": "lab_*", "rest": ["ward", "sex", "smokes", "dx"]}
    model = hgl.Classifier(spec, views=views, types={"dx": "list"}, random_state=3).fit(X, y)
    classes = list(model.classes_)
    assert model.scores_.equals(read_output("run/scores.csv")[classes])

    model.save("b.hgl")
    program("predict", "b.hgl", *data, "--out", "new")
    scores = read_output("new/scores.csv")[classes]
    assert np.array_equal(model.decision_function(X), scores)
    theirs = hgl.load("a.hgl")
    assert np.array_equal(theirs.decision_function(X), scores)
    assert np.allclose(theirs.decision_function(X[5:6]), scores[5:6])
    assert hasattr(theirs, "predict_proba") == (spec == "blend")
    assert theirs.weights_ == model.weights_


def test_one_rule_types_the_columns_of_a_frame_and_of_its_file(visits):
    X, y = visits
    X = X.drop(columns="ward").reset_index(drop=True)
    X["dx"] = X.dx.str.join(";")
    X["id"] = np.random.default_rng(0).permutation(120) * 3 + 1000
    X["line"] = np.arange(120) + 1
    X["seen"] = pd.date_range("2020", periods=120)
    X["patient"] = [f"P{row // 3:03}" for row in range(120)]
    X.assign(outcome=y.to_numpy()).to_csv("visits.csv", index=False)
    ours, theirs = hgl.Dataset(X, y.to_numpy()), hgl.load_dataset("visits.csv", class_="outcome")
    names = [name for view in ours.views.values() for name in view]
    assert "dx=E1" in names and not {"id", "line", "seen"} & set(names)
    assert names == [name for view in theirs.views.values() for name in view]
    assert len(set(ours.groups)) == 40 and np.array_equal(ours.groups, theirs.groups)
    assert hgl.Dataset(X, reading={"group": "none"}).groups is None


def test_odd_cells_are_listed_and_only_a_model_is_saved_over(patients, tmp_path):
    X, y = patients
    model = hgl.Classifier("ridge").fit(X, y)
    new = X.iloc[:40].copy()
    new.loc[new.index[3], "bmi"] = 2500
    with pytest.warns(hgl.HglWarning):
        odd = model.odd_cells(new)
    assert list(zip(odd.index, odd.row, odd.column)) == [(new.index[3], 3, "bmi")]

    model.save("a.hgl")
    model.save("a.hgl")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="will not write over"):
        model.save("notes.txt")


def test_a_column_on_another_scale_stops_predict(visits):
    X, y = visits
    model = hgl.Classifier("ridge").fit(X, y)
    moved = X.assign(lab_a=X.lab_a + 1000)
    with pytest.raises(ValueError, match="lab_a.*reading={'mismatch': 'allow'}"):
        model.predict(moved)
    assert len(model.set_params(reading={"mismatch": "allow"}).predict(moved)) == 120


def test_a_data_set_file_keeps_its_split_and_transforms():
    program("run", "l2f", "--data", DEMO / "patients.yaml", "--out", "run")
    data = hgl.load_dataset(DEMO / "patients.yaml")
    model = hgl.Classifier("l2f", n_jobs=1).fit(data)
    assert model.scores_.equals(read_output("run/scores.csv"))
    assert model.transduction_.equals(read_output("run/predictions.csv"))
    assert model.report_["metrics"]["rows"] == len(data.split()[1]) == 300
    assert np.array_equal(model.decision_function(data), model.decision_function(data.X))
    table = read_output(DEMO / "patients.csv")
    assert np.array_equal(data.y, table[DRUGS], equal_nan=True)
    assert data.X["long_term"].a1c.equals(table.a1c)


def test_an_array_goes_by_the_numbers_of_its_columns(blobs):
    X, y = blobs
    model = hgl.Classifier("ridge").fit(X, y)
    model.save("m.hgl")
    np.save("X.npy", X)
    program("predict", "m.hgl", "--data", "X.npy", "--out", "new")
    assert np.array_equal(read_output("new/scores.csv"), model.decision_function(X))


def test_a_bare_table_loads_with_the_keys_of_a_data_set_file():
    pd.DataFrame({"x": [1, 2, 4], "kind": ["b", None, "a"]}).to_csv("t.csv", index=False)
    data = hgl.load_dataset("t.csv", class_="kind")
    assert data.X.x.tolist() == [1, 2, 4] and data.y.fillna("?").tolist() == ["b", "?", "a"]


def test_a_shipped_data_set_goes_by_its_name():
    with pytest.raises(ValueError, match=r"medical\.yaml.*medical.*arff"):
        hgl.load_dataset("medical", data_dir=".")


def test_the_command_is_the_program_and_does_not_import_scikit_learn():
    command = [sys.executable, "-X", "importtime", "-m", "hgl", "--version"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert hgl.__version__ in done.stdout and "sklearn" not in done.stderr
