import asyncio
import pickle
from decimal import Decimal

import pytest

import approvald
from approvald import AsyncClient, Client

from support import APPROVE, HALF, PATIENCE, REFUND, edit, outcomes, reject, tool_call


def test_ask_claims_the_answer_and_reports(client, answers, thread_id):
    claim = client.ask(thread_id, on_ask=answers(edit(HALF)), **tool_call())
    assert claim.decision()["edited_action"]["args"] == HALF
    assert claim.resume["call"]["decisions"][0]["type"] == "edit"
    assert outcomes(client.report(claim, "failed", detail="declined")) == ["failed"]
    with pytest.raises(approvald.ClaimLost):
        client.claim(claim.approval)


def test_the_async_client_has_every_method(dana, thread_id):
    def methods(kind):
        return {name for name in vars(kind) if not name.startswith("_") and "close" not in name}

    async def main():
        async with AsyncClient() as client:
            approval = await client.create(thread_id, **tool_call())
            waiting = asyncio.create_task(client.wait(approval))
            await asyncio.to_thread(dana.decide, approval, reply="yes")
            return await client.report(await client.claim(await waiting), "succeeded")

    assert methods(AsyncClient) == methods(Client)
    assert outcomes(asyncio.run(main())) == ["succeeded"]


def test_each_refusal_has_its_own_error(client, dana, answers, thread_id):
    def revoke(approval):
        dana.revoke(dana.decide(approval, [APPROVE]), "Too hasty")

    for answer, error, words, options in [
        (reject("Too much"), approvald.Rejected, "^Too much$", {}),
        (lambda approval: dana.cancel(approval, "Old"), approvald.Cancelled, "Old", {}),
        (revoke, approvald.Cancelled, "Too hasty", {}),
        (None, approvald.Expired, "expired", {"expires_in": 1}),
    ]:
        claim = client.ask(thread_id, on_ask=answers(answer), **tool_call(), **options)
        with pytest.raises(error, match=words):
            claim.decision()


def test_a_question_that_is_cancelled_has_no_answer(client, dana, thread_id):
    with pytest.raises(approvald.Cancelled):
        client.ask(thread_id, interrupt={"id": "q", "value": "Ship?"}, on_ask=dana.cancel)


def test_a_pending_or_superseded_approval_cannot_be_claimed(client, thread_id):
    first = client.create(thread_id, **tool_call())
    with pytest.raises(approvald.NotReady):
        client.claim(first)
    client.create(thread_id, **tool_call(args=HALF))
    with pytest.raises(approvald.ClaimLost):
        client.claim(first)


def test_a_claim_cannot_be_stored(client, answers, thread_id):
    claim = client.ask(thread_id, on_ask=answers("yes"), **tool_call())
    assert claim._holder not in repr(claim)
    with pytest.raises(TypeError):
        pickle.dumps(claim)


def test_a_timeout_withdraws_and_leaves_the_names_free(client, answers, thread_id):
    script = answers(None, "yes")
    with pytest.raises(approvald.WaitTimeout):
        client.ask(thread_id, timeout=0.05, on_ask=script, **tool_call())
    assert script.now().status == "cancelled"
    assert client.ask(thread_id, on_ask=script, **tool_call()).decision() == APPROVE


def test_cancelling_the_task_withdraws(client, thread_id):
    async def main():
        asked = asyncio.Event()
        async with AsyncClient() as agent:
            ask = agent.ask(thread_id, on_ask=lambda _: asked.set(), **tool_call())
            task = asyncio.create_task(ask)
            await asyncio.wait_for(asked.wait(), PATIENCE)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task

    asyncio.run(main())
    assert [a.status for a in client.thread(thread_id).approvals] == ["cancelled"]


def test_a_list_tells_a_colon_in_a_key_from_one_in_a_value(client, thread_id):
    for n, labels in enumerate([{"a:b": "c"}, {"a": "b:c"}]):
        asked = client.create(thread_id, **tool_call() | {"interrupt_id": str(n)}, labels=labels)
        assert [a.id for a in client.list(thread_id=thread_id, labels=labels)] == [asked.id]


def test_lists_and_threads_read_every_page(client, monkeypatch, thread_id):
    monkeypatch.setattr("approvald._api._PAGE", 2)
    thread_id += "/../ü?#"
    ids = [
        client.create(thread_id, **tool_call() | {"interrupt_id": n}, labels={"n": n}).id
        for n in "abcde"
    ]
    client.cancel(ids[0])
    assert [a.id for a in client.list(thread_id=thread_id, status=["pending"])] == ids[1:]
    assert [a.id for a in client.list(thread_id=thread_id, limit=3)] == ids[:3]
    assert [a.id for a in client.list(thread_id=thread_id, labels={"n": "c"})] == [ids[2]]
    assert client.list(thread_id=thread_id, flagged=True) == []
    thread = client.thread(thread_id)
    assert ([a.id for a in thread.approvals], sorted(thread.open)) == (ids, sorted(ids[1:]))


def test_a_bad_decision_says_what_is_wrong(client, dana, thread_id):
    approval = client.create(thread_id, **tool_call())
    with pytest.raises(approvald.APIError) as refused:
        dana.decide(approval, reply="not approved")
    assert (refused.value.status, refused.value.code) == (422, "invalid_body")
    assert dana.decide(approval, reply=False).decisions[0]["type"] == "reject"


def test_a_decision_can_carry_a_grant(client, dana, thread_id):
    def ask(interrupt_id):
        return client.create(thread_id, **(tool_call() | {"interrupt_id": interrupt_id}))

    decided = dana.decide(ask("first"), [APPROVE], grant={"uses": 1})
    assert ask("second").decided_by == ["rule:grant:" + decided.raw["grants"][0]["id"]]
    assert ask("third").status == "pending"


def test_values_come_back_exactly(client, thread_id):
    args = {"big": 2**70 + 1, "fine": Decimal("0.1234567890123456789012"), "text": "\ud83d\0é"}
    approval = client.create(thread_id, **tool_call(args=args))
    assert approval.action_requests[0]["args"] == args


@pytest.mark.parametrize(
    "value", [float("nan"), Decimal("inf"), {1: 2}, b"x", {2}, "\ud83d\ude00"], ids=ascii
)
def test_what_json_cannot_hold_is_refused_by_name(client, thread_id, value):
    with pytest.raises(approvald.NotJSON, match=r"args\.odd"):
        client.create(thread_id, **tool_call(args=REFUND | {"odd": value}))


def test_missing_settings_are_named(monkeypatch):
    monkeypatch.delenv("APPROVALD_KEY")
    with pytest.raises(approvald.ApprovaldError, match="APPROVALD_KEY"):
        Client()
    with pytest.raises(approvald.ApprovaldError, match="http://"):
        Client("localhost:1", "key")
