"""Checks a receipt offline. It needs the extra `approvald[receipts]`."""

from __future__ import annotations

import functools
import inspect
import math
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from ._http import base_url, setting, tls
from ._json import digest, loads
from .errors import InvalidReceipt, Unavailable

_TYPE = "approvald-receipt+jwt"  # The same keys sign audit checkpoints.
_CLAIMS = ["exp", "workspace", "agent", "approval_id", "action", "name", "args_digest"]


@dataclass(frozen=True)
class Receipt:
    """A verified receipt. `approval_id` and `action` together identify the call."""

    approval_id: str
    action: int
    name: str
    agent: str
    decided_by: list[str]


class PublicKeys:
    """The service's signing keys, fetched again when they are old or lack a receipt's key."""

    def __init__(
        self, url: str | None = None, *, max_age: float = 300, cooldown: float = 5
    ) -> None:
        self._url = base_url(setting(url, "APPROVALD_URL")) + "/.well-known/jwks.json"
        self._max_age, self._cooldown = max_age, cooldown
        self._keys: Mapping[str, Any] = {"keys": []}
        self._fetched_at = self._tried_at = -math.inf
        self._lock = threading.Lock()

    def find(self, kid: object) -> dict[str, Any] | None:
        with self._lock:
            now = time.monotonic()
            is_old = now - self._fetched_at >= self._max_age
            # The cooldown keeps made-up key ids from becoming a flood of fetches.
            if is_old or (not _find(self._keys, kid) and now - self._tried_at >= self._cooldown):
                self._tried_at = now
                try:
                    response = httpx.get(self._url, verify=tls(), timeout=10).raise_for_status()
                except httpx.HTTPError as error:
                    raise Unavailable(f"could not fetch {self._url}: {error!r}") from error
                self._keys, self._fetched_at = loads(response.content), now
            return _find(self._keys, kid)


def _find(key_set: Mapping[str, Any], kid: object) -> dict[str, Any] | None:
    return next((key for key in key_set["keys"] if key["kid"] == kid), None)


_keys_at = functools.cache(PublicKeys)


def verify_receipt(
    receipt: str,
    name: str,
    args: Mapping[str, Any] | str | bytes,
    *,
    workspace: str,
    is_first_use: Callable[[str, int], bool],
    keys: PublicKeys | Mapping[str, Any] | None = None,
    leeway: float = 0,
) -> Receipt:
    """Check that exactly this call was approved, or raise InvalidReceipt.

    `args` may be JSON text, and `keys` a saved key set. `is_first_use` records an approval's id and
    action in one atomic step, and returns True only if they are new. It has no default, since a
    record in memory would not hold across processes or restarts. `Client.redeem` needs none.
    """
    if not callable(is_first_use) or inspect.iscoroutinefunction(is_first_use):
        raise TypeError("`is_first_use` must be a plain function; or else use Client.redeem")
    try:
        import jwt
    except ImportError as error:
        raise ImportError("verify_receipt needs the extra approvald[receipts]") from error

    if keys is None:
        keys = _keys_at(setting(None, "APPROVALD_URL"))
    try:
        header = jwt.get_unverified_header(receipt)
        kid = header.get("kid")
        key = keys.find(kid) if isinstance(keys, PublicKeys) else _find(keys, kid)
        if header.get("typ") != _TYPE or key is None:
            raise InvalidReceipt("this is not a receipt signed by a published key")
        claims = jwt.decode(
            receipt,
            jwt.PyJWK(key).key,
            algorithms=["EdDSA"],
            issuer="approvald",
            leeway=leeway,
            # A new receipt must not fail on a machine whose clock is a little behind.
            options={"require": _CLAIMS, "verify_iat": False},
        )
    except (jwt.PyJWTError, UnicodeError) as error:
        raise InvalidReceipt(str(error)) from error
    if claims["workspace"] != workspace:
        raise InvalidReceipt("it is another workspace's")
    parsed = loads(args) if isinstance(args, str | bytes) else args
    if claims["name"] != name or claims["args_digest"] != digest(parsed):
        raise InvalidReceipt("the name or the arguments are not the approved ones")
    if is_first_use(claims["approval_id"], claims["action"]) is not True:
        raise InvalidReceipt("this action has been run already")
    return Receipt(
        claims["approval_id"], claims["action"], name, claims["agent"], claims["decided_by"]
    )
