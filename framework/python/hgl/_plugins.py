"""Edge sources, methods, stages, Laplacians and metrics written in Python."""

import inspect
import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeVar

import numpy as np

from . import _core, _results
from ._edge_sets import Rows, graph_matrix, hyperedge_matrix, hyperedges_from, is_graph
from ._registry import DEFINED, Plugin
from ._signature import call, declaration, parameters_of
from ._task import Edges, Judged, Task, targets
from ._work import Host, Work

Function = TypeVar("Function", bound=Callable[..., Any])
Settings = dict[str, Any]

AXES = ("instances", "labels", "views")
#: The columns of a study's results that are no metrics.
RESULT_COLUMNS = ("dataset", "method", "repeat", "fold", "scores", "seconds")


@dataclass(frozen=True)
class EdgeSource(Plugin):
    kind = "edge source"
    axis: str
    per_view: bool
    uses_labels: bool

    def offer(self, work: Work) -> None:
        options = (AXES.index(self.axis), self.per_view, self.uses_labels)
        _core.add_edge_source(work.call, declaration(self), work.host.watched(self.build), *options)

    def build(self, settings: Settings, core: _core.Task, view: int, seed: int) -> Any:
        task = Task(core, seed, sees_labels=self.uses_labels, view=view if self.per_view else None)
        made = call(self, task, settings)
        if inspect.isgenerator(made):
            made = list(made)
        nodes = task.rows
        if self.axis != "instances":
            nodes = len(task.label_names if self.axis == "labels" else task.views)
        rows = Rows(nodes, None, f"the result of {self}")
        if is_graph(made, nodes):
            return graph_matrix(made, rows)
        return hyperedge_matrix(made, rows)


@dataclass(frozen=True)
class Method(Plugin):
    kind = "method"
    probabilities: bool | None
    uses_edges: bool
    takes_values: bool

    def offer(self, work: Work) -> None:
        traits = {"uses_edges": self.uses_edges, "takes_values": self.takes_values}
        declared = declaration(self, gives_probabilities=bool(self.probabilities), **traits)
        _core.add_method(work.call, declared, work.host.watched(self.fit))

    def fit(self, settings: Settings, core: _core.Task, seed: int, laplacian: Any, _: None) -> Any:
        made = call(self, Task(core, seed, laplacian=laplacian), settings)
        labels = core.labels()
        scores = _results.read_scores(made, labels.shape, self)
        if self.probabilities:
            chances = _results.read_probabilities(scores, core.multiclass, self)
            return 2 * chances - 1, chances
        if self.probabilities is None and not (core.multiclass or core.continuous):
            if labels.sum() < 0 and (scores > 0).any() and not (scores < 0).any():
                raise ValueError(
                    f"no score of {self} is below 0, which parts no from yes; define it with "
                    "probabilities=True if they are probabilities, or with probabilities=False "
                    "to keep them as they are"
                )
        return scores, None


@dataclass(frozen=True)
class Stage(Plugin):
    kind = "stage"
    uses_labels: bool
    uses_edges: bool

    def offer(self, work: Work) -> None:
        declared = declaration(self, uses_edges=self.uses_edges)
        _core.add_stage(work.call, declared, work.host.watched(self.apply), self.uses_labels)

    def apply(
        self, settings: Settings, core: _core.Task, seed: int, laplacian: Any, before: Settings
    ) -> Any:
        """`before` has the views that it made in the fit, if new rows have joined the task."""
        fitted = next((X.shape[0] for X in before.values()), core.rows)
        task = Task(core, seed, sees_labels=self.uses_labels, fitted=fitted, laplacian=laplacian)
        views = _results.read_views(call(self, task, settings), task.rows, self)
        if before:
            _results.check_same_columns(before, {name: X for name, X, _ in views}, self)
        return views


@dataclass(frozen=True)
class Laplacian(Plugin):
    kind = "Laplacian"

    def offer(self, work: Work) -> None:
        build = work.host.watched(partial(self.build, work.host))
        _core.add_laplacian(work.call, declaration(self), build)

    def build(self, host: Host, settings: Settings, *parts: Any) -> Any:
        graph, arcs, hyperedges, factor, degrees = parts
        edges = Edges(graph, arcs, hyperedges_from(*hyperedges), factor.T, degrees.ravel())
        made, diagonal = _results.read_laplacian(call(self, edges, settings), len(degrees), self)
        if diagonal is None:
            return made, None
        return host.watched(lambda x: np.ascontiguousarray(made @ x, float)), diagonal


