"""Wraps a function so that it runs only once approved."""

from __future__ import annotations

import asyncio
import functools
import hashlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, cast, overload

from ._api import Api
from ._arguments import Arguments, Injected
from ._http import log
from ._review import (
    Asking,
    answer_of,
    ask,
    check_decisions,
    check_keys,
    mcp_error_in,
    one_action,
    outcome_of,
    review_result,
    tell_model,
    thread_of,
)
from ._schema import ToolSchema, hints_of, plain_schema
from ._steps import Steps, adrive, drive, either
from ._subagent import langchain_subagent, with_subagent
from .errors import InvalidEdit, NotApproved
from .models import Claim, DecisionType, Request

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
    subagent: Callable[[], str | None]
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


def wrap(
    function: F,
    options: GuardOptions,
    stand_in: Callable[[Any], Any] = lambda v: v,
    schema: ToolSchema | None = None,
) -> F:
    """`stand_in` shapes what is returned in place of the function's own result.

    `schema` is the framework's for this tool. The default comes from the function's annotations.
    """
    guarded = _Guarded(function, options, stand_in)
    if schema:
        guarded.schema = schema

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

    @functools.cached_property
    def schema(self) -> ToolSchema:
        """Made at the first call, since an annotation may name a class that is defined later."""
        hints = hints_of(self.function, self.injected)
        try:
            from ._pydantic_schema import HintSchema
        except ImportError:
            return plain_schema(hints)
        return HintSchema(hints, self.signature)

    def call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Steps[Any]:
        arguments = Arguments(self.signature, self.injected, args, kwargs)
        if not is_gated(self.options, arguments.values):
            return (yield from _run(functools.partial(self.function, *args, **kwargs), None))
        arguments.freeze()
        options = self.options.copy()
        subagent = options.get("subagent", langchain_subagent)()
        options["labels"] = with_subagent(options.get("labels") or {}, subagent)
        options["thread_id"] = thread_of(options)
        claimed = None
        if options.get("review_call", True):
            try:
                request = self._request(arguments)
                # A keyed approval stays open for the next process to pick up.
                claimed = yield from ask(options, request, withdraw="key" not in options)
                decision = claimed[1].decision()
            except NotApproved as error:
                return self._refuse(error)
            if decision["type"] == "respond":
                return self.stand_in(answer_of(decision))
            if decision["type"] != "approve":
                self._edit(arguments, decision["edited_action"]["args"])
        args, kwargs = arguments.for_call()
        run = functools.partial(self.function, *args, **kwargs)
        return (yield from self._finish(run, claimed, options, arguments.shown))

    def _request(self, arguments: Arguments) -> Request:
        options = self.options
        allowed = options.get("allowed_decisions", ["approve", "edit", "reject"])
        action = {"name": self.name, "args": arguments.shown, "description": self._note(arguments)}
        schema = None
        if "edit" in allowed:
            schema = options.get("args_schema") or arguments.edit_schema(self.schema)
        request = one_action(action, allowed, schema)
        if "key" in options:
            key = options["key"](dict(arguments.values))
            request["interrupt_id"] = _short_id(f"{self.name}:{key}")
        return request

    def _edit(self, arguments: Arguments, edited: dict[str, Any]) -> None:
        changed = arguments.edit(edited)
        try:
            arguments.values |= self.schema.validate(dict(arguments.values), changed)
            self.options.get("check_edit", dict)(dict(arguments.values))
        except Exception as error:
            raise InvalidEdit(f"{self.name} does not take the edit: {error}") from error

    def _finish(
        self,
        run: Callable[[], Any],
        claimed: tuple[Api, Claim] | None,
        options: GuardOptions,
        shown: dict[str, Any],
    ) -> Steps[Any]:
        """Run the call, report its outcome, and have its result reviewed."""
        try:
            result = yield from _run(run, claimed[1].receipts[0] if claimed else None)
        except Exception as error:  # After an interruption, the outcome really is unknown.
            yield from _report(claimed, **outcome_of(error))
            raise
        if inspect.isawaitable(result):  # The work is still to come, and so is its outcome.
            rest = adrive(self._finish(lambda: result, claimed, options, shown))
            return result.get_loop().create_task(rest) if asyncio.isfuture(result) else rest
        if type(result).__name__ == "CallToolResult" and (detail := mcp_error_in(result)):
            yield from _report(claimed, status="failed", detail=detail)
        else:
            yield from _report(claimed, status="succeeded")
        if not options.get("review_result"):
            return result
        try:
            return (yield from review_result(options, self.name, shown, result))
        except NotApproved as error:
            return self._refuse(error)

    def _refuse(self, error: NotApproved) -> Any:
        if self.options.get("on_refusal") == "return":
            return self.stand_in(tell_model(error))
        raise error

    def _note(self, arguments: Arguments) -> str | None:
        hidden = list(arguments.unreviewed)
        if inspect.ismethod(self.function):
            hidden.insert(0, f"self ({type(self.function.__self__).__name__})")
        note = f"Also receives, not shown here: {', '.join(hidden)}." if hidden else None
        return "\n".join(filter(None, [self.options.get("description"), note])) or None


def _run(run: Callable[[], Any], receipt: str | None) -> Steps[Any]:
    token = _receipt.set(receipt)
    try:
        return (yield from either(run, run))
    finally:
        _receipt.reset(token)


def _report(claimed: tuple[Api, Claim] | None, **outcome: str) -> Steps[None]:
    if claimed:
        api, claim = claimed
        yield from api.try_report(claim, [{"action": 0, **outcome}])


def _short_id(key: str) -> str:
    """A model's id for a call can be longer than the 512 bytes of an interrupt's id."""
    encoded = key.encode(errors="surrogatepass")
    return key if len(encoded) <= 512 else f"sha256:{hashlib.sha256(encoded).hexdigest()}"
