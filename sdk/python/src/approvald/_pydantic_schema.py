"""Checks an edit with Pydantic, as the frameworks check a model's arguments."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from pydantic import ConfigDict, TypeAdapter, create_model
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema

from ._json import same
from ._schema import ToolSchema
from ._values import TYPE, show

_ANY: TypeAdapter[Any] = TypeAdapter(Any)


class _Lenient(GenerateJsonSchema):
    """A type that has no JSON Schema is still validated, after the claim."""

    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        return {}


class ModelSchema(ToolSchema):
    """A Pydantic model of a tool's arguments. `public` is the same without the injected ones."""

    validates = True

    def __init__(self, model: Any, public: Any = None) -> None:
        self._model, public = model, public or model
        if hasattr(model, "model_validate"):
            json = public.model_json_schema(by_alias=False, schema_generator=_Lenient)
            extra = model.model_config.get("extra")
        else:  # It is a `pydantic.v1` model.
            json, extra = public.schema(by_alias=False), model.__config__.extra
        if root := json.get("$ref"):  # The model contains itself.
            kind, name = root.split("/")[1:]
            json = {kind: json[kind], **json[kind][name]}
        super().__init__(_with_type_keys(json) | {"additionalProperties": extra == "allow"})

    def describes(self, value: Any) -> bool:
        try:
            return same(_untyped(show(value)), _ANY.dump_python(value, mode="json"))
        except ValueError:
            return False

    def validate(self, values: dict[str, Any], changed: Collection[str]) -> dict[str, Any]:
        fields = getattr(self._model, "model_fields", None) or self._model.__fields__
        parse = getattr(self._model, "model_validate", None) or self._model.parse_obj
        # Pydantic does not validate a default, which need not fit its type.
        given = [k for k in fields if k in changed or values.get(k) is not fields[k].default]
        parsed = parse({_key(name, fields[name]): values[name] for name in given if name in values})
        return {k: _as_written(k, values[k], getattr(parsed, k)) for k in changed if k in fields}


class HintSchema(ModelSchema):
    """A function's annotations. Python does not enforce them, so only what changed is checked."""

    def __init__(self, hints: Mapping[str, Any], signature: inspect.Signature) -> None:
        self._models: dict[str, Any] = {}
        fields: dict[str, Any] = {}
        for name, hint in hints.items():
            default = signature.parameters[name].default
            field = (hint, default if isinstance(default, FieldInfo) else ...)
            if model := _model_of({"value": field}):
                self._models[name], fields[f"field_{len(fields)}"] = model, field
        # A parameter may have a name that a field cannot, such as `_id` or `model_config`.
        super().__init__(_model_of(fields))
        untitled = {
            name: {k: v for k, v in self.json["properties"].get(field, {}).items() if k != "title"}
            for name, field in zip(self._models, fields, strict=True)
        }
        self.json = {"properties": untitled} | {k: v for k, v in self.json.items() if k == "$defs"}

    def validate(self, values: dict[str, Any], changed: Collection[str]) -> dict[str, Any]:
        def parse(name: str, model: Any) -> Any:
            key = _key("value", model.model_fields["value"])
            return _as_written(name, values[name], model.model_validate({key: values[name]}).value)

        return {name: parse(name, model) for name, model in self._models.items() if name in changed}


def _model_of(fields: dict[str, Any]) -> Any:
    try:
        config = ConfigDict(arbitrary_types_allowed=True)
        model = create_model("Arguments", __config__=config, **fields)
        model.model_json_schema(schema_generator=_Lenient)
    except Exception:  # Pydantic cannot read the annotation, so no framework would check it.
        return None
    return model


def _key(name: str, field: Any) -> str:
    alias = getattr(field, "validation_alias", None)
    return alias if isinstance(alias, str) else field.alias or name


def _as_written(name: str, edited: Any, parsed: Any) -> Any:
    """Text may become a date, and a dict a model. A validator may not change the value itself."""
    parsed = list(parsed) if isinstance(parsed, Iterator) else parsed
    written = show(edited)
    if same(show(parsed), written):
        return parsed
    if same(_ANY.dump_python(parsed, mode="json", exclude_unset=True), written):
        return parsed
    raise ValueError(f"its validation would change {name}")


def _untyped(shown: Any) -> Any:
    if isinstance(shown, dict):
        return {key: _untyped(item) for key, item in shown.items() if key != TYPE}
    return [_untyped(item) for item in shown] if isinstance(shown, list) else shown


def _with_type_keys(json: dict[str, Any]) -> dict[str, Any]:
    """A model is shown with a `$type`, which one that forbids other keys must let through."""

    def allow(one: dict[str, Any]) -> dict[str, Any]:
        if one.get("additionalProperties") is not False:
            return one
        return one | {"properties": {TYPE: {}, **one.get("properties", {})}}

    if "$defs" not in json:
        return json
    return json | {"$defs": {name: allow(one) for name, one in json["$defs"].items()}}
