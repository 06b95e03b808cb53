"""Learning on hypergraphs: scikit-learn estimators, studies, and plugins written in Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._classifier import Classifier
    from ._dataset import Dataset, load_dataset
    from ._edge_sets import Directed, Hyperedges
    from ._explore import cluster, complete, embed, laplacian, suggest
    from ._loading import load
    from ._page import Report
    from ._plugins import edges, method, metric, stage
    from ._regressor import Regressor
    from ._signature import Terms
    from ._study import StudyResult, study
    from ._tables import Similarity
    from ._task import Edges, Judged, Task
    from ._work import HglWarning

    __version__: str

__all__ = [
    "Classifier",
    "Dataset",
    "Directed",
    "Edges",
    "HglWarning",
    "Hyperedges",
    "Judged",
    "Regressor",
    "Report",
    "Similarity",
    "StudyResult",
    "Task",
    "Terms",
    "cluster",
    "complete",
    "edges",
    "embed",
    "laplacian",
    "load",
    "load_dataset",
    "method",
    "metric",
    "stage",
    "study",
    "suggest",
]

# Imported on first use, so that the `hgl` command does not wait for scikit-learn.
_MODULES = (
    "_work _tables _edge_sets _task _signature _plugins _dataset _explore _classifier "
    "_page _regressor _loading _study"
).split()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("._core", __name__).version
        for module in _MODULES if name in __all__ else ():
            if found := getattr(import_module("." + module, __name__), name, None):
                return found
        raise AttributeError(f"module 'hgl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
