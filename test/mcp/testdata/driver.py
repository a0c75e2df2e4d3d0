"""Lets a test drive an MCP client. driver_test.go describes the messages."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from typing import Any

from pydantic import BaseModel

Object = dict[str, Any]
Operations = dict[str, Callable[[Object], Awaitable[Any]]]
Report = Callable[[Object], None]
Callback = Callable[..., Coroutine[Any, Any, Any]]
Connect = Callable[[Object, Report], AbstractAsyncContextManager[tuple[Object, Operations]]]


def drive(connect: Connect) -> None:
    async def listen() -> None:
        server = await asyncio.start_server(lambda r, w: serve(connect, r, w), "127.0.0.1", 0)
        print(f"listening on 127.0.0.1:{server.sockets[0].getsockname()[1]}", file=sys.stderr)
        await server.serve_forever()

    asyncio.run(listen())


async def serve(
    connect: Connect, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    def send(message: Object) -> None:
        writer.write(json.dumps(message, default=as_json).encode() + b"\n")

    try:
        request = json.loads(await reader.readline())
        async with connect(request["params"], send) as (hello, operations):
            send({"id": request["id"], "result": hello})
            while (request := json.loads(await reader.readline()))["method"] != "close":
                send({"id": request["id"], **await perform(operations, request)})
        send({"id": request["id"], "result": {}})
    finally:
        writer.close()


async def perform(operations: Operations, request: Object) -> Object:
    try:
        return {"result": await operations[request["method"]](request["params"]) or {}}
    except Exception as error:
        return {"error": getattr(error, "error", {"message": repr(error)})}


def as_json(model: BaseModel) -> Object:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


def answerer(
    settings: Object, report: Report, method: str, result: type[BaseModel]
) -> Callback | None:
    """The callback for one kind of question. Without one, a client does not offer to answer."""

    async def callback(context: object, params: BaseModel | None = None) -> BaseModel:
        asked = as_json(params) if params else {}
        report({"method": method, "params": asked})
        return result.model_validate(answer(settings, method, asked))

    return callback if settings["root"] else None


def answer(settings: Object, method: str, params: Object) -> Object:
    if method == "roots/list":
        return {"roots": [{"uri": settings["root"]}]}
    if method == "elicitation/create":
        field = params["requestedSchema"]["required"][0]
        return {"action": "accept", "content": {field: settings["name"]}}
    content = {"type": "text", "text": f"sampled by {settings['name']}"}
    return {"role": "assistant", "model": "scripted", "content": content}


def reporter(report: Report) -> Callback:
    async def on_message(message: object) -> None:
        if isinstance(message, BaseModel):
            notification = as_json(message)
            report({"method": notification["method"], "params": notification.get("params")})

    return on_message


def headers(settings: Object) -> dict[str, str]:
    return {"Authorization": f"Bearer {settings['key']}"} if settings["key"] else {}


def process(settings: Object) -> Object:
    program, *args = settings["command"]
    return {"command": program, "args": args, "env": settings["env"]}
