import os

# LangCrew imports CrewAI, and that LiteLLM, which would fetch its price list.
os.environ.update(
    OTEL_SDK_DISABLED="true", CREWAI_DISABLE_TELEMETRY="true", LITELLM_LOCAL_MODEL_COST_MAP="true"
)
