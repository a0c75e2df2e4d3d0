"""Stores a step's result as JSON, in a form that gives an equal value of the same class back."""

from __future__ import annotations

import dataclasses
import functools
import json
import sys
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, TypeAdapter

LOST: Any = object()
_COLLECTIONS = (list, tuple, set, frozenset)


def stored_form(result: Any) -> Any:
    """For a result that has none, such as an open connection, `restored` gives LOST."""
    with suppress(Exception):
        stored = json.loads(json.dumps(_pack(result)))
        if _unpack(stored) == result:
            return stored
    return {}


def restored(stored: Any) -> Any:
    """Nothing is imported for it, so the result is also LOST if this process lacks its class."""
    try:
        return _unpack(stored)
    except Exception:
        return LOST


def _pack(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (str, int, float, bool):
        return value
    data: Any
    if kind is dict or kind in _COLLECTIONS:
        data = [_pack(item) for item in (value.items() if kind is dict else value)]
    elif isinstance(value, BaseModel):  # Its own dump empties a field such as a crew's `pydantic`.
        data = {name: _pack(field) for name, field in value}
    elif dataclasses.is_dataclass(value):
        data = {f.name: _pack(getattr(value, f.name)) for f in dataclasses.fields(value) if f.init}
    else:
        data = TypeAdapter(kind).dump_python(value, mode="json")
    return {"class": [kind.__module__, kind.__qualname__], "data": data}


def _unpack(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    (module, name), data = stored["class"], stored["data"]
    kind: Any = functools.reduce(getattr, name.split("."), sys.modules[module])
    if not isinstance(kind, type):
        raise TypeError(f"{name} is no class")
    if kind is dict or kind in _COLLECTIONS:
        return kind(map(_unpack, data))
    if issubclass(kind, BaseModel) or dataclasses.is_dataclass(kind):
        make = getattr(kind, "model_construct", kind)
        return make(**{field: _unpack(value) for field, value in data.items()})
    return TypeAdapter(kind).validate_python(data)
