import json
import sys

import pytest
from crewai.hooks import clear_all_tool_call_hooks
from crewai.mcp import MCPServerStdio
from crewai.tools.mcp_tool_wrapper import MCPToolWrapper
from crewai.utilities.string_utils import sanitize_tool_name

import approvald
from approvald.crewai import ToolHooks

from support import APPROVE, TESTS, edit, outcomes
from support.crews import agent_of, crew_of


@pytest.fixture(autouse=True)
def _no_hooks():
    yield
    clear_all_tool_call_hooks()


def test_a_tool_is_gated_by_its_servers_name_for_it_and_gets_what_was_approved_once(
    answers, tmp_path
):
    calls, program = tmp_path / "calls", str(TESTS / "support" / "mcp_shop.py")
    server = MCPServerStdio(command=sys.executable, args=[program], env={"CALLS": str(calls)})
    name = sanitize_tool_name(f"{sys.executable}_{program}_refund")
    asked, edited = {"order_id": "A-1001", "items": ["hat"]}, {"order_id": "A-1001", "items": []}
    script = answers(edit(edited))
    ToolHooks(["refund"], {"refund": True}, on_ask=script).register()
    agent = agent_of([], (name, asked), native=True, mcps=[server])
    crew_of(agent).kickoff()
    assert [json.loads(line) for line in calls.read_text().splitlines()] == [edited]
    assert (script.action()["name"], script.action()["args"]) == ("refund", asked)
    assert name in script.action()["description"]
    assert outcomes(script.now()) == ["failed"]
    assert "bank down" in agent.llm.heard


@pytest.mark.parametrize("guards", [1, 2])
def test_a_server_that_was_given_as_a_url_is_not_tried_again(guards, answers):
    script, attempts = answers(APPROVE, APPROVE), []

    class Counted(MCPToolWrapper):
        async def _execute_tool(self, **args):
            attempts.append(args)
            raise TimeoutError("no reply")

    tools = [Counted({"url": "http://127.0.0.1/unused"}, "refund", {}, "shop")]
    for _ in range(guards):
        tools = approvald.guard_tools(tools, {"shop_refund": True}, on_ask=script)
    crew_of(agent_of(tools, ("shop_refund", {}), native=True)).kickoff()
    assert (attempts, len(script.seen), outcomes(script.now())) == ([{}], guards, ["failed"])
