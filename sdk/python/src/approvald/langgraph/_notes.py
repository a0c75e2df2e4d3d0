"""The note that a call leaves with a thread, and how a checkpointer keeps it."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Protocol
from uuid import NAMESPACE_URL, uuid5

from .._json import dumps, loads
from .._steps import Steps, either

# In the metadata of each checkpoint that a `resume` makes: the approval that it acts on.
RESUMING_KEY = "approvald_resuming"

# A note is stored as the error of a task that no graph has. LangGraph passes over it, and a
# checkpointer lets an error be replaced. Of any other write, it keeps the first.
_NOTE_TASK = "00000000-0000-0000-0000-00000a990a1d"


@dataclass(frozen=True)
class Note:
    """What one call leaves with the thread for the next, which may be in another process."""

    # The approval whose `resume` has claimed it and not returned. Its webhook may come again.
    retry: str = ""
    # The checkpoint from which the thread can go on with no approved work done again.
    safe_at: str = ""
    # No two notes have the same.
    token: str = ""
    # That `resume` is still at work, or its process died. Otherwise it raised.
    is_held: bool = False

    def dumps(self) -> str:
        return dumps(asdict(self))

    @classmethod
    def loads(cls, text: str | None) -> Note:
        return cls(**loads(text)) if text else cls()


class Notes(Protocol):
    def note(self) -> Steps[Note]: ...
    def leave(self, note: Note) -> Steps[None]: ...
    def swap(self, old: Note, new: Note) -> Steps[bool]:
        """Of all the processes that try to replace one note, only one does."""


class SavedNotes:
    """Keeps the note in a checkpointer, beside the thread's latest checkpoint."""

    def __init__(self, saver: Any, configurable: Mapping[str, Any]) -> None:
        self._saver, self._latest = saver, {"configurable": {**configurable, "checkpoint_ns": ""}}

    def note(self) -> Steps[Note]:
        return note_in((yield from self._saved(self._latest)))

    def leave(self, note: Note) -> Steps[None]:
        config = (yield from self._saved(self._latest)).config
        yield from self._write(config, _NOTE_TASK, "__error__", note.dumps())

    def swap(self, old: Note, new: Note) -> Steps[bool]:
        saved = yield from self._saved(self._latest)
        if note_in(saved) != old:
            return False
        task, mine = str(uuid5(NAMESPACE_URL, old.dumps())), secrets.token_hex(16)
        yield from self._write(saved.config, task, "__no_writes__", mine)
        if _written((yield from self._saved(saved.config)), task) != mine:
            return False
        yield from self._write(saved.config, _NOTE_TASK, "__error__", new.dumps())
        return True

    def _saved(self, config: Any) -> Steps[Any]:
        return (yield from either(self._saver.get_tuple, self._saver.aget_tuple, config))

    def _write(self, config: Any, task: str, channel: str, text: str) -> Steps[None]:
        saver = self._saver
        yield from either(saver.put_writes, saver.aput_writes, config, [(channel, text)], task)


def note_in(saved: Any) -> Note:
    if not saved:
        return Note()
    text = _written(saved, _NOTE_TASK)
    if not text and (approval_id := saved.metadata.get(RESUMING_KEY)):
        return Note(approval_id, token=saved.checkpoint["id"], is_held=True)  # No beat yet.
    return Note.loads(text)


def _written(saved: Any, task: str) -> Any:
    return next((value for by, _, value in saved.pending_writes or [] if by == task), None)
