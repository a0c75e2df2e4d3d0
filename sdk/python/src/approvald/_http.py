"""One call to the service, with its retries."""

from __future__ import annotations

import functools
import logging
import math
import os
import random
import ssl
import time
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote

import httpx

from ._json import dumps, loads
from ._steps import Steps, either, sleep
from .errors import (
    APIError,
    ApprovaldError,
    NotJSON,
    NotReady,
    RedemptionUnknown,
    TooManyRepeats,
    Unavailable,
)

log = logging.getLogger("approvald")

Pool = httpx.Client | httpx.AsyncClient

REPLY_SECONDS = 30.0
_PASSING_STATUSES = {408, 429, 502, 503, 504}
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_ERRORS = {"frozen": NotReady, "still_pending": NotReady, "too_many_repeats": TooManyRepeats}


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        self._at = math.inf if seconds is None else time.monotonic() + seconds

    def left(self) -> float:
        return max(0.0, self._at - time.monotonic())


def backoff() -> Iterator[float]:
    """Jitter keeps a fleet of agents from coming back all at once."""
    ceiling = 0.1
    while True:
        yield random.uniform(ceiling / 2, ceiling)
        ceiling = min(2 * ceiling, 5)


def setting(given: str | None, variable: str) -> str:
    value = (os.environ.get(variable, "") if given is None else given).strip()
    if not value:
        raise ApprovaldError(f"{variable} is not set")
    return value


def base_url(url: str) -> str:
    if not url.lower().startswith(("http://", "https://")):
        raise ApprovaldError(f"the URL must begin with http:// or https://, and is {url!r}")
    return url.rstrip("/")


def segment(name: str) -> str:
    """Dots are escaped too, or an id such as `..` would change the path."""
    if not name:
        raise ValueError("an id cannot be empty")
    return quote(name, safe="").replace(".", "%2E")


@functools.cache
def tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def send(pool: Pool | None, method: str, url: str, **request: Any) -> Steps[httpx.Response]:
    """Use the pool if it is of the caller's kind. A connection of its own suits any event loop."""

    def blocking() -> httpx.Response:
        if isinstance(pool, httpx.Client):
            return pool.request(method, url, **request)
        with httpx.Client(verify=tls()) as http:
            return http.request(method, url, **request)

    async def awaitable() -> httpx.Response:
        if isinstance(pool, httpx.AsyncClient):
            return await pool.request(method, url, **request)
        async with httpx.AsyncClient(verify=tls()) as http:
            return await http.request(method, url, **request)

    response: httpx.Response = yield from either(blocking, awaitable)
    return response


class Connection:
    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        retry_for: float = 60,
        pool: Pool | None = None,
    ) -> None:
        self.url = base_url(setting(url, "APPROVALD_URL"))
        self.retry_for = retry_for
        self._pool = pool
        key = setting(key, "APPROVALD_KEY")
        # httpx would quote a bad header, and so the key, in its error.
        if not (key.isascii() and key.isprintable()):
            raise ApprovaldError("APPROVALD_KEY has characters that no key has")
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    def call(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        params: dict[str, Any] | None = None,
        retry_for: float | None = None,
        reply_within: float = REPLY_SECONDS,
        repeatable: bool = True,
    ) -> Steps[Any]:
        content = None if body is None else dumps(body).encode()
        deadline = Deadline(self.retry_for if retry_for is None else retry_for)
        delays = backoff()
        while True:
            failure: Exception
            try:
                response = yield from send(
                    self._pool,
                    method,
                    self.url + path,
                    content=content,
                    params=params,
                    headers=self._headers,
                    timeout=httpx.Timeout(reply_within, connect=min(reply_within, 10)),
                )
            except httpx.RequestError as error:
                failure, at_least, is_unchanged = error, 0.0, isinstance(error, _NEVER_SENT)
            else:
                if response.is_success:
                    return loads(response.content)
                failure = refusal = _refusal(response)
                is_unchanged = refusal.status < 500 or refusal.problem.get("not_started") is True
                at_least = refusal.retry_after
                passes = refusal.status in _PASSING_STATUSES and refusal.code != "too_many_repeats"
                if not passes and (repeatable or is_unchanged):
                    raise refusal
            if not repeatable and not is_unchanged:
                raise RedemptionUnknown(f"the receipt may be spent: {failure!r}") from failure
            if deadline.left() <= at_least:
                raise Unavailable(f"{method} {path} kept failing: {failure!r}") from failure
            log.info("%s %s failed, and will be tried again: %r", method, path, failure)
            yield from sleep(min(at_least + next(delays), deadline.left()))


def _refusal(response: httpx.Response) -> APIError:
    try:
        problem = loads(response.content)
    except NotJSON:
        problem = None
    if not isinstance(problem, dict):
        problem = {"detail": response.text[:200]}  # A proxy's page.
    kind = _ERRORS.get(str(problem.get("code")), APIError)
    return kind(response.status_code, problem, _seconds(response.headers.get("Retry-After", "0")))


def _seconds(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return 0
