"""Everything that the package raises. None of it lets a tool run."""

from __future__ import annotations

from typing import Any

from ._approval import Approval
from ._base_error import ApprovaldError as ApprovaldError


class NotApproved(ApprovaldError):
    """The answer is no. `message` is the reviewer's, or else says what happened."""

    def __init__(self, message: str, approval: Approval | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.approval = approval


class Rejected(NotApproved):
    """A reviewer or a rule rejected it."""


class Expired(NotApproved):
    """Nobody decided in time, or the decision went stale."""


class Cancelled(NotApproved):
    """It was cancelled, or its decision was revoked."""


class ResultWithheld(NotApproved):
    """The call ran, and its result was not accepted."""


class ClaimLost(ApprovaldError):
    """The answer was spent elsewhere, superseded or erased. Asking again could run it twice."""


class WaitTimeout(ApprovaldError, TimeoutError):
    """The caller's own `timeout` passed first."""


class Changed(ApprovaldError):
    """What would run is no longer what the reviewer saw."""


class InvalidEdit(ApprovaldError):
    """A reviewer's edit cannot be turned into exactly the values that it shows."""


class UnsafePause(ApprovaldError):
    """The framework would not honour an answer to this pause."""


class UnsupportedVersion(ApprovaldError):
    """The installed framework is older than its adapter can keep safe."""


class RunFailed(ApprovaldError):
    """A LangGraph Server refused a call, or its run ended in an error."""


class NotJSON(ApprovaldError, ValueError):
    """A value cannot be shown to a reviewer faithfully."""


class InvalidWebhook(ApprovaldError):
    """The request is not a fresh one signed with the endpoint's secret."""


class InvalidReceipt(ApprovaldError):
    """The receipt does not allow this call."""


class Unavailable(ApprovaldError):
    """The service could not be reached in time. The change may or may not have happened."""


class RedemptionUnknown(Unavailable):
    """A redemption got no clear reply. The receipt may be spent, and the call must not run."""


class APIError(ApprovaldError):
    """A refusal by the service. Programs branch on `code`."""

    def __init__(self, status: int, problem: dict[str, Any], retry_after: float = 0) -> None:
        super().__init__(status, problem, retry_after)
        self.status = status
        self.problem = problem
        self.retry_after = retry_after
        self.code = str(problem.get("code", "unknown"))
        self.detail = str(problem.get("detail", ""))

    def __str__(self) -> str:
        return f"{self.status} {self.code}: {self.detail}"


class NotReady(APIError):
    """It is still pending, or under a freeze."""


class TooManyRepeats(APIError):
    """People have rejected this same call too often."""
