"""A function's annotations are the schema of its edits."""

from __future__ import annotations

import datetime
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

import pydantic
import pytest

import approvald
from approvald import guard

if TYPE_CHECKING:
    from decimal import Context


class Line(pydantic.BaseModel, extra="forbid"):
    cents: pydantic.PositiveInt
    note: str = ""


class Connection:
    pass


@pytest.mark.parametrize("has_pydantic", [True, False], ids=["pydantic", "alone"])
def test_the_service_refuses_what_the_annotations_do(answers, refused, monkeypatch, has_pydantic):
    if not has_pydantic:
        monkeypatch.setitem(sys.modules, "approvald._pydantic_schema", None)

    def send(
        to: list[str],
        speed: Literal["slow", "fast"] = "slow",
        _cents: Annotated[int | None, "In cents."] = None,
        tags: dict[str, bool] | None = None,
        unresolved: Context | None = None,
    ):
        return to, speed, _cents

    bad = [{"to": [1]}, {"to": "a"}, {"speed": "warp"}, {"_cents": "lots"}, {"tags": {"a": 1}}]
    script = answers(refused(bad, {"to": ["b"], "speed": "fast", "_cents": 5}))
    assert guard(send, on_ask=script)(["a"]) == (["b"], "fast", 5)


def test_constraints_hold_and_new_values_get_their_types(answers, refused):
    def bill(
        lines: list[Line],
        copies: Annotated[int, pydantic.Field(le=3)],
        to: Iterable[str],
        due: datetime.date | None = None,
        tip: Line | None = None,
        days: int = pydantic.Field(gt=0),
    ):
        return lines, list(to), due, tip

    def line(cents):
        return {"$type": "Line", "cents": cents, "note": ""}

    bad = [{"copies": 4}, {"days": 0}, {"lines": [line(-1)]}, {"tip": {"cents": 1, "x": 1}}]
    good = {"lines": [line(1), line(2)], "to": ["b"], "due": "2030-01-02", "tip": {"cents": 3}}
    result = guard(bill, on_ask=answers(refused(bad, good)))([Line(cents=1)], 1, ["a"], days=1)
    due = datetime.date(2030, 1, 2)
    assert result == ([Line(cents=1), Line(cents=2)], ["b"], due, Line(cents=3))


def test_a_value_that_json_schema_spells_otherwise_is_checked_after_the_claim(answers, refused):
    def upload(data: bytes, via: Connection | None = None):
        return data

    script = answers(
        refused([], {"data": {"$type": "bytes", "base64": "Yg=="}}), refused([], {"via": "x"})
    )
    assert guard(upload, on_ask=script)(b"a") == b"b"
    with pytest.raises(approvald.InvalidEdit, match="Connection"):
        guard(upload, on_ask=script)(b"a")
