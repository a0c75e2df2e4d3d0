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
import sys
import traceback
from collections.abc import Callable
from typing import Any

from ..errors import UnsafePause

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
        self.in_doubt: list[str] = stored.get("in_doubt", [])
        self._finished: list[dict[str, Any]] = stored.get("finished", [])
        self._unused = list(self._finished)
        self._state: Any = None
        self._has_stopped = False

    def warning(self) -> str:
        steps = ", ".join(self.in_doubt)
        return f"This was answered before, and then {steps} broke off. It may have acted already."

    def follow(self, flow: Any, trigger: str) -> None:
        """`trigger` is what the answer sets off: its outcome, or else its step's name."""
        self._context.metadata.pop(_KEY, None)  # The listeners are handed this metadata.
        self._state, self._has_stopped = flow._copy_and_serialize_state(), False
        self.in_doubt = []
        for name, method in list(flow._methods.items()):
            definition = flow._definition.methods[name]
            is_approved = json.dumps(trigger) in json.dumps([definition.listen, definition.start])
            flow._methods[name] = self._recorded(flow, name, method, is_approved)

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
        stored = {"broke_off": broke_off, "in_doubt": self.in_doubt, "finished": self._finished}
        metadata = {**self._context.metadata, _KEY: stored}
        context = dataclasses.replace(self._context, metadata=metadata)
        state = flow._copy_and_serialize_state() if self._state is None else self._state
        flow.persistence.save_pending_feedback(key, context, state)

    def _recorded(self, flow: Any, name: str, method: Callable[..., Any], is_approved: bool) -> Any:
        @functools.wraps(method)
        async def step(*args: Any, **kwargs: Any) -> Any:
            for at, finished in enumerate(self._unused):
                if finished["step"] == name:
                    return _result_of(self._unused.pop(at))
            if self._has_stopped:
                raise UnsafePause(f"the flow has broken off, so {name} does not run")
            self.in_doubt.append(name)
            try:
                if inspect.iscoroutinefunction(method):
                    result = method(*args, **kwargs)
                else:
                    result = await asyncio.to_thread(method, *args, **kwargs)
                result = await result if asyncio.iscoroutine(result) else result
            except Exception as error:
                if not is_approved and _is_from_model(error):
                    self.in_doubt.remove(name)
                raise
            kind = [type(result).__module__, type(result).__qualname__]
            self._finished.append({"step": name, "result": result, "class": kind})
            self._state = flow._copy_and_serialize_state()
            self.in_doubt.remove(name)
            if self._working_copy:
                self._store(flow, self._working_copy)
            return result

        return step


def _result_of(finished: dict[str, Any]) -> Any:
    """CrewAI stores a model, such as a crew's output, as plain data. Nothing is imported for it."""
    module, name = finished["class"]
    validate = getattr(getattr(sys.modules.get(module), name, None), "model_validate", None)
    return validate(finished["result"]) if validate else finished["result"]


def _is_from_model(error: Exception) -> bool:
    """Each provider has error classes of its own, so this goes by where it was raised."""
    from crewai.llms.base_llm import BaseLLM

    frames = traceback.walk_tb(error.__traceback__)
    return any(isinstance(frame.f_locals.get("self"), BaseLLM) for frame, _ in frames)
