"""What is particular to AutoGen. The conformance suite has the rest."""

import asyncio
import json

import pytest
from autogen_agentchat.agents import AssistantAgent, CodeExecutorAgent, UserProxyAgent
from autogen_agentchat.tools import AgentTool
from autogen_core import CancellationToken, FunctionCall
from autogen_core.code_executor import CodeBlock
from autogen_core.models import CreateResult, RequestUsage
from autogen_core.tools import BaseTool, FunctionTool, StaticWorkbench
from autogen_ext.code_executors.local import LocalCommandLineCodeExecutor
from autogen_ext.models.replay import ReplayChatCompletionClient
from pydantic import BaseModel, field_validator

from approvald import autogen

from support import APPROVE, HALF, REFUND, edit, outcomes, reject

pytestmark = pytest.mark.filterwarnings(
    "ignore:Using LocalCommandLineCodeExecutor", "ignore:No approval function"
)

ABLE = dict.fromkeys(["vision", "function_calling", "json_output", "structured_output"], True)
RETRY = json.dumps({"retry": True, "reason": "Once more."})


def model(*replies):
    return ReplayChatCompletionClient(replies, model_info={**ABLE, "family": "unknown"})


def sh(code):
    return f"```sh\n{code}\n```"


def run(agent, token=None):
    return asyncio.run(agent.run(task="Go.", cancellation_token=token)).messages[-1].content


def call(tools, args):
    calls = [FunctionCall("call_1", json.dumps(args), tools[0].name)]
    usage = RequestUsage(1, 1)
    reply = CreateResult(finish_reason="function_calls", content=calls, usage=usage, cached=False)
    return run(AssistantAgent("desk", model(reply), tools=tools))


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "log").touch()
    return LocalCommandLineCodeExecutor(work_dir=tmp_path)


def test_a_reviewer_speaks_for_the_user(answers):
    script = answers("Only half.")
    user = UserProxyAgent("user", input_func=autogen.input_func(lambda: "Refund?", on_ask=script))
    assert (run(user), script.action()["question"]) == ("Only half.", "Refund?")


@pytest.mark.parametrize("waiter", ["input", "tool", "code"])
def test_a_cancelled_token_withdraws_the_request(answers, shell, waiter):
    token = CancellationToken()
    script = answers(lambda _approval: token.cancel())
    with pytest.raises(asyncio.CancelledError):
        if waiter == "input":
            run(UserProxyAgent("user", input_func=autogen.input_func(str, on_ask=script)), token)
        elif waiter == "tool":
            tools = [FunctionTool(lambda: pytest.fail("It ran."), "", name="wipe")]
            workbench = StaticWorkbench(autogen.guard_tools(tools, {"wipe": True}, on_ask=script))
            asyncio.run(workbench.call_tool("wipe", {}, token))
        else:
            executor = autogen.guard_executor(shell, on_ask=script)
            asyncio.run(executor.execute_code_blocks([CodeBlock("true", "sh")], token))
    assert script.now().status == "cancelled"


def test_approval_func_is_asked_at_each_retry(answers, shell, tmp_path):
    failing = sh("echo ran >> log; exit 1")
    script, coder = answers(APPROVE, reject("Not again")), model(failing, RETRY, failing, "Done.")
    approve = autogen.approval_func(on_ask=script)
    run(
        CodeExecutorAgent(
            "c", shell, model_client=coder, max_retries_on_error=1, approval_func=approve
        )
    )
    assert (tmp_path / "log").read_text() == "ran\n"
    assert "echo ran" in script.action(1)["args"]["code"]
    assert script.seen[0].raw["review_configs"][0]["allowed_decisions"] == ["approve", "reject"]
    assert "Not again" in str(coder.create_calls[-1])


def test_approval_func_refuses_if_no_answer_can_be_had(shell, tmp_path):
    coder, approve = model(sh("echo ran >> log"), "Done."), autogen.approval_func(timeout=0.05)
    run(CodeExecutorAgent("coder", shell, model_client=coder, approval_func=approve))
    assert (tmp_path / "log").read_text() == ""
    assert "No approval could be had" in str(coder.create_calls[-1])


def test_a_guarded_executor_takes_edits_and_reports_each_block(answers, shell, tmp_path):
    first = sh("echo a >> log; exit 3") + sh("echo skipped >> log")
    second = sh("echo b >> log") + sh("echo c >> log")
    script = answers(APPROVE, edit({"language": "sh", "code": "echo B >> log"}), reject("Enough"))
    coder, executor = (
        model(first, RETRY, second, "Done."),
        autogen.guard_executor(shell, on_ask=script),
    )
    run(CodeExecutorAgent("coder", executor, model_client=coder, max_retries_on_error=1))
    assert (tmp_path / "log").read_text() == "a\nB\n"
    assert outcomes(script.now(0)) + outcomes(script.now(1)) == ["failed", "succeeded"]
    assert "Enough" in str(coder.create_calls[-1])


class Order(BaseModel):
    order_id: str
    amount_cents: int
    note: str | None = None

    @field_validator("amount_cents")
    @classmethod
    def is_round(cls, cents):
        assert cents % 100 == 0, "whole dollars only"
        return cents


class Refund(BaseTool):
    """Like an MCP tool, it tells a field that is unset from one that is null."""

    def __init__(self):
        super().__init__(Order, str, "refund", "")
        self.ran = []

    async def run(self, args, cancellation_token):
        self.ran.append(args.model_dump(exclude_unset=True))


def test_an_edit_must_pass_the_tools_validators(answers):
    refund = Refund()
    script = answers(edit({**HALF, "amount_cents": 1, "note": None}), edit({**HALF, "note": None}))
    tools = autogen.guard_tools([refund], {"refund": True}, on_ask=script)
    assert "whole dollars" in call(tools, REFUND)
    call(tools, REFUND)
    assert refund.ran == [HALF]


def test_a_function_tool_keeps_its_token_and_cannot_be_dumped_unguarded(answers):
    def refund(order_id: str, amount_cents: int, cancellation_token: CancellationToken) -> str:
        return f"{amount_cents} {cancellation_token.is_cancelled()}"

    tool = FunctionTool(refund, "Refund an order.", strict=True)
    (guarded,) = autogen.guard_tools([tool], {"refund": True}, on_ask=answers(edit(HALF)))
    assert (call([guarded], REFUND), guarded.schema) == ("2100 False", tool.schema)
    with pytest.raises(NotImplementedError):
        guarded.dump_component()


def test_a_tool_that_streams_is_guarded_too(answers):
    script = answers(reject("Not today"), APPROVE)
    billing = AgentTool(AssistantAgent("billing", model("Paid.")))
    tools = autogen.guard_tools([billing], {"billing": True}, on_ask=script)
    assert "Not today" in call(tools, {"task": "Pay."})
    assert "Paid." in call(tools, {"task": "Pay."})


def test_a_workbench_is_refused():
    workbench = StaticWorkbench([Refund()])
    for tools in (workbench, [workbench]):
        with pytest.raises(TypeError, match="Workbench cannot be guarded"):
            autogen.guard_tools(tools, {"refund": True})
