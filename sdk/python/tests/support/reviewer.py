"""People at the service."""

import contextlib
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from approvald import verify_webhook

from . import PATIENCE


class Script:
    """An `on_ask` that gives each approval the next answer: decisions, a reply or a function."""

    def __init__(self, client, answers):
        self._client, self._answers, self.seen = client, list(answers), []

    def __call__(self, approval):
        self.seen.append(approval)
        assert self._answers, f"nobody expected to be asked about {approval.action_requests}"
        answer = self._answers.pop(0)
        if callable(answer):
            answer(approval)
        elif isinstance(answer, str):
            self._client.decide(approval, reply=answer)
        elif answer is not None:
            self._client.decide(approval, answer if isinstance(answer, list) else [answer])

    def action(self, index=0):
        return self.seen[index].action_requests[0]

    def result(self, index=0):
        """As the reviewer reads it, since the agent's copy has none."""
        return self.now(index).action_requests[0]["result"]

    def now(self, index=0):
        return self._client.get(self.seen[index])


class Admin:
    def __init__(self, url, key):
        headers = {"Authorization": f"Bearer {key}"}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=PATIENCE)

    def call(self, method, path, body=None):
        response = self._http.request(method, path, json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def freeze(self, tool):
        """Returns the function that thaws it."""
        freeze = self.call("POST", "/v1/freezes", {"tool": tool})
        return lambda: self.call("DELETE", f"/v1/freezes/{freeze['id']}")

    @contextlib.contextmanager
    def policy(self, document):
        self.call("PUT", "/v1/policy", document)
        try:
            yield
        finally:
            self.call("PUT", "/v1/policy", {"rules": []})


class Receiver:
    """A registered endpoint that only serves callbacks."""

    def __init__(self, admin):
        requests = self._requests = queue.Queue()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                requests.put((self.rfile.read(int(self.headers["Content-Length"])), self.headers))
                self.send_response(204)
                self.end_headers()

        self._admin, self._server = admin, ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        endpoint = admin.call("POST", "/v1/webhooks", {"url": self.url, "events": []})
        self.id, self.secret = endpoint["id"], endpoint["secret"]

    def request(self):
        return self._requests.get(timeout=PATIENCE)

    def event(self):
        return verify_webhook(*self.request(), self.secret)

    def close(self):
        self._admin.call("DELETE", f"/v1/webhooks/{self.id}")
        self._server.shutdown()
        self._server.server_close()
