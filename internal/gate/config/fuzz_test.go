package config

import (
	"net"
	"strings"
	"testing"
)

func FuzzAFileIsRefusedByLineOrIsWhole(f *testing.F) {
	f.Add("listen: 8090\ntimeout: 2d\nallowed_hosts: [gate.example.com]\nallowed_origins: [https://example.com]\n" +
		"upstreams:\n  a: &a {command: [./server], env: {K: v}, tools: {read: {gate: false}, pay: {edit: true, timeout: 90}}}\n  b: *a\n")
	f.Add("upstreams:\n\ta: {url: 'https://example.com/mcp', transport: sse}\n---\n")
	f.Fuzz(func(t *testing.T, content string) {
		if strings.Contains(content, "$") || strings.Contains(content, `\`) {
			return // It could read the environment.
		}
		config, err := parseFile("gate.yaml", "/etc/gate", []byte(content))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "gate.yaml:") {
				t.Fatal(err)
			}
			return
		}
		if _, _, err := net.SplitHostPort(config.Listen); config.Listen != "" && err != nil || len(config.Upstreams) == 0 {
			t.Fatalf("it took %+v", config)
		}
		for _, upstream := range config.Upstreams {
			if (upstream.URL == "") == (len(upstream.Command) == 0) {
				t.Fatalf("it took %+v", upstream)
			}
			for name, tool := range upstream.Tools {
				if tool.Ungated && !strings.Contains(strings.ToLower(strings.ReplaceAll(content, "\x00", "")), "false") {
					t.Fatalf("%s is not gated", name)
				}
			}
		}
	})
}
