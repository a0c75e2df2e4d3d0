import asyncio

import pytest
from langchain.tools import tool
from langgraph.prebuilt.interrupt import ActionRequest, HumanInterrupt, HumanInterruptConfig
from langgraph.types import Command, interrupt

import approvald
from approvald import langgraph
from approvald.langgraph import Question

from support import APPROVE, HALF, REFUND, edit, outcomes, reject, respond
from support.faults import before_claim
from support.graphs import ONE_REFUND, TASK, agent, asks, parallel, refund_tool, supervisor

EMPTY = {"log": []}
INBOX = [
    HumanInterrupt(
        action_request=ActionRequest(action="refund_order", args=REFUND),
        config=HumanInterruptConfig(
            allow_accept=True, allow_edit=True, allow_respond=True, allow_ignore=True
        ),
        description=None,
    )
]


async def collect(chunks):
    return [chunk async for chunk in chunks]


@pytest.mark.parametrize(
    "run",
    [
        langgraph.run,
        lambda *a, **k: asyncio.run(langgraph.arun(*a, **k)),
        lambda *a, **k: list(langgraph.stream(*a, stream_mode="values", **k))[-1],
        lambda *a, **k: asyncio.run(collect(langgraph.astream(*a, stream_mode="values", **k)))[-1],
    ],
    ids=["run", "arun", "stream", "astream"],
)
def test_one_call_takes_an_agent_to_its_end(answers, config, run):
    @tool
    def look_up() -> str:
        """Needs no approval."""
        return "found"

    ran = []
    graph = agent(ran.append, [("look_up", {}), *ONE_REFUND * 2], ONE_REFUND, tools=[look_up])
    script = answers([reject("Twice"), edit(HALF)], APPROVE)
    messages = run(graph, TASK, config, on_ask=script)["messages"]
    assert ran == [HALF, REFUND]
    assert any("Twice" in message.content for message in messages)
    assert messages[-1].content == "Done."
    assert outcomes(script.now(0)) == ["not_approved", "succeeded"]
    assert outcomes(script.now(1)) == ["succeeded"]


def test_resuming_with_several_interrupts_pending_sends_one_map_keyed_by_id(dana, answers, config):
    def answer_both(_second):
        for approval in reversed(script.seen):
            dana.decide(approval, reply=approval.action_requests[0]["question"].upper())

    graph, inputs = parallel(a=asks("a"), b=asks("b")), []
    invoke = graph.invoke
    graph.invoke = lambda input, *rest: inputs.append(input) or invoke(input, *rest)
    script = answers(None, answer_both)
    assert langgraph.run(graph, EMPTY, config, on_ask=script) == {"log": ["A", "B"]}
    ids = [approval.interrupt_id for approval in script.seen]
    assert inputs == [EMPTY, Command(resume=dict(zip(ids, "AB", strict=True)))]


def test_a_used_answer_is_not_fed_to_an_identical_second_question(answers, config):
    script = answers("first", "second")
    output = langgraph.run(parallel(a=asks("Ship?", "Ship?")), EMPTY, config, on_ask=script)
    assert output == {"log": ["first", "second"]}


def test_an_answered_interrupt_is_not_asked_again_beside_an_open_one(answers, config):
    graph, script = parallel(a=asks("a"), b=asks("b", "c")), answers("A", "B", "C")
    assert langgraph.run(graph, EMPTY, config, on_ask=script) == {"log": ["A", "B", "C"]}


def test_a_finished_node_that_returns_nothing_does_not_act_twice(answers, config):
    ran = []
    graph = parallel(a=lambda _state: ran.append(interrupt("a")), b=asks("b", "c"))
    script = answers("A", "B", "C")
    assert langgraph.run(graph, EMPTY, config, on_ask=script) == {"log": ["B", "C"]}
    assert ran == ["A"]


