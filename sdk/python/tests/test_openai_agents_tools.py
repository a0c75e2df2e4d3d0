"""Each kind of tool that OpenAI Agents can pause."""

import asyncio
import json

import pytest
from agents import (
    Agent,
    ApplyPatchTool,
    CustomTool,
    FunctionTool,
    HostedMCPTool,
    ModelBehaviorError,
    ShellTool,
    function_tool,
    tool_namespace,
)
from agents.mcp import MCPServer
from mcp.types import CallToolResult, TextContent, Tool

from approvald import UnsafePause, openai_agents

from support import APPROVE, HALF, REFUND, edit, outcomes, reject, respond
from support.openai_model import DONE, ScriptedModel, billing, call, native, shell


def agent_with(tools, *turns, **more):
    return Agent(name="worker", model=ScriptedModel(*turns), tools=tools, **more)


def shell_tool(ran):
    def execute(request):
        ran.extend(request.data.action.commands)
        if ran[-1] == "false":
            raise RuntimeError("exit 1")
        return "ok"

    return ShellTool(execute, needs_approval=True)


def test_namespaces_are_told_apart_and_a_rule_for_the_bare_name_holds(answers, admin):
    ran, tools = [], []
    for space in ("drafts", "customers"):

        def delete(what: str) -> None:
            ran.append(what)

        inner = [function_tool(delete, needs_approval=True)]
        tools += tool_namespace(name=space, description=space, tools=inner)
    turn = [call(n, {"what": n}, "delete", namespace=n) for n in ("drafts", "customers")]
    rules = [
        {"name": "drafts", "tools": ["drafts.delete"], "effect": "allow"},
        {"name": "bare", "tools": ["delete"], "effect": "deny"},
    ]
    script = answers(None)
    with admin.policy({"rules": rules}):
        openai_agents.run(agent_with(tools, turn), "Tidy up", on_ask=script)
    names = [action["name"] for action in script.seen[0].action_requests]
    assert (names, ran) == (["drafts.delete", "customers.delete"], ["drafts"])


def test_arguments_that_could_be_read_two_ways_do_not_run():
    ran = []

    async def invoke(_context, arguments):
        ran.append(arguments)

    tool = FunctionTool("act", "Acts.", {"type": "object"}, invoke, False, needs_approval=True)
    agent = agent_with([tool], [call("c1", '{"cents": 1, "cents": 9900}', "act")])
    openai_agents.run(agent, "Act")
    assert (ran, "not one valid JSON object" in agent.model.seen) == ([], True)


def test_a_schema_too_large_for_the_service_only_rules_out_edits(answers):
    ran, script = [], answers(APPROVE)
    agent = billing(ran, [call("c1", REFUND)])
    agent.tools[0].params_json_schema["description"] = "long " * 20_000
    openai_agents.run(agent, "Refund", on_ask=script)
    allowed = script.seen[0].raw["review_configs"][0]["allowed_decisions"]
    assert (ran, allowed) == ([4200], ["approve", "reject", "respond"])


def test_shell_calls(answers):
    ran, script = [], answers([edit({"commands": ["ls -l"]}), reject("Not that."), APPROVE])
    turn = [shell("s1", "ls"), shell("s2", "shutdown"), shell("s3", "false")]
    agent = agent_with([shell_tool(ran)], turn)
    openai_agents.run(agent, "Look", on_ask=script)
    assert (script.action()["args"]["commands"], ran) == (["ls"], ["ls -l", "false"])
    assert outcomes(script.now()) == ["succeeded", "not_approved", "failed"]
    assert "Not that." in agent.model.seen


def test_a_shell_calls_id_lets_no_other_command_run(answers):
    ran = []
    agent = agent_with([shell_tool(ran)], [shell("shell_0", "ls")], [shell("shell_0", "shutdown")])
    with pytest.raises(ModelBehaviorError, match="reused"):
        openai_agents.run(agent, "Look", on_ask=answers(APPROVE))
    assert ran == ["ls"]


def test_a_subagents_shell_call_is_reported(answers):
    ran, script = [], answers(APPROVE)
    tool = agent_with([shell_tool(ran)], [shell("s1", "ls")]).as_tool("worker", "Works.")
    boss = Agent("boss", model=ScriptedModel([call("c0", {"input": "Go"}, "worker")]), tools=[tool])
    openai_agents.run(boss, "Look", on_ask=script)
    assert (ran, outcomes(script.now())) == (["ls"], ["succeeded"])


