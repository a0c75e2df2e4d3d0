"""What a tool says that its arguments must be, and so what an edit must satisfy."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Collection, Mapping
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from ._values import show

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


class ToolSchema:
    """A JSON Schema and no more. The service holds an edit to it."""

    # Whether `validate` holds an edit to the schema as well.
    validates = False

    def __init__(self, json: Mapping[str, Any]) -> None:
        self.json = json

    def describes(self, value: Any) -> bool:
        """Whether the reviewer sees this value spelt as the schema spells it."""
        return True

    def validate(self, values: dict[str, Any], changed: Collection[str]) -> dict[str, Any]:
        """Return any changed arguments that the tool would convert, or raise."""
        return {}


def hints_of(function: Callable[..., Any], skipped: Collection[str]) -> dict[str, Any]:
    """Resolve each annotation by itself, since some name what only a type checker imports."""
    source = inspect.unwrap(getattr(function, "func", function))
    module = sys.modules.get(getattr(source, "__module__", ""))
    names = getattr(source, "__globals__", None) or getattr(module, "__dict__", {})
    hints = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if name in skipped or parameter.annotation is parameter.empty:
            continue
        try:
            holder = SimpleNamespace(__annotations__={name: parameter.annotation})
            hint = get_type_hints(holder, names, include_extras=True)[name]
        except Exception:
            continue
        if parameter.kind is parameter.VAR_POSITIONAL:
            hints[name] = tuple[hint, ...]  # type: ignore[valid-type]
        elif parameter.kind is not parameter.VAR_KEYWORD:
            hints[name] = hint
    return hints


def plain_schema(hints: Mapping[str, Any]) -> ToolSchema:
    """For a program without Pydantic."""
    return ToolSchema({"properties": {name: _json_of(hint) for name, hint in hints.items()}})


def _json_of(hint: Any) -> dict[str, Any]:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind is Annotated:
        return _json_of(parts[0])
    if kind in (Union, UnionType):
        return {"anyOf": [_json_of(part) for part in parts]}
    if kind is Literal:
        return {"enum": show(parts)}
    if kind in (list, set, frozenset):
        return {"type": "array", "items": _json_of(parts[0]) if parts else {}}
    if kind is dict and parts[:1] == (str,):
        return {"type": "object", "additionalProperties": _json_of(parts[-1])}
    return {"type": _JSON_TYPES[kind]} if isinstance(kind, type) and kind in _JSON_TYPES else {}
