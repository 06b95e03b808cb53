"""A text that changes with Python code and all that it uses, so that a study reruns an edit."""

import contextlib
import functools
import hashlib
import inspect
import pickle
import sys
import uuid
from types import CodeType
from typing import Any

import joblib


def fingerprint(thing: Any) -> str:
    return hashlib.sha256(repr(outline(thing, {})).encode()).hexdigest()[:16]


def names_among(thing: Any, named: list[tuple[str, Any]]) -> set[str]:
    """The names that the code spells, or whose objects it uses."""
    seen: dict[int, tuple[int, Any]] = {}
    text = repr(outline(thing, seen))
    return {name for name, one in named if repr(name) in text or id(one) in seen}


def release_of(module: Any) -> str | None:
    """The version of the package that has this module; None for the user's own code."""
    package = str(module).partition(".")[0]
    if package in sys.stdlib_module_names and package != "__main__":
        return "Python"
    return getattr(sys.modules.get(package), "__version__", None)


def outline(thing: Any, seen: dict[int, tuple[int, Any]]) -> Any:
    if thing is None or type(thing) in (bool, int, float, str, bytes):
        return thing
    if isinstance(thing, tuple):
        return [outline(item, seen) for item in thing]
    if isinstance(thing, (set, frozenset)):
        return sorted(map(fingerprint, thing))
    if id(thing) in seen:
        return "as number", seen[id(thing)][0]
    seen[id(thing)] = (len(seen), thing)  # It is kept, so that nothing else gets its id.
    return outline(parts_of(thing), seen)


def parts_of(thing: Any) -> Any:
    if isinstance(thing, (list, dict)):
        return tuple(thing.items() if isinstance(thing, dict) else thing)
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_names, thing.co_consts
    if isinstance(thing, functools.partial):
        return thing.func, thing.args, thing.keywords
    if isinstance(thing, property):
        return thing.fget
    if inspect.ismodule(thing):
        return thing.__name__, release_of(thing.__name__)
    if inspect.ismethod(thing):
        return thing.__func__, thing.__self__
    if inspect.isfunction(thing) or inspect.isclass(thing):
        return parts_of_code(thing)
    if hasattr(thing, "__wrapped__"):
        return thing.__wrapped__
    # Pickle knows a function or a class by its name alone, so what may hold one is opened.
    if hasattr(thing, "__dict__"):
        if hasattr(thing, "get_params") or release_of(type(thing).__module__) is None:
            return type(thing), vars(thing)
    try:
        return type(thing), joblib.hash(thing)
    except (pickle.PicklingError, TypeError, AttributeError):
        return uuid.uuid4().hex  # What cannot be read is never the same as anything else.


def parts_of_code(thing: Any) -> Any:
    """A released package goes by its version. Other code is read, with the values that it uses."""
    used = []
    for cell in getattr(thing, "__closure__", None) or ():
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            used.append(cell.cell_contents)
    if release := release_of(thing.__module__):
        is_made = "<locals>" in thing.__qualname__ or hasattr(thing, "__wrapped__")
        return thing.__module__, thing.__qualname__, release, used if is_made else None
    if inspect.isclass(thing):
        own = {
            name: item
            for name, item in vars(thing).items()
            if inspect.isfunction(item) or not name.startswith(("__", "_abc_", "set_"))
        }
        return thing.__qualname__, own, thing.__bases__
    names = sorted(names_in(thing.__code__))
    used += [thing.__globals__.get(name) for name in names]
    for module in [one for one in used if inspect.ismodule(one) and not release_of(one.__name__)]:
        used += [vars(module).get(name) for name in names]
    return thing.__code__, thing.__defaults__, thing.__kwdefaults__, used


def names_in(code: CodeType) -> set[str]:
    inner = [names_in(item) for item in code.co_consts if isinstance(item, CodeType)]
    return set(code.co_names).union(*inner)
