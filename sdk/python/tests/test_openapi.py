"""Holds the types that are written by hand to api/openapi.yaml."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args, get_origin, get_type_hints

import pytest
import yaml

from approvald._api import Api
from approvald.models import Approval, DecisionType, Event, Filters, GrantTerms, Request, Thread

from support import TESTS

API = yaml.safe_load((TESTS.parents[2] / "api/openapi.yaml").read_text(encoding="utf-8"))
SCHEMAS = API["components"]["schemas"]
SCALARS = {Any: "any", bool: "boolean", int: "integer", str: "string"}

# A new field goes here, unless `Approval` is to have an attribute for it.
ONLY_IN_RAW = """
    agent callback_url cancel_reason cancelled_by claimed_at closed_at context created_at digest
    earlier erased_at execution expires_at frozen grant_offers grant_uses grants grants_not_offered
    metadata outcomes policy_version receipts redacted requested_for resume review_configs reviews
    revoke_reason revoked_at revoked_by stale_at superseded_by valid_for
"""


def follow(node: dict[str, Any]) -> dict[str, Any]:
    if "$ref" not in node:
        return node
    *_, section, name = node["$ref"].split("/")
    return API["components"][section][name]


def spell_schema(schema: dict[str, Any]) -> str:
    """The SDK leaves an object inside another as a dict, so its fields are not spelt."""
    match follow(schema):
        case {"type": "array", "items": items}:
            return f"array of {spell_schema(items)}"
        case {"type": "object", "additionalProperties": dict() as values}:
            return f"object of {spell_schema(values)}"
        case {"type": "object"}:
            return "object of any"
        case other:
            return other.get("type", "any")


def spell_hint(hint: Any) -> str:
    if get_origin(hint) in (list, Sequence):
        return f"array of {spell_hint(get_args(hint)[0])}"
    if get_origin(hint) in (dict, Mapping):
        return f"object of {spell_hint(get_args(hint)[1])}"
    return "object of any" if hint is Approval else SCALARS[hint]


@pytest.mark.parametrize(
    ("model", "schema", "only_in_api", "only_in_sdk"),
    [
        (Approval, "Approval", ONLY_IN_RAW, "raw"),
        (Request, "ApprovalRequest", "thread_id", ""),  # That is an argument of its own.
        (Thread, "Thread", "next_cursor", ""),  # The client follows the pages.
        (Event, "WebhookPayload", "", "id"),  # That comes from a header.
        (GrantTerms, "GrantTerms", "", ""),
    ],
    ids=["Approval", "Request", "Thread", "Event", "GrantTerms"],
)
def test_a_model_has_the_fields_of_its_schema(
    model: type, schema: str, only_in_api: str, only_in_sdk: str
) -> None:
    in_api = {name: spell_schema(one) for name, one in SCHEMAS[schema]["properties"].items()}
    in_sdk = {name: spell_hint(hint) for name, hint in get_type_hints(model).items()}
    assert in_api.keys() - in_sdk.keys() == set(only_in_api.split())
    assert in_sdk.keys() - in_api.keys() == set(only_in_sdk.split())
    shared = in_api.keys() & in_sdk.keys()
    assert {name: in_sdk[name] for name in shared} == {name: in_api[name] for name in shared}


def test_every_attribute_of_an_approval_is_in_every_reply() -> None:
    assert get_type_hints(Approval).keys() - {"raw"} <= set(SCHEMAS["Approval"]["required"])


def test_the_literals_have_the_values_of_their_enums() -> None:
    assert DecisionType == Literal[tuple(SCHEMAS["DecisionType"]["enum"])]
    statuses = SCHEMAS["OutcomeReport"]["properties"]["status"]["enum"]
    assert get_type_hints(Api.report)["status"] == Literal[tuple(statuses)]


def test_the_filters_are_the_parameters_of_the_list() -> None:
    """Only the names are compared, since a query spells every value as text."""
    in_api = {follow(one)["name"] for one in API["paths"]["/v1/approvals"]["get"]["parameters"]}
    in_sdk = get_type_hints(Filters).keys()
    assert in_api - in_sdk == {"cursor", "label", "limit"}
    assert in_sdk - in_api == {"labels"}
