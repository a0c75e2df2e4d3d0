"""The real LangGraph Server, with its in-memory runtime, on a free loopback port."""

import contextlib
import json
import os
import subprocess
import sys

from . import PATIENCE, TESTS
from .service import await_ready, free_port

_MAIN = """
import json, sys
from langgraph_api.cli import run_server
run_server("127.0.0.1", int(sys.argv[1]), graphs=json.loads(sys.argv[2]), allow_blocking=True)
"""


@contextlib.contextmanager
def serve(module, names, home):
    """Yields its URL. It keeps its threads in `home`, where a later server finds them."""
    port, graphs = free_port(), json.dumps({name: f"{module}:{name}" for name in names})
    settings = {
        "PYTHONPATH": f"{TESTS}{os.pathsep}{TESTS.parent / 'src'}",
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "true",
        "LANGSMITH_TRACING": "false",
    }
    command = [sys.executable, "-c", _MAIN, str(port), graphs]
    with (
        (home / "server.log").open("w") as log,
        subprocess.Popen(
            command, cwd=home, env=os.environ | settings, stdout=log, stderr=log
        ) as process,
    ):
        try:
            # Its imports take several seconds of CPU, and far longer on a busy machine.
            await_ready(process, f"http://127.0.0.1:{port}/ok", home / "server.log", 3 * PATIENCE)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(PATIENCE)
            process.kill()
