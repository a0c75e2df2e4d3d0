"""Lets one piece of logic serve blocking and asyncio callers.

The logic is a generator that yields each slow thing that it wants done, in both forms. A driver
does it, and sends back the result or throws in the error.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from contextlib import aclosing, closing
from dataclasses import dataclass
from typing import Any, TypeVar, cast

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    blocking: Callable[[], Any]
    awaitable: Callable[[], Any]
    # The two give generators, whose items go to whoever iterates over the driver.
    relays: bool = False


Steps = Generator[Step, Any, T]


def either(
    blocking: Callable[..., Any], awaitable: Callable[..., Awaitable[Any]], /, *args: Any, **kw: Any
) -> Steps[Any]:
    return (yield Step(lambda: blocking(*args, **kw), lambda: awaitable(*args, **kw)))


def sleep(seconds: float) -> Steps[None]:
    yield from either(time.sleep, asyncio.sleep, seconds)


def emit(chunk: Any) -> Steps[None]:
    async def one() -> AsyncGenerator[Any, None]:
        yield chunk

    yield Step(lambda: [chunk], one, relays=True)


class _Abandoned(BaseException):
    """A stream's reader has left. Unlike GeneratorExit, this lets the logic take its last steps."""


def drive(steps: Steps[T]) -> T:
    with closing(drive_stream(steps)) as stream:
        try:
            next(stream)
        except StopIteration as end:
            return cast(T, end.value)
    raise AssertionError("only a stream relays")


def drive_stream(steps: Steps[T]) -> Generator[Any, None, T]:
    advance: Callable[[Any], Step] = steps.send
    value = None
    with closing(steps):
        while True:
            try:
                step = advance(value)
            except StopIteration as end:
                return cast(T, end.value)
            except _Abandoned:
                raise GeneratorExit from None
            try:
                advance, value = steps.send, step.blocking()
                if step.relays:
                    value = yield from value
            except GeneratorExit:
                advance, value = steps.throw, _Abandoned()
            except BaseException as error:
                advance, value = steps.throw, error


async def adrive(steps: Steps[T]) -> T:
    result: list[T] = []

    def keep() -> Steps[None]:
        result.append((yield from steps))

    async for _ in adrive_stream(keep()):
        raise AssertionError("only a stream relays")
    return result[0]


async def adrive_stream(steps: Steps[Any]) -> AsyncGenerator[Any, None]:
    advance: Callable[[Any], Step] = steps.send
    value: Any = None
    with closing(steps):
        while True:
            try:
                step = advance(value)
            except (StopIteration, _Abandoned):
                return
            try:
                advance, value = steps.send, None
                if step.relays:
                    async with aclosing(step.awaitable()) as chunks:
                        async for chunk in chunks:
                            yield chunk
                else:
                    value = await step.awaitable()
            except GeneratorExit:
                if not step.relays:
                    raise
                advance, value = steps.throw, _Abandoned()
            except BaseException as error:
                advance, value = steps.throw, error
