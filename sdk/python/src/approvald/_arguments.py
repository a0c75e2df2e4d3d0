"""One call's arguments: what the reviewer is shown, and what the function then gets."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Mapping
from inspect import Parameter
from typing import Any

from ._json import same
from ._own_schemas import OwnSchema
from ._schema import ToolSchema
from ._values import restore, show
from .errors import Changed, InvalidEdit, NotJSON

# For each parameter that is passed on as it is: what to show of it, if anything.
Injected = Mapping[str, Callable[[Any], Any] | None]


class Arguments:
    def __init__(
        self,
        signature: inspect.Signature,
        injected: Injected,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> None:
        self._parameters, self._injected = signature.parameters, injected
        self._bound = signature.bind(*args, **kwargs)
        self._given = set(self._bound.arguments)
        self._bound.apply_defaults()
        self._rest = next((p.name for p in self._each(Parameter.VAR_KEYWORD)), None)
        # Models and policies know keyword arguments by their own names, so **kwargs is spread.
        self.values = {k: v for k, v in self._bound.arguments.items() if k != self._rest}
        extra = self._bound.arguments[self._rest] if self._rest else {}
        if clashes := sorted(extra.keys() & self.values.keys()):
            raise NotJSON(f"two arguments are named {clashes[0]}, and only one could be shown")
        self.values |= extra
        self._given |= extra.keys()
        self.shown: dict[str, Any] = {}
        self.unreviewed: list[str] = []

    def _each(self, kind: object) -> list[Parameter]:
        return [parameter for parameter in self._parameters.values() if parameter.kind is kind]

    def freeze(self) -> None:
        """Copy the values, so that nothing done to the caller's own can change what runs."""
        for name, value in self.values.items():
            if name in self._injected:
                if describe := self._injected[name]:
                    self.shown[name] = show(describe(value), name)
                elif value is not None:
                    self.unreviewed.append(f"{name} ({type(value).__name__})")
                continue
            try:
                show(value, name)  # What cannot be shown may not be safe to copy either.
            except NotJSON as error:
                if name in self._given:
                    raise NotJSON(f"{error}; if it is context, name it in `injected`") from None
                self.unreviewed.append(f"{name} (its default)")
                continue
            self.values[name] = copy.deepcopy(value)
            self.shown[name] = show(self.values[name], name)

    def edit_schema(self, tool: ToolSchema) -> OwnSchema:
        """Lets the service refuse a bad edit while the reviewer can still mend it."""
        own, required = tool.json.get("properties") or {}, tool.json.get("required") or []
        if not isinstance(own, Mapping) or not isinstance(required, list | tuple):
            return OwnSchema(tool.json, is_checked=tool.validates)
        named = [name for name in self.shown if name in self._parameters]
        properties: dict[str, Any] = {**{name: {} for name in named}, **own}
        for name in self.shown:
            if name in self._injected or not tool.describes(self.values[name]):
                properties[name] = {}
        takes_others = self._rest is not None and tool.json.get("additionalProperties", True)
        schema = {
            **tool.json,
            "type": "object",
            "properties": properties,
            "required": [*named, *(name for name in required if name not in named)],
            "additionalProperties": takes_others,
        }
        return OwnSchema(schema, is_checked=tool.validates)

    def edit(self, edited: dict[str, Any]) -> list[str]:
        """Return the names of the arguments that have new values."""
        changed = []
        for name in self.shown.keys() | edited.keys():
            is_in_both = name in self.shown and name in edited
            if is_in_both and same(self.shown[name], edited[name]):
                continue
            if name in self._injected or (name in self._parameters and not is_in_both):
                raise InvalidEdit(f"the argument {name} cannot be changed in that way")
            if name not in edited:
                del self.values[name]
            elif name in self.values or self._rest:
                self.values[name] = restore(self.values.get(name), edited[name], name)
                changed.append(name)
            else:
                raise InvalidEdit(f"there is no argument {name}")
        self.shown = edited
        return changed

    def for_call(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        for name, describe in self._injected.items():
            if describe and not same(show(describe(self.values[name])), self.shown[name]):
                raise Changed(f"{name} changed while the call waited for approval")
        named = {k: v for k, v in self.values.items() if k in self._parameters and k != self._rest}
        self._bound.arguments.update(named)
        if self._rest:
            rest = {k: v for k, v in self.values.items() if k not in named}
            self._bound.arguments[self._rest] = rest
        return self._bound.args, self._bound.kwargs
