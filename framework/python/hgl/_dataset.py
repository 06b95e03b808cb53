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
    graph_matrix,
    hyperedge_matrix,
    named_sets,
    read_hyperedges,
    rows_of,
)
from ._labels import Labels, as_targets, encode
from ._specs import plain
from ._tables import Features, Layout, with_missing_rows
from ._work import Folder, Work, data_folder, seed_of, whole_number

SHIPPED = Path(__file__).parent / "share" / "hgl" / "specs" / "datasets"


@dataclass(frozen=True)
class Loaded:
    """The library's data set, and what only Python knows of it."""

    core: _core.Dataset
    labels: Labels | None
    index: Any
    layout: Layout


def describe(keys: Mapping[str, Any], source: str) -> _core.Value:
    given = {key: value for key, value in keys.items() if value is not None}
    return _core.Value(plain({"hgl": _core.format_version, **given}), source)


def count_nodes(hyperedges: Any, graphs: Any) -> tuple[int, Any]:
    """For data with neither X nor y: the number of rows, and their names if they have any."""
    for given in [*named_sets(hyperedges, "").values(), *named_sets(graphs, "").values()]:
        given = given.members if isinstance(given, Hyperedges) else given
        if sparse.issparse(given):
            return given.shape[0], None
        if hasattr(given, "nodes"):
            return len(given.nodes), pd.Index(list(given.nodes), tupleize_cols=False)
    raise ValueError("with X=None, the rows come from y, a sparse matrix of edges or a hypergraph")


def add_edges(core: _core.Dataset, index: Any, hyperedges: Any, graphs: Any) -> None:
    for name, given in named_sets(hyperedges, "hyperedges").items():
        if not isinstance(given, str):
            core.set_hyperedges(name, *hyperedge_matrix(given, core.rows, index, "hyperedges"))
    for name, given in named_sets(graphs, "graph").items():
        core.set_graph(name, graph_matrix(given, core.rows, index, "graphs"))


def group_numbers(groups: Any) -> Any:
    """A row with no group is a group of its own."""
    values = np.asarray(groups, object)
    if values.ndim != 1:
        raise ValueError(f"groups needs one value a row, but its shape is {values.shape}")
    numbers, names = pd.factorize(values)
    numbers[numbers < 0] = len(names) + np.arange((numbers < 0).sum())
    return numbers.astype(np.uint32)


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

    def load(self, work: Work) -> Loaded:
        features = Features(self.X)
        y = None if self.y is None else as_targets(self.y)
        rows, index = features.rows, features.index
        if y is not None:
            rows = len(y) if rows is None else rows
            if index is None and isinstance(self.y, (pd.Series, pd.DataFrame)):
                index = y.index
            if len(y) != rows:
                raise ValueError(f"X has {rows} rows, but y has {len(y)}")
        if rows is None:
            rows, index = count_nodes(self.hyperedges, self.graphs)
        description = self._description(features)
        has_edges = self.hyperedges is not None or self.graphs is not None
        options = _core.in_memory(features.tables(rows), has_edges)
        core = work.run(_core.load_dataset, work.call, description, options)
        labels = None
        if y is not None:
            truth, names, labels = encode(y, self.unlabelled)
            core.set_labels(truth, names, labels.multiclass)
        if index is not None and not index.equals(pd.RangeIndex(rows)):
            core.set_ids([str(name).encode(errors="replace").decode() for name in index])
        if self.groups is not None and not isinstance(self.groups, str):
            core.set_groups(group_numbers(self.groups))
        if self.split is not None and not isinstance(self.split, Mapping):
            lists = [rows_of(list(train), rows, index, "split") for train in self.split]
            if not lists:
                raise ValueError("split needs at least one list of training rows")
            core.set_train_rows([np.unique(train).tolist() for train in lists])
        add_edges(core, index, self.hyperedges, self.graphs)
        return Loaded(core, labels, index, features.layout())

    def load_for(self, model: _core.Model, layout: Layout, work: Work) -> Loaded:
        features = Features(self.X)
        rows, index = features.rows, features.index
        if rows is None:
            rows, index = count_nodes(self.hyperedges, None)
        description = describe(features.description(), "X")
        options = _core.in_memory(features.tables(rows, layout), self.hyperedges is not None)
        core = work.run(_core.load_for_model, work.call, model, description, options)
        add_edges(core, index, self.hyperedges, None)
        return Loaded(core, None, index, layout)

    def _description(self, features: Features) -> _core.Value:
        if not isinstance(self.types, Mapping | None):
            raise ValueError("types is a dict, such as {'dx': 'list'}")
        sets = named_sets(self.hyperedges, "").items()
        columns = {name: {"column": one} for name, one in sets if isinstance(one, str)}
        keys = {
            "types": features.types(self.types or {}) or None,
            "group": self.groups if isinstance(self.groups, str) else None,
            "hyperedges": columns or None,
            "split": self.split if isinstance(self.split, Mapping) else None,
        }
        return describe({**features.description(self.views), **keys}, "data")


