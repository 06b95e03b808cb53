"""What a spec's graph says about the rows, with or without labels."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, cast

import pandas as pd

from . import _core
from ._dataset import Loaded, loaded
from ._edge_sets import Rows, hyperedge_matrix, is_list, is_xgi
from ._plugins import Laplacian, defining
from ._specs import SpecLike, SpecWork
from ._task import laplacian_from
from ._work import Folders, whole_number


def prepare(
    X: Any,
    y: Any,
    spec: SpecLike,
    usual: Callable[[_core.Call], _core.Spec] = _core.explore_spec,
    *,
    overrides: Mapping[str, Any] | None = None,
    random_state: Any = None,
    n_jobs: int | None = None,
    plugin_dirs: Folders = None,
    allow_code: bool = False,
    progress: bool = True,
    **data: Any,
) -> tuple[SpecWork, _core.Spec, Loaded]:
    work = SpecWork(n_jobs, plugin_dirs, allow_code, progress)
    checked = work.spec(usual(work.call) if spec is None else spec, overrides)
    work.start(checked, random_state)
    return work, checked, loaded(work, X, y, **data)


def cluster(X: Any = None, count: int | None = None, *, spec: SpecLike = None, **more: Any) -> Any:
    """Each row's cluster, numbered from 0 by falling size. With no count, the spectrum picks one.

    The default spec joins the data's own edges and the neighbours in its scaled views. `more` takes
    the arguments of `Classifier` and its `fit`, such as `views`, `hyperedges` and `random_state`.
    """
    count = None if count is None else whole_number(count, "count", 1)
    work, checked, data = prepare(X, None, spec, **more)
    clusters = work.run(_core.cluster, work.call, checked, data.core, count)
    return clusters if data.index is None else pd.Series(clusters, data.index, name="cluster")


def embed(X: Any = None, dimensions: int = 2, *, spec: SpecLike = None, **more: Any) -> Any:
    """Coordinates, rows × dimensions, that keep joined rows close. See `cluster` for the rest."""
    dimensions = whole_number(dimensions, "dimensions", 1)
    work, checked, data = prepare(X, None, spec, **more)
    coordinates = work.run(_core.embed, work.call, checked, data.core, dimensions)
    return coordinates if data.index is None else pd.DataFrame(coordinates, data.index)


def suggest(
    X: Any = None,
    y: Any = None,
    count: int = 10,
    *,
    spec: SpecLike = None,
    picker: str | Mapping[str, Any] = "variance",
    **more: Any,
) -> Any:
    """The rows to label next, in order: a DataFrame of each one's number, `row`, and its `gain`.

    It has the rows' own index. `y` holds the labels so far, if any. See `cluster` for the rest.
    """
    count = whole_number(count, "count", 1)
    work, checked, data = prepare(X, y, spec, **more)
    chooser = work.value(picker, "picker")
    picks = work.run(_core.suggest, work.call, checked, data.core, count, chooser)
    rows = [row for row, _ in picks]
    return pd.DataFrame(picks, rows if data.index is None else data.index[rows], ["row", "gain"])


def complete(
    X: Any = None,
    sets: Any = None,
    top: int = 10,
    *,
    spec: SpecLike = None,
    score: bool = False,
    validate: int | None = None,
    **more: Any,
) -> Any:
    """The rows that belong with partial sets: a DataFrame of `set`, `rank`, `id` and `score`.

    Parameters
    ----------
    sets : a dict of lists of rows by name, or any form of `hyperedges`.
    score : judge each set as a whole hyperedge instead, and return a Series from 0 to 1.
    validate : a number of folds in which the data's own hyperedges are hidden. The metrics are in
        the result's `attrs["validation"]`, or with no `sets` are the result.

    See `cluster` for the rest.
    """
    top = whole_number(top, "top", 1)
    if sets is None and validate is None:
        raise ValueError("give the sets to complete, or validate= to only measure")
    lists: Any = more.get("hyperedges")
    if X is None and is_list(lists) and not hasattr(lists, "shape"):
        if not is_xgi(lists) and all(map(is_list, lists := list(lists))):
            nodes = pd.Index([node for one in lists for node in one]).unique()
            X = pd.DataFrame(index=range(nodes.max() + 1) if nodes.dtype.kind in "iu" else nodes)
            more["hyperedges"] = lists
    work, checked, data = prepare(X, None, spec, _core.complete_spec, **more)
    given = (work.call, checked, data.core)
    metrics = None
    if validate is not None:
        metrics = work.run(_core.validate_completion, *given, whole_number(validate, "validate", 2))
    if sets is None:
        return metrics
    rows = Rows(data.core.rows, data.core.ids or data.index, "sets")
    sides = hyperedge_matrix(list(sets.values()) if isinstance(sets, Mapping) else sets, rows)[0]
    members = sum(sides[1:], sides[0]).tolil().rows.tolist()
    names = pd.Index(list(sets) if isinstance(sets, Mapping) else range(len(members)), name="set")
    if score:
        result = pd.Series(work.run(_core.score_sets, *given, members), names, name="score")
    else:
        lines = work.run(_core.complete, *given, members, top)
        result = pd.DataFrame(lines, columns=["set", "rank", "id", "score"])
        result["set"] = names[result["set"].tolist()]
        if data.index is not None:
            result["id"] = data.index[result["id"].tolist()]
    if metrics:
        result.attrs["validation"] = metrics
    return result


def laplacian(
    X: Any = None, y: Any = None, *, spec: SpecLike = None, operator: bool = False, **more: Any
) -> Any:
    """The weighted sum of the Laplacians of a spec's terms on the rows, averaged over views.

    It is a sparse array, in which a hyperedge of m rows takes m² entries. With `operator` it is a
    SciPy LinearOperator, in which it takes m. See `cluster` for the rest.

    As `@hgl.laplacian("name")` it makes a function a Laplacian, which a term can name. That takes
    `Edges` and parameters as for `edges`. It returns a symmetric positive semi-definite matrix, or
    a pair of such a LinearOperator and its diagonal.
    """
    if isinstance(X, str) or inspect.isfunction(X):
        return defining(Laplacian, cast(str, X))
    work, checked, data = prepare(X, y, spec, **more)
    pairs, factor = work.run(_core.laplacian, work.call, checked, data.core)
    return laplacian_from(pairs, factor, operator)
