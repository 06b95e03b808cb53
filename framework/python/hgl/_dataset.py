"""Data sets, from arrays or from files."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import _core
from ._edge_sets import (
    Hyperedges,
    Rows,
    as_names,
    graph_matrix,
    hyperedge_matrix,
    named_sets,
    nodes_in,
    parts_of,
    read_hyperedges,
)
from ._label_axis import LabelAxis
from ._labels import Labels, as_table, as_targets, encode
from ._new_edges import NewEdges
from ._specs import plain
from ._tables import (
    Features,
    Layout,
    aligned,
    column_names,
    is_named,
    make_table,
    with_missing_rows,
)
from ._values import Values, read_values
from ._work import Folder, Work, data_folder, seed_of, whole_number

SHIPPED = Path(__file__).parent / "share" / "hgl" / "specs" / "datasets"
#: The formats that the library leaves to pandas.
READERS = {".parquet": pd.read_parquet, ".pq": pd.read_parquet, ".feather": pd.read_feather}


@dataclass(frozen=True)
class Loaded:
    """The library's data set, and what only Python knows of it."""

    core: _core.Dataset
    labels: Labels | Values | None
    index: Any
    layout: Layout


def describe(keys: Mapping[str, Any], source: str) -> _core.Value:
    given = {key: value for key, value in keys.items() if value is not None}
    return _core.Value(plain({"hgl": _core.format_version, **given}), source)


def count_nodes(hyperedges: Any, graphs: Any) -> tuple[int, Any]:
    """For data with neither X nor y: the number of rows, and their names if they have any."""
    for given in [*named_sets(hyperedges, "").values(), *named_sets(graphs, "").values()]:
        given = parts_of(given)[0]
        if hasattr(given, "nodes") or isinstance(given, pd.DataFrame):
            names = nodes_in(given) or range(len(given))
            return len(names), pd.Index(names, tupleize_cols=False)
        if hasattr(given, "shape"):
            return given.shape[0], None
    raise ValueError(
        "with X=None, the rows come from y, a matrix of edges or a hypergraph; a DataFrame with an "
        "index and no columns names them too"
    )


def group_numbers(groups: Any) -> Any:
    """A row with no group is a group of its own."""
    values = np.asarray(groups, object)
    if values.ndim != 1:
        raise ValueError(f"groups needs one value a row, but its shape is {values.shape}")
    numbers, names = pd.factorize(values)
    numbers[numbers < 0] = len(names) + np.arange((numbers < 0).sum())
    return numbers.astype(np.uint32)


def mapping(given: Any, name: str, example: str) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        raise ValueError(f"{name} is a dict, such as {example}")
    return dict(given or {})


