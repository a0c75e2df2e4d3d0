"""Has code reviewed before it is executed."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from autogen_agentchat.agents import ApprovalResponse
from autogen_core.code_executor import CodeBlock, CodeExecutor, CodeResult

from .._calls import Call, review
from .._http import log
from .._review import Asking, ask, check_keys, one_action
from .._runs import waiting
from .._steps import adrive
from ..errors import ApprovaldError, NotApproved
from ._input import cancellable

if TYPE_CHECKING:
    from typing_extensions import Unpack

_BLOCK = {
    "type": "object",
    "properties": {"language": {"type": "string"}, "code": {"type": "string"}},
    "required": ["language", "code"],
    "additionalProperties": False,
}


def guard_executor(executor: Any, name: str = "execute_code", **options: Unpack[Asking]) -> Any:
    """Return an executor that runs each block only once approved, and reports its exit code."""
    waiting(options)
    return _GuardedExecutor(executor, name, options)


class _GuardedExecutor(CodeExecutor):  # type: ignore[misc]
    def __init__(self, executor: Any, name: str, options: Asking) -> None:
        self._executor, self._name, self._options = executor, name, options

    async def execute_code_blocks(self, code_blocks: list[Any], cancellation_token: Any) -> Any:
        output, exit_code = "", 0
        for block in code_blocks:
            result = await self._execute(block, cancellation_token)
            output, exit_code = output + result.output, result.exit_code
            if exit_code != 0:  # AutoGen's executors stop there too.
                break
        return CodeResult(exit_code, output)

    async def _execute(self, block: Any, token: Any) -> Any:
        args = {"language": block.language, "code": block.code}
        call = Call("", self._name, args, _BLOCK, ["approve", "edit", "reject"])
        (verdict,) = await cancellable(adrive(review(self._options, [call])), token)
        if verdict.args is None:
            return CodeResult(1, verdict.reply)
        try:
            result = await self._executor.execute_code_blocks([CodeBlock(**verdict.args)], token)
        except Exception as error:
            await adrive(verdict.report(error))
            raise
        await adrive(verdict.report(f"exit code {result.exit_code}" if result.exit_code else None))
        return result

    async def start(self) -> None:
        await self._executor.start()

    async def stop(self) -> None:
        await self._executor.stop()

    async def restart(self) -> None:
        await self._executor.restart()


def approval_func(
    name: str = "execute_code", **options: Unpack[Asking]
) -> Callable[[Any], Awaitable[Any]]:
    """For `CodeExecutorAgent`. Anything but an approval is a refusal with its reason.

    AutoGen takes no edit from it and tells it no outcome. `guard_executor` has both.
    """
    check_keys(options, Asking)

    async def approve(request: Any) -> Any:
        said = [str(getattr(message, "content", message)) for message in request.context[-5:]]
        action = {"name": name, "args": {"code": request.code}, "description": "\n\n".join(said)}
        try:
            _, claim = await adrive(ask(options, one_action(action, ["approve", "reject"])))
            is_approved = claim.decision()["type"] == "approve"
        except NotApproved as error:
            return ApprovalResponse(approved=False, reason=error.message)
        except ApprovaldError as error:
            log.warning("the code is refused: %r", error)
            return ApprovalResponse(approved=False, reason="No approval could be had.")
        by = ", ".join(claim.approval.decided_by)
        return ApprovalResponse(approved=is_approved, reason=f"Decided by {by}")

    return approve
