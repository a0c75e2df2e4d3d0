"""An agent in a process of its own, with its checkpoints on disk. It prints what it does."""

import json
import pickle
import sys
import threading
from pathlib import Path

from langgraph.checkpoint.memory import InMemorySaver

import approvald
from approvald import langgraph

from . import graphs


class FileSaver(InMemorySaver):
    def __init__(self, path):
        super().__init__()
        self._path, self._lock = path, threading.Lock()
        if path.exists():
            storage, writes, blobs = pickle.loads(path.read_bytes())
            for thread, namespaces in storage.items():
                self.storage[thread].update(namespaces)
            self.writes.update(writes)
            self.blobs.update(blobs)

    def _saving(self, write, args, kwargs):
        with self._lock:
            result = write(*args, **kwargs)
            storage = {thread: dict(namespaces) for thread, namespaces in self.storage.items()}
            draft = self._path.with_suffix(".new")
            draft.write_bytes(pickle.dumps((storage, dict(self.writes), dict(self.blobs))))
            draft.replace(self._path)
            return result

    def put(self, *args, **kwargs):
        return self._saving(super().put, args, kwargs)

    def put_writes(self, *args, **kwargs):
        return self._saving(super().put_writes, args, kwargs)


def main(kind, how, path, thread_id):
    def hang_in_tool(args):
        print("ran", json.dumps(args), flush=True)
        sys.stdin.read()

    graph = getattr(graphs, kind)(hang_in_tool, saver=FileSaver(Path(path)))
    config = {"configurable": {"thread_id": thread_id}}
    options = {
        "durability": "sync",  # So that the state at the kill is the same in every run.
        "on_ask": lambda approval: print("asked", approval.id, flush=True),
    }
    if how == "run":
        langgraph.run(graph, graphs.TASK, config, **options)
    else:
        (asked,) = langgraph.start(graph, graphs.TASK, config, **options).approvals
        langgraph.resume(graph, approvald.Client().wait(asked), **options)


if __name__ == "__main__":
    main(*sys.argv[1:])
