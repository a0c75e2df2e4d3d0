"""The official Python client, version 1."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from typing import Any

import httpx
from mcp import ClientSession, StdioServerParameters, stdio_client, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from driver import Object, Operations, Report, answerer, drive, headers, process, reporter


def open_transport(settings: Object) -> AbstractAsyncContextManager[tuple[Any, ...]]:
    if settings["transport"] == "stdio":
        return stdio_client(StdioServerParameters(**process(settings)))
    if settings["transport"] == "sse":
        return sse_client(settings["url"], headers(settings))
    http = httpx.AsyncClient(headers=headers(settings), timeout=None)
    return streamable_http_client(settings["url"], http_client=http)


def operations(session: ClientSession, settings: Object) -> Operations:
    async def change_root(params: Object) -> None:
        settings.update(params)
        await session.send_roots_list_changed()

    return {
        "tools/list": lambda p: session.list_tools(),
        "tools/call": lambda p: session.call_tool(p["name"], p["arguments"], meta=p.get("_meta")),
        "prompts/list": lambda p: session.list_prompts(),
        "prompts/get": lambda p: session.get_prompt(**p),
        "completion/complete": lambda p: session.complete(
            types.PromptReference(**p["ref"]), p["argument"]
        ),
        "resources/list": lambda p: session.list_resources(),
        "resources/templates/list": lambda p: session.list_resource_templates(),
        "resources/read": lambda p: session.read_resource(**p),
        "resources/subscribe": lambda p: session.subscribe_resource(**p),
        "resources/unsubscribe": lambda p: session.unsubscribe_resource(**p),
        "logging/setLevel": lambda p: session.set_logging_level(**p),
        "roots/change": change_root,
    }


@asynccontextmanager
async def connect(settings: Object, report: Report) -> AsyncIterator[tuple[Object, Operations]]:
    answers = partial(answerer, settings, report)
    async with (
        open_transport(settings) as (read, write, *_),
        ClientSession(
            read,
            write,
            client_info=types.Implementation(name=settings["name"], version="1"),
            list_roots_callback=answers("roots/list", types.ListRootsResult),
            sampling_callback=answers("sampling/createMessage", types.CreateMessageResult),
            elicitation_callback=answers("elicitation/create", types.ElicitResult),
            message_handler=reporter(report),
        ) as session,
    ):
        hello = await session.initialize()
        yield hello.model_dump(mode="json", exclude_none=True), operations(session, settings)


drive(connect)
