"""The service's operations, written once for both clients."""

from __future__ import annotations

import builtins
import json
import secrets
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from ._http import REPLY_SECONDS, Connection, Deadline, backoff, log, segment
from ._own_schemas import without_refused_schemas
from ._steps import Steps, sleep
from ._values import show
from .errors import APIError, ApprovaldError, ClaimLost, NotJSON, NotReady, Unavailable, WaitTimeout
from .models import Approval, Claim, Filters, GrantTerms, OnAsk, Request, Thread, refusal

if TYPE_CHECKING:
    from typing_extensions import Unpack

_POLL_SECONDS = 25  # Below the 30 s at which many proxies give up.
_PAGE = 200


def _label(key: str, value: str) -> str:
    """Spell a label as a filter. Quotes say where the key ends."""
    pair = f"{key}:{value}"
    if pair.count(":") > 1 or pair.startswith('"'):
        return f"{json.dumps(key)}:{value}"
    return pair


def _path(approval: Approval | str, action: str = "") -> str:
    return "/v1/approvals/" + segment(getattr(approval, "id", None) or str(approval)) + action


class Api(Connection):
    def _approval(self, method: str, path: str, body: Any = None, **how: Any) -> Steps[Approval]:
        return Approval.from_json((yield from self.call(method, path, body, **how)))

    def create(self, thread_id: str, **request: Unpack[Request]) -> Steps[Approval]:
        """Ask for approval. The same request gives the same approval until that is claimed."""
        return (yield from self._create(thread_id, request, self.retry_for))

    def _create(self, thread_id: str, request: Request, retry_for: float) -> Steps[Approval]:
        body = {"thread_id": thread_id, **request}
        try:
            if "interrupt" in request:
                body["interrupt"] = show(request["interrupt"], "interrupt")
            return (yield from self._approval("POST", "/v1/approvals", body, retry_for=retry_for))
        except (APIError, NotJSON) as error:
            if not (lighter := without_refused_schemas(request, error)):
                raise
        return (yield from self._create(thread_id, lighter, retry_for))

    def get(self, approval: Approval | str) -> Steps[Approval]:
        """Read an approval as it is now."""
        return (yield from self._approval("GET", _path(approval)))

    def current(self, thread_id: str, interrupt_id: str) -> Steps[Approval | None]:
        path = f"/v1/threads/{segment(thread_id)}/interrupts/{segment(interrupt_id)}"
        return (yield from self.find(path))

    def find(self, path: str) -> Steps[Approval | None]:
        try:
            return (yield from self._approval("GET", path))
        except APIError as error:
            if error.code == "not_found":
                return None
            raise

    def wait(self, approval: Approval | str, *, timeout: float | None = None) -> Steps[Approval]:
        """Wait until `next` is no longer `wait`, through any outage. It spends nothing."""
        deadline, delays, path = Deadline(timeout), backoff(), _path(approval)
        while True:
            seconds = int(min(_POLL_SECONDS, deadline.left()))
            too_soon = Deadline(1)
            try:
                read = yield from self._approval(
                    "GET",
                    path,
                    params={"wait": seconds},
                    retry_for=0,
                    reply_within=seconds + min(REPLY_SECONDS, deadline.left() - seconds + 2),
                )
                if read.next != "wait":
                    return read
                at_least = 0.0
            except Unavailable as error:
                log.info("still waiting: %s", error)
                at_least = getattr(error.__cause__, "retry_after", 0.0)
            if not deadline.left():
                raise WaitTimeout(f"{path} had no answer in time")
            # A replica that is stopping answers at once, and so does one that is down.
            if at_least or too_soon.left():
                yield from sleep(min(at_least + next(delays), deadline.left()))
            else:
                delays = backoff()

    def claim(self, approval: Approval | str) -> Steps[Claim]:
        """Spend the answer. Raises NotReady while it is pending or frozen, or ClaimLost."""
        return (yield from self._claim(approval, secrets.token_hex(16), self.retry_for))

    def _claim(self, approval: Approval | str, holder: str, retry_for: float) -> Steps[Claim]:
        try:
            reply = yield from self._approval(
                "POST", _path(approval, "/claim"), {"holder": holder}, retry_for=retry_for
            )
        except APIError as error:
            if error.code in ("already_claimed", "superseded", "erased"):
                raise ClaimLost(str(error)) from error
            if error.code == "not_resumable":
                raise refusal((yield from self.get(approval))) from error
            raise
        if reply.next != "resume" or "resume" not in reply.raw:
            raise ApprovaldError(f"the claim of {reply.id} came back with no answer")
        return Claim(reply, holder)

    def wait_and_claim(self, approval: Approval, deadline: Deadline) -> Steps[Claim]:
        # One holder for the whole attempt: a freeze can refuse the repeat of a claim that was won.
        holder, delays = secrets.token_hex(16), backoff()
        while True:
            if approval.next == "wait":
                approval = yield from self.wait(approval, timeout=deadline.left())
            try:
                retry_for = max(self.retry_for, deadline.left())
                return (yield from self._claim(approval, holder, retry_for))
            except NotReady:
                if not deadline.left():
                    raise WaitTimeout(f"{approval.id} was still frozen") from None
            yield from sleep(min(next(delays), deadline.left()))
            approval = yield from self.wait(approval, timeout=deadline.left())

    def ask(
        self,
        thread_id: str,
        *,
        timeout: float | None = None,
        withdraw: bool = True,
        on_ask: OnAsk | None = None,
        **request: Unpack[Request],
    ) -> Steps[Claim]:
        """Create, wait and claim. The answer may be a rejection: see `Claim.decision`.

        A timeout or an interruption cancels the approval, unless `withdraw` is false.
        """
        deadline = Deadline(timeout)
        approval = yield from self._create(thread_id, request, min(self.retry_for, deadline.left()))
        try:
            if on_ask:
                on_ask(approval)
            return (yield from self.wait_and_claim(approval, deadline))
        except (GeneratorExit, ClaimLost):
            raise
        except BaseException:
            if withdraw:
                yield from self.withdraw(approval, "The agent stopped waiting.")
            raise

    def withdraw(self, approval: Approval, reason: str) -> Steps[None]:
        """Spare reviewers a request that nobody would act on, without delaying an exit for long."""
        quick = {"retry_for": 0, "reply_within": 5}
        try:
            yield from self._approval(
                "POST", _path(approval, "/cancel"), {"reason": reason}, **quick
            )
            # Unclaimed, the cancellation would answer the next request under the same names.
            holder = {"holder": secrets.token_hex(16)}
            yield from self._approval("POST", _path(approval, "/claim"), holder, **quick)
        except ApprovaldError as error:
            log.info("while withdrawing %s: %s", approval.id, error)

    def report(
        self,
        claim: Claim,
        status: Literal["succeeded", "failed"],
        *,
        action: int = 0,
        detail: str | None = None,
    ) -> Steps[Approval]:
        """Say what came of one action whose tool was called."""
        outcome = {"action": action, "status": status, "detail": detail}
        return (yield from self._report(claim, [outcome], self.retry_for))

    def _report(self, claim: Claim, outcomes: Any, retry_for: float) -> Steps[Approval]:
        path = _path(claim.approval, "/outcomes")
        body = {"holder": claim._holder, "outcomes": outcomes}
        return (yield from self._approval("POST", path, body, retry_for=retry_for))

    def try_report(self, claim: Claim, outcomes: Sequence[Mapping[str, Any]]) -> Steps[None]:
        """The tool has run, so an error here would only invite the caller to run it again."""
        try:
            if outcomes:
                yield from self._report(claim, outcomes, min(self.retry_for, 15))
        except ApprovaldError as error:
            log.warning("the outcome of %s stays unknown: %s", claim.approval.id, error)

    def decide(
        self,
        approval: Approval | str,
        decisions: Sequence[Mapping[str, Any] | None] | None = None,
        *,
        reply: Any = None,
        version: int | None = None,
        grant: GrantTerms | None = None,
    ) -> Steps[Approval]:
        """Give one decision for each action, or a short `reply`, on the version that was seen.

        With `grant`, later calls of this kind are approved without a person. Show them the
        approval's `grant_offers` first.
        """
        if version is None and isinstance(approval, Approval):
            version = approval.version
        body = {"decisions": decisions, "reply": reply, "version": version}
        if grant is not None:
            body["grant"] = grant
        return (yield from self._approval("POST", _path(approval, "/decisions"), body))

    def cancel(self, approval: Approval | str, reason: str | None = None) -> Steps[Approval]:
        """Close a pending approval without a decision."""
        return (yield from self._approval("POST", _path(approval, "/cancel"), {"reason": reason}))

    def revoke(self, approval: Approval | str, reason: str | None = None) -> Steps[Approval]:
        """Withdraw a decision that has not been claimed."""
        return (yield from self._approval("POST", _path(approval, "/revoke"), {"reason": reason}))

    def redeem(self, receipt: str, name: str, args: Mapping[str, Any]) -> Steps[dict[str, Any]]:
        """Spend a receipt on exactly this call. Run the call only if this returns."""
        body = {"receipt": receipt, "name": name, "args": args}
        return dict((yield from self.call("POST", "/v1/receipts/redeem", body, repeatable=False)))

    def list(
        self, *, limit: int | None = None, **filters: Unpack[Filters]
    ) -> Steps[builtins.list[Approval]]:
        """Return the approvals that match, from every page, or the first `limit` of them."""
        params: dict[str, Any] = {k: v for k, v in filters.items() if k != "labels"}
        params["label"] = [_label(key, value) for key, value in filters.get("labels", {}).items()]
        return (yield from self._pages("/v1/approvals", "items", params, limit))[0]

    def thread(self, thread_id: str, *, agent: str | None = None) -> Steps[Thread]:
        """Return a thread's approvals, and which are still open."""
        path = f"/v1/threads/{segment(thread_id)}"
        approvals, last = yield from self._pages(path, "approvals", {"agent": agent}, None)
        return Thread(thread_id, approvals, last["open"])

    def _pages(
        self, path: str, key: str, params: dict[str, Any], limit: int | None
    ) -> Steps[tuple[builtins.list[Approval], Any]]:
        found: builtins.list[Approval] = []
        params = params | {"limit": min(limit or _PAGE, _PAGE)}
        while True:
            page = yield from self.call("GET", path, params=params)
            found += map(Approval.from_json, page[key])
            params["cursor"] = page.get("next_cursor")
            if not params["cursor"] or (limit is not None and len(found) >= limit):
                return found[:limit], page
