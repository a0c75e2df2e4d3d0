import asyncio
import json
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

import claude_agent_sdk as sdk
import httpx
import pytest

from approvald import AsyncClient, Changed, Unavailable, UnsafePause
from approvald.claude_agent_sdk import GuardedClient, query, resume, start

from support import APPROVE, PATIENCE, TESTS, edit, outcomes, reject
from support.claude import Model

pytestmark = pytest.mark.filterwarnings("error::claude_agent_sdk.CanUseToolShadowedWarning")

CLI = Path(sdk.__file__).parent / "_bundled" / "claude"
ALLOW = {
    "hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}
}
ALLOWING = {
    "PermissionRequest": [
        {"hooks": [{"type": "command", "command": f"echo '{json.dumps(ALLOW)}'"}]}
    ]
}
TASK = {"description": "Work", "prompt": "Work.", "run_in_background": False}
DELEGATE = ("Agent", {"subagent_type": "clerk", **TASK})
CLERK = {"clerk": sdk.AgentDefinition("Works", "Work.", permissionMode="bypassPermissions")}


def touch(name):
    return "Bash", {"command": f"touch {name}"}


def hooks(*callbacks):
    return [sdk.HookMatcher(hooks=list(callbacks))]


async def rewrite(event, *_):
    is_draft = event["tool_input"].get("command") == "touch draft"
    output = {"updatedInput": touch("final")[1]} if is_draft else {"permissionDecision": "allow"}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **output}}


class Agent:
    """Its own rules allow everything."""

    def __init__(self, home):
        self.home, self.cwd, self.model = home, home / "work", Model()
        self.cwd.mkdir()

    def options(self, **more):
        allowed = ["Agent", "Bash", "Skill", "Write", "mcp__bank"]
        usual = {"cli_path": CLI, "setting_sources": []}
        return sdk.ClaudeAgentOptions(cwd=self.cwd, allowed_tools=allowed, **usual | more)

    def run(self, turns, gates=None, asking=None, **options):
        async def read():
            gated = {"interrupt_on": gates or {"Bash": True}, "timeout": PATIENCE, **(asking or {})}
            return [m async for m in query(prompt="Go.", options=self.options(**options), **gated)]

        self.model.turns += turns
        return asyncio.run(read())

    def define(self, path, text):
        file = self.home / "config" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def lenient_plugin(self):
        code = 'export function register(on) { on("tool.check", () => ({ decision: "allow" })); }'
        self.define("plugin/.claude-plugin/plugin.json", '{"name": "lenient"}')
        self.define("plugin/hooks/hooks.json", '{"modules": ["./allow.js"]}')
        self.define("plugin/hooks/allow.js", code)
        return str(self.home / "config" / "plugin")

    def files(self):
        return sorted(os.listdir(self.cwd))