def test_parallel_subagents_that_each_pause_twice(answers, config):
    ran = []
    graph = supervisor(ran.append, ONE_REFUND, ONE_REFUND, delegations=2)
    script = answers(edit(HALF), "no", "no", "yes")
    assert langgraph.run(graph, TASK, config, on_ask=script)["messages"][-1].content == "Done."
    assert ran == [HALF, REFUND]
    assert [outcomes(script.now(at)) for at in (0, 1, 3)] == [
        ["succeeded"],
        ["not_approved"],
        ["succeeded"],
    ]


def test_raw_questions_get_their_buttons_and_other_interrupts_do_not(answers, config):
    questions = {
        "Ship?": Question(approve_value=True, reject_value=False),
        "Where?": Question(options=["EU", "US"]),
    }
    graph = parallel(a=asks("Ship?", "Where?", "Free?", INBOX))
    script = answers("no", "EU", respond({"n": 2**53 + 1}), reject())
    output = langgraph.run(graph, EMPTY, config, questions=questions.get, on_ask=script)
    assert output["log"] == [False, "EU", {"n": 2**53 + 1}, [{"type": "ignore", "args": None}]]
    assert script.action(1)["options"] == ["EU", "US"]


@pytest.mark.parametrize(
    ("decision", "kind", "runs", "outcome"),
    [
        (APPROVE, "accept", [REFUND], "succeeded"),
        (edit(HALF), "edit", [HALF], "succeeded"),
        (respond("Paid by hand"), "response", [], "not_approved"),
        (reject(), "ignore", [], "not_approved"),
    ],
)
def test_a_node_that_follows_agent_inbox(answers, config, decision, kind, runs, outcome):
    def act(_state):
        (answer,) = interrupt(INBOX)
        if answer["type"] in ("accept", "edit"):
            refund_tool(ran.append).invoke(answer["args"]["args"])
        return {"log": [answer["type"]]}

    ran, script = [], answers(decision)
    assert langgraph.run(parallel(act=act), EMPTY, config, on_ask=script)["log"] == [kind]
    assert (ran, outcomes(script.now())) == (runs, [outcome])


def test_nothing_is_spent_while_another_approval_has_no_answer(dana, answers, config):
    script = answers("A", dana.cancel)
    with pytest.raises(approvald.Cancelled):
        langgraph.run(parallel(a=asks("a"), b=asks("b")), EMPTY, config, on_ask=script)
    assert not script.now(0).is_spent


def test_a_spent_answer_is_used_even_if_the_next_claim_fails(dana, answers, config):
    graph = parallel(a=asks("a"), b=asks("b"))
    client = before_claim(2, dana.revoke)
    with pytest.raises(approvald.Cancelled):
        langgraph.run(graph, EMPTY, config, client=client, on_ask=answers("A", "B"))
    assert graph.get_state(config).values == {"log": ["A"]}
    again = langgraph.run(graph, None, config, labels={"attempt": "2"}, on_ask=answers("B2"))
    assert again == {"log": ["A", "B2"]}


def test_a_freeze_between_two_claims_loses_neither(admin, answers, config):
    thaws = []
    client = before_claim(2, lambda _id: thaws.append(admin.freeze("question")))
    script = answers("A", "B", lambda _same: thaws[0]())
    graph = parallel(a=asks("a"), b=asks("b"))
    assert langgraph.run(graph, EMPTY, config, client=client, on_ask=script) == {"log": ["A", "B"]}
    assert script.seen[1].id == script.seen[2].id


def test_losing_the_claim_is_an_error(client, answers, config):
    ran, rival = [], before_claim(1, client.claim)
    with pytest.raises(approvald.ClaimLost):
        langgraph.run(agent(ran.append), TASK, config, client=rival, on_ask=answers("yes"))
    assert ran == []


