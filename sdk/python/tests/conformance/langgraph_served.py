"""The graphs that the LangGraph Server of `langgraph_server` loads."""

from approvald import langgraph
from conformance.langchain import build

plain = langgraph.protect(build("batched"))
retry = langgraph.protect(build("batched", retry=True))
subagent = langgraph.protect(build("batched", subagent=True))
