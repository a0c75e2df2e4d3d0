import gc
import os
import tempfile
import uuid
from concurrent.futures import Future
from pathlib import Path
from threading import Thread

import pytest

from approvald import APIError, Client
from approvald._api import Api

from support import PATIENCE, edit
from support.reviewer import Admin, Receiver, Script
from support.service import Service

gc.set_threshold(100_000)  # Collecting takes a fifth of a framework's import.

# Nothing here may reach the developer's own service, database or tracing account.
for name in list(os.environ):
    is_setting = name.startswith(
        ("APPROVALD_", "DATABASE_URL", "LANGSMITH_", "LANGCHAIN_", "OPENAI_")
    )
    if (is_setting or name.lower().endswith("_proxy")) and name != "APPROVALD_POSTGRES_BIN_DIR":
        del os.environ[name]
os.environ.update(
    LANGSMITH_TRACING="false", LANGGRAPH_CLI_NO_ANALYTICS="1", OPENAI_AGENTS_DISABLE_TRACING="1"
)


@pytest.fixture(scope="session", autouse=True)
def service():
    with tempfile.TemporaryDirectory(prefix="approvald-") as directory:
        os.chmod(directory, 0o755)  # Under root, the database runs as another user.
        service = Service(Path(directory))
        service.start()
        try:
            os.environ.update(APPROVALD_URL=service.url, APPROVALD_KEY=service.key("agent", "bot"))
            yield service
        finally:
            service.stop()


@pytest.fixture(scope="session")
def client(service):
    with Client() as client:
        yield client


@pytest.fixture(scope="session")
def dana(service):
    with Client(key=service.key("reviewer", "dana")) as client:
        yield client


@pytest.fixture(scope="session")
def admin(service):
    return Admin(service.url, service.key("admin", "root"))


@pytest.fixture
def answers(dana):
    return lambda *answers: Script(dana, answers)


@pytest.fixture
def refused(dana):
    """An answer that tries changes which the service must refuse, and then makes one it takes."""

    def answer(bad_changes, good_change):
        def decide(approval):
            args = approval.action_requests[0]["args"]
            for change in bad_changes:
                with pytest.raises(APIError, match="422"):
                    dana.decide(approval, [edit(args | change)])
            dana.decide(approval, [edit(args | good_change)])

        return decide

    return answer


@pytest.fixture
def receiver(admin):
    receiver = Receiver(admin)
    yield receiver
    receiver.close()


@pytest.fixture
def thread_id():
    return str(uuid.uuid4())


@pytest.fixture
def config(thread_id):
    return {"configurable": {"thread_id": thread_id}}


@pytest.fixture
def background():
    """Runs a call in a thread that cannot keep a failed test from ending."""

    def start(function, *args, **kwargs):
        future = Future()

        def run():
            try:
                future.set_result(function(*args, **kwargs))
            except BaseException as error:
                future.set_exception(error)

        Thread(target=run, daemon=True).start()
        return future

    return start


@pytest.fixture
def apart(monkeypatch):
    """Deliveries of a webhook know nothing of each other, as in separate processes."""

    class Forgetful(dict):
        def setdefault(self, _key, lease):
            return lease

        def __setitem__(self, _key, _lease):
            pass

    monkeypatch.setattr("approvald.langgraph._lease._taken", Forgetful())
    monkeypatch.setattr("approvald._deliveries._at_work", Forgetful())


@pytest.fixture
def rival(monkeypatch, background):
    """Another delivery wins the next claim at the last moment, and then meets a model's error."""

    def arrange(deliver):
        def claim_late(*args):
            monkeypatch.setattr(Api, "claim", claim)
            assert isinstance(background(deliver).exception(PATIENCE), OSError)
            return claim(*args)

        claim = Api.claim
        monkeypatch.setattr(Api, "claim", claim_late)

    return arrange
