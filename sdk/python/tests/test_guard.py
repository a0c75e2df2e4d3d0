import asyncio
import inspect
import sys

import pytest
from mcp.types import CallToolResult

import approvald
from approvald import guard, guard_tools

from support import APPROVE, HALF, REFUND, edit, outcomes, reject, replace_result, respond


@pytest.fixture
def ran():
    return []


@pytest.fixture
def refund_order(ran):
    def refund_order(order_id: str, amount_cents: int = 4200) -> str:
        """Refund an order."""
        ran.append({"order_id": order_id, "amount_cents": amount_cents})
        return "refunded"

    return refund_order


def test_it_runs_with_the_approved_arguments_and_reports(refund_order, ran, answers):
    script = answers(edit(HALF))
    guarded = guard(refund_order, on_ask=script)
    assert inspect.signature(guarded) == inspect.signature(refund_order)
    assert guarded("A-1001") == "refunded"
    assert (script.action()["args"], ran) == (REFUND, [HALF])
    assert outcomes(script.now()) == ["succeeded"]


@pytest.mark.parametrize(("is_error", "outcome"), [(False, "succeeded"), (True, "failed")])
def test_an_mcp_clients_result_says_whether_the_call_failed(answers, is_error, outcome):
    script, result = answers(APPROVE), CallToolResult(content=[], isError=is_error)
    assert guard(lambda: result, name="refund", on_ask=script)() is result
    assert outcomes(script.now()) == [outcome]


def test_a_long_call_id_names_its_own_approval(refund_order, answers):
    script = answers(APPROVE, APPROVE, APPROVE)
    guarded = guard(refund_order, on_ask=script, thread_id="long", key=lambda a: a["order_id"])
    for last in "aba":
        assert guarded("é" * 475 + last) == "refunded"
    first, second, third = (approval.interrupt_id for approval in script.seen)
    assert first == third != second


def test_an_async_function_gets_its_receipt_and_its_failure_is_reported(client, answers):
    script = answers(APPROVE)

    @guard(on_ask=script)
    async def refund_order(**args):
        client.redeem(approvald.current_receipt(), "refund_order", args)
        raise LookupError("no such order")

    assert inspect.iscoroutinefunction(refund_order)
    with pytest.raises(LookupError):
        asyncio.run(refund_order(**REFUND))
    assert outcomes(script.now()) == ["failed"]
    assert approvald.current_receipt() is None