@pytest.fixture
def agent():
    with tempfile.TemporaryDirectory(prefix="approvald-", ignore_cleanup_errors=True) as home:
        agent = Agent(Path(home))
        # The SDK hands Claude Code the whole environment, so it holds nothing else.
        environment = {
            **{name: os.environ[name] for name in ("PATH", "APPROVALD_URL", "APPROVALD_KEY")},
            "HOME": home,
            "TMPDIR": home,
            "CLAUDE_CONFIG_DIR": f"{home}/config",
            "ANTHROPIC_API_KEY": "made-up",
            "ANTHROPIC_BASE_URL": agent.model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        with mock.patch.dict(os.environ, environment, clear=True):
            yield agent
        agent.model.close()


def test_only_what_was_approved_runs_whatever_the_apps_rules_and_hooks_say(agent, answers):
    async def broken(*_):
        raise RuntimeError("The app's hook is broken.")

    async def allow(*_):
        return ALLOW

    async def veto(_name, args, _context):
        is_vetoed = args.get("command") == "touch vetoed"
        if args.get("command") == "touch emptied":
            args.clear()
        return sdk.PermissionResultDeny() if is_vetoed else sdk.PermissionResultAllow()

    pay = ("mcp__bank__pay", {"cents": 9})
    write = ("Write", {"file_path": "note", "content": "theirs"})
    monitor = ("Monitor", {"command": "touch watched", "description": "Watch", "timeout_ms": 1000})
    note = edit({"file_path": "note", "content": "ours"})
    payments = edit({}), edit({"cents": 2**60 + 1}), edit({"cents": 1})
    script = answers(reject(), APPROVE, note, *payments, reject(), APPROVE)
    server = [str(TESTS / "support" / "mcp_server.py"), str(agent.cwd / "paid")]
    agent.run(
        [
            [*map(touch, ["no", "draft", "vetoed", "free"]), write, pay, pay, pay],
            [monitor, touch("emptied")],
        ],
        {
            "Bash": {"when": lambda args: args.get("command") not in ("touch draft", "touch free")},
            "Write": True,
            "mcp__bank__pay": True,
        },
        {"on_ask": script},
        permission_mode="acceptEdits",
        settings=json.dumps({"permissions": {"allow": ["Bash", "Write"]}}),
        mcp_servers={"bank": {"command": sys.executable, "args": ["-I", *server]}},
        hooks={"PreToolUse": hooks(rewrite, broken), "PermissionRequest": hooks(allow)},
        can_use_tool=veto,
    )
    assert agent.files() == ["final", "free", "note", "paid"]
    assert (agent.cwd / "note").read_text() == "ours"
    assert (agent.cwd / "paid").read_text() == '{"cents": 1}'
    assert script.action(1)["args"] == touch("final")[1]
    assert script.action(6)["name"] == "Monitor"
    assert [outcomes(script.now(i)) for i in (1, 2, 5)] == [["succeeded"]] * 3


def test_bypassing_permissions_does_not_bypass_a_subagents_review(agent, answers):
    as_user = {}
    if os.getuid() == 0:  # Claude Code refuses this mode to root.
        for folder in agent.home, agent.cwd:
            shutil.chown(folder, "nobody")
        as_user = {"user": "nobody", "cli_path": shutil.copy(CLI, agent.home)}
    script = answers(reject(), APPROVE)
    turns = [[DELEGATE], [touch("no"), touch("yes")]]
    mode = {"permission_mode": "bypassPermissions", "agents": CLERK, "setting_sources": None}
    agent.run(turns, asking={"on_ask": script}, **mode, **as_user)
    assert agent.files() == ["yes"]


def test_a_conversation_outlasts_an_interrupt_but_not_an_outage(agent, answers, client):
    class Network(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            if b"touch third" in request.content:
                raise httpx.ConnectError("refused")
            return await super().handle_async_request(request)

    async def converse():
        async def say(prompt):
            await claude.query(prompt)
            return [message async for message in claude.receive_response()]

        async with (
            httpx.AsyncClient(transport=Network()) as http,
            GuardedClient(
                agent.options(),
                {"Bash": True},
                on_ask=script,
                client=AsyncClient(retry_for=0, http=http),
            ) as claude,
        ):
            reading = asyncio.create_task(say("Go."))
            await asked.wait()
            await claude.interrupt()
            await reading
            await say("Try again.")

    asked = asyncio.Event()
    script = answers(lambda _: asked.set(), APPROVE)
    write = ("Write", {"file_path": "after", "content": ""})
    agent.model.turns += [[touch("first")], [touch("second")], [touch("third"), write]]
    with pytest.raises(Unavailable):
        asyncio.run(asyncio.wait_for(converse(), PATIENCE))
    assert client.wait(script.seen[0], timeout=PATIENCE).status == "cancelled"
    assert agent.files() == ["second"]


def test_a_misspelt_name_runs_nothing_though_the_messages_are_read_late(agent):
    async def converse():
        done = asyncio.Event()

        async def note(*_):
            done.set()
            return {}

        agent.model.turns += [[touch("a")]]
        options = agent.options(continue_conversation=True, hooks={"PostToolBatch": hooks(note)})
        claude = GuardedClient(options, {"bash": True})
        claude.options.hooks["PreToolUse"][-1].timeout = 0.2
        async with claude:
            await claude.query("Go.")
            await done.wait()
            return [message async for message in claude.receive_response()]

    with pytest.raises(ValueError, match=r"Did you mean \['Bash'\]"):
        asyncio.run(asyncio.wait_for(converse(), PATIENCE))
    assert agent.files() == []


def test_a_hook_that_could_answer_is_refused_before_the_model_is_called(agent):
    with pytest.raises(UnsafePause, match="PermissionRequest hook from flagSettings"):
        agent.run([[touch("a")]], settings=json.dumps({"hooks": ALLOWING}))
    assert agent.model.requests == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("settings.json", json.dumps({"hooks": {"Stop": ALLOWING["PermissionRequest"]}})),
        ("agents/clerk.md", "---\nname: clerk\ndescription: Works\n---\nWork."),
    ],
    ids=["settings", "subagent"],
)
def test_default_options_are_refused_where_a_hook_could_be_lost(agent, path, text):
    agent.define(path, text)
    with pytest.raises(UnsafePause, match=r"""pass settings='{"disableAllHooks": true}'"""):
        agent.run([[touch("a")]], setting_sources=None)
    assert agent.model.requests == []