@dataclass(frozen=True)
class Metric(Plugin):
    kind = "metric"
    higher_is_better: bool
    needs_probabilities: bool
    takes_values: bool

    def offer(self, work: Work) -> None:
        if self.name in RESULT_COLUMNS or not self.name.isidentifier():
            raise ValueError(
                f"{self} names a column of a study's results, so it needs one word that is none "
                f"of {', '.join(RESULT_COLUMNS)}"
            )
        for parameter in parameters_of(self):
            if parameter.default is inspect.Parameter.empty:
                raise ValueError(f"no spec sets '{parameter.name}' of {self}, so give it a default")
        declared = declaration(self, takes_values=self.takes_values)
        options = (self.higher_is_better, self.needs_probabilities)
        _core.add_metric(work.call, declared, work.host.watched(self.measure), *options)

    def measure(
        self, settings: Settings, y: Any, scores: Any, chosen: Any, chances: Any, multiclass: bool
    ) -> float:
        chosen = None if self.takes_values or chosen is None else chosen > 0
        judged = Judged(targets(y, self.takes_values), scores, chosen, chances, multiclass)
        figure = call(self, judged, settings)
        if figure is not None and not isinstance(figure, numbers.Real):
            raise ValueError(f"{self} must return a number or None, not a {type(figure).__name__}")
        return math.nan if figure is None else float(figure)


def defining(kind: type[Plugin], name: str, *options: Any) -> Callable[[Function], Function]:
    if not isinstance(name, str) or not name:
        raise ValueError(f'the {kind.kind} needs a name: end the decorator with ("its_name")')

    def define(function: Function) -> Function:
        plugin = kind(name, function, *options)
        plugin.offer(Work())  # Refuses a name or a parameter that is taken.
        DEFINED[str(plugin)] = plugin
        setattr(function, "hgl_source", name)
        return function

    return define


def edges(
    name: str,
    *,
    axis: Literal["instances", "labels", "views"] = "instances",
    per_view: bool = False,
    uses_labels: bool = True,
) -> Callable[[Function], Function]:
    """Makes a function an edge source, which any spec can name.

    The function takes a `Task`, and then its parameters: each an int, float, bool, str, Literal or
    list[str]. It returns hyperedges, as lists of rows or `Hyperedges`, or a graph, as a square
    matrix of weights. To score new rows, it is called with the fitted rows followed by the new.

    Parameters
    ----------
    name : what specs call it. Defining a name again replaces the function.
    axis : what its nodes are.
    per_view : whether it is called once for each view.
    uses_labels : whether it reads `task.y`. If not, the folds of a tuning share its result.
    """
    if axis not in AXES:
        raise ValueError(f"axis must be one of {', '.join(AXES)}, not {axis!r}")
    return defining(EdgeSource, name, axis, bool(per_view), bool(uses_labels))


def method(
    name: str,
    *,
    probabilities: bool | None = None,
    uses_edges: bool = True,
    takes_values: bool = False,
) -> Callable[[Function], Function]:
    """Makes a function a method, which any spec can name. Parameters are as for `edges`.

    The function takes a `Task` and returns scores, rows × labels, with 0 between no and yes. A row
    of NaN is unreached. To score new rows, it is called with the fitted rows followed by the new.

    Parameters
    ----------
    probabilities : whether it returns those instead. If this is left out, scores of several labels
        a row are refused when none is negative.
    uses_edges : whether it reads the data's edges. If not, it gets none, and new rows need none.
    takes_values : whether `task.y` may hold real numbers.
    """
    return defining(Method, name, probabilities, bool(uses_edges), bool(takes_values))


def stage(
    name: str, *, uses_labels: bool = True, uses_edges: bool = True
) -> Callable[[Function], Function]:
    """Makes a function a stage, for a method's `stages`. See `edges` and `method` for the rest.

    The function takes a `Task` and returns the views that replace its own: a matrix with a line for
    each row, or a dict of them. A row of NaN lacks the view. To score new rows, it is called with
    the `task.fitted` rows followed by the new, and its columns must keep their meaning.
    """
    return defining(Stage, name, bool(uses_labels), bool(uses_edges))


def metric(
    name: str,
    *,
    higher_is_better: bool = True,
    needs_probabilities: bool = False,
    takes_values: bool = False,
) -> Callable[[Function], Function]:
    """Makes a function a metric, which reports and studies list, and `tune.metric` can name.

    The function takes a `Judged`, and returns a number, or None where it is undefined.

    Parameters
    ----------
    needs_probabilities : whether it is left out for a spec that gives none.
    takes_values : whether it judges real numbers, and not labels and classes.
    """
    options = (higher_is_better, needs_probabilities, takes_values)
    return defining(Metric, name, *map(bool, options))
