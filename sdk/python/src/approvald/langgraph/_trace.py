"""Follows one run of a graph, and knows which of its tasks may be doing approved work.

A task is one run of a node. Its name is its checkpoint namespace: `node:id`, after those of the
tasks that it is inside, as in `tools:id|model:id`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ._grants import Grant

# The key of a server run's metadata that tells `protect` what the run answers.
ANSWER_KEY = "approvald_answer"


@dataclass
class Task:
    name: str
    step: int
    # It was paused, and the answer went to it or to a graph inside it.
    is_resumed: bool
    # It may be doing what was approved.
    is_guarded: bool
    state: Literal["running", "done", "failed", "paused"] = "running"
    error: object = None
    has_model_error: bool = False
    has_acted: bool = False

    @property
    def graph(self) -> str:
        return self.name.rpartition("|")[0]

    @property
    def node(self) -> str:
        return node_of(self.name)


@dataclass
class _Resumed:
    first_step: int | None = None
    is_past_answer: bool = False


class Trace:
    def __init__(self, steps: int = 0, grants: Sequence[Grant] = ()) -> None:
        """In each graph that the run resumes, the first `steps` steps act on an answer."""
        self._steps, self.grants = steps, grants
        self.tasks: dict[str, Task] = {}
        self._resumed: dict[str, _Resumed] = {}

    def dumps(self) -> str:
        grants = [[g.name, g.call_id, g.asked, g.approved] for g in self.grants]
        return json.dumps([self._steps, grants])

    @classmethod
    def loads(cls, text: str) -> Trace:
        steps, grants = json.loads(text)
        return cls(steps, [Grant(*grant) for grant in grants])

    @property
    def has_answer(self) -> bool:
        return self._steps > 0

    def resume(self, graph: str) -> None:
        """The graph goes on from a checkpoint, and does not begin afresh."""
        if self.has_answer:
            self._resumed.setdefault(graph, _Resumed())

    def is_resumed(self, graph: str) -> bool:
        return graph in self._resumed

    def begin(self, name: str, step: int) -> Task:
        task = Task(name, step, is_resumed=False, is_guarded=False)
        if graph := self._resumed.get(task.graph):
            if graph.first_step is None:
                graph.first_step = step
            # In a LangChain agent, other middleware can come between the answer and the tools.
            leads_to_tools = task.node == "tools" or task.node.endswith(".after_model")
            if step - graph.first_step >= self._steps and not leads_to_tools:
                graph.is_past_answer = True
            task.is_resumed = step == graph.first_step
            task.is_guarded = not graph.is_past_answer
        elif outer := self.tasks.get(_owner(task.graph)):
            task.is_guarded = outer.is_guarded
        self.tasks[name] = task
        return task

    def may_repeat(self, task: Task) -> bool:
        """Whether running the task again would leave the approved work alone."""
        if task.has_acted:
            return False
        inner = [t for t in list(self.tasks.values()) if self._is_inside(t, task)]
        last = [t for t in inner if t.step == max(o.step for o in inner if o.graph == t.graph)]
        if any(t.state != "done" for t in last):
            # It enters its inner graph again, as at each resume, and that keeps its own place.
            return all(self.may_repeat(t) for t in last)
        only_called_model = task.has_model_error or task.node == "model"
        return not task.is_guarded or (only_called_model and not task.is_resumed)

    def may_go_on(self, unfinished: Iterable[str]) -> bool:
        """After an error, whether the thread's unfinished tasks can run with no new approval."""
        if any(task.state == "running" for task in self.tasks.values()):
            return False  # It may be at a breakpoint, which going on would pass.
        tasks = [self.tasks.get(name) for name in unfinished]
        return all(task and task.state != "done" and self.may_repeat(task) for task in tasks)

    def runs_of(self, path: str) -> list[Task]:
        """The resumed tasks of a node, which is named as in `outer/inner`."""
        resumed = (task for task in self.tasks.values() if task.is_resumed)
        return [
            task for task in resumed if re.sub(r":[^|]*", "", task.name) == path.replace("/", "|")
        ]

    def _is_inside(self, inner: Task, outer: Task) -> bool:
        return inner.graph in self._resumed and _owner(inner.graph) == outer.name


def node_of(task: str) -> str:
    return task.rpartition("|")[2].partition(":")[0]


def _owner(graph: str) -> str:
    """The task that runs a graph. Its second graph and those after it have a number added."""
    task, _, last = graph.rpartition("|")
    return task if last.isdigit() else graph
