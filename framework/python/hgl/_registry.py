"""The plugins that this process knows, and their way to other processes."""

import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import cloudpickle

from ._fingerprint import fingerprint, names_among
from ._work import Work


@dataclass(frozen=True)
class Plugin:
    """A function as a component. hgl/_plugins.py has a subclass for each kind."""

    kind: ClassVar[str]
    name: str
    function: Callable[..., Any]

    def __str__(self) -> str:
        return f"the {self.kind} '{self.name}'"

    def offer(self, work: Work) -> None:
        """Lets the specs of this work name it."""
        raise NotImplementedError


#: By kind and name, as in "the method 'hgnn'".
Plugins = dict[str, Plugin]

#: Those that this process defined, and those that came to it in a pickled Classifier.
DEFINED: Plugins = {}
RECEIVED: Plugins = {}


def known_plugins() -> Plugins:
    return {**RECEIVED, **DEFINED}


def needed(plugins: Plugins, names: Iterable[str]) -> Plugins:
    """Those of these names, and those that their code can name in `task.laplacian`."""
    names = set(names)
    functions = [(one.name, one.function) for one in plugins.values()]
    for one in plugins.values():
        if one.name in names and one.kind in ("method", "stage"):
            names |= names_among(one.function, functions)
    return {key: one for key, one in plugins.items() if one.name in names}


def fingerprints(plugins: Plugins) -> dict[str, str]:
    """By name, a text that changes with the code and options of a plugin and of all it needs."""
    own = {key: fingerprint(list(vars(one).values())) for key, one in plugins.items()}
    names = {one.name for one in plugins.values()}
    return {name: " ".join(sorted(own[key] for key in needed(plugins, [name]))) for name in names}


def packed(plugins: Plugins) -> dict[str, bytes]:
    """For another process. One that cannot be pickled is left out, as the spec may not use it."""
    packs = {}
    for key, plugin in plugins.items():
        try:
            packs[key] = cloudpickle.dumps(plugin)
        except (pickle.PicklingError, TypeError):
            continue
    return packs


def unpacked(packs: dict[str, bytes]) -> Plugins:
    plugins = {str(one): one for one in map(pickle.loads, packs.values())}
    RECEIVED.update(plugins)
    return plugins