@dataclass(frozen=True)
class InMemory:
    X: Any = None
    y: Any = None
    views: Any = None
    types: Any = None
    groups: Any = None
    hyperedges: Any = None
    graphs: Any = None
    unlabelled: Any = None
    split: Any = None
    reading: Any = None
    label_views: Any = None
    label_hyperedges: Any = None
    label_graphs: Any = None
    values: Any = None

    @property
    def _label_axis(self) -> LabelAxis:
        return LabelAxis(self.label_views, self.label_hyperedges, self.label_graphs)

    def load(self, work: Work) -> Loaded:
        features = Features(self.X)
        rows, index = features.rows, features.index
        if self.y is not None and self.values is not None:
            raise ValueError("give y for classes or labels, or values for numbers, but not both")
        given = self.y if self.values is None else self.values
        shaped, read = (as_targets, encode) if self.values is None else (as_table, read_values)
        y = None if given is None else shaped(given, index)
        if y is not None:
            rows = len(y) if rows is None else rows
            if index is None and isinstance(given, (pd.Series, pd.DataFrame)):
                index = y.index
            if len(y) != rows:
                raise ValueError(f"X has {rows} rows, but y has {len(y)}")
        if rows is None:
            rows, index = count_nodes(self.hyperedges, self.graphs)
        labels: Any
        truth, names, labels = (None, [], None) if y is None else read(y, self.unlabelled)

        def fill_in(core: _core.Dataset) -> None:
            if labels is not None:
                multiclass = isinstance(labels, Labels) and labels.multiclass
                core.set_targets(truth, names, multiclass, isinstance(labels, Values))
            if is_named(index):
                core.set_ids(list(as_names(index)))
            self._add_structure(core, index)
            self._label_axis.add_edges(core)

        tables = {**features.tables(rows), **self._label_axis.tables(names)}
        options = _core.LoadOptions(tables, "", work.host.watched(fill_in))
        core = work.run(_core.load_dataset, work.call, self._description(features), options)
        return Loaded(core, labels, index, features.layout())

    def load_for(self, model: _core.Model, layout: Layout, work: Work) -> Loaded:
        features = Features(self.X)
        rows, index = features.rows, features.index
        if rows is None:
            rows, index = count_nodes(self.hyperedges, self.graphs)

        def fill_in(core: _core.Dataset) -> None:
            if is_named(index):
                core.set_ids(list(as_names(index)))
            NewEdges(core, model, index).add(self.hyperedges, self.graphs)

        description = describe({**self._reading(), **features.description()}, "X")
        options = _core.LoadOptions(features.tables(rows, layout), "", work.host.watched(fill_in))
        core = work.run(_core.load_for_model, work.call, model, description, options)
        return Loaded(core, None, index, layout)

    def _add_structure(self, core: _core.Dataset, index: Any) -> None:
        def rows(owner: str) -> Rows:
            return Rows(core.rows, core.ids or index, owner)

        if self.groups is not None and not isinstance(self.groups, str):
            core.set_groups(group_numbers(aligned(self.groups, index, "groups")))
        if self.split is not None and not isinstance(self.split, Mapping):
            find = rows("split").find
            if not (lists := [np.unique(find(list(train))).tolist() for train in self.split]):
                raise ValueError("split needs at least one list of training rows")
            core.set_train_rows(lists)
        for name, given in named_sets(self.hyperedges, "hyperedges").items():
            if not isinstance(given, str):
                core.set_hyperedges(name, *hyperedge_matrix(given, rows("hyperedges")))
        for name, given in named_sets(self.graphs, "graph").items():
            core.set_graph(name, *graph_matrix(given, rows("graphs")))

    def _reading(self) -> dict[str, Any]:
        return mapping(self.reading, "reading", "{'group': 'none'}")

    def _description(self, features: Features) -> _core.Value:
        sets = named_sets(self.hyperedges, "").items()
        keys = {
            "types": mapping(self.types, "types", "{'dx': 'list'}"),
            "group": self.groups if isinstance(self.groups, str) else None,
            "hyperedges": {name: {"column": one} for name, one in sets if isinstance(one, str)},
            "split": self.split if isinstance(self.split, Mapping) else None,
            "label_views": self._label_axis.description(),
            **features.description(mapping(self.views, "views", "{'labs': 'lab_*'}")),
        }
        return describe({**self._reading(), **{k: v for k, v in keys.items() if v}}, "data")


def texts_in(tree: Any) -> set[str]:
    items = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    return {tree} if isinstance(tree, str) else set().union(*map(texts_in, items))


def read_frame(file: str) -> _core.Table:
    frame = READERS[Path(file).suffix.lower()](file)
    if frame.index.names != [None] or frame.index.dtype.kind not in "iu":
        frame = frame.rename_axis([name or "id" for name in frame.index.names]).reset_index()
    return make_table(frame, file, column_names(frame))


@dataclass(frozen=True)
class OnDisk:
    #: A data set file, or what one would hold.
    data: Any
    folder: str

    def load(self, work: Work) -> Loaded:
        core = work.run(_core.load_dataset, work.call, *self._open())
        labels: Labels | Values | None = None
        if names := core.label_names:
            labels = (
                Values.named(names) if core.continuous else Labels.named(names, core.multiclass)
            )
        return Loaded(core, labels, pd.Index(core.ids or range(core.rows)), {})

    def load_for(self, model: _core.Model, layout: Layout, work: Work) -> Loaded:
        core = work.run(_core.load_for_model, work.call, model, *self._open())
        return Loaded(core, None, pd.Index(core.ids or range(core.rows)), layout)

    def _open(self) -> tuple[_core.Value, _core.LoadOptions]:
        if isinstance(self.data, str):
            description = _core.read_description(self.data, self.folder)
        else:
            description = describe(self.data, "data")
        tables = {
            name: read_frame(_core.find_file(description, name, self.folder))
            for name in texts_in(description.tree())
            if Path(name).suffix.lower() in READERS
        }
        return description, _core.LoadOptions(tables, self.folder, None)