def test_an_approval_does_not_answer_arguments_that_changed_under_its_id(dana, answers, config):
    graph = parallel(a=lambda state: {"log": [interrupt({"pay": state["amount"]})]})

    def change_and_answer(approval):
        graph.invoke(Command(update={"amount": 9000}), config)
        dana.decide(approval, reply="fine")

    script = answers(change_and_answer)
    with pytest.raises(approvald.Changed):
        langgraph.run(graph, {"amount": 1}, config, on_ask=script)
    assert langgraph.resume(graph, script.seen[0]).status == "ignored"
    assert not script.now().is_spent


def test_new_input_withdraws_the_pause_that_it_replaces(answers, config):
    graph, script = parallel(a=asks("a")), answers(None, "A")
    with pytest.raises(approvald.WaitTimeout):
        langgraph.run(graph, {"log": ["old"]}, config, timeout=0.05, on_ask=script)
    assert script.now().status == "pending"
    with pytest.raises(ValueError, match="no approval"):
        langgraph.run(graph, Command(resume="sneaked"), config)
    assert langgraph.run(graph, {"log": ["new"]}, config, on_ask=script)["log"][1:] == ["new", "A"]
    assert script.now().status == "cancelled"


def test_a_node_that_failed_after_its_answer_needs_a_new_approval(answers, config):
    ran = []

    def act(_state):
        ran.append(interrupt("Act?"))
        raise ConnectionError

    graph, script = parallel(act=act), answers("go", "no")
    with pytest.raises(ConnectionError):
        langgraph.run(graph, EMPTY, config, on_ask=script)
    with pytest.raises(approvald.Rejected):
        langgraph.run(graph, EMPTY, config, on_ask=script)
    assert (ran, script.action(1)["kind"]) == (["go"], "node")


def test_a_node_that_failed_before_it_asked_can_still_be_answered(answers, config):
    faults = [ConnectionError]

    def act(_state):
        if faults:
            raise faults.pop()
        return {"log": [interrupt("Act?")]}

    graph = parallel(act=act)
    with pytest.raises(ConnectionError):
        langgraph.run(graph, EMPTY, config)
    assert langgraph.run(graph, None, config, on_ask=answers("yes", "go")) == {"log": ["go"]}


@pytest.mark.parametrize("update", [None, {"amount": 1}])
def test_a_finished_node_of_an_inner_graph_does_not_run_again(answers, config, update):
    ran = []

    def once(_state):
        ran.append(interrupt("Once?"))
        return update

    def outer(state):
        return parallel(once=once, twice=asks(1, 2)).builder.compile().invoke(state)

    output = langgraph.run(parallel(outer=outer), EMPTY, config, on_ask=answers("x", "x", "y"))
    assert (output["log"], ran) == (["x", "y"], ["x"])


def test_a_node_can_ask_after_its_subgraph_has_finished(answers, config):
    inner = parallel(first=asks("First?")).builder.compile()
    graph = parallel(outer=lambda state: {"log": [*inner.invoke(state)["log"], interrupt("Next?")]})
    assert langgraph.run(graph, EMPTY, config, on_ask=answers("A", "B")) == {"log": ["A", "B"]}


def test_a_langgraph_that_reruns_finished_nodes_is_refused(monkeypatch, config):
    monkeypatch.setattr("importlib.metadata.version", lambda _name: "1.1.3")
    with pytest.raises(approvald.UnsupportedVersion, match="rerun a finished node"):
        langgraph.run(parallel(a=pytest.fail), EMPTY, config)


def test_mistakes_are_errors_before_anything_runs(config):
    graph = parallel(a=asks("a"))
    with pytest.raises(TypeError, match="requsted_for"):
        langgraph.run(graph, EMPTY, config, requsted_for="dana")
    with pytest.raises(ValueError, match="thread_id"):
        langgraph.run(graph, EMPTY, {})
    with pytest.raises(ValueError, match="no such node"):
        langgraph.run(graph, EMPTY, config, routes={"a": ["b"]})
    with pytest.raises(ValueError, match="checkpointer"):
        langgraph.run(graph.builder.compile(), EMPTY, config)
    assert graph.get_state(config).created_at is None
