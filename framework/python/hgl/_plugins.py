"""Edge sources written in Python."""

import inspect
import pickle
import types
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

import cloudpickle
import numpy as np

from . import _core
from ._edge_sets import Hyperedges, Rows, graph_matrix, hyperedge_matrix, is_graph, read_hyperedges
from ._tables import with_missing_rows
from ._work import Work

Function = TypeVar("Function", bound=Callable[..., Any])

AXES = ("instances", "labels", "views")
TYPE_NAMES = {int: "integer", float: "number", bool: "flag", str: "text"}
READERS: dict[str, Callable[[Any], Any]] = {
    "integer": int,
    "number": float,
    "flag": lambda text: text == "true",
}


class Task:
    """What an edge source sees. Features have passed the spec's transforms, and are read-only.

    Attributes
    ----------
    rows : the number of rows.
    label_names : the names of the columns of `y`.
    view : for a source with `per_view`, the name of the view whose edges are wanted.
    random : a NumPy generator that follows the run's seed.
    """

    def __init__(self, task: _core.Task, view: int | None, seed: int, sees_labels: bool) -> None:
        self._task = task
        self._sees_labels = sees_labels
        self.rows: int = task.rows
        self.label_names: list[str] = task.label_names
        self.view: str | None = None if view is None else list(self.views)[view]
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
            raise ValueError("an edge source with uses_labels=False cannot read task.y")
        labels = self._task.labels()
        return np.where(labels == 0, np.nan, labels > 0)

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


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    default: Any
    choices: tuple[Any, ...]

    @classmethod
    def of(cls, given: inspect.Parameter, hint: Any) -> "Parameter":
        if typing.get_origin(hint) in (typing.Union, types.UnionType):
            options = set(typing.get_args(hint)) - {type(None)}
            hint = options.pop() if len(options) == 1 else hint
        kind = TYPE_NAMES.get(hint)
        choices: tuple[Any, ...] = ()
        if typing.get_origin(hint) is Literal:
            kind, choices = "choice", typing.get_args(hint)
        elif typing.get_origin(hint) in (list, Sequence) and typing.get_args(hint) == (str,):
            kind = "texts"
        if kind is None or given.kind not in (given.POSITIONAL_OR_KEYWORD, given.KEYWORD_ONLY):
            raise ValueError(
                f"the parameter '{given}' must be an int, float, bool, str, Literal or list[str]"
            )
        return cls(given.name, kind, given.default, choices)

    def declared(self) -> tuple[str, str, _core.Value, bool, list[str]]:
        required = self.default is inspect.Parameter.empty
        fallback: Any = None
        if not required and self.default is not None:
            fallback = list(self.default) if self.kind == "texts" else spelled(self.default)
        choices = [spelled(choice) for choice in self.choices]
        return self.name, self.kind, _core.Value(fallback, ""), required, choices

    def read(self, text: Any) -> Any:
        if self.kind == "choice":
            return next(choice for choice in self.choices if spelled(choice) == text)
        return READERS.get(self.kind, lambda same: same)(text)


def spelled(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class EdgeSource:
    name: str
    function: Callable[..., Any]
    axis: str
    per_view: bool
    uses_labels: bool

    def parameters(self) -> list[Parameter]:
        given = list(inspect.signature(self.function).parameters.values())
        if not given:
            raise ValueError(f"the edge source '{self.name}' must take the task first")
        hints = inspect.get_annotations(self.function)
        namespace = getattr(inspect.unwrap(self.function), "__globals__", {})
        # Those of the task and the result are not evaluated: they may name what is not imported.
        wanted = {one.name: hints.get(one.name, type(one.default)) for one in given[1:]}
        hints = typing.get_type_hints(types.SimpleNamespace(__annotations__=wanted), namespace)
        return [Parameter.of(one, hints[one.name]) for one in given[1:]]

    def offer(self, work: Work) -> None:
        _core.add_edge_source(
            work.call,
            self.name,
            (inspect.getdoc(self.function) or "").partition("\n")[0],
            [parameter.declared() for parameter in self.parameters()],
            AXES.index(self.axis),
            self.per_view,
            self.uses_labels,
            work.host.watched(self.build),
        )

    def build(self, core: _core.Task, view: int, seed: int, settings: dict[str, Any]) -> Any:
        task = Task(core, view if self.per_view else None, seed, self.uses_labels)
        values = {p.name: p.read(settings[p.name]) for p in self.parameters() if p.name in settings}
        made = self.function(task, **values)
        if inspect.isgenerator(made):
            made = list(made)
        nodes = task.rows
        if self.axis != "instances":
            nodes = len(task.label_names if self.axis == "labels" else task.views)
        rows = Rows(nodes, None, f"the result of the edge source '{self.name}'")
        if is_graph(made, nodes):
            return graph_matrix(made, rows)
        return hyperedge_matrix(made, rows)


#: Those that this process defined, and those that came to it in a pickled Classifier.
DEFINED: dict[str, EdgeSource] = {}
RECEIVED: dict[str, EdgeSource] = {}


def known_sources() -> dict[str, EdgeSource]:
    return {**RECEIVED, **DEFINED}


def packed(sources: dict[str, EdgeSource]) -> dict[str, bytes]:
    """For another process. One that cannot be pickled is left out, as the spec may not use it."""
    packs = {}
    for name, source in sources.items():
        try:
            packs[name] = cloudpickle.dumps(source)
        except (pickle.PicklingError, TypeError):
            continue
    return packs


def unpacked(packs: dict[str, bytes]) -> dict[str, EdgeSource]:
    sources = {name: pickle.loads(pack) for name, pack in packs.items()}
    RECEIVED.update(sources)
    return sources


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
    if not isinstance(name, str) or not name:
        raise ValueError('an edge source needs a name, as in @hgl.edges("same_decade")')
    if axis not in AXES:
        raise ValueError(f"axis must be one of {', '.join(AXES)}, not {axis!r}")

    def register(function: Function) -> Function:
        source = EdgeSource(name, function, axis, bool(per_view), bool(uses_labels))
        source.offer(Work())  # Refuses a name or a parameter that is taken.
        DEFINED[name] = source
        setattr(function, "hgl_source", name)
        return function

    return register
