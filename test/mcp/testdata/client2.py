"""The official Python client, version 2, which negotiates the protocol's revision."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client import Transport
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from driver import Object, Operations, Report, answerer, drive, headers, process, reporter


def open_transport(settings: Object) -> Transport | StdioServerParameters:
    if settings["transport"] == "stdio":
        return StdioServerParameters(**process(settings))
    if settings["transport"] == "sse":
        return sse_client(settings["url"], headers(settings))
    http = httpx2.AsyncClient(headers=headers(settings), timeout=None)
    return streamable_http_client(settings["url"], http_client=http)


def operations(client: Client, settings: Object, stack: AsyncExitStack) -> Operations:
    async def change_root(params: Object) -> None:
        settings.update(params)
        await client.send_roots_list_changed()

    async def listen(params: Object) -> None:
        await stack.enter_async_context(client.listen(resource_subscriptions=[params["uri"]]))

    return {
        "tools/list": lambda p: client.list_tools(),
        "tools/call": lambda p: client.call_tool(p["name"], p["arguments"], meta=p.get("_meta")),
        "prompts/list": lambda p: client.list_prompts(),
        "prompts/get": lambda p: client.get_prompt(**p),
        "completion/complete": lambda p: client.complete(
            types.PromptReference(**p["ref"]), p["argument"]
        ),
        "resources/list": lambda p: client.list_resources(),
        "resources/templates/list": lambda p: client.list_resource_templates(),
        "resources/read": lambda p: client.read_resource(**p),
        "resources/subscribe": lambda p: client.subscribe_resource(**p),
        "resources/unsubscribe": lambda p: client.unsubscribe_resource(**p),
        "subscriptions/listen": listen,
        "logging/setLevel": lambda p: client.set_logging_level(**p),
        "roots/change": change_root,
    }


@asynccontextmanager
async def connect(settings: Object, report: Report) -> AsyncIterator[tuple[Object, Operations]]:
    answers = partial(answerer, settings, report)
    client = Client(
        open_transport(settings),
        client_info=types.Implementation(name=settings["name"], version="1"),
        list_roots_callback=answers("roots/list", types.ListRootsResult),
        sampling_callback=answers("sampling/createMessage", types.CreateMessageResult),
        elicitation_callback=answers("elicitation/create", types.ElicitResult),
        message_handler=reporter(report),
    )
    async with client, AsyncExitStack() as stack:
        hello = {
            "protocolVersion": client.protocol_version,
            "serverInfo": client.server_info,
            "capabilities": client.server_capabilities,
            "instructions": client.instructions,
        }
        yield hello, operations(client, settings, stack)


drive(connect)
