"""Specs and studies as Python objects, and a session that knows the Python plugins."""

import json
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from . import _core
from ._estimators import Estimators, is_estimator
from ._registry import Plugins, known_plugins
from ._work import Work, seed_of

#: The name of a shipped spec, a file, YAML text, a dict, or a scikit-learn estimator.
SpecLike = Any

MAX_DEPTH = 100


def plain(tree: Any, describe: Callable[[Any], Any] | None = None, depth: int = 0) -> Any:
    """As None, texts, lists and dicts. `describe` gives what stands for an estimator."""
    if depth > MAX_DEPTH:
        raise ValueError(f"the settings contain themselves, or are nested past {MAX_DEPTH} levels")
    if tree is None:
        return None
    if isinstance(tree, (bool, np.bool_)):
        return "true" if tree else "false"
    if isinstance(tree, (str, numbers.Real, os.PathLike)) or hasattr(tree, "isoformat"):
        return (os.fsdecode(tree) if isinstance(tree, os.PathLike) else str(tree)).encode().decode()
    if describe is not None and is_estimator(tree):
        return describe(tree)
    if hasattr(tree, "hgl_source"):
        return tree.hgl_source
    if isinstance(tree, Mapping):
        return {str(plain(key)): plain(item, describe, depth + 1) for key, item in tree.items()}
    if isinstance(tree, Iterable) and not isinstance(tree, (bytes, set, frozenset)):
        return [plain(item, describe, depth + 1) for item in tree]
    raise ValueError(f"settings hold numbers, texts, lists and dicts, but not {tree!r}")


def typed(tree: Any) -> Any:
    """The reverse of plain(): numbers and truth values get their types."""
    if isinstance(tree, dict):
        return {key: typed(item) for key, item in tree.items()}
    if isinstance(tree, list):
        return [typed(item) for item in tree]
    try:
        value = json.loads(tree)
    except (TypeError, ValueError):
        return tree
    return value if isinstance(value, (int, float)) else tree


def texts_in(tree: Any) -> set[str]:
    """The values of a resolved spec, among which are the components that it names."""
    if isinstance(tree, (dict, list)):
        return set().union(*map(texts_in, tree.values() if isinstance(tree, dict) else tree))
    return {tree}


class SpecWork(Work):
    """Work in which specs can name Python's plugins, and hold estimators."""

    def __init__(
        self,
        *options: Any,
        plugins: Plugins | None = None,
        trusts_pickles: bool = True,
    ) -> None:
        super().__init__(*options)
        self.plugins = {**known_plugins(), **(plugins or {})}
        for plugin in self.plugins.values():
            plugin.offer(self)
        self.estimators = Estimators()
        self.estimators.offer(self, trusts_pickles)

    def value(self, tree: Any, source: str) -> _core.Value:
        return _core.Value(plain(tree, self.estimators.describe), source)

    def spec(self, spec: SpecLike, overrides: Mapping[str, Any] | None = None) -> _core.Spec:
        if isinstance(spec, _core.Spec):
            made = spec
        elif isinstance(spec, (str, os.PathLike)):
            made = self.run(_core.named_spec, self.call, plain(spec))
        elif isinstance(spec, Mapping) or is_estimator(spec):
            tree = spec if isinstance(spec, Mapping) else {"method": spec}
            made = self.run(_core.spec_of, self.call, self.value(tree, "spec"))
        else:
            raise ValueError(f"a spec is a name, a path, a dict or an estimator, not {spec!r}")
        if not isinstance(overrides, Mapping | None):
            raise ValueError("overrides is a dict, such as {'method.gamma': 2}")
        for key, change in (overrides or {}).items():
            made = self.run(made.changed, plain(key), self.value(change, "overrides"))
        self.run(made.check)
        return made

    def start(self, spec: _core.Spec, random_state: Any) -> None:
        """Sets the seed: the user's, else the spec's, else 0."""
        seed = seed_of(random_state)
        self.call.seed((spec.seed() or 0) if seed is None else seed)
