//go:build e2e

package conformance

import (
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// environment points every provider's client at the rig, with a made-up key, and turns telemetry off.
func environment(t *testing.T, rigURL string) []string {
	return []string{
		"HOME=" + t.TempDir(),
		"CLAUDE_CONFIG_DIR=" + t.TempDir(),
		"CLAUDE_CODE_TMPDIR=" + t.TempDir(),
		"CONFORMANCE_URL=" + rigURL,
		"PYTHONPATH=" + harness.Path(t, "sdk/python/src") + ":" + harness.Path(t, "sdk/python/tests"),
		"PYTHONUNBUFFERED=1",
		"NODE_COMPILE_CACHE=" + harness.Path(t, ".cache/node-compile-cache"),

		"HTTP_PROXY=" + rigURL,
		"HTTPS_PROXY=" + rigURL,
		"NO_PROXY=127.0.0.1,localhost",

		"OPENAI_BASE_URL=" + rigURL + "/v1",
		"OPENAI_API_BASE=" + rigURL + "/v1",
		"OPENAI_API_KEY=made-up",
		"ANTHROPIC_BASE_URL=" + rigURL,
		"ANTHROPIC_API_KEY=made-up",
		"GOOGLE_GEMINI_BASE_URL=" + rigURL,
		"GOOGLE_API_KEY=made-up",

		"DO_NOT_TRACK=1",
		"OTEL_SDK_DISABLED=true",
		"LANGSMITH_TRACING=false",
		"LANGGRAPH_CLI_NO_ANALYTICS=1",
		"LANGGRAPH_NO_VERSION_CHECK=true",
		"OPENAI_AGENTS_DISABLE_TRACING=1",
		"CREWAI_DISABLE_TELEMETRY=true",
		"CREWAI_TRACING_ENABLED=false",
		"LITELLM_LOCAL_MODEL_COST_MAP=True",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_TELEMETRY=1",
		"DISABLE_ERROR_REPORTING=1",
		"DISABLE_AUTOUPDATER=1",
		"MASTRA_TELEMETRY_DISABLED=1",
	}
}
