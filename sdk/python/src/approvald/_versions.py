"""Refuses a framework that is too old for its adapter."""

from __future__ import annotations

import re
from importlib import metadata

from .errors import UnsupportedVersion


def require(distribution: str, oldest: str, reason: str = "") -> None:
    check(distribution, metadata.version(distribution), oldest, reason)


def check(distribution: str, installed: str, oldest: str, reason: str = "") -> None:
    if _release(installed) < _release(oldest):
        why = f": {reason}" if reason else ""
        raise UnsupportedVersion(
            f"{distribution} {installed} is installed, and approvald needs {oldest} or later{why}"
        )


def _release(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]
