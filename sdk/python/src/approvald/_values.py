"""Shows Python values to a reviewer as JSON, and turns an edit back into such values."""

from __future__ import annotations

import base64
import copy
import dataclasses
import datetime
from collections import deque
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

from ._json import MAX_DEPTH, canonical, same
from .errors import InvalidEdit, NotJSON

# Two classes can have the same fields and mean opposite things, so the class is shown too.
TYPE = "$type"


def show(value: Any, path: str = "$", depth: int = 0) -> Any:
    """Return all of a value as new JSON data, or raise NotJSON. A repr could hide anything."""
    if depth > MAX_DEPTH:
        raise NotJSON(f"{path[:60]}... is nested too deeply, or contains itself")

    def inner(item: Any, key: object) -> Any:
        return show(item, f"{path}.{key}", depth + 1)

    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else Enum.__str__(value)
    if isinstance(value, float | Decimal) and not Decimal(value).is_finite():
        raise NotJSON(f"{path} is {value}, which JSON cannot hold")
    if value is None or isinstance(value, str | int | float | Decimal):
        return value
    if (fields := _fields(value)) is not None:
        return {TYPE: type(value).__name__} | {k: inner(v, k) for k, v in fields.items()}
    if isinstance(value, Mapping):
        if all(isinstance(key, str) for key in value):
            return {key: inner(item, key) for key, item in value.items()}
        return {TYPE: "dict", "items": [inner(pair, at) for at, pair in enumerate(value.items())]}
    if isinstance(value, list | tuple | deque):
        return [inner(item, at) for at, item in enumerate(value)]
    if isinstance(value, set | frozenset):
        return sorted((inner(item, "*") for item in value), key=canonical)
    if isinstance(value, bytes | bytearray):
        return {TYPE: "bytes", "base64": base64.b64encode(value).decode()}
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, UUID | PurePath | datetime.timedelta):
        return str(value)
    raise NotJSON(f"{path} is a {type(value).__name__}, which cannot be shown to a reviewer")


def _is_pydantic(value: Any) -> bool:
    return hasattr(type(value), "model_validate") and hasattr(value, "__pydantic_fields_set__")


def _fields(value: Any) -> dict[str, Any] | None:
    """Read attributes directly, since a model's own dump may leave out or rewrite fields."""
    if _is_pydantic(value):
        extra, private = value.__pydantic_extra__ or {}, value.__pydantic_private__ or {}
        return {**vars(value), **extra, **private}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        declared = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return declared | getattr(value, "__dict__", {})
    return None


def restore(original: Any, edited: Any, path: str = "$") -> Any:
    """Return a value of the original's types that shows exactly as `edited`."""
    try:
        value = _rebuild(original, edited)
        if same(show(value), edited):
            return value
    except Exception as error:
        raise InvalidEdit(f"the edit of {path} does not fit its type: {error}") from error
    raise InvalidEdit(f"the edit of {path} would not be used as it was written")


def _rebuild(original: Any, edited: Any) -> Any:
    if same(show(original), edited):
        return original
    if edited is None:
        return None
    kind: Any = type(original)
    if isinstance(original, Enum):
        return {show(member): member for member in kind}[edited]
    if (fields := _fields(original)) is not None:
        values = _rebuild_members(fields, {k: v for k, v in edited.items() if k != TYPE})
        if _is_pydantic(original):
            return _revalidate(original, values)
        settable = {field.name for field in dataclasses.fields(original) if field.init}
        return dataclasses.replace(original, **{k: v for k, v in values.items() if k in settable})
    if isinstance(original, bytes | bytearray):
        return kind(base64.b64decode(edited["base64"], validate=True))
    if isinstance(original, datetime.date | datetime.time):
        return kind.fromisoformat(edited)
    if isinstance(original, UUID | PurePath | Decimal):
        return kind(str(edited))
    if isinstance(original, Mapping) and isinstance(edited, dict):
        return _rebuild_members(original, edited)
    if isinstance(original, list | tuple | deque | set | frozenset) and isinstance(edited, list):
        items = _rebuild_items(list(original), edited)
        return kind(*items) if hasattr(kind, "_fields") else kind(items)
    if original is None or isinstance(original, str | int | float):
        return _plain(edited)
    raise TypeError(f"a {kind.__name__} cannot be made from it")


def _plain(edited: Any) -> Any:
    if f'"{TYPE}":' in canonical(edited):
        raise TypeError(f"there is no value of that {TYPE} to start from")
    return copy.deepcopy(edited)


def _rebuild_members(original: Mapping[str, Any], edited: dict[str, Any]) -> dict[str, Any]:
    if TYPE in edited and TYPE not in original:
        raise TypeError(f"a value of that {TYPE} cannot be edited")
    return {key: _rebuild(original.get(key), item) for key, item in edited.items()}


def _rebuild_items(originals: list[Any], edited: list[Any]) -> list[Any]:
    """Items may have been added, removed or moved, so position is only the last clue."""
    unchanged = {canonical(show(item)): item for item in originals}
    by_type = {type(item).__name__: item for item in originals}

    def model_for(at: int, item: Any) -> Any:
        if canonical(item) in unchanged:
            return unchanged[canonical(item)]
        if isinstance(item, dict) and item.get(TYPE) in by_type:
            return by_type[item[TYPE]]
        return originals[min(at, len(originals) - 1)] if originals else None

    return [_rebuild(model_for(at, item), item) for at, item in enumerate(edited)]


def _revalidate(original: Any, values: dict[str, Any]) -> Any:
    private = original.__pydantic_private__ or {}
    aliases = {name: field.alias for name, field in type(original).model_fields.items()}
    public = {aliases.get(key) or key: item for key, item in values.items() if key not in private}
    model = type(original).model_validate(public)
    for key in private:
        setattr(model, key, values[key])
    return model


def without_nulls(value: Any) -> Any:
    """Some frameworks fill in None for each optional argument that the model left out."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def field_of(item: Any, name: str) -> Any:
    """A framework may hand over the same item as a model or as a dict."""
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)
