import asyncio
import datetime
import enum
import os
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from crewai import CrewOutput
from crewai.flow import Flow, human_feedback, listen, router, start
from crewai.flow.persistence import SQLiteFlowPersistence
from crewai_core import lock_store
from pydantic import BaseModel

import approvald
from approvald import _deliveries, crewai
from approvald._steps import sleep
from approvald.crewai import FlowFeedback

from support import PATIENCE, REFUND, TESTS, tool_call
from support.crews import Model

DRAFT = REFUND | {"at": datetime.datetime(2030, 1, 2)}


def refund_flow(provider, ran, emit=("approved", "rejected"), fails=()):
    """`fails` lists the steps that raise, once each, and how."""
    fails = list(fails)

    def act(step):
        ran.append(step)
        if (step, "model") in fails:
            fails.remove((step, "model"))
            Model(model="scripted", turns=[OSError("model down")]).call([])
        if (step, "bank") in fails:
            fails.remove((step, "bank"))
            raise OSError("bank down")
        if (step, "power") in fails:
            os._exit(9)

    class Swayed(Model):
        def call(self, *_args, **_kwargs):
            return '{"outcome": "approved"}'

    class Refund(Flow):
        @start()
        @human_feedback("Refund?", emit=emit, llm=Swayed(model="scripted"), provider=provider)
        def draft(self):
            return DRAFT

        @listen("approved")
        def pay(self, result):
            act("pay")
            self.state["feedback"] = result.feedback
            return CrewOutput(raw="paid")

        @listen(pay)
        async def tell(self, paid):
            act("tell")
            return f"{self.state['feedback']} and {paid.raw}"

        @listen("rejected")
        def drop(self):
            return "dropped"

    return Refund


@pytest.mark.parametrize("emit", [["approved", "rejected"], ["rejected", "approved"]])
def test_the_reviewer_picks_the_outcome_and_no_model_does(emit, answers):
    ran, script = [], answers("rejected", "approved")
    flow = refund_flow(FlowFeedback(on_ask=script), ran, emit)
    assert (flow().kickoff(), ran) == ("dropped", [])
    assert asyncio.run(flow().kickoff_async()) == "approved and paid"
    assert script.action()["options"] == emit


def test_a_cancelled_question_raises(client):
    with pytest.raises(approvald.Cancelled):
        refund_flow(FlowFeedback(on_ask=client.cancel), [])().kickoff()


@pytest.mark.parametrize(
    ("answer", "output"), [("approved", "approved and paid"), ("rejected", "dropped")]
)
def test_the_provider_resumes_a_flow_once(answer, output, answers, receiver):
    provider = FlowFeedback(callback_url=receiver.url, on_ask=answers(answer))
    flow = refund_flow(provider, [], ["rejected", "approved"])
    flow().kickoff()
    event = receiver.event()
    assert [provider.resume(flow, event), provider.resume(flow, event)] == [output, None]


PROGRAM = """
import sys
from approvald import crewai
from crewai.flow.persistence import SQLiteFlowPersistence
from test_crewai_flows import refund_flow

ran, persistence = [], SQLiteFlowPersistence(sys.argv[2])
flow = refund_flow(crewai.FlowFeedback(), ran, fails=[tuple(sys.argv[3:])])
print([crewai.resume(flow, sys.argv[1], persistence).status for _ in range(2)], ran)
"""


def test_a_new_process_resumes_it_once(answers, receiver, tmp_path, monkeypatch):
    flow = refund_flow(FlowFeedback(callback_url=receiver.url, on_ask=answers("approved")), [])
    path = str(tmp_path / "flows.db")
    assert crewai.start(flow(persistence=SQLiteFlowPersistence(path))).status == "paused"
    monkeypatch.setenv("PYTHONPATH", f"{TESTS.parent}/src:{TESTS}:{TESTS}/crewai_env")
    command = [sys.executable, "-c", PROGRAM, receiver.event().approval.id, path]
    printed = subprocess.check_output(command, text=True, timeout=PATIENCE)
    assert "['done', 'ignored'] ['pay', 'tell']" in printed


