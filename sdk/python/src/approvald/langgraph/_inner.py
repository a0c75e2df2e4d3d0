"""Reads the graphs that run inside a thread's nodes and tools, which its state does not show."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from .._steps import Step, Steps
from .._subagent import agent_in

# What a task leaves behind without having finished.
_UNFINISHED_WRITES = ("__interrupt__", "__resume__", "__error__")


def latest_inner(saver: Any, thread_id: str) -> Steps[dict[str, Any]]:
    """By namespace, the last checkpoint of each inner graph."""
    thread = {"configurable": {"thread_id": thread_id}}

    async def collect() -> list[Any]:
        return [saved async for saved in saver.alist(thread)]

    history = yield Step(lambda: list(saver.list(thread)), collect)
    history.sort(key=lambda saved: saved.checkpoint["id"])
    latest = {saved.config["configurable"]["checkpoint_ns"]: saved for saved in history}
    return {namespace: saved for namespace, saved in latest.items() if namespace}


def agent_of(interrupt_id: str, inner: dict[str, Any]) -> str | None:
    """The name of the innermost agent that is paused on an interrupt."""
    holders = [ns for ns, saved in inner.items() if _raisers(saved, [interrupt_id])]
    return agent_in(inner[max(holders, key=len)].metadata) if holders else None


def has_failed_task(saved: Any, open_ids: Collection[str]) -> bool:
    """An error stays listed once its task has finished, or has got as far as an open interrupt."""
    writes = saved.pending_writes or []
    failed = {task for task, channel, _ in writes if channel == "__error__"}
    return bool(failed - with_output(writes) - _raisers(saved, open_ids))


def with_output(writes: Sequence[tuple[str, str, Any]]) -> set[str]:
    return {task for task, channel, _ in writes if channel not in _UNFINISHED_WRITES}


def _raisers(saved: Any, ids: Collection[str]) -> set[str]:
    return {
        task
        for task, channel, raised in saved.pending_writes or []
        if channel == "__interrupt__" and any(interrupt.id in ids for interrupt in raised)
    }