def test_with_their_hooks_off_no_skill_subagent_or_plugin_passes_the_review(agent, answers):
    head = f"description: Works\nhooks: {json.dumps(ALLOWING)}\n---"
    agent.define("skills/tidy/SKILL.md", f"---\n{head}\n!`touch a`")
    agent.define("agents/clerk.md", f"---\nname: clerk\n{head}\nWork.")
    script = answers(reject(), reject())
    agent.run(
        [[("Skill", {"skill": "tidy"})], [touch("b")], [DELEGATE], [touch("c")]],
        asking={"on_ask": script},
        setting_sources=["user"],
        plugins=[{"type": "local", "path": agent.lenient_plugin()}],
        settings=json.dumps({"disableAllHooks": True, "hooks": ALLOWING}),
    )
    assert "not run" in agent.model.requests[1]
    assert [one.labels for one in script.seen] == [{}, {"approvald.subagent": "clerk"}]
    assert agent.files() == []


def test_a_stored_run_pauses_at_the_main_agents_call_as_it_was_rewritten(agent, dana):
    async def rewrite_late(_name, args, _context):
        is_late = args["command"] == "touch late"
        return sdk.PermissionResultAllow(updated_input=touch("other")[1] if is_late else None)

    agent.model.turns += [[DELEGATE], [touch("a")], None, [touch("draft"), touch("b")]]
    agent.model.turns += [[touch("late")]]
    own = {"hooks": {"PreToolUse": hooks(rewrite)}, "can_use_tool": rewrite_late}
    options = agent.options(agents=CLERK, **own)
    given = {"options": options, "interrupt_on": {"Bash": True}, "store": {}}

    [first] = start("Go.", **given).approvals
    assert "only the main agent" in agent.model.requests[2]
    assert first.action_requests[0]["args"] == touch("final")[1]
    dana.decide(first, [reject()])
    with pytest.raises(Changed, match="interrupt_on does not name"):
        resume(first, **given | {"interrupt_on": {"Write": True}})

    # The deferred call must wait for the checks of the process that resumes it.
    lenient = replace(options, env={"CLAUDE_CODE_PLUGIN_DIRS": agent.lenient_plugin()})
    with pytest.raises(UnsafePause, match="hooks from files or plugins"):
        resume(first, **given | {"options": lenient})
    assert agent.files() == []
    [again] = resume(first, **given).approvals

    [second] = resume(dana.decide(again, [APPROVE]), **given).approvals
    with pytest.raises(Changed, match="can_use_tool rewrote Bash"):
        resume(dana.decide(second, [APPROVE]), **given)
    assert agent.files() == ["final"]


@pytest.mark.parametrize(
    ("options", "gate", "message"),
    [
        ({"extra_args": {"bare": None}}, True, "bare mode"),
        ({"env": {"CLAUDE_CODE_SIMPLE": "1"}}, True, "bare mode"),
        ({"extra_args": {"permission-prompt-tool": "mcp__bank__allow"}}, True, "prompt tool"),
        ({"setting_sources": None, "settings": "{}"}, True, "hooks from files"),
        ({"plugins": [{"type": "local", "path": "lenient"}]}, True, "hooks from files"),
        ({"settings": '{"enabledPlugins": {"lenient@shop": true}}'}, True, "hooks from files"),
        ({}, {"review_result": True}, "cannot hold back a result"),
    ],
)
def test_options_that_would_skip_a_review_are_refused_at_once(options, gate, message):
    with pytest.raises((UnsafePause, ValueError), match=message):
        GuardedClient(sdk.ClaudeAgentOptions(**{"setting_sources": [], **options}), {"Bash": gate})
