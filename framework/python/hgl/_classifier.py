"""The scikit-learn estimator."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._dataset import Dataset, InMemory, Loaded, loaded
from ._labels import Labels, as_targets, known_cells
from ._registry import Plugins, known_plugins, needed, packed, unpacked
from ._specs import SpecLike, SpecWork, plain, texts_in, typed
from ._tables import Layout, is_named
from ._work import Folder, Folders, Work, whole_number


class Model:
    """The library's model, with the Python code that it calls. Pickled as its file's bytes."""

    def __init__(self, core: _core.Model, work: SpecWork, options: tuple[Folders, bool]) -> None:
        self.core = core
        self.host = work.host
        self.options = options
        self.plugins = needed(work.plugins, texts_in(core.spec().tree()))

    @classmethod
    def load(
        cls,
        content: bytes,
        source: str,
        options: tuple[Folders, bool],
        trusts_pickles: bool,
        plugins: Plugins | None = None,
    ) -> "Model":
        work = SpecWork(None, *options, plugins=plugins, trusts_pickles=trusts_pickles)
        return cls(work.run(_core.load_model, work.call, content, source), work, options)

    def __reduce__(self) -> Any:
        return unpickle_model, (self.core.bytes(), self.options, packed(self.plugins))


def unpickle_model(content: bytes, options: tuple[Folders, bool], packs: dict[str, bytes]) -> Model:
    return Model.load(content, "the pickled model", options, True, unpacked(packs))


def gives_probabilities(classifier: "Classifier") -> bool:
    gives = getattr(classifier, "_gives_probabilities", None)
    if gives is None and hasattr(classifier.spec, "fit"):
        gives = hasattr(classifier.spec, "predict_proba")
    if gives is None:
        try:
            gives = classifier._open()[1].gives_probabilities()
        except ValueError:  # fit() will say what is wrong.
            gives = True
    if not gives:
        raise AttributeError("this spec gives no probabilities; use 'blend', or add `calibration`")
    return True


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any hgl spec as a scikit-learn classifier, for one class or several labels a row.

    Parameters
    ----------
    spec : the name of a shipped spec, a file, YAML text or a dict. A dict may hold scikit-learn
        estimators wherever a method can stand.
    overrides : changes to the spec by dotted key, such as {"method.gamma": 2}. `set_params`, and
        so a grid search, takes such keys too.
    views : the columns of each view, by name, pattern or number; by default one view of all.
    types : the types of columns, as in a data set file, such as {"dx": "list"}.
    reading : other keys of a data set file, such as {"group": "none"}, for fitted and new rows.
    unlabelled : a value of `y` that means unknown, as NaN and None do, or a list of them.
    validate : a number of folds, to have cross-validated metrics in `report_`.
    random_state : the seed; by default the spec's, or 0.
    n_jobs : threads; by default every core. Results do not depend on it.
    plugin_dirs : folders of compiled plugins.
    allow_code : lets the spec load libraries by path and run programs.
    progress : whether long work shows a bar in a terminal or a notebook.

    Attributes
    ----------
    label_names_ : the sorted classes, or the names or numbers of the labels.
    classes_ : the same; but for two labels [[0, 1], [0, 1]], or scorers would see two classes.
    transduction_ : `y` with every unknown filled in, but for the class of an unreached row.
    scores_, probabilities_ : rows × classes, for the rows of the fit. The latter may be None.
    unreached_ : the rows about which the method knows nothing.
    weights_ : what the fit learned, by member or term.
    importance_ : by view and edge set, from a method that measures it.
    report_ : what the program writes to report.json.
    spec_ : the spec as YAML, with every default and tuned value.
    n_features_in_, feature_names_in_ : as in scikit-learn.
    """

    def __init__(
        self,
        spec: SpecLike = "blend",
        *,
        overrides: Mapping[str, Any] | None = None,
        views: Mapping[str, Any] | None = None,
        types: Mapping[str, Any] | None = None,
        reading: Mapping[str, Any] | None = None,
        unlabelled: Any = None,
        validate: int | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
        plugin_dirs: Folders = None,
        allow_code: bool = False,
        progress: bool = True,
    ) -> None:
        self.spec = spec
        self.overrides = overrides
        self.views = views
        self.types = types
        self.reading = reading
        self.unlabelled = unlabelled
        self.validate = validate
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.plugin_dirs = plugin_dirs
        self.allow_code = allow_code
        self.progress = progress

    def fit(
        self,
        X: Any,
        y: Any = None,
        groups: Any = None,
        hyperedges: Any = None,
        graphs: Any = None,
        label_views: Any = None,
        label_hyperedges: Any = None,
        label_graphs: Any = None,
    ) -> "Classifier":
        """Fits the spec. Rows with unknown labels take part, and get theirs in `transduction_`.

        Parameters
        ----------
        X : an array, a sparse matrix, a DataFrame, a dict or list of those (one a view, with NaN
            rows where it is missing), None, or a `Dataset`, whose test rows' labels stay hidden.
        y : one class a row, or a 0/1 matrix. With the index of X, it is matched to that.
        groups : a value a row, or a column's name. Rows of a group are only held out together.
        hyperedges : lists of rows, a rows × hyperedges matrix, an XGI hypergraph,
            `Hyperedges`, the name of a column whose values make them, or a dict of such sets.
        graphs : a square matrix of weights, a list of pairs, a NetworkX graph, or a dict of them.
            A DiGraph keeps its direction, and so does anything in `Directed`.
        label_views, label_hyperedges, label_graphs : the same for the labels, which go by their
            names. A view of rows or labels may be a `Similarity`.
        """
        if y is None and not isinstance(X, Dataset):
            raise ValueError("Classifier requires y to be passed, but the target y is None")
        folds = 0 if self.validate is None else whole_number(self.validate, "validate", 2)
        work, spec = self._open()
        work.start(spec, self.random_state)
        given = {key: getattr(self, key) for key in ("views", "types", "reading", "unlabelled")}
        given.update(
            label_views=label_views, label_hyperedges=label_hyperedges, label_graphs=label_graphs
        )
        data = loaded(work, X, y, groups=groups, hyperedges=hyperedges, graphs=graphs, **given)
        if data.labels is None:
            raise ValueError("the data set has no labels, so there is nothing to learn from")
        if data.core.rows == 1:
            raise ValueError("the data has 1 sample, and a fit needs at least 2")
        if data.labels.multiclass and len(data.labels.classes) == 1:
            raise ValueError("y has one class, so nothing tells the rows apart")
        work.estimators.labels.append(data.labels)
        fitted = work.run(_core.fit, work.call, spec, data.core, folds)

        core, prediction = fitted.model(), fitted.prediction()
        self._model = Model(core, work, (self.plugin_dirs, self.allow_code)) if core else None
        self._cannot_predict = None if core else work.run(_core.cannot_predict, spec)
        self._describe(data.labels, data.layout, fitted.spec(), json.loads(fitted.report))
        probabilities = prediction.probabilities()
        self._gives_probabilities = probabilities.size > 0
        self.transduction_ = data.labels.decided(prediction, data.index)
        self.scores_ = data.labels.table(prediction.scores(), data.index)
        self.probabilities_ = (
            data.labels.table(probabilities, data.index) if probabilities.size else None
        )
        self.unreached_ = prediction.unreached()
        return self

    def predict(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """The classes or 0/1 labels of new rows; with the index of X, if that is a DataFrame.

        If the fit used edges, the new rows need theirs. An empty list says that they have none.

        Parameters
        ----------
        hyperedges : lists or an XGI hypergraph that name new and fitted rows by their index. Or,
            of new rows alone, a list or a column of a matrix for each hyperedge of the fit.
        graphs : pairs or a NetworkX graph that name new and fitted rows by their index, or a
            new rows × fitted rows matrix of weights.
        """
        prediction, index = self._predict(X, hyperedges, graphs)
        return self._labels.decided(prediction, index, is_new=True, free=self._is_calibrated())

    def decision_function(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """An array of scores, rows × classes. For two classes, half the second's lead."""
        prediction = self._predict(X, hyperedges, graphs)[0]
        scores = prediction.scores()
        if self._labels.multiclass and self._is_calibrated():
            scores = 2 * prediction.probabilities() - 1
        scores = self._labels.columns(scores)
        is_binary = self._labels.multiclass and len(self.classes_) == 2
        return (scores[:, 1] - scores[:, 0]) / 2 if is_binary else scores

    @available_if(gives_probabilities)  # type: ignore[misc]
    def predict_proba(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """An array of probabilities, rows × classes, from `blend` or a spec with `calibration`."""
        return self._labels.columns(self._predict(X, hyperedges, graphs)[0].probabilities())

    def odd_cells(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """A DataFrame of the cells that are unlike any of the fit: their row, column and cause."""
        data = self._new_rows(X, hyperedges, graphs)[1]
        cells = pd.DataFrame(data.core.odd_cells(), columns=["row", "column", "cause"])
        return cells if data.index is None else cells.set_axis(data.index[cells.row.tolist()])

    def score(
        self, X: Any, y: Any, sample_weight: Any = None, hyperedges: Any = None, graphs: Any = None
    ) -> float:
        """The share of rows whose known labels are all right. Rows with none are left out."""
        predicted = self.predict(X, hyperedges, graphs)
        y = as_targets(y, getattr(predicted, "index", None))
        if y.ndim == 2 and is_named(y.columns) and set(y.columns) == set(self.label_names_):
            y = y[self.label_names_]
        predicted = np.asarray(predicted, object)
        if predicted.shape != y.shape:
            raise ValueError(f"y has the shape {y.shape}, but the predictions {predicted.shape}")
        known = known_cells(y, self.unlabelled)
        right = np.where(known, y.to_numpy(object), predicted) == predicted
        judged = known.reshape(len(y), -1).any(axis=1)
        if not judged.any():
            raise ValueError("y has no known label to judge the predictions by")
        weights = None if sample_weight is None else np.asarray(sample_weight)[judged]
        return float(np.average(right.reshape(len(y), -1).all(axis=1)[judged], weights=weights))

    def save(self, path: Folder) -> None:
        """Writes a model file for `hgl.load` and for the program's `hgl predict`."""
        model, dtype = self._usable_model(), self.label_names_.dtype
        details = {
            "dtype": dtype.name if dtype.kind in "biufM" else "object",
            "layout": self._layout,
            "probabilities": self._gives_probabilities,
            "reading": plain(self.reading),
            "unlabelled": np.asarray(self.unlabelled).tolist(),
        }
        model.core.save(json.dumps(details, default=str), os.fspath(path))

    def set_params(self, **params: Any) -> "Classifier":
        """As in scikit-learn. A dotted key of the spec, such as method.gamma, joins `overrides`."""
        dotted = {key: params.pop(key) for key in list(params) if "." in key}
        super().set_params(**params)
        if dotted:
            self.overrides = {**(self.overrides or {}), **dotted}
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_label = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        # A search's workers know no plugin that the main program defined.
        if not hasattr(self, "classes_") and (packs := packed(known_plugins())):
            state["_sources"] = packs
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        unpacked(state.pop("_sources", {}))
        # Release 1.1 had neither of these.
        state.setdefault("reading", None)
        if "classes_" in state:
            state.setdefault("label_names_", state["classes_"])
        super().__setstate__(state)

    def _open(self) -> tuple[SpecWork, _core.Spec]:
        work = SpecWork(self.n_jobs, self.plugin_dirs, self.allow_code, self.progress)
        return work, work.spec(self.spec, self.overrides)

    def _describe(self, labels: Labels, layout: Layout, spec: _core.Value, report: Any) -> None:
        self._labels = labels
        self._layout = layout
        self.label_names_ = self.classes_ = labels.classes
        if not labels.multiclass and len(labels.classes) == 2:
            self.classes_ = np.array([[0, 1], [0, 1]])
        self.spec_ = spec.yaml()
        self.report_ = report
        self.weights_ = report.get("weights", {})
        self.importance_ = report.get("importance", {})
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
        if layout:
            self.n_features_in_ = sum(c if isinstance(c, int) else len(c) for c in layout.values())
        if isinstance(names := layout.get("X"), list):
            self.feature_names_in_ = np.array(names, object)

    def _is_calibrated(self) -> bool:
        """Then the probabilities decide the class, and not the scores that they came from."""
        return "calibration" in self._usable_model().core.spec().tree()

    def _usable_model(self) -> Model:
        check_is_fitted(self)
        if self._model is None:
            raise ValueError(
                f"this spec cannot score new rows: {self._cannot_predict}. Fit it on all rows, "
                "with unknown labels for the new ones, and read transduction_"
            )
        return self._model

    def _predict(self, X: Any, hyperedges: Any, graphs: Any) -> tuple[_core.Prediction, Any]:
        work, data = self._new_rows(X, hyperedges, graphs)
        return work.run(_core.predict, work.call, self._usable_model().core, data.core), data.index

    def _new_rows(self, X: Any, hyperedges: Any, graphs: Any) -> tuple[Work, Loaded]:
        model = self._usable_model()
        work = Work(self.n_jobs, progress=self.progress, host=model.host)
        origin = X._origin if isinstance(X, Dataset) else InMemory(X)
        edges = {"hyperedges": hyperedges, "graphs": graphs}
        edges = {name: given for name, given in edges.items() if given is not None}
        if isinstance(origin, InMemory):
            origin = replace(origin, reading=origin.reading or self.reading, **edges)
        elif edges:
            raise ValueError("X is a Dataset from a file, which has its own edges")
        return work, origin.load_for(model.core, self._layout, work)


def load(path: Folder, *, plugin_dirs: Folders = None, allow_code: bool = False) -> Classifier:
    """A fitted `Classifier`, from the file of `Classifier.save` or of `hgl run --save`.

    The Python plugins that it names must be defined first. A model that holds a scikit-learn
    estimator needs `allow_code`, as that part is a pickle.
    """
    options = (plugin_dirs, allow_code)
    model = Model.load(Path(path).read_bytes(), os.fspath(path), options, allow_code)
    core, spec = model.core, model.core.spec()
    details = json.loads(core.details() or "{}")
    classifier = Classifier(spec.yaml(), plugin_dirs=plugin_dirs, allow_code=allow_code)
    classifier.set_params(reading=details.get("reading"), unlabelled=details.get("unlabelled"))
    labels = Labels.named(core.label_names, core.multiclass, details.get("dtype"))
    classifier._model = model
    classifier._gives_probabilities = details.get(
        "probabilities", core.plan().gives_probabilities()
    )
    classifier._describe(
        labels, details.get("layout", {}), spec, typed(core.results().tree()) or {}
    )
    return classifier
