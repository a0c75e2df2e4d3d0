import json
import socket
import sys
import threading

import pytest
import uvicorn
from crewai.hooks import clear_all_tool_call_hooks
from crewai.mcp import MCPServerHTTP, MCPServerStdio
from crewai.tools.mcp_tool_wrapper import MCPToolWrapper
from crewai.utilities.string_utils import sanitize_tool_name
from mcp.server.fastmcp import FastMCP
from pydantic import create_model

import approvald
from approvald.crewai import ToolHooks

from support import APPROVE, PATIENCE, TESTS, edit, outcomes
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


@pytest.fixture(scope="module")
def shop():
    """A server over HTTP, which answers a refund of nothing with `isError`."""
    calls, app = [], FastMCP("shop")

    @app.tool()
    def refund(items: list[str]) -> str:
        calls.append(items)
        return f"refunded {items[0]}"

    server = uvicorn.Server(uvicorn.Config(app.streamable_http_app(), log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", calls
        server.should_exit = True
        thread.join(PATIENCE)


@pytest.mark.parametrize(
    ("items", "outcome", "heard"),
    [(["hat"], "succeeded", "refunded hat"), ([], "failed", "out of range")],
)
@pytest.mark.parametrize("given_as", ["url", "MCPServerHTTP"])
def test_a_call_over_http_has_its_outcome_reported(shop, answers, given_as, items, outcome, heard):
    (url, calls), script = shop, answers(APPROVE)
    calls.clear()
    if given_as == "url":  # What CrewAI makes of a URL, which it takes only with https.
        schema = {"args_schema": create_model("Refund", items=(list[str], ...))}
        tool = MCPToolWrapper({"url": url}, "refund", schema, "shop")
    else:
        (tool,) = agent_of([]).get_mcp_tools([MCPServerHTTP(url=url)])
    tools = approvald.guard_tools([tool], {tool.name: True}, on_ask=script)
    agent = agent_of(tools, (sanitize_tool_name(tool.name), {"items": items}), native=True)
    crew_of(agent).kickoff()
    assert (calls, outcomes(script.now())) == ([items], [outcome])
    assert heard in agent.llm.heard


@pytest.mark.parametrize("guards", [1, 2])
def test_a_subclass_of_that_tool_is_not_tried_again(guards, answers):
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
