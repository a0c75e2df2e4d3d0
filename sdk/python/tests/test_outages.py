import json
import queue
import threading

import httpx
import pytest

import approvald

from support import APPROVE, PATIENCE, REFUND, tool_call
from support.faults import before_claim, client_through


@pytest.fixture
def sleeps(monkeypatch):
    sleeps = []
    monkeypatch.setattr("approvald._steps.time.sleep", sleeps.append)
    return sleeps


def test_a_wait_rides_out_a_restart_of_the_service(service, dana, background, thread_id):
    asked, refused = queue.Queue(), threading.Event()

    def watch(_request, forward):
        try:
            return forward()
        except httpx.ConnectError:
            refused.set()
            raise

    client = client_through(watch, retry_for=0)
    asking = background(client.ask, thread_id, on_ask=asked.put, **tool_call())
    approval = asked.get(timeout=PATIENCE)
    service.stop()
    try:
        assert refused.wait(PATIENCE)
    finally:
        service.start()
    dana.decide(approval, reply="yes")
    assert asking.result(PATIENCE).decision() == APPROVE


@pytest.mark.parametrize("status", [429, 502, 503])
def test_retry_after_is_honoured_at_every_step(answers, sleeps, thread_id, status):
    calls = []

    def refuse_every_other(request, _forward):
        calls.append(request)
        if len(calls) % 2:
            return httpx.Response(status, headers={"Retry-After": "7"}, text="<html>")
        return None

    client_through(refuse_every_other).ask(thread_id, on_ask=answers("yes"), **tool_call())
    assert len(sleeps) == 3
    assert min(sleeps) >= 7


def test_too_many_repeats_is_not_retried(client, admin, answers, sleeps, thread_id):
    call = tool_call(args={"unique": thread_id})
    with admin.policy({"rules": [], "repeats": {"max_rejections": 1, "within": "1h"}}):
        client.ask(thread_id, on_ask=answers("no"), **call)
        with pytest.raises(approvald.TooManyRepeats) as refused:
            client.ask(thread_id, **call)
    assert refused.value.retry_after > 0
    assert sleeps == []


def test_a_holder_is_repeated_only_for_a_lost_reply(answers, thread_id):
    holders = []

    def lose_first_claim(request, forward):
        if request.url.path.endswith("/claim"):
            holders.append(json.loads(request.content)["holder"])
            if len(holders) == 1:
                forward()
                raise httpx.ReadError("lost")

    client = client_through(lose_first_claim)
    for _ in range(2):
        assert client.ask(thread_id, on_ask=answers("yes"), **tool_call()).decision() == APPROVE
    assert holders[0] == holders[1] != holders[2]


def test_a_frozen_claim_goes_back_to_waiting(admin, answers, background, thread_id):
    thaws, waits_again = [], threading.Event()

    def freeze_at_claim(request, _forward):
        if request.url.path.endswith("/claim") and not thaws:
            thaws.append(admin.freeze(thread_id))
        elif thaws and request.method == "GET":
            waits_again.set()

    client = client_through(freeze_at_claim)
    asking = background(client.ask, thread_id, on_ask=answers("yes"), **tool_call(thread_id))
    assert waits_again.wait(PATIENCE)
    assert not asking.done()
    thaws[0]()
    assert asking.result(PATIENCE).decision() == APPROVE


def test_losing_the_claim_does_not_ask_again(client, answers, thread_id):
    with pytest.raises(approvald.ClaimLost):
        before_claim(1, client.claim).ask(thread_id, on_ask=answers("yes"), **tool_call())
    assert len(client.thread(thread_id).approvals) == 1


def test_a_redemption_is_repeated_only_if_it_was_never_sent(client, answers, thread_id):
    receipt = client.ask(thread_id, on_ask=answers("yes"), **tool_call()).receipts[0]
    calls = []

    def spoil(request, forward):
        calls.append(request)
        if len(calls) == 1:
            raise httpx.ConnectError("refused")
        assert forward().is_success
        raise httpx.ReadError("lost")

    with pytest.raises(approvald.RedemptionUnknown):
        client_through(spoil).redeem(receipt, "refund_order", REFUND)
    assert len(calls) == 2
    with pytest.raises(approvald.APIError, match="already_redeemed"):
        client.redeem(receipt, "refund_order", REFUND)


def test_a_redemption_is_repeated_after_a_503_only_if_it_was_shed(client, answers, thread_id):
    receipt = client.ask(thread_id, on_ask=answers("yes"), **tool_call()).receipts[0]
    problems = [{"code": "unavailable"}, {"code": "unavailable", "not_started": True}]

    def refuse(_request, forward):
        return httpx.Response(503, json=problems.pop(0)) if problems else forward()

    with pytest.raises(approvald.RedemptionUnknown):
        client_through(refuse).redeem(receipt, "refund_order", REFUND)
    client_through(refuse).redeem(receipt, "refund_order", REFUND)
    with pytest.raises(approvald.APIError, match="already_redeemed"):
        client.redeem(receipt, "refund_order", REFUND)


def test_an_unreachable_service_never_runs_the_tool():
    def refuse(_request, _forward):
        raise httpx.ConnectError("refused")

    ran = []
    guarded = approvald.guard(ran.append, client=client_through(refuse, retry_for=0.2))
    with pytest.raises(approvald.Unavailable):
        guarded(1)
    assert ran == []


def test_a_failed_report_does_not_hide_the_result(answers):
    def refuse_reports(request, _forward):
        return httpx.Response(500) if request.url.path.endswith("/outcomes") else None

    script = answers("yes")
    assert approvald.guard(abs, client=client_through(refuse_reports), on_ask=script)(-1) == 1
    assert script.now().raw["execution"] == "unknown"
