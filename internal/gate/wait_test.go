package gate

import (
	"testing"
	"time"

	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/gate/protocol"
)

func TestOnlyAClientThatIsKnownToCancelGetsTheLongWait(t *testing.T) {
	for _, c := range []struct {
		name, version string
		set, want     time.Duration
	}{
		{"mcp", "0.1.0", 0, 4 * time.Second},
		{"", "", 0, 4 * time.Second},
		{"claude-code", "2.1.358", 0, 45 * time.Second},
		{"codex-mcp-client", "0.177.4", 0, 45 * time.Second},
		{"codex-mcp-client", "1.0.0", 0, 45 * time.Second},
		{"codex-mcp-client", "0.99.0", 0, 4 * time.Second},
		{"opencode", "local", 0, 4 * time.Second},
		{"claude-code", "2.1.358", time.Second, time.Second},
		{"mcp", "0.1.0", time.Hour, time.Hour},
	} {
		g := &Gate{config: &config.Config{Wait: c.set}}
		if got, _ := g.waitFor(protocol.Client{Info: protocol.Object("name", c.name, "version", c.version)}); got != c.want {
			t.Errorf("%+v waits %v", c, got)
		}
	}
}