@pytest.mark.parametrize("as_text", [False, True])
def test_a_patch(answers, as_text):
    deleted, asked = [], {"type": "delete_file", "path": "a.txt"}

    class Editor:
        def delete_file(self, operation):
            deleted.append(operation.path)

    made = native("apply_patch_call", "p1", operation=asked)
    if as_text:
        made = native("custom_tool_call", "p1", name="apply_patch", input=json.dumps(asked))
    script = answers(APPROVE if as_text else edit(asked | {"path": "b.txt"}))
    agent = agent_with([ApplyPatchTool(Editor(), needs_approval=True)], [made])
    openai_agents.run(agent, "Patch", on_ask=script)
    assert (script.action()["args"], outcomes(script.now())) == (asked, ["succeeded"])
    assert deleted == ["a.txt" if as_text else "b.txt"]
    assert ("edit" in script.seen[0].raw["review_configs"][0]["allowed_decisions"]) != as_text


def test_a_custom_tools_free_text(answers):
    ran, script = [], answers([edit({"input": "SELECT 2"}), respond({"rows": 7})])
    tool = CustomTool("sql", "Runs SQL.", lambda _, text: ran.append(text), needs_approval=True)
    turn = [native("custom_tool_call", id, name="sql", input="SELECT 1") for id in ("q1", "q2")]
    agent = agent_with([tool], turn)
    openai_agents.run(agent, "Count", on_ask=script)
    assert (script.action()["args"], ran) == ({"input": "SELECT 1"}, ["SELECT 2"])
    assert outcomes(script.now()) == ["succeeded", "not_approved"]
    assert agent.model.inputs[-1][-1]["output"] == '{"rows":7}'


class Shop(MCPServer):
    name, use_structured_content = "shop", False

    def __init__(self):
        super().__init__(require_approval="always")
        self.ran = []

    async def list_tools(self, *_args, **_kwargs):
        cents = {"type": "object", "properties": {"amount_cents": {"type": "integer"}}}
        return [Tool(name="refund_order", inputSchema=cents)]

    async def call_tool(self, tool_name, arguments, meta=None):
        self.ran.append(arguments["amount_cents"])
        content = [TextContent(type="text", text="over")]
        return CallToolResult(content=content, isError=arguments == REFUND)

    connect = cleanup = list_prompts = get_prompt = None


def test_a_local_mcp_servers_tools(answers):
    shop, script = Shop(), answers([APPROVE, edit(HALF)])
    agent = agent_with([], [call("c1", REFUND), call("c2", REFUND)], mcp_servers=[shop])
    asyncio.run(openai_agents.arun(agent, "Refund", on_ask=script))
    assert (sorted(shop.ran), outcomes(script.now())) == ([2100, 4200], ["failed", "succeeded"])
    assert "amount_cents" in script.seen[0].raw["review_configs"][0]["args_schema"]["properties"]


def test_an_mcp_server_that_repeats_calls_is_refused(answers):
    shop = Shop()
    shop.max_retry_attempts = 2
    agent = agent_with([], [call("c1", REFUND)], mcp_servers=[shop])
    with pytest.raises(UnsafePause, match="max_retry_attempts"):
        openai_agents.run(agent, "Refund", on_ask=answers())
    assert shop.ran == []


HOSTED = {"server_label": "shop", "name": "refund_order", "arguments": json.dumps(REFUND)}


def hosted_agent(*later):
    config = {"type": "mcp", "server_label": "shop", "require_approval": "always"}
    request = {"type": "mcp_approval_request", "id": "r1", **HOSTED}
    return agent_with([HostedMCPTool(config)], [request], *later)


def test_a_hosted_mcp_tool(answers):
    script = answers(APPROVE)
    made = {"type": "mcp_call", "id": "m1", "approval_request_id": "r1", **HOSTED}
    agent = hosted_agent([made, DONE])
    openai_agents.run(agent, "Refund", on_ask=script)
    assert script.action()["args"] == {"server_label": "shop", "arguments": REFUND}
    assert (agent.model.inputs[-1][-1]["approve"], outcomes(script.now())) == (True, ["succeeded"])


def test_a_hosted_tools_approval_is_not_sent_again_after_an_error(answers):
    agent, store, script = hosted_agent(ConnectionError()), {}, answers(APPROVE)
    asked = openai_agents.start(agent, "Refund", store=store, on_ask=script).approvals[0]
    with pytest.raises(ConnectionError):
        openai_agents.resume(agent, asked, store=store)
    assert openai_agents.resume(agent, asked, store=store).status == "done"
    assert [sent[-1]["approve"] for sent in agent.model.inputs[1:]] == [True, False]
    assert "may have run" in agent.model.seen