class Dataset:
    """Rows with their labels and edges, for `study`, or for any function in place of `X`.

    The arguments are those of `Classifier` and its `fit`, and:

    Parameters
    ----------
    values : numbers to predict, in place of `y`.
    split : which rows train. A dict as in a data set file, such as {"test_fraction": 0.3} or
        {"folds": 5}, or a list of training rows for each repeat.
    name : what a study calls it.
    """

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        values: Any = None,
        views: Mapping[str, Any] | None = None,
        types: Mapping[str, Any] | None = None,
        groups: Any = None,
        hyperedges: Any = None,
        graphs: Any = None,
        label_views: Any = None,
        label_hyperedges: Any = None,
        label_graphs: Any = None,
        unlabelled: Any = None,
        split: Any = None,
        reading: Mapping[str, Any] | None = None,
        name: str = "data",
    ) -> None:
        given = (X, y, views, types, groups, hyperedges, graphs, unlabelled, split, reading)
        label_axis = (label_views, label_hyperedges, label_graphs)
        self.__setstate__((InMemory(*given, *label_axis, values), name))

    def __getstate__(self) -> tuple[InMemory | OnDisk, str | None]:
        return self._origin, self.name

    def __setstate__(self, state: tuple[InMemory | OnDisk, str | None]) -> None:
        self._origin, name = state
        self._loaded = self._origin.load(Work())
        self.name = self._loaded.core.name if name is None else name

    @classmethod
    def _of(cls, origin: InMemory | OnDisk, name: str | None = None) -> "Dataset":
        dataset = cls.__new__(cls)
        dataset.__setstate__((origin, name))
        return dataset

    def __len__(self) -> int:
        return self._loaded.core.rows

    def __repr__(self) -> str:
        return f"<hgl.Dataset {self.name!r}: {len(self)} rows, views {list(self.views)}>"

    @cached_property
    def _task(self) -> _core.Task:
        return self._loaded.core.task()

    @cached_property
    def views(self) -> dict[str, Any]:
        """Each view's features before any transform: a DataFrame, or a sparse array."""
        views = {}
        for at, (name, X, missing) in enumerate(self._task.views()):
            X = with_missing_rows(X, missing)
            if not sparse.issparse(X):
                X = pd.DataFrame(X, self._loaded.index, self._loaded.core.feature_names(at))
            if X.shape[1] > 0:
                views[name] = X
        return views

    @property
    def X(self) -> Any:
        """The only view, a dict of them if there are several, or None."""
        views = list(self.views.values())
        return views[0] if len(views) == 1 else self.views or None

    @property
    def y(self) -> Any:
        """The classes, 0/1 labels or values of all rows, test rows included. NaN is unknown."""
        labels = self._loaded.labels
        return labels and labels.given(self._task.labels(), self._loaded.index)

    @property
    def groups(self) -> Any:
        """A number a row, or None."""
        numbers = self._task.groups()
        return numbers if len(numbers) else None

    @property
    def hyperedges(self) -> dict[str, Hyperedges]:
        return read_hyperedges(self._task)

    @property
    def graphs(self) -> dict[str, Any]:
        return self._task.graphs()

    @property
    def arcs(self) -> dict[str, Any]:
        """The same graphs, with each directed edge only from its row to its column."""
        return self._task.arcs()

    def split(self, repeat: int = 0, random_state: Any = 0) -> tuple[Any, Any]:
        """The numbers of the training rows and of the test rows."""
        return self._loaded.core.split(
            whole_number(repeat, "repeat", 0), seed_of(random_state) or 0
        )


def load_dataset(
    data: Folder | Mapping[str, Any], *, data_dir: Folder | None = None, **keys: Any
) -> Dataset:
    """Reads data as the program does.

    Parameters
    ----------
    data : a data set file, the name of a shipped one, a dict of what one would hold, or a table
        in any of hgl's formats, or in Parquet or Feather.
    data_dir : where else to look for files; by default $HGL_DATA.
    keys : for a table, the other keys of a data set file, such as labels="drug_*" or
        class_="species".
    """
    keys = {key.rstrip("_"): value for key, value in keys.items()}
    if isinstance(data, str) and not Path(data).is_file() and (SHIPPED / f"{data}.yaml").is_file():
        data = SHIPPED / f"{data}.yaml"
    if isinstance(data, Mapping):
        data = {**data, **keys}
    elif not os.fspath(data).lower().endswith((".yaml", ".yml")):
        data = {"train" if "test" in keys else "data": data, **keys}
    elif keys:
        raise ValueError(f"put {', '.join(keys)} in the data set file {os.fspath(data)}")
    return Dataset._of(OnDisk(plain(data), data_folder(data_dir)))


def loaded(work: Work, X: Any, y: Any = None, **given: Any) -> Loaded:
    """From a function's arguments, where X may be a Dataset."""
    if not isinstance(X, Dataset):
        return InMemory(X, y, **given).load(work)
    if extra := [name for name, value in {"y": y, **given}.items() if value is not None]:
        raise ValueError(f"X is a Dataset, which has its own {', '.join(extra)}")
    return X._loaded
