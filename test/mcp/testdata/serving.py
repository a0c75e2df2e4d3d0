"""Runs a server of either version of the Python SDK on the transport that the command names."""

import socket
import sys
from typing import Protocol

import uvicorn
from starlette.applications import Starlette


class Server(Protocol):
    def run(self) -> None: ...
    def sse_app(self) -> Starlette: ...
    def streamable_http_app(self) -> Starlette: ...


def serve(server: Server) -> None:
    transport = sys.argv[1]
    if transport == "stdio":
        server.run()
        return
    app = server.sse_app() if transport == "sse" else server.streamable_http_app()
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"listening on 127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=0)
    uvicorn.Server(config).run([listener])
