"""Ask approvald for a person's approval, and run exactly what was approved, once."""

from ._guard import Gate, GuardOptions, current_receipt, guard
from ._json import digest, loads
from ._review import Asking
from ._runs import Progress
from ._tools import guard_tools
from .client import AsyncClient, Client
from .errors import (
    APIError,
    ApprovaldError,
    Cancelled,
    Changed,
    ClaimLost,
    Expired,
    InvalidEdit,
    InvalidReceipt,
    InvalidWebhook,
    NotApproved,
    NotJSON,
    NotReady,
    RedemptionUnknown,
    Rejected,
    ResultWithheld,
    RunFailed,
    TooManyRepeats,
    Unavailable,
    UnsafePause,
    UnsupportedVersion,
    WaitTimeout,
)
from .models import Approval, Claim, Event, Thread
from .receipts import PublicKeys, Receipt, verify_receipt
from .webhooks import verify_webhook

__all__ = [
    "APIError",
    "Approval",
    "ApprovaldError",
    "Asking",
    "AsyncClient",
    "Cancelled",
    "Changed",
    "Claim",
    "ClaimLost",
    "Client",
    "Event",
    "Expired",
    "Gate",
    "GuardOptions",
    "InvalidEdit",
    "InvalidReceipt",
    "InvalidWebhook",
    "NotApproved",
    "NotJSON",
    "NotReady",
    "Progress",
    "PublicKeys",
    "Receipt",
    "RedemptionUnknown",
    "Rejected",
    "ResultWithheld",
    "RunFailed",
    "Thread",
    "TooManyRepeats",
    "Unavailable",
    "UnsafePause",
    "UnsupportedVersion",
    "WaitTimeout",
    "current_receipt",
    "digest",
    "guard",
    "guard_tools",
    "loads",
    "verify_receipt",
    "verify_webhook",
]
