"""`start` and `resume` over a store, which several adapters share."""

import threading

import pytest

from approvald import Changed, ClaimLost, _deliveries, openai_agents
from approvald._steps import sleep

from support import APPROVE, HALF, PATIENCE, REFUND
from support.openai_model import billing, call


@pytest.fixture
def paused(thread_id):
    ran, given = [], {"store": {}, "thread_id": thread_id}
    agent = billing(ran, [call("c1", REFUND)])
    return agent, ran, given, openai_agents.start(agent, "Refund", **given).approvals[0]


def test_two_deliveries_at_once_run_the_call_once(paused, dana, background):
    agent, ran, given, asked = paused
    assert openai_agents.resume(agent, asked, **given).status == "paused"
    dana.decide(asked, [APPROVE])
    both = [background(openai_agents.resume, agent, asked.id, **given) for _ in range(2)]
    assert sorted(each.result(PATIENCE).status for each in both) == ["done", "ignored"]
    assert (ran, given["store"]) == ([4200], {})


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_a_delivery_carries_on_when_the_slow_one_before_it_fails(
    paused, dana, background, monkeypatch, is_elsewhere
):
    async def fail_slowly(*_args, **_kwargs):
        monkeypatch.undo()
        monkeypatch.setattr(_deliveries, "sleep", lambda _: has_waited.set() or sleep(0.01))
        if is_elsewhere:
            _deliveries._at_work.clear()
        later.append(background(openai_agents.resume, agent, asked.id, **given))
        assert has_waited.wait(PATIENCE)
        raise ConnectionError

    (agent, ran, given, asked), later, has_waited = paused, [], threading.Event()
    dana.decide(asked, [APPROVE])
    monkeypatch.setattr(agent.model, "get_response", fail_slowly)
    with pytest.raises(ConnectionError):
        openai_agents.resume(agent, asked.id, **given)
    assert (later[0].result(PATIENCE).status, ran) == ("done", [4200])


def test_a_delivery_that_loses_the_claim_carries_on_after_the_winner_fails(
    paused, dana, rival, apart
):
    agent, ran, given, asked = paused
    agent.model.turns.append(ConnectionError())
    dana.decide(asked, [APPROVE])
    rival(lambda: openai_agents.resume(agent, asked.id, **given))
    assert (openai_agents.resume(agent, asked.id, **given).status, ran) == ("done", [4200])


def test_a_stored_run_that_was_altered_is_not_claimed(paused, dana):
    agent, ran, given, asked = paused
    dana.decide(asked, [APPROVE])
    store = {key: text.replace("4200", "9900") for key, text in given["store"].items()}
    with pytest.raises(Changed):
        openai_agents.resume(agent, asked, store=store)
    assert (ran, dana.get(asked).is_spent) == ([], False)


def test_no_input_picks_up_the_approval_or_asks_anew_for_a_lost_claim(
    paused, dana, client, monkeypatch
):
    agent, ran, given, asked = paused
    assert openai_agents.start(agent, None, **given).approvals[0].id == asked.id
    client.claim(dana.decide(asked, [APPROVE]))
    monkeypatch.setattr(_deliveries, "WAIT_SECONDS", 0)
    with pytest.raises(ClaimLost, match="has not finished"):
        openai_agents.resume(agent, asked, **given)
    again = openai_agents.start(agent, None, **given).approvals[0]
    assert (again.status, again.id != asked.id, ran) == ("pending", True, [])


def test_new_input_cancels_the_threads_pause(paused, dana):
    agent, ran, given, asked = paused
    agent.model.turns.append([call("c1", HALF)])
    assert openai_agents.start(agent, "Only half", **given).status == "paused"
    assert dana.get(asked).status == "cancelled"
    assert (openai_agents.resume(agent, asked, **given).status, ran) == ("ignored", [])


def test_what_a_rule_allows_goes_on_at_once(admin):
    ran = []
    with admin.policy({"rules": [{"name": "all", "effect": "allow"}]}):
        progress = openai_agents.start(billing(ran, [call("c1", REFUND)]), "Refund", store={})
    assert (progress.status, ran) == ("done", [4200])


def test_another_process_also_waits_for_a_delivery_that_carries_on(
    paused, dana, apart, monkeypatch
):
    async def fail_slowly(*_args, **_kwargs):
        with pytest.raises(ClaimLost, match="has not finished"):
            await openai_agents.aresume(agent, asked.id, **given)
        raise ConnectionError

    agent, ran, given, asked = paused
    agent.model.turns.append(ConnectionError())
    dana.decide(asked, [APPROVE])
    with pytest.raises(ConnectionError):
        openai_agents.resume(agent, asked.id, **given)
    with monkeypatch.context() as patch, pytest.raises(ConnectionError):
        patch.setattr(_deliveries, "WAIT_SECONDS", 0)
        patch.setattr(agent.model, "get_response", fail_slowly)
        openai_agents.resume(agent, asked.id, **given)
    assert openai_agents.resume(agent, asked.id, **given).status == "done"
    assert (ran, given["store"]) == ([4200], {})
