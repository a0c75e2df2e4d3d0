"""Decides which delivery of a webhook may carry a thread on, once its approval is spent.

The call that spent it keeps changing a note on the thread. Another delivery waits, and takes
over only if that call has raised, or has gone silent, as it does when its process dies.
"""

from __future__ import annotations

import asyncio
import secrets
import threading
from contextlib import suppress
from contextvars import copy_context

from .._deliveries import still_at_work
from .._steps import Step, Steps, adrive, drive, sleep
from ._notes import Note
from ._pauses import Thread

BEAT_SECONDS = 2.0
SILENT_BEATS = 15
# What a delivery that lost the claim gives the winner to record that it is at work.
HEAD_START_SECONDS = 1.0

# By approval, the leases of this process.
_taken: dict[str, Lease] = {}


class Lease:
    def __init__(self, thread: Thread) -> None:
        self._thread = thread
        self.approval_id = ""  # Set while it is held.
        self._stop: threading.Event | asyncio.Event = threading.Event()
        self._joining: Step | None = None

    def hold(self, approval_id: str) -> Steps[None]:
        self.approval_id = self._thread.resuming = approval_id
        _taken[approval_id] = self
        yield from self._beat()
        if self._thread.is_shared:
            self._joining = yield Step(self._beat_in_a_thread, self._beat_in_a_task)

    def take_over(self, approval_id: str) -> Steps[Note | None]:
        """What the last holder left, if this delivery is the one to go on. It must then `hold`."""
        for _ in range(2):  # Of two that try at once, one loses, and the other may yet fail.
            note = yield from self._await_holder(approval_id)
            if _taken.setdefault(approval_id, self) is self:
                try:
                    if note.retry != approval_id:
                        return None
                    if (yield from self._thread.swap(note, _held(approval_id))):
                        return note
                finally:
                    self._forget(approval_id)
            yield from sleep(HEAD_START_SECONDS)
        raise still_at_work(approval_id)

    def _await_holder(self, approval_id: str) -> Steps[Note]:
        note = first = yield from self._thread.note()
        for _ in range(SILENT_BEATS):
            if not _is_held(approval_id, note):
                return note
            yield from sleep(BEAT_SECONDS)
            note = yield from self._thread.note()
        if _is_held(approval_id, note) and (approval_id in _taken or note != first):
            raise still_at_work(approval_id)
        return note

    def release(self, *, has_failed: bool, safe_at: str = "") -> Steps[None]:
        held = self.approval_id
        self.drop()
        # The call's own result or error is the one to give.
        with suppress(Exception):
            if self._joining:
                yield self._joining
            if has_failed and (held or safe_at):
                yield from self._thread.leave(Note(held, safe_at, secrets.token_hex(16)))
            elif held and (yield from self._thread.note()).retry == held:
                yield from self._thread.leave(Note())

    def drop(self) -> None:
        self._stop.set()
        self._forget(self.approval_id)

    def _forget(self, approval_id: str) -> None:
        if _taken.get(approval_id) is self:
            _taken.pop(approval_id, None)

    def _beat(self) -> Steps[None]:
        with suppress(Exception):  # The answer is claimed, and a missed beat must not waste it.
            yield from self._thread.leave(_held(self.approval_id))

    def _beat_in_a_thread(self) -> Step:
        stop = self._stop = threading.Event()

        def beat() -> None:
            while not stop.wait(BEAT_SECONDS):
                drive(self._beat())

        thread = threading.Thread(target=copy_context().run, args=[beat], daemon=True)
        thread.start()
        return Step(thread.join, lambda: asyncio.to_thread(thread.join))

    async def _beat_in_a_task(self) -> Step:
        stop = self._stop = asyncio.Event()

        async def beat() -> None:
            while not stop.is_set():
                try:
                    await asyncio.wait_for(stop.wait(), BEAT_SECONDS)
                except asyncio.TimeoutError:
                    await adrive(self._beat())

        task = asyncio.create_task(beat())
        return Step(task.cancel, lambda: task)


def _is_held(approval_id: str, note: Note) -> bool:
    return approval_id in _taken or (note.retry == approval_id and note.is_held)


def _held(approval_id: str) -> Note:
    return Note(approval_id, token=secrets.token_hex(16), is_held=True)
