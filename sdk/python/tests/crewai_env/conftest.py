import asyncio
import os
import tempfile

import pytest

from support import PATIENCE

# CrewAI must report nothing and store nothing lasting. It reads some of these as it is imported.
_storage = tempfile.TemporaryDirectory(prefix="crewai-")
os.environ.update(
    CREWAI_DISABLE_TELEMETRY="true",
    CREWAI_DISABLE_VERSION_CHECK="true",
    CREWAI_STORAGE_DIR=_storage.name,
    CREWAI_TESTING="true",
    CREWAI_TRACING_ENABLED="false",
    XDG_DATA_HOME=_storage.name,
)


@pytest.fixture(params=["native", "text"])
def native(request):
    return request.param == "native"


@pytest.fixture(params=["kickoff", "akickoff", "kickoff_async", "thread"])
def kickoff(request, background):
    """Each way to start a crew. A plain thread inherits no context variables."""

    def start(crew):
        if request.param == "thread":
            return background(crew.kickoff).result(PATIENCE)
        output = getattr(crew, request.param)()
        return asyncio.run(output) if asyncio.iscoroutine(output) else output

    return start