def test_a_flow_whose_process_died_is_asked_about_again_and_repeats_no_finished_step(
    answers, receiver, dana, tmp_path, monkeypatch
):
    ran, path = [], str(tmp_path / "flows.db")
    flow = refund_flow(FlowFeedback(callback_url=receiver.url, on_ask=answers("approved")), ran)
    persistence = SQLiteFlowPersistence(path)
    crewai.start(flow(persistence=persistence))
    event = receiver.event()
    monkeypatch.setenv("PYTHONPATH", f"{TESTS.parent}/src:{TESTS}:{TESTS}/crewai_env")
    command = [sys.executable, "-c", PROGRAM, event.approval.id, path, "tell", "power"]
    assert subprocess.call(command, timeout=PATIENCE) == 9

    monkeypatch.setattr(_deliveries, "WAIT_SECONDS", 0)
    with pytest.raises(approvald.ClaimLost, match="ask_again"):
        crewai.resume(flow, event, persistence)
    (again,) = crewai.resume(flow, event, persistence, ask_again=True).approvals
    assert "may have acted" in again.action_requests[0]["description"]
    assert crewai.resume(flow, event, persistence).status == "ignored"
    dana.decide(again, reply="approved")
    assert crewai.resume(flow, receiver.event(), persistence).output == "approved and paid"
    assert crewai.resume(flow, event, persistence, ask_again=True).status == "ignored"
    assert ran == ["tell"]


def test_another_process_waits_for_a_slow_delivery_and_carries_on_when_it_fails(
    answers, receiver, apart, background, monkeypatch
):
    class Slow(list):
        def append(self, step):
            super().append(step)
            if step == "pay":
                later.append(background(crewai.resume, flow, event))
                assert has_waited.wait(PATIENCE)

    ran, later, has_waited = Slow(), [], threading.Event()
    monkeypatch.setattr(_deliveries, "sleep", lambda _: has_waited.set() or sleep(0.01))
    provider = FlowFeedback(callback_url=receiver.url, on_ask=answers("approved"))
    flow = refund_flow(provider, ran, fails=[("tell", "model")])
    crewai.start(flow())
    event = receiver.event()
    with pytest.raises(OSError, match="model down"):
        crewai.resume(flow, event)
    assert (later[0].result(PATIENCE).status, ran) == ("done", ["pay", "tell", "tell"])


@pytest.fixture(params=["sync", "async"])
def resume(request):
    if request.param == "sync":
        return crewai.resume
    return lambda *args: asyncio.run(crewai.aresume(*args))


@pytest.fixture
def failed(answers, receiver, resume):
    """Takes a flow to its first failure, after an approval."""

    def run(*fails):
        ran, provider = [], FlowFeedback(callback_url=receiver.url, on_ask=answers("approved"))
        flow = refund_flow(provider, ran, fails=fails)
        asyncio.run(crewai.astart(flow()))
        event = receiver.event()
        with pytest.raises(OSError, match="down"):
            resume(flow, event)
        return flow, event, ran

    return run


def test_after_model_errors_the_webhook_carries_on_and_repeats_no_finished_step(failed, resume):
    flow, event, ran = failed(("tell", "model"), ("tell", "model"))
    with pytest.raises(OSError, match="model down"):
        resume(flow, event)
    assert resume(flow, event).output == "approved and paid"
    assert resume(flow, event).status == "ignored"
    assert ran == ["pay", "tell", "tell", "tell"]


@pytest.mark.parametrize(
    ("failure", "steps"),
    [(("pay", "model"), ["pay", "pay", "tell"]), (("tell", "bank"), ["pay", "tell", "tell"])],
)
def test_a_step_that_may_have_acted_needs_a_new_answer(
    failure, steps, failed, resume, dana, receiver
):
    flow, event, ran = failed(failure)
    before = list(ran)
    (again,) = resume(flow, event).approvals
    assert failure[0] in again.action_requests[0]["description"]
    assert (resume(flow, event).status, ran) == ("ignored", before)
    dana.decide(again, reply="approved")
    assert (resume(flow, receiver.event()).output, ran) == ("approved and paid", steps)


class Receipt(BaseModel):
    bank: object


def flow_that_pays(provider, result, ran, fails):
    """`pay` returns `result`. The steps in `fails` meet a model's error, once each."""

    def act(step):
        ran.append(step)
        if step in fails and ran.count(step) == 1:
            Model(model="scripted", turns=[OSError("model down")]).call([])

    class Refund(Flow):
        @start()
        @human_feedback("Refund?", provider=provider)
        def draft(self):
            return DRAFT

        @listen(draft)
        def pay(self):
            act("pay")
            return result

        @router(pay)
        def check(self, paid):
            act("check")
            assert paid == result
            return enum.Enum("Route", {"FINE": "fine"}).FINE

        @listen("fine")
        def tell(self):
            act("tell")
            return "told"

    return Refund


RICH = {(1, 2): [CrewOutput(pydantic=Receipt(bank={"a"})), DRAFT]}
OPAQUE = Receipt(bank=threading.Lock())


