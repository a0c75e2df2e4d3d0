"""Does the suite's jobs with one driver: __main__.py MODULE [VARIANT]."""

import asyncio
import gc
import importlib
import inspect
import signal
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import approvald
from conformance import Job, suite


def perform(driver, variant, order):
    fields = {name: order[name] for name in ("prompt", "thread_id", "options", "retry", "subagent")}
    arguments = [Job(**fields, directory=Path(order["directory"]), variant=variant)]
    if order["do"] == "resume":
        hook = order["webhook"]
        event = approvald.verify_webhook(hook["body"].encode(), hook["headers"], hook["secret"])
        arguments.append(event)
    try:
        ended = getattr(driver, order["do"])(*arguments)
        if inspect.iscoroutine(ended):
            ended = asyncio.run(ended)
    except Exception:
        return {"error": traceback.format_exc()}
    if order["do"] == "run":
        return {"status": "done", "output": str(ended)}
    return {"status": ended.status, "output": str(ended.output)}


def main(module, variant=""):
    # A driver may be named after its framework, which it must not hide.
    del sys.path[0]
    # An orderly exit lets a driver stop the servers that it started.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    gc.set_threshold(100_000)  # Collecting takes a fifth of a framework's import.
    driver = importlib.import_module(f"conformance.{module}")
    with ThreadPoolExecutor(1) as worker:
        while order := suite.post("/job").json():
            if order["worker"]:
                result = worker.submit(perform, driver, variant, order).result()
            else:
                result = perform(driver, variant, order)
            suite.post("/result", json=result)


main(*sys.argv[1:])
