"""What a plugin's function is given: a task, a term's edges, or the rows to judge."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse.linalg import aslinearoperator

from . import _core
from ._edge_sets import Hyperedges, read_hyperedges
from ._specs import plain
from ._tables import with_missing_rows

OWN_EDGES = {"edges": {"edges": [{"type": "given", "otherwise": "knn"}]}}


def targets(cells: Any, are_values: bool) -> Any:
    return cells if are_values else np.where(cells == 0, np.nan, cells > 0)


def laplacian_from(pairs: Any, factor: Any, operator: bool) -> Any:
    if operator:
        return aslinearoperator(pairs) - aslinearoperator(factor.T) @ aslinearoperator(factor)
    return (pairs - factor.T @ factor).tocsr()


class Task:
    """What a method, stage or edge source sees. Features have passed the spec's transforms, and
    are read-only.

    Attributes
    ----------
    rows : the number of rows, labelled or not.
    label_names : the names of the columns of `y`.
    multiclass : whether each row has exactly one label.
    view : for an edge source with `per_view`, the name of the view whose edges are wanted.
    fitted : for a stage, the number of rows of the fit. Any new rows follow them.
    random : a NumPy generator that follows the run's seed.
    """

    def __init__(
        self,
        task: _core.Task,
        seed: int,
        *,
        sees_labels: bool = True,
        view: int | None = None,
        fitted: int | None = None,
        laplacian: Callable[[_core.Value], tuple[Any, Any]] | None = None,
    ) -> None:
        self._task = task
        self._sees_labels = sees_labels
        self._laplacian = laplacian
        self.rows: int = task.rows
        self.label_names: list[str] = task.label_names
        self.multiclass: bool = task.multiclass
        self.view: str | None = None if view is None else list(self.views)[view]
        self.fitted = fitted
        self.random: Any = np.random.default_rng(seed)

    @cached_property
    def views(self) -> dict[str, Any]:
        """Each view as an array or a sparse array, with NaN in the rows that lack it."""
        return {name: with_missing_rows(X, missing) for name, X, missing in self._task.views()}

    @cached_property
    def X(self) -> Any:
        """The views side by side, with means where one is missing. With `per_view`, that view."""
        return self._task.joined() if self.view is None else self.views[self.view]

    @cached_property
    def y(self) -> Any:
        """rows × labels: 1, 0, or NaN where the label is unknown or held out."""
        if not self._sees_labels:
            raise ValueError("a function with uses_labels=False cannot read task.y")
        return targets(self._task.labels(), self._task.continuous)

    @cached_property
    def hyperedges(self) -> dict[str, Hyperedges]:
        """The hyperedges that came with the data, by the name of their set."""
        return read_hyperedges(self._task)

    @cached_property
    def graphs(self) -> dict[str, Any]:
        """The graphs that came with the data, as sparse arrays of weights."""
        return self._task.graphs()

    @cached_property
    def arcs(self) -> dict[str, Any]:
        """The same graphs, with each directed edge only from its row to its column."""
        return self._task.arcs()

    def laplacian(self, terms: Mapping[str, Any] | None = None, operator: bool = False) -> Any:
        """The weighted sum of the terms' Laplacians, averaged over views, as `hgl.laplacian`.

        `terms` is as in a spec: {"near": {"edges": ["knn"]}}. By default it is the normalized
        Laplacian of the data's own edges, or of `knn` if it has none.
        """
        if self._laplacian is None:
            raise ValueError("only methods and stages can call task.laplacian()")
        given = _core.Value(plain(OWN_EDGES if terms is None else terms), "task.laplacian()")
        return laplacian_from(*self._laplacian(given), operator)


@dataclass(frozen=True, eq=False)
class Edges:
    """What a Laplacian sees: the union of a term's edges, with their sources' weights applied.

    Attributes
    ----------
    graph : the simple edges, as a square sparse array of weights.
    arcs : the same, with each directed edge only from its row to its column.
    hyperedges : with nodes × hyperedges sparse arrays as `members`, and any `tails` and `heads`.
    factor : B, nodes × hyperedges, such that the affinities are W = graph + B Bᵀ.
    degrees : the diagonal of D, which sums the sizes of the affinities.
    """

    graph: Any
    arcs: Any
    hyperedges: Hyperedges
    factor: Any
    degrees: Any

    @cached_property
    def affinity(self) -> Any:
        """W as a sparse array, in which a hyperedge of m nodes takes m² entries."""
        return (self.graph + self.factor @ self.factor.T).tocsr()


@dataclass(frozen=True, eq=False)
class Judged:
    """What a metric sees. The arrays are rows × labels, and each row has some known truth.

    Attributes
    ----------
    y : the truth: 1, 0, or NaN where it is unknown.
    scores : on the ±1 scale.
    predictions : True for each label that was chosen; None for real values.
    probabilities : None if the spec gives none.
    multiclass : whether each row has exactly one label.
    """

    y: Any
    scores: Any
    predictions: Any
    probabilities: Any
    multiclass: bool