@pytest.mark.parametrize(
    ("result", "fails", "steps"),
    [
        (RICH, "check", ["pay", "check", "check", "tell"]),
        (OPAQUE, "tell", ["pay", "check", "tell", "tell"]),
        (OPAQUE, "check", ["pay", "check", "asked", "pay", "check", "tell"]),
    ],
)
def test_a_listener_gets_the_true_result_or_else_the_question_is_asked_again(
    result, fails, steps, answers, receiver, dana
):
    ran, provider = [], FlowFeedback(callback_url=receiver.url, on_ask=answers("yes"))
    flow = flow_that_pays(provider, result, ran, [fails])
    crewai.start(flow())
    event = receiver.event()
    with pytest.raises(OSError, match="model down"):
        crewai.resume(flow, event)
    progress = crewai.resume(flow, event)
    for again in progress.approvals:
        assert "pay finished" in again.action_requests[0]["description"]
        ran.append("asked")
        progress = crewai.resume(flow, dana.decide(again, reply="yes"))
    assert (progress.output, ran) == ("told", steps)


def test_a_claimed_answer_is_held_until_its_question_is_asked_again(
    answers, receiver, client, monkeypatch
):
    flow = refund_flow(FlowFeedback(callback_url=receiver.url, on_ask=answers("approved")), [])
    crewai.start(flow())
    event = receiver.event()
    client.claim(event.approval)
    monkeypatch.setattr(_deliveries, "WAIT_SECONDS", 0)
    with pytest.raises(approvald.ClaimLost, match="ask_again"):
        crewai.resume(flow, event)
    assert crewai.resume(flow, event, ask_again=True).status == "paused"
    assert crewai.resume(flow, event).status == "ignored"


def test_a_delivery_that_waited_for_the_lock_of_another_process_is_ignored(
    failed, apart, monkeypatch
):
    flow, event, ran = failed(("tell", "model"))

    @contextmanager
    def another_process_goes_first(_name, **_settings):
        monkeypatch.setattr(lock_store, "_backend", None)
        other.append(crewai.resume(flow, event).status)
        yield

    other = []
    monkeypatch.setattr(lock_store, "_backend", another_process_goes_first)
    assert (crewai.resume(flow, event).status, other) == ("ignored", ["done"])
    assert ran == ["pay", "tell", "tell"]


def test_a_delivery_that_loses_the_claim_carries_on_after_the_winner_fails(
    answers, receiver, rival, apart
):
    ran, provider = [], FlowFeedback(callback_url=receiver.url, on_ask=answers("approved"))
    flow = refund_flow(provider, ran, fails=[("tell", "model")])
    crewai.start(flow())
    event = receiver.event()
    rival(lambda: crewai.resume(flow, event))
    assert (crewai.resume(flow, event).status, ran) == ("done", ["pay", "tell", "tell"])


def test_a_persistence_that_keeps_the_objects_still_knows_what_may_have_acted(answers, receiver):
    kept = {}

    class InMemory(SQLiteFlowPersistence):
        def save_pending_feedback(self, flow_uuid, context, state_data):
            kept[flow_uuid] = state_data, context

        def load_pending_feedback(self, flow_uuid):
            return kept.get(flow_uuid)

        def clear_pending_feedback(self, flow_uuid):
            kept.pop(flow_uuid, None)

    ran, provider = [], FlowFeedback(callback_url=receiver.url, on_ask=answers("approved"))
    flow = refund_flow(provider, ran, fails=[("pay", "bank")])
    crewai.start(flow(persistence=InMemory()))
    event = receiver.event()
    with pytest.raises(OSError, match="bank down"):
        crewai.resume(flow, event, InMemory())
    assert (crewai.resume(flow, event, InMemory()).status, ran) == ("paused", ["pay"])


def test_an_early_foreign_or_changed_event_runs_nothing(receiver, client, dana, thread_id):
    ran = []
    flow = refund_flow(FlowFeedback(callback_url=receiver.url), ran)
    (approval,) = crewai.start(flow()).approvals
    assert crewai.resume(flow, approval).status == "paused"
    assert crewai.resume(flow, client.create(thread_id, **tool_call())).status == "ignored"
    dana.decide(approval, reply="approved")
    persistence = SQLiteFlowPersistence()
    state, context = persistence.load_pending_feedback(approval.thread_id)
    context.method_output["amount_cents"] += 1
    persistence.save_pending_feedback(approval.thread_id, context, state)
    with pytest.raises(approvald.Changed):
        crewai.resume(flow, approval)
    assert ran == []
