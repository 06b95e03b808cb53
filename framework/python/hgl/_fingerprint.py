"""A text that changes with Python code and its settings, so that a study reruns what was edited."""

import contextlib
import functools
import hashlib
import inspect
import pickle
import sys
from types import CodeType
from typing import Any

import joblib
import numpy as np
import pandas as pd
from scipy import sparse

# Lists and dicts that a function refers to are left out: it may use them to count or to cache.
SETTLED = (int, float, str, bytes, tuple, np.ndarray, np.generic, pd.DataFrame, pd.Series)


def fingerprint(thing: Any) -> str:
    return hashlib.sha256(repr(outline(thing, set())).encode()).hexdigest()[:16]


def outline(thing: Any, seen: set[int]) -> Any:
    if isinstance(thing, (list, tuple)):
        return [outline(item, seen) for item in thing]
    if isinstance(thing, (dict, frozenset)):
        items = thing.items() if isinstance(thing, dict) else thing
        return sorted(repr(outline(item, seen)) for item in items)
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_names, outline(thing.co_consts, seen)
    if isinstance(thing, functools.partial):
        return outline([thing.func, thing.args, thing.keywords], seen)
    if hasattr(thing, "cache_info"):
        return outline(thing.__wrapped__, seen)
    if inspect.isfunction(thing) or inspect.isclass(thing):
        return outline_of_code(thing, seen)
    if hasattr(thing, "get_params"):
        return outline(type(thing), seen), outline(thing.get_params(deep=False), seen)
    try:
        return joblib.hash(thing)
    except (pickle.PicklingError, TypeError):
        return repr(thing)


def outline_of_code(thing: Any, seen: set[int]) -> Any:
    """A released package goes by its version. Other code is read, with the values that it uses."""
    package = sys.modules.get(str(thing.__module__).partition(".")[0])
    version = getattr(package, "__version__", None)
    if version is not None or id(thing) in seen:
        return thing.__qualname__, version
    seen.add(id(thing))
    if inspect.isclass(thing):
        methods = [item for item in vars(thing).values() if inspect.isfunction(item)]
        return thing.__qualname__, outline([*methods, *thing.__bases__], seen)
    used = [thing.__globals__.get(name) for name in sorted(names_in(thing.__code__))]
    for cell in thing.__closure__ or ():
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            used.append(cell.cell_contents)
    kept = [v for v in used if isinstance(v, SETTLED) or sparse.issparse(v) or is_code(v)]
    return outline([thing.__code__, thing.__defaults__, thing.__kwdefaults__, *kept], seen)


def is_code(thing: Any) -> bool:
    wraps = isinstance(thing, functools.partial) or hasattr(thing, "cache_info")
    return wraps or inspect.isfunction(thing)


def names_in(code: CodeType) -> set[str]:
    inner = [names_in(item) for item in code.co_consts if isinstance(item, CodeType)]
    return set(code.co_names).union(*inner)
