"""Studies, with their results as DataFrames."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from . import _core
from ._dataset import Dataset
from ._estimator import Estimator
from ._estimators import is_estimator
from ._page import framed
from ._registry import fingerprints
from ._specs import SpecWork, plain
from ._work import Folder, Folders, data_folder, seed_of, warn


@dataclass(frozen=True, repr=False, eq=False)
class StudyResult:
    """A finished study. A notebook shows its report, and a terminal its main tables.

    Attributes
    ----------
    results : a DataFrame of results.csv, with the metrics of every run.
    tests : a DataFrame of tests.csv, with the paired tests between methods.
    html : the report, as one page.
    overview : the main tables, as text.
    folder : where the runs, tables and figures are, or None if they were not kept.
    ran, reused : how many runs were done now, and how many were found in the folder.
    """

    results: Any
    tests: Any
    html: str
    overview: str
    folder: Path | None
    ran: int
    reused: int

    def __repr__(self) -> str:
        return self.overview

    def _repr_html_(self) -> str:
        return framed(self.html, "Study report")


def read_table(file: Path) -> Any:
    # A method may well be called "None" or "1".
    names = dict.fromkeys(("dataset", "method", "method_a", "method_b"), str)
    return pd.read_csv(file, dtype=names, keep_default_na=False, na_values=[""])


def named_data(data: Any, unlabelled: Any) -> dict[str, Any]:
    """By name, from one data set, a list of them or a dict of them."""
    if isinstance(data, Mapping):
        return {str(name): as_dataset(one, unlabelled) for name, one in data.items()}
    sets = [as_dataset(one, unlabelled) for one in (data if isinstance(data, list) else [data])]
    named = {one.name: one for one in sets}
    if len(named) < len(sets):
        raise ValueError("two data sets have the same name; give each its own with name=")
    return named


def as_dataset(data: Any, unlabelled: Any) -> Dataset:
    if isinstance(data, tuple) and len(data) == 2:
        return Dataset(*data, unlabelled=unlabelled, split={"folds": 5})
    if not isinstance(data, Dataset):
        raise ValueError("data in memory is an hgl.Dataset or a pair (X, y), or a dict of those")
    if unlabelled is not None and getattr(data._origin, "unlabelled", None) != unlabelled:
        raise ValueError(f"give unlabelled={unlabelled!r} to the Dataset, and not to a method")
    return data


def unlabelled_in(study: Any) -> Any:
    """All methods see the same labels, so what one of them calls unlabelled holds for all."""
    methods = study.get("methods") if isinstance(study, Mapping) else None
    given = methods.values() if isinstance(methods, Mapping) else ()
    marks = [one.unlabelled for one in given if isinstance(one, Estimator)]
    marks = [mark for mark in marks if mark is not None]
    if any(mark != marks[0] for mark in marks):
        raise ValueError(f"the methods of a study share their labels, but unlabelled= is {marks}")
    return marks[0] if marks else None


def as_spec(method: Any, work: SpecWork) -> Any:
    if isinstance(method, Estimator):  # As an estimator, it would not see the unlabelled rows.
        if method.views or method.types or method.reading:
            raise ValueError("in a study, views, types and reading belong to the Dataset")
        return work.spec(method.spec, method._changes()).tree().tree()
    return {"method": method} if is_estimator(method) else method


def with_names(tree: Mapping[str, Any], data: dict[str, Dataset], work: SpecWork) -> dict[str, Any]:
    """Names take the place of Dataset objects, which join `data`, and specs that of estimators."""
    unlabelled = unlabelled_in(tree)

    def name_of(one: Any) -> Any:
        if not isinstance(one, Dataset):
            return one
        if data.setdefault(one.name, as_dataset(one, unlabelled)) is not one:
            raise ValueError(f"two data sets are called {one.name!r}; give each its own name=")
        return one.name

    tree = {"hgl": _core.format_version, **tree}
    sets, methods = tree.get("datasets"), tree.get("methods")
    if isinstance(sets, (list, tuple, Dataset)):
        tree["datasets"] = [name_of(one) for one in ([sets] if isinstance(sets, Dataset) else sets)]
    elif isinstance(sets, Mapping):
        given = {name: one for name, one in sets.items() if isinstance(one, (Dataset, tuple))}
        data.update(named_data(given, unlabelled))
        tree["datasets"] = {name: name if name in given else one for name, one in sets.items()}
    if isinstance(methods, Mapping):
        tree["methods"] = {name: as_spec(method, work) for name, method in methods.items()}
    elif isinstance(methods, (list, tuple)) and any(map(is_estimator, methods)):
        raise ValueError(
            "estimators need names, so make `methods` a dict, as in {'forest': forest}"
        )
    return tree


def study(
    study: Folder | Mapping[str, Any],
    data: Any = None,
    *,
    out: Folder | None = None,
    random_state: Any = None,
    n_jobs: int | None = None,
    data_dir: Folder | None = None,
    plugin_dirs: Folders = None,
    allow_code: bool = False,
    progress: bool = True,
) -> StudyResult:
    """Compares methods on the same splits, as `hgl study` does.

    Parameters
    ----------
    study : a study's file, the name of a shipped one, or a dict of what a file would hold. In a
        dict, a method may be hgl's or any other estimator, and a data set a `Dataset`.
    data : data in memory: a `Dataset`, a pair (X, y) for five folds, or a dict of those by name.
        `datasets` may name them, and a study without that key uses them all.
    out : the folder for runs and results. Runs that are there already are not done again. By
        default nothing is kept.
    data_dir : where else to look for data files; by default $HGL_DATA.

    The other arguments are those of `Classifier`. If Python code raises an exception in a run, the
    other runs are still done and kept, and then it is raised again.
    """
    work = SpecWork(n_jobs, plugin_dirs, allow_code, progress)
    in_memory = {} if data is None else named_data(data, unlabelled_in(study))
    if isinstance(study, Mapping):
        file = work.value(with_names(study, in_memory, work), "study")
    elif isinstance(study, (str, os.PathLike)):
        file = _core.read_study(plain(study))
    else:
        raise ValueError(f"a study is a name, a path or a dict, not {study!r}")
    sets = {name: dataset._loaded.core for name, dataset in in_memory.items()}
    work.estimators.labels += filter(None, (one._loaded.labels for one in in_memory.values()))
    code = fingerprints(work.plugins)
    with tempfile.TemporaryDirectory(prefix="hgl-") as scratch:
        folder = Path(scratch if out is None else out)
        settings = (str(folder), data_folder(data_dir), sets, code, seed_of(random_state))
        overview, ran, reused, failures = work.run(_core.study, work.call, file, *settings)
        for failure in failures:
            warn(f"a run failed: {failure}")
        return StudyResult(
            read_table(folder / "results.csv"),
            read_table(folder / "tests.csv"),
            (folder / "report.html").read_text("utf-8"),
            overview,
            None if out is None else folder,
            ran,
            reused,
        )