@pytest.mark.parametrize("start", [lambda work: work, asyncio.ensure_future], ids=["lazy", "task"])
def test_a_returned_awaitable_is_reported_when_it_ends(answers, start):
    script = answers(APPROVE, replace_result("checked"), APPROVE)

    async def pay(cents):
        assert approvald.current_receipt()
        return str(100 // cents)

    guarded = guard(lambda cents: start(pay(cents)), name="pay", review_result=True, on_ask=script)

    async def main():
        pending = guarded(1)
        assert outcomes(script.now(0)) == ["unknown"]
        assert asyncio.isfuture(pending) == (start is asyncio.ensure_future)
        assert await pending == "checked"
        with pytest.raises(ZeroDivisionError):
            await guarded(0)

    asyncio.run(main())
    assert script.result(1) == "100"
    assert outcomes(script.now(0)) + outcomes(script.now(2)) == ["succeeded", "failed"]


def test_an_interrupted_call_stays_unknown(answers):
    script = answers(APPROVE)
    with pytest.raises(SystemExit):
        guard(lambda: sys.exit(1), name="stop", on_ask=script)()
    assert outcomes(script.now()) == ["unknown"]


def test_the_application_can_name_the_subagent(refund_order, answers):
    script = answers(APPROVE)
    guard(refund_order, subagent=lambda: "billing", on_ask=script)("A-1001")
    assert script.seen[0].labels == {"approvald.subagent": "billing"}


def test_nothing_but_an_approval_runs_it(refund_order, ran, answers):
    with pytest.raises(approvald.Rejected, match="Too much"):
        guard(refund_order, on_ask=answers(reject("Too much")))("A-1001")
    with pytest.raises(approvald.WaitTimeout):
        guard(refund_order, timeout=0.05)("A-1001")
    answering = guard(refund_order, allowed_decisions=["respond"], on_ask=answers(respond([1])))
    assert answering("A-1001") == [1]
    assert ran == []


def test_each_call_needs_its_own_approval(refund_order, ran, answers, thread_id):
    guarded = guard(refund_order, thread_id=thread_id, on_ask=answers("yes", "no"))
    guarded("A-1001")
    with pytest.raises(approvald.Rejected):
        guarded("A-1001")
    assert ran == [REFUND]


def test_a_key_picks_up_the_same_approval(refund_order, ran, answers, thread_id):
    script = answers(None, "yes")
    options = {"thread_id": thread_id, "key": lambda args: args["order_id"], "on_ask": script}
    with pytest.raises(approvald.WaitTimeout):
        guard(refund_order, timeout=0.05, **options)("A-1001")
    guard(refund_order, **options)("A-1001")
    assert (script.seen[0].id, ran) == (script.seen[1].id, [REFUND])


def test_a_result_is_accepted_replaced_or_withheld(refund_order, ran, answers):
    script = answers("yes", "yes", "yes", replace_result("checked"), "yes", reject("Private"))
    guarded = guard(refund_order, review_result=True, on_ask=script)
    assert [guarded("A-1001"), guarded("A-1001")] == ["refunded", "checked"]
    with pytest.raises(approvald.ResultWithheld, match=r"^Private$"):
        guarded("A-1001")
    assert (script.action(1)["stage"], script.result(1)) == ("after", "refunded")
    assert "result" not in script.action(1)
    assert script.seen[0].thread_id == script.seen[1].thread_id
    assert len(ran) == 3


def test_an_edit_that_the_function_cannot_take_is_refused_at_once(refund_order, dana, answers):
    def try_edits(approval):
        for args in [{"order_id": "A"}, HALF | {"extra": 1}, HALF | {"amount_cents": "21"}]:
            with pytest.raises(approvald.APIError, match="422"):
                dana.decide(approval, [edit(args)])
        dana.decide(approval, [APPROVE])

    guard(refund_order, on_ask=answers(try_edits))("A-1001")


def test_guard_tools_gates_what_is_named(refund_order, ran, answers):
    script = answers(reject("Too much"))
    gate = {"allowed_decisions": ["approve", "reject"], "when": lambda a: a["amount_cents"] > 3000}
    tools = guard_tools(
        [refund_order, abs, len], {"refund_order": gate, "abs": False}, on_ask=script
    )
    assert tools[1:] == [abs, len]
    assert tools[0](**HALF) == "refunded"
    assert tools[0](**REFUND) == "[Not approved] The tool did not run. Too much"
    assert script.seen[0].raw["review_configs"][0]["allowed_decisions"] == ["approve", "reject"]
    assert ran == [HALF]


@pytest.mark.parametrize("when", [lambda args: args["missing"], lambda _args: None])
def test_a_broken_predicate_goes_to_review(refund_order, ran, answers, when):
    script = answers("no")
    guard_tools([refund_order], {"refund_order": {"when": when}}, on_ask=script)[0]("A-1001")
    assert (len(script.seen), ran) == (1, [])


@pytest.mark.parametrize(
    "interrupt_on",
    [
        {"refund_ordr": True},
        {"refund_ordr": False},
        {"refund_order": None},
        {"refund_order": {"allowed_decisions": []}},
        {"refund_order": {"allowed_decisions": ["aprove"]}},
        {"refund_order": {"allowed": ["approve"]}},
        {"refund_order": {"when": False}},
        {"refund_order": {"review_call": False}},
    ],
)
def test_a_bad_setting_is_an_error_at_start(refund_order, interrupt_on):
    with pytest.raises((TypeError, ValueError)):
        guard_tools([refund_order], interrupt_on)


def test_what_cannot_be_guarded_is_an_error_at_start(refund_order):
    def lazy():
        yield

    for function, options in [(lazy, {}), (lambda: 1, {}), (refund_order, {"requsted_for": "x"})]:
        with pytest.raises(TypeError):
            guard(function, **options)
