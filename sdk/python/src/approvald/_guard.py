"""Wraps a function so that it runs only once approved."""

from __future__ import annotations

import functools
import hashlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, cast, overload

from ._arguments import Arguments, Injected
from ._http import log
from ._review import (
    Asking,
    answer_of,
    ask,
    check_decisions,
    check_keys,
    one_action,
    review_result,
    tell_model,
    thread_of,
)
from ._steps import Steps, adrive, drive, either
from .errors import InvalidEdit, NotApproved
from .models import DecisionType

if TYPE_CHECKING:
    from typing_extensions import Unpack

F = TypeVar("F", bound=Callable[..., Any])

_receipt: ContextVar[str | None] = ContextVar("approvald_receipt", default=None)


class Gate(TypedDict, total=False):
    """How one tool is reviewed."""

    allowed_decisions: Sequence[DecisionType]
    when: Callable[[dict[str, Any]], bool]
    description: str
    args_schema: Mapping[str, Any]
    review_call: bool
    review_result: bool


class GuardOptions(Asking, Gate, total=False):
    name: str
    injected: Sequence[str] | Injected
    key: Callable[[dict[str, Any]], str]
    check_edit: Callable[[dict[str, Any]], object]
    on_refusal: Literal["raise", "return"]


def current_receipt() -> str | None:
    """Inside a guarded function, the receipt of its call, to send to a tool server."""
    return _receipt.get()


def check_gate(gate: Gate, possible: Sequence[str] = ()) -> None:
    if "allowed_decisions" in gate:
        check_decisions(gate["allowed_decisions"], possible)
    when = gate.get("when")
    if "when" in gate and (not callable(when) or inspect.iscoroutinefunction(when)):
        raise TypeError("`when` must be a plain function of the arguments")
    if not gate.get("review_call", True) and not gate.get("review_result"):
        raise ValueError("with review_call off and no review_result, nothing would be reviewed")


def is_gated(gate: Gate, args: Mapping[str, Any]) -> bool:
    """Only a clear False skips the review."""
    try:
        return "when" not in gate or gate["when"](dict(args)) is not False
    except Exception:
        log.exception("`when` failed, so the call goes to review")
        return True


@overload
def guard(function: F, /, **options: Unpack[GuardOptions]) -> F: ...
@overload
def guard(**options: Unpack[GuardOptions]) -> Callable[[F], F]: ...
def guard(function: Any = None, /, **options: Unpack[GuardOptions]) -> Any:
    """Run a function only once approved, with the approved arguments, and report the outcome.

    It keeps its signature, so put it beneath a framework's tool decorator.
    """
    check_keys(options, GuardOptions)
    check_gate(options)
    if function is None:
        return lambda function: wrap(function, options)
    return wrap(function, options)


def wrap(function: F, options: GuardOptions, stand_in: Callable[[Any], Any] = lambda v: v) -> F:
    """`stand_in` shapes what is returned in place of the function's own result."""
    guarded = _Guarded(function, options, stand_in)

    async def awaitable(*args: Any, **kwargs: Any) -> Any:
        return await adrive(guarded.call(args, kwargs))

    def blocking(*args: Any, **kwargs: Any) -> Any:
        return drive(guarded.call(args, kwargs))

    is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
    return cast(F, functools.update_wrapper(awaitable if is_async else blocking, function))


