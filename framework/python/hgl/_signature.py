"""A plugin's parameters, as its function's signature declares them."""

import inspect
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from . import _core
from ._registry import Plugin
from ._specs import plain


class Terms(dict[str, Any]):
    """The annotation of a parameter that takes terms, as in a spec, for `Task.laplacian`."""


TYPE_NAMES = {int: "integer", float: "number", bool: "flag", str: "text", Terms: "terms"}
READERS: dict[str, Callable[[Any], Any]] = {
    "integer": int,
    "number": float,
    "flag": lambda text: text == "true",
}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    default: Any
    choices: tuple[Any, ...]

    @classmethod
    def of(cls, given: inspect.Parameter, hint: Any, owner: Plugin) -> "Parameter":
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
                f"the parameter '{given}' of {owner} must be an int, float, bool, str, Literal, "
                "list[str] or hgl.Terms"
            )
        return cls(given.name, kind, given.default, choices)

    def declared(self) -> tuple[str, str, _core.Value, bool, list[str]]:
        required = self.default is inspect.Parameter.empty
        fallback = _core.Value(None if required else plain(self.default), "")
        choices = [plain(choice) for choice in self.choices]
        return self.name, self.kind, fallback, required, choices

    def read(self, text: Any) -> Any:
        if self.kind == "choice":
            return next(choice for choice in self.choices if plain(choice) == text)
        return READERS.get(self.kind, lambda same: same)(text)


def parameters_of(plugin: Plugin) -> list[Parameter]:
    given = list(inspect.signature(plugin.function).parameters.values())
    if not given:
        first = {"Laplacian": "edges", "metric": "judged rows"}.get(plugin.kind, "task")
        raise ValueError(f"{plugin} must take the {first} first")
    hints = inspect.get_annotations(plugin.function)
    namespace = getattr(inspect.unwrap(plugin.function), "__globals__", {})
    # Those of the task and the result are not evaluated: they may name what is not imported.
    wanted = {one.name: hints.get(one.name, type(one.default)) for one in given[1:]}
    hints = typing.get_type_hints(types.SimpleNamespace(__annotations__=wanted), namespace)
    return [Parameter.of(one, hints[one.name], plugin) for one in given[1:]]


def declaration(plugin: Plugin, **traits: bool) -> _core.Declaration:
    summary = (inspect.getdoc(plugin.function) or "").partition("\n")[0]
    parameters = [parameter.declared() for parameter in parameters_of(plugin)]
    return _core.Declaration(plugin.name, summary, parameters, traits)


def call(plugin: Plugin, subject: Any, settings: Mapping[str, Any]) -> Any:
    """The function's result, with the parameters that a spec gives it."""
    given = [one for one in parameters_of(plugin) if one.name in settings]
    return plugin.function(subject, **{one.name: one.read(settings[one.name]) for one in given})
