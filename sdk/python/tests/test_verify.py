import re
import sqlite3
import time
from contextlib import closing

import httpx
import pytest

import approvald
from approvald import InvalidReceipt, InvalidWebhook, PublicKeys, verify_receipt, verify_webhook
from approvald._json import canonical

from support import HALF, PATIENCE, REFUND, ROOT, edit, tool_call

VECTORS = re.findall(
    r"^\| `(.+)` \| `(.+)` \| `(sha256:\w+)` \|$",
    (ROOT / "docs" / "reference" / "receipts.md").read_text(encoding="utf-8"),
    re.MULTILINE,
)

ANY_USE = {"workspace": "default", "is_first_use": lambda _approval, _action: True}


@pytest.fixture
def new_receipt(client, answers, thread_id):
    return lambda: client.ask(thread_id, on_ask=answers(edit(HALF)), **tool_call()).receipts[0]


def test_the_digest_matches_the_documented_vectors():
    assert len(VECTORS) >= 15
    for text, spelt, digest in VECTORS:
        assert canonical(approvald.loads(text)) == spelt
        assert approvald.digest(approvald.loads(text)) == digest


def test_a_receipt_allows_exactly_the_approved_call(new_receipt, admin):
    receipt = new_receipt()
    text = '{"amount_cents": 2.1e3, "order_id": "A-1001"}'
    assert verify_receipt(receipt, "refund_order", text, **ANY_USE).decided_by == ["dana"]

    head, body, _ = receipt.split(".")
    good = {"receipt": receipt, "name": "refund_order", "args": HALF, **ANY_USE}
    for fault in [
        {"args": REFUND},
        {"name": "drop_table"},
        {"workspace": "other"},
        {"leeway": -3600},
        {"is_first_use": lambda _approval, _action: False},
        {"keys": {"keys": []}},
        {"receipt": f"{head}.{body}.{new_receipt().split('.')[2]}"},
        {"receipt": f"{head}.{body}."},
        {"receipt": admin.call("GET", "/v1/audit/checkpoint")["jws"]},
        {"receipt": "nonsense"},
        {"receipt": None},
    ]:
        with pytest.raises(InvalidReceipt):
            verify_receipt(**good | fault)


def test_the_caller_must_say_how_a_receipt_is_spent(new_receipt):
    async def never_awaited(_approval, _action):
        return True

    for choice in [{}, {"is_first_use": None}, {"is_first_use": never_awaited}]:
        with pytest.raises(TypeError, match="is_first_use"):
            verify_receipt(new_receipt(), "refund_order", HALF, workspace="default", **choice)


def test_the_documented_record_lets_a_call_pass_once_across_restarts(new_receipt, tmp_path):
    page = (ROOT / "docs/guides/receipts.md").read_text("utf-8").split("## Check offline")[1]
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    call = {"approvald": approvald, "receipt": new_receipt(), "name": "refund_order"}

    def serve(body):
        with closing(sqlite3.connect(tmp_path / "spent.db")) as db:
            exec(code, {**call, "db": db, "body": body})

    with pytest.raises(InvalidReceipt, match="not the approved"):
        serve(REFUND)
    serve(HALF)
    with pytest.raises(InvalidReceipt, match="already"):
        serve(HALF)


def test_keys_are_fetched_again_after_rotations(service, new_receipt):
    def verify(receipt, keys):
        return verify_receipt(receipt, "refund_order", HALF, keys=keys, **ANY_USE)

    keys, old = PublicKeys(cooldown=0), new_receipt()
    saved = httpx.get(f"{service.url}/.well-known/jwks.json", timeout=PATIENCE).json()
    verify(old, keys)
    service.command("signing-keys", "rotate")
    service.command("signing-keys", "rotate")
    # The service follows within a second, which shows as a receipt that the saved keys lack.
    with pytest.raises(InvalidReceipt):
        for _ in range(3000):
            verify(new := new_receipt(), saved)
    verify(new, keys)
    verify(old, keys)


def test_a_webhook_verifies_only_as_it_was_sent(
    client, dana, admin, receiver, thread_id, monkeypatch
):
    secrets = [receiver.secret, admin.call("POST", f"/v1/webhooks/{receiver.id}/rotate")["secret"]]
    approval = client.create(thread_id, callback_url=receiver.url, **tool_call(args={"n": 2**70}))
    dana.decide(approval, reply="yes")
    body, headers = receiver.request()
    for secret in secrets:
        event = verify_webhook(body, headers, secret)
        assert (event.type, event.approval.id) == ("approval.decided", approval.id)
        assert event.approval.action_requests[0]["args"] == {"n": 2**70}

    for spoilt in [
        (body + b" ", headers, secrets[0]),
        (body, {**dict(headers), "Webhook-Id": "other"}, secrets[0]),
        (body, {}, secrets[0]),
        (body, headers, "whsec_b3RoZXI="),
    ]:
        with pytest.raises(InvalidWebhook):
            verify_webhook(*spoilt)
    with pytest.raises(ValueError, match="empty"):
        verify_webhook(body, headers, "")
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    with pytest.raises(InvalidWebhook):
        verify_webhook(body, headers, secrets[0])
