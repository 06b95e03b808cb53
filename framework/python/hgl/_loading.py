"""Opening a saved model as the estimator that fits it."""

import json
import os
from pathlib import Path

from ._classifier import Classifier
from ._estimator import Model
from ._labels import Labels
from ._regressor import Regressor
from ._specs import typed
from ._values import Values
from ._work import Folder, Folders


def load(
    path: Folder, *, plugin_dirs: Folders = None, allow_code: bool = False
) -> Classifier | Regressor:
    """A fitted `Classifier` or `Regressor`, from the file of its `save` or of `hgl run --save`.

    The Python plugins that it names must be defined first. A model that holds a scikit-learn
    estimator needs `allow_code`, as that part is a pickle.
    """
    options = (plugin_dirs, allow_code)
    model = Model.load(Path(path).read_bytes(), os.fspath(path), options, allow_code)
    core, spec = model.core, model.core.spec()
    details = json.loads(core.details() or "{}")
    estimator: Classifier | Regressor
    labels: Labels | Values
    if core.continuous:
        estimator = Regressor(spec.yaml())
        labels = Values.named(core.label_names, details.get("single", True))
    else:
        estimator = Classifier(spec.yaml())
        labels = Labels.named(core.label_names, core.multiclass, details.get("dtype"))
        estimator._gives_probabilities = details.get(
            "probabilities", core.plan().gives_probabilities()
        )
    estimator.set_params(plugin_dirs=plugin_dirs, allow_code=allow_code)
    estimator.set_params(reading=details.get("reading"), unlabelled=details.get("unlabelled"))
    estimator._model = model
    estimator._describe(labels, details.get("layout", {}), spec, typed(core.results().tree()) or {})
    return estimator
