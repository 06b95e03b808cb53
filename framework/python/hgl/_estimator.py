"""What `Classifier` and `Regressor` share."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._dataset import Dataset, InMemory, Loaded, loaded
from ._page import Report
from ._registry import Plugins, known_plugins, needed, packed, unpacked
from ._specs import SpecLike, SpecWork, plain, texts_in
from ._tables import Layout
from ._work import Folder, Folders, Work, whole_number

Self = TypeVar("Self", bound="Estimator")

#: What can change after a fit, with no need for another.
SHARES = ("coverage", "threshold", "sensitivity")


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


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Any hgl spec under scikit-learn's protocol. `Classifier` describes the parameters."""

    #: The argument of a Dataset that `y` stands for.
    _target = "y"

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
        importance: bool = False,
        coverage: float | None = None,
        threshold: Any = None,
        sensitivity: Any = None,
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
        self.importance = importance
        self.coverage = coverage
        self.threshold = threshold
        self.sensitivity = sensitivity
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.plugin_dirs = plugin_dirs
        self.allow_code = allow_code
        self.progress = progress

    def fit(
        self: Self,
        X: Any,
        y: Any = None,
        groups: Any = None,
        hyperedges: Any = None,
        graphs: Any = None,
        label_views: Any = None,
        label_hyperedges: Any = None,
        label_graphs: Any = None,
    ) -> Self:
        """Fits the spec. Rows with unknown targets take part, and get theirs in `transduction_`.

        Parameters
        ----------
        X : an array, a sparse matrix, a DataFrame, a dict or list of those (one a view, with NaN
            rows where it is missing), None, or a `Dataset`, whose test rows' labels stay hidden.
        y : a class or a value a row, or a matrix of 0/1 labels or of values. With the index of X,
            it is matched to that.
        groups : a value a row, or a column's name. Rows of a group are only held out together.
        hyperedges : lists of rows, a rows × hyperedges matrix, an XGI hypergraph,
            `Hyperedges`, the name of a column whose values make them, or a dict of such sets.
        graphs : a square matrix of weights, a list of pairs, a NetworkX graph, or a dict of them.
            A DiGraph keeps its direction, and so does anything in `Directed`.
        label_views, label_hyperedges, label_graphs : the same for the labels, which go by their
            names. A view of rows or labels may be a `Similarity`.
        """
        label_axis = dict(
            label_views=label_views, label_hyperedges=label_hyperedges, label_graphs=label_graphs
        )
        self._fit(X, y, False, groups=groups, hyperedges=hyperedges, graphs=graphs, **label_axis)
        return self

    def report(self, X: Any, y: Any = None, **more: Any) -> Report:
        """Fits as `fit` does, and returns the page that tells how well that went."""
        return Report(self._fit(X, y, True, **more).page())

    def explain(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """A DataFrame of `id`, `label`, `reason` and `contribution`, for what is predicted.

        The contributions of a row and label add up to its score less `attrs["usual"]`.
        """
        work, data = self._new_rows(X, hyperedges, graphs)
        lines, usual = work.run(_core.explain, work.call, self._core_model(work), data.core)
        frame = pd.DataFrame(lines, columns=["id", "label", "reason", "contribution"])
        places = getattr(self._labels, "places", np.arange(len(usual)))
        names = self._labels.classes[np.argsort(places)]
        frame["label"] = names[frame["label"].tolist()]
        if data.index is not None:
            frame["id"] = data.index[frame["id"].tolist()]
        frame.attrs["usual"] = dict(zip(names.tolist(), usual))
        return frame

    def _fit(self, X: Any, y: Any, with_page: bool, **given: Any) -> _core.Fitted:
        if y is None and not isinstance(X, Dataset):
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None")
        folds = 0 if self.validate is None else whole_number(self.validate, "validate", 2)
        work, spec = self._open()
        work.start(spec, self.random_state)
        given |= {key: getattr(self, key) for key in ("views", "types", "reading", "unlabelled")}
        data = loaded(work, X, **{self._target: y}, **given)
        if data.labels is None:
            raise ValueError("the data set has no labels, so there is nothing to learn from")
        if data.core.rows == 1:
            raise ValueError("the data has 1 sample, and a fit needs at least 2")
        self._check_targets(data.labels)
        work.estimators.labels.append(data.labels)
        extras = (bool(self.importance), with_page)
        fitted = work.run(_core.fit, work.call, spec, data.core, folds, *extras)

        core, prediction = fitted.model(), fitted.prediction()
        self._model = Model(core, work, (self.plugin_dirs, self.allow_code)) if core else None
        self._cannot_predict = None if core else work.run(_core.cannot_predict, spec)
        self._describe(data.labels, data.layout, fitted.spec(), json.loads(fitted.report))
        self.scores_ = data.labels.table(prediction.scores(), data.index)
        self.unreached_ = prediction.unreached()
        headings = ["column", "view", "loss_added", "chance", "measured_with"]
        self.columns_ = pd.DataFrame(fitted.columns(), columns=headings) if extras[0] else None
        self._keep_fitted_rows(prediction, data.index)
        return fitted

    def odd_cells(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """A DataFrame of the cells that are unlike any of the fit: their row, column and cause."""
        data = self._new_rows(X, hyperedges, graphs)[1]
        cells = pd.DataFrame(data.core.odd_cells(), columns=["row", "column", "cause"])
        return cells if data.index is None else cells.set_axis(data.index[cells.row.tolist()])

    def save(self, path: Folder) -> None:
        """Writes a model file for `hgl.load` and for the program's `hgl predict`."""
        model = self._usable_model()
        details = {
            "layout": self._layout,
            "reading": plain(self.reading),
            "unlabelled": np.asarray(self.unlabelled).tolist(),
            **self._details(),
        }
        model.core.save(json.dumps(details, default=str), os.fspath(path))

    def set_params(self: Self, **params: Any) -> Self:
        """As in scikit-learn. A dotted key of the spec, such as method.gamma, joins `overrides`."""
        dotted = {key: params.pop(key) for key in list(params) if "." in key}
        super().set_params(**params)
        if dotted:
            self.overrides = {**(self.overrides or {}), **dotted}
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        # A search's workers know no plugin that the main program defined.
        if not hasattr(self, "spec_") and (packs := packed(known_plugins())):
            state["_sources"] = packs
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        unpacked(state.pop("_sources", {}))
        super().__setstate__(state)

    def _open(self) -> tuple[SpecWork, _core.Spec]:
        work = SpecWork(self.n_jobs, self.plugin_dirs, self.allow_code, self.progress)
        return work, work.spec(self.spec, self._changes())

    def _shares(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in SHARES if getattr(self, key) is not None}

    def _changes(self) -> Any:
        shares = self._shares()
        return {**(self.overrides or {}), **shares} if shares else self.overrides

    def _check_targets(self, labels: Any) -> None:
        raise NotImplementedError

    def _keep_fitted_rows(self, prediction: _core.Prediction, index: Any) -> None:
        raise NotImplementedError

    def _details(self) -> dict[str, Any]:
        """What a model's file keeps, so that its results come back in the shape of `y`."""
        raise NotImplementedError

    def _describe(self, labels: Any, layout: Layout, spec: _core.Value, report: Any) -> None:
        self._labels = labels
        self._layout = layout
        self.label_names_ = labels.classes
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

    def _usable_model(self) -> Model:
        check_is_fitted(self)
        if self._model is None:
            raise ValueError(
                f"this spec cannot score new rows: {self._cannot_predict}. Fit it on all rows, "
                "with unknown labels for the new ones, and read transduction_"
            )
        return self._model

    def _predict(
        self, X: Any, hyperedges: Any, graphs: Any, coverage: float | None = None
    ) -> tuple[_core.Prediction, Any]:
        work, data = self._new_rows(X, hyperedges, graphs)
        core = self._core_model(work, coverage)
        return work.run(_core.predict, work.call, core, data.core), data.index

    def _core_model(self, work: Work, coverage: float | None = None) -> _core.Model:
        core = self._usable_model().core
        for key, share in (self._shares() | ({"coverage": coverage} if coverage else {})).items():
            core = work.run(core.with_setting, key, _core.Value(plain(share), key))
        return core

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
