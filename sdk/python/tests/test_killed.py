"""The agent's process gets SIGKILL. This process then takes over from its checkpoints."""

import contextlib
import os
import subprocess
import sys

import pytest

import approvald
from approvald import langgraph
from approvald.langgraph import _lease

from support import PATIENCE, REFUND, TESTS, graphs, outcomes
from support.agent_process import FileSaver


@pytest.fixture
def doomed(tmp_path, thread_id, background):
    """Yields a function that returns the process's next line, and kills the process after."""

    @contextlib.contextmanager
    def run(kind, how="run"):
        arguments = [kind, how, tmp_path / "saved", thread_id]
        with subprocess.Popen(
            [sys.executable, "-m", "support.agent_process", *arguments],
            env=os.environ | {"PYTHONPATH": f"{TESTS}{os.pathsep}{TESTS.parent / 'src'}"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                yield lambda: background(process.stdout.readline).result(PATIENCE).split(None, 1)
            finally:
                process.kill()

    return run


def test_killed_while_it_waits_it_picks_up_the_same_approval(doomed, answers, config, tmp_path):
    with doomed("agent") as next_line:
        approval_id = next_line()[1].strip()
    ran, script = [], answers("yes")
    graph = graphs.agent(ran.append, saver=FileSaver(tmp_path / "saved"))
    output = langgraph.run(graph, graphs.TASK, config, on_ask=script)
    assert ([approval.id for approval in script.seen], ran) == ([approval_id], [REFUND])
    assert [message.type for message in output["messages"]] == ["human", "ai", "tool", "ai"]


def test_killed_after_it_claimed_the_tool_needs_a_new_approval(
    doomed, dana, answers, config, tmp_path
):
    with doomed("supervisor") as next_line:
        approval = dana.decide(next_line()[1].strip(), reply="yes")
        assert next_line()[0] == "ran"
    ran, script = [], answers("no", "yes")
    graph = graphs.supervisor(ran.append, saver=FileSaver(tmp_path / "saved"))

    assert langgraph.resume(graph, approval).status == "ignored"
    with pytest.raises(approvald.Rejected):
        langgraph.run(graph, graphs.TASK, config, on_ask=script)
    assert ran == []
    assert "may have acted already" in script.action()["description"]
    assert outcomes(dana.get(approval)) == ["unknown"]

    langgraph.run(graph, graphs.TASK, config, labels={"attempt": "2"}, on_ask=script)
    assert ran == [REFUND]


def test_killed_in_a_resume_the_redelivered_webhook_asks_anew(doomed, dana, tmp_path, monkeypatch):
    with doomed("agent", "resume") as next_line:
        approval = dana.decide(next_line()[1].strip(), reply="yes")
        assert next_line()[0] == "ran"
    monkeypatch.setattr(_lease, "BEAT_SECONDS", 0)
    ran = []
    graph = graphs.agent(ran.append, saver=FileSaver(tmp_path / "saved"))
    (again,) = langgraph.resume(graph, approval).approvals
    assert "may have acted already" in again.action_requests[0]["description"]
    assert (langgraph.resume(graph, approval).status, ran) == ("ignored", [])
    assert langgraph.resume(graph, dana.decide(again, reply="yes")).status == "done"
    assert ran == [REFUND]
