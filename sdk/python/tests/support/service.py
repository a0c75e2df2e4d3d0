"""The built program, with its own database, on a free loopback port."""

import contextlib
import random
import socket
import subprocess
import time

import httpx

from . import PATIENCE, ROOT

PROGRAM = ROOT / "bin" / "approvald"


def free_port():
    """It is below the kernel's own range, so no other test gets it while the server starts."""
    for port in random.sample(range(20000, 32768), 100):
        with socket.socket() as listener, contextlib.suppress(OSError):
            listener.bind(("127.0.0.1", port))
            return port
    raise AssertionError("found no free port")


def await_ready(process, url, log, patience=PATIENCE):
    deadline = time.monotonic() + patience
    with httpx.Client() as http:
        while time.monotonic() < deadline:
            with contextlib.suppress(httpx.TransportError):
                if http.get(url).is_success:
                    return
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
                break
    process.kill()
    raise AssertionError(f"{url} never became ready:\n{log.read_text()}")


class Service:
    def __init__(self, directory):
        self._data = f"--data-dir={directory / 'data'}"
        self._log = directory / "log"
        self._address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self._address}"

    def start(self):
        flags = [self._data, f"--listen={self._address}", "--webhook-allow-cidrs=127.0.0.1/32"]
        with self._log.open("a") as log:
            self._process = subprocess.Popen([PROGRAM, "serve", *flags], stdout=log, stderr=log)
        await_ready(self._process, f"{self.url}/readyz", self._log)

    def stop(self):
        self._process.terminate()
        self._process.wait(PATIENCE)

    def command(self, *args):
        return subprocess.check_output([PROGRAM, *args, self._data], text=True).strip()

    def key(self, role, name):
        return self.command("keys", "create", "--role", role, "--name", name)