@dataclass(frozen=True)
class OnDisk:
    description: _core.Value
    options: _core.LoadOptions

    def load(self, work: Work) -> Loaded:
        core = work.run(_core.load_dataset, work.call, self.description, self.options)
        labels = Labels.named(core.label_names, core.multiclass) if core.label_names else None
        return Loaded(core, labels, pd.Index(core.ids or range(core.rows)), {})

    def load_for(self, model: _core.Model, layout: Layout, work: Work) -> Loaded:
        core = work.run(_core.load_for_model, work.call, model, self.description, self.options)
        return Loaded(core, None, pd.Index(core.ids or range(core.rows)), layout)


class Dataset:
    """Rows with their labels and edges, for `study`, or for any function in place of `X`.

    The arguments are those of `Classifier` and its `fit`, and:

    Parameters
    ----------
    split : which rows train. A dict as in a data set file, such as {"test_fraction": 0.3} or
        {"folds": 5}, or a list of training rows for each repeat.
    name : what a study calls it.
    """

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        views: Mapping[str, Any] | None = None,
        types: Mapping[str, Any] | None = None,
        groups: Any = None,
        hyperedges: Any = None,
        graphs: Any = None,
        unlabelled: Any = None,
        split: Any = None,
        name: str = "data",
    ) -> None:
        self._open(InMemory(X, y, views, types, groups, hyperedges, graphs, unlabelled, split))
        self.name = name

    def _open(self, origin: InMemory | OnDisk) -> None:
        self._origin = origin
        self._loaded = origin.load(Work())
        self.name = self._loaded.core.name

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
        """The classes or the 0/1 labels of all rows, test rows included. NaN is unknown."""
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
        in any of hgl's formats.
    data_dir : where else to look for files; by default $HGL_DATA.
    keys : for a table, the other keys of a data set file, such as labels="drug_*" or
        class_="species".
    """
    folder = data_folder(data_dir)
    keys = {key.rstrip("_"): value for key, value in keys.items()}
    if isinstance(data, str) and not Path(data).is_file() and (SHIPPED / f"{data}.yaml").is_file():
        data = SHIPPED / f"{data}.yaml"
    if isinstance(data, Mapping):
        description = describe({**data, **keys}, "data")
    elif not os.fspath(data).lower().endswith((".yaml", ".yml")):
        description = describe({"train" if "test" in keys else "data": data, **keys}, "data")
    elif keys:
        raise ValueError(f"put {', '.join(keys)} in the data set file {os.fspath(data)}")
    else:
        description = _core.read_description(plain(data), folder)
    dataset = Dataset.__new__(Dataset)
    dataset._open(OnDisk(description, _core.on_disk(folder)))
    return dataset


def loaded(work: Work, X: Any, y: Any = None, **given: Any) -> Loaded:
    """From a function's arguments, where X may be a Dataset."""
    if not isinstance(X, Dataset):
        return InMemory(X, y, **given).load(work)
    if extra := [name for name, value in {"y": y, **given}.items() if value is not None]:
        raise ValueError(f"X is a Dataset, which has its own {', '.join(extra)}")
    return X._loaded
