"""Keeps a tool's own schema, which nobody wrote for the service, from failing a request."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ._http import log
from .errors import APIError, NotJSON

# A request holds a config, with its `args_schema`, under these keys and in their lists.
_TO_CONFIGS = ("review_configs", "interrupt", "value", "tool")


class OwnSchema(dict[str, Any]):
    """An `args_schema` that was attached by default. `is_checked`: an edit is validated anyway."""

    def __init__(self, schema: Mapping[str, Any], *, is_checked: bool) -> None:
        super().__init__(schema)
        self.is_checked = is_checked


def without_refused_schemas(request: Any, error: APIError | NotJSON) -> Any:
    """The request to try next, or None. Only the service can tell which schemas it takes."""
    if isinstance(error, APIError) and error.status not in (400, 413, 422):
        return None
    own = _own_configs(request)
    faults = error.problem.get("errors", ()) if isinstance(error, APIError) else ()
    blamed = {fault["pointer"].removesuffix("/args_schema") for fault in faults}
    # A body that is too large, too deep or not JSON has its fault in no one schema.
    refused = (own.keys() & blamed) or own.keys()
    if not refused:
        return None
    log.warning("asking again without a tool's own schema: %s", error)
    for pointer in refused:
        request = _replaced(request, pointer.split("/")[1:], _without_schema(own[pointer]))
    return request


def _own_configs(value: Any, pointer: str = "") -> dict[str, Any]:
    inner: list[tuple[Any, Any]] = list(enumerate(value)) if isinstance(value, list) else []
    if isinstance(value, dict):
        if isinstance(value.get("args_schema"), OwnSchema):
            return {pointer: value}
        inner = [(key, value.get(key)) for key in _TO_CONFIGS]
    return {p: c for key, item in inner for p, c in _own_configs(item, f"{pointer}/{key}").items()}


def _without_schema(config: dict[str, Any]) -> dict[str, Any]:
    rest = {key: item for key, item in config.items() if key != "args_schema"}
    if not config["args_schema"].is_checked:
        rest["allowed_decisions"] = [one for one in rest["allowed_decisions"] if one != "edit"]
    return rest


def _replaced(value: Any, path: list[str], new: Any) -> Any:
    if not path:
        return new
    key, copy = int(path[0]) if isinstance(value, list) else path[0], value.copy()
    copy[key] = _replaced(value[key], path[1:], new)
    return copy
