"""A scripted Anthropic API."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model:
    """Each turn is a list of (name, input). With None, or after the last, it says "Done."."""

    def __init__(self):
        turns, requests = self.turns, self.requests = [], []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for kind, data in _events(turns.pop(0) if turns else None, len(requests)):
                    text = json.dumps({"type": kind, **data})
                    self.wfile.write(f"event: {kind}\ndata: {text}\n\n".encode())

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def _events(calls, turn):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{turn}", "role": "assistant", "model": "test", "content": []}
    yield "message_start", {"message": {**message, "usage": usage}}
    blocks = [
        (
            {"type": "tool_use", "id": f"call_{turn}_{index}", "name": name, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(args)},
        )
        for index, (name, args) in enumerate(calls or [])
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."})]
    for index, (start, delta) in enumerate(blocks):
        yield "content_block_start", {"index": index, "content_block": start}
        yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    stop = "tool_use" if calls else "end_turn"
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": usage}
    yield "message_stop", {}