class _Guarded:
    def __init__(
        self, function: Any, options: GuardOptions, stand_in: Callable[[Any], Any]
    ) -> None:
        if not callable(function) or hasattr(function, "args_schema"):
            raise TypeError("guard takes a function: put it beneath the framework's decorator")
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("a generator cannot be guarded: its body runs after the call returns")
        if isinstance(function, functools.partial) and function.args:
            raise TypeError("a partial's positional arguments would be hidden from the reviewer")
        self.function, self.options, self.stand_in = function, options, stand_in
        self.name = options.get("name") or str(getattr(function, "__name__", ""))
        if not self.name.isprintable() or self.name in ("", "<lambda>"):
            raise TypeError("this function has no name to show the reviewer: pass `name`")
        self.signature = inspect.signature(function)
        injected = options.get("injected", ())
        self.injected = injected if isinstance(injected, Mapping) else dict.fromkeys(injected)
        parameters = list(self.signature.parameters)
        if unknown := sorted(set(self.injected) - set(parameters)):
            raise TypeError(f"`injected` names {unknown}, which {self.name} does not take")
        # A copy of the object would silently take the method's effects with it.
        if parameters[:1] in (["self"], ["cls"]) and parameters[0] not in self.injected:
            raise TypeError(f"name {parameters[0]!r} in `injected`, with what to show of it if any")
        if "key" in options and "thread_id" not in options:
            raise TypeError("`key` needs a `thread_id` to find the approval again")

    def call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Steps[Any]:
        arguments = Arguments(self.signature, self.injected, args, kwargs)
        if not is_gated(self.options, arguments.values):
            return (yield from self._run(args, kwargs, None))
        arguments.freeze()
        try:
            return (yield from self._review_and_run(arguments))
        except _Refused as refused:
            error = refused.error
        if self.options.get("on_refusal") == "return":
            return self.stand_in(tell_model(error))
        raise error

    def _review_and_run(self, arguments: Arguments) -> Steps[Any]:
        options = self.options.copy()
        options["thread_id"] = thread_of(options)
        if options.get("review_call", True):
            has_run, result = yield from self._run_if_approved(arguments, options)
            if not has_run:
                return self.stand_in(result)
        else:
            result = yield from self._run(*arguments.for_call(), None)
        if not options.get("review_result"):
            return result
        try:
            return (yield from review_result(options, self.name, arguments.shown, result))
        except NotApproved as error:
            raise _Refused(error) from None

    def _run_if_approved(self, arguments: Arguments, options: GuardOptions) -> Steps[Any]:
        allowed = options.get("allowed_decisions", ["approve", "edit", "reject"])
        action = {"name": self.name, "args": arguments.shown, "description": self._note(arguments)}
        schema = options.get("args_schema") or arguments.edit_schema()
        request = one_action(action, allowed, schema if "edit" in allowed else None)
        if "key" in options:
            key = options["key"](dict(arguments.values))
            request["interrupt_id"] = _short_id(f"{self.name}:{key}")
        try:
            # A keyed approval stays open for the next process to pick up.
            api, claim = yield from ask(options, request, withdraw="key" not in options)
            decision = claim.decision()
        except NotApproved as error:
            raise _Refused(error) from None
        if decision["type"] == "respond":
            return False, answer_of(decision)
        if decision["type"] != "approve":
            arguments.edit(decision["edited_action"]["args"])
            try:
                options.get("check_edit", dict)(dict(arguments.values))
            except Exception as error:
                raise InvalidEdit(f"{self.name} does not take the edit: {error}") from error
        args, kwargs = arguments.for_call()
        try:
            result = yield from self._run(args, kwargs, claim.receipts[0])
        except Exception as error:  # After an interruption, the outcome really is unknown.
            detail = ascii(error)[:2000]
            yield from api.try_report(claim, [{"action": 0, "status": "failed", "detail": detail}])
            raise
        if not inspect.isawaitable(result):
            yield from api.try_report(claim, [{"action": 0, "status": "succeeded"}])
        return True, result

    def _note(self, arguments: Arguments) -> str | None:
        hidden = list(arguments.unreviewed)
        if inspect.ismethod(self.function):
            hidden.insert(0, f"self ({type(self.function.__self__).__name__})")
        note = f"Also receives, not shown here: {', '.join(hidden)}." if hidden else None
        return "\n".join(filter(None, [self.options.get("description"), note])) or None

    def _run(self, args: Any, kwargs: dict[str, Any], receipt: str | None) -> Steps[Any]:
        token = _receipt.set(receipt)
        try:
            return (yield from either(self.function, self.function, *args, **kwargs))
        finally:
            _receipt.reset(token)


class _Refused(Exception):
    """Tells this call's refusal from one that the function raises, after it has begun to run."""

    def __init__(self, error: NotApproved) -> None:
        self.error = error


def _short_id(key: str) -> str:
    """A model's id for a call can be longer than the 512 bytes of an interrupt's id."""
    encoded = key.encode(errors="surrogatepass")
    return key if len(encoded) <= 512 else f"sha256:{hashlib.sha256(encoded).hexdigest()}"
