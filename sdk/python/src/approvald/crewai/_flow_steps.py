"""Records the steps of a resumed flow, so that it can carry on after an error and repeat none.

CrewAI forgets a pause as soon as it resumes. After an error the pause is stored again, with the
results of the steps that finished. The next resume is handed those in place of running the steps.
Meanwhile a working copy is stored, which tells other processes to wait, and outlives this one.
"""

from __future__ import annotations

import asyncio
import dataclasses
import functools
import inspect
import json
import traceback
from collections.abc import Callable
from enum import Enum
from typing import Any

from .._http import log
from ..errors import UnsafePause
from ._flow_results import LOST, restored, stored_form

_KEY = "approvald"


def working_copy_of(approval_id: str) -> str:
    """Stands for a flow's id in the persistence."""
    return f"approvald:{approval_id}"


class Journal:
    def __init__(self, context: Any) -> None:
        stored = context.metadata.get(_KEY, {})
        self._context = context
        self._working_copy = ""
        self.has_begun = bool(stored)
        # The approval whose webhook may carry on.
        self.broke_off: str | None = stored.get("broke_off")
        # Steps that began and may have acted, which a used answer must not run again.
        self._in_doubt: list[str] = stored.get("in_doubt", [])
        # Each has its step, its result, and the unfinished steps that need the result.
        self._finished: list[dict[str, Any]] = stored.get("finished", [])
        self._unused = list(self._finished)
        self._state: Any = None
        self._has_stopped = False

    def warning(self) -> str | None:
        """Why going on needs a new answer, if it does."""
        notes = []
        if steps := ", ".join(self._in_doubt):
            notes.append(f"{steps} broke off. It may have acted already.")
        if steps := ", ".join(entry["step"] for entry in self._finished if _must_repeat(entry)):
            notes.append(f"{steps} finished, but its result could not be kept. It would run again.")
        return f"This was answered before, and then {' '.join(notes)}" if notes else None

    def follow(self, flow: Any, trigger: str) -> None:
        """`trigger` is what the answer sets off: its outcome, or else its step's name."""
        self._context.metadata.pop(_KEY, None)  # The listeners are handed this metadata.
        self._state, self._has_stopped = flow._copy_and_serialize_state(), False
        self._in_doubt = []
        methods = dict(flow._methods)
        takers = [
            n for n, m in methods.items() if inspect.signature(m).parameters.keys() - {"self"}
        ]
        for name, method in methods.items():
            needed_by = [taker for taker in takers if _listens(flow, taker, name)]
            if flow._definition.methods[name].human_feedback:
                needed_by.append("a reviewer")
            is_approved = _listens(flow, name, trigger)
            flow._methods[name] = self._recorded(flow, name, method, is_approved, needed_by)

    def save(self, flow: Any, broke_off: str | None) -> None:
        self._has_stopped = True  # Under asyncio, a parallel branch outlives the error.
        self._store(flow, self._context.flow_id, broke_off)

    def begin_work(self, flow: Any, approval_id: str) -> None:
        self._working_copy = working_copy_of(approval_id)
        self._store(flow, self._working_copy)

    def end_work(self, flow: Any) -> None:
        working_copy, self._working_copy = self._working_copy, ""
        if working_copy:
            flow.persistence.clear_pending_feedback(working_copy)

    def _store(self, flow: Any, key: str, broke_off: str | None = None) -> None:
        stored = {"broke_off": broke_off, "in_doubt": self._in_doubt, "finished": self._finished}
        metadata = {**self._context.metadata, _KEY: stored}
        context = dataclasses.replace(self._context, metadata=metadata)
        state = flow._copy_and_serialize_state() if self._state is None else self._state
        flow.persistence.save_pending_feedback(key, context, state)

    def _recorded(
        self,
        flow: Any,
        name: str,
        method: Callable[..., Any],
        is_approved: bool,
        needed_by: list[str],
    ) -> Any:
        @functools.wraps(method)
        async def step(*args: Any, **kwargs: Any) -> Any:
            at = next((at for at, each in enumerate(self._unused) if each["step"] == name), None)
            entry = {} if at is None else self._unused.pop(at)
            if entry and not _must_repeat(entry):
                result = restored(entry["result"])
                return None if result is LOST else result
            if self._has_stopped:
                raise UnsafePause(f"the flow has broken off, so {name} does not run")
            self._in_doubt.append(name)
            try:
                if inspect.iscoroutinefunction(method):
                    result = method(*args, **kwargs)
                else:
                    result = await asyncio.to_thread(method, *args, **kwargs)
                result = await result if asyncio.iscoroutine(result) else result
            except Exception as error:
                if not is_approved and _is_from_model(error):
                    self._in_doubt.remove(name)
                raise
            self._note_result(flow, name, entry, result, needed_by)
            return result

        return step

    def _note_result(
        self, flow: Any, name: str, entry: dict[str, Any], result: Any, needed_by: list[str]
    ) -> None:
        for earlier in self._finished:
            earlier["needed_by"] = [step for step in earlier["needed_by"] if step != name]
        definition = flow._definition.methods[name]
        if definition.router and not definition.human_feedback and result is not None:
            result = str(result.value if isinstance(result, Enum) else result)  # Its route.
        if entry:  # A step that ran again keeps its place among the rounds of a loop.
            needed_by = entry["needed_by"]
        else:
            self._finished.append(entry)
        entry.update(step=name, result=stored_form(result), needed_by=needed_by)
        self._state = flow._copy_and_serialize_state()
        self._in_doubt.remove(name)
        if self._working_copy:
            try:
                self._store(flow, self._working_copy)
            except Exception:  # The step has acted. An older copy only leads to a new question.
                log.exception("the flow could not be stored after %s", name)


def _listens(flow: Any, step: str, trigger: str) -> bool:
    definition = flow._definition.methods[step]
    return json.dumps(trigger) in json.dumps([definition.listen, definition.start])


def _must_repeat(entry: dict[str, Any]) -> bool:
    return bool(entry["needed_by"]) and restored(entry["result"]) is LOST


def _is_from_model(error: Exception) -> bool:
    """Each provider has error classes of its own, so this goes by where it was raised."""
    from crewai.llms.base_llm import BaseLLM

    frames = traceback.walk_tb(error.__traceback__)
    return any(isinstance(frame.f_locals.get("self"), BaseLLM) for frame, _ in frames)
