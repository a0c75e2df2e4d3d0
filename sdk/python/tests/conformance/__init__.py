"""What a driver of the conformance suite needs. test/conformance/README.md describes them."""

import os
import shelve
from collections.abc import MutableMapping
from dataclasses import dataclass
from pathlib import Path

import httpx

suite = httpx.Client(base_url=os.environ.get("CONFORMANCE_URL", ""), timeout=None)

EVERY_DECISION = ["approve", "edit", "reject", "respond"]


def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    reply = suite.post("/refund", json={"order_id": order_id, "amount_cents": amount_cents})
    if not reply.is_success:
        raise RuntimeError(reply.text)
    return reply.text


@dataclass
class Job:
    prompt: str
    thread_id: str
    options: dict
    retry: bool
    subagent: bool
    directory: Path
    variant: str

    @property
    def store(self):
        return _Store(str(self.directory / "runs"))


class _Store(MutableMapping):
    """Opens its file for each use, so that any thread or process may."""

    def __init__(self, path):
        self._path = path

    def __getitem__(self, key):
        with shelve.open(self._path) as shelf:
            return shelf[key]

    def __setitem__(self, key, value):
        assert isinstance(value, str)
        with shelve.open(self._path) as shelf:
            shelf[key] = value

    def __delitem__(self, key):
        with shelve.open(self._path) as shelf:
            del shelf[key]

    def __iter__(self):
        with shelve.open(self._path) as shelf:
            return iter(list(shelf))

    def __len__(self):
        return len(list(iter(self)))
