"""Runs the documented `pip install` in a new environment, which needs a package index."""

import os
import re
import subprocess
import venv

from support import PATIENCE, ROOT

AGENT = """
import importlib.resources, importlib.util, sys
import approvald
from approvald import langgraph

assert approvald.__file__.startswith(sys.prefix), approvald.__file__
assert (importlib.resources.files(approvald) / "py.typed").is_file()
assert not any(map(importlib.util.find_spec, ["langchain_core", "langgraph", "pydantic"]))
reviewer = approvald.Client(key=sys.argv[1])
halve = [{"type": "edit", "edited_action": {"args": {"cents": 2100}}}]

@approvald.guard(on_ask=lambda approval: reviewer.decide(approval, halve))
def refund(cents: int):
    call = approvald.current_receipt(), "refund", {"cents": cents}
    try:
        receipt = approvald.verify_receipt(*call, workspace="default", is_first_use=lambda *_: True)
        print(cents, *receipt.decided_by)
    except ImportError as error:
        print(cents, error)

refund(4200)
"""


def test_the_documented_installs_work_with_no_framework(service, tmp_path):
    venv.create(tmp_path, with_pip=True)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env["PATH"] = f"{tmp_path / 'bin'}:{env['PATH']}"
    env |= {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_COMPILE": "0"}
    key = service.key("reviewer", "kim")

    def run_after(install):
        subprocess.run(install, shell=True, cwd=ROOT, env=env, check=True, timeout=5 * PATIENCE)
        program = [tmp_path / "bin" / "python", "-I", "-c", AGENT, key]
        return subprocess.check_output(program, env=env, text=True, timeout=PATIENCE)

    plain = re.search(r"pip install \./sdk/python\b", (ROOT / "README.md").read_text())[0]
    extra = re.search(r"'\S+\[receipts\]'", (ROOT / "docs" / "guides" / "python.md").read_text())[0]
    assert run_after(plain) == "2100 verify_receipt needs the extra approvald[receipts]\n"
    assert run_after(f"pip install {extra}") == "2100 kim\n"
