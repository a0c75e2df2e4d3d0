package webhook

import "testing"

// These tests only compare URLs. None of them is resolved or dialled.

func TestURLsThatAServerCouldReadAsAnotherPathAreRefused(t *testing.T) {
	t.Parallel()
	for _, segment := range []string{
		".", "..", "%2e", "%2E%2e", ".%2e", "..%2fx", "x%2f..", "..;x", "..%3bx", `..\x`, "..%5cx", "%252e%252e", "..%252fx", "..%255cx",
		// A proxy that decodes before it forwards ends the path at these, and some servers trim the rest.
		"..%3f", "..%23", "..%20", "..%09", "..%00", "..%00x",
	} {
		for _, url := range []string{"https://agent.example/hooks/" + segment, "https://agent.example/hooks/" + segment + "/x"} {
			if _, err := ParseURL(url); err == nil {
				t.Errorf("%s was accepted", url)
			}
		}
	}
}

func TestMalformedURLsAreRefused(t *testing.T) {
	t.Parallel()
	for _, url := range []string{
		"", "agent.example/hook", "//agent.example", "http:hook", "http:///hook", "http://:80/", "file:///hook", "ws://agent.example",
		"https://user:password@agent.example", "https://agent.example@other.example", "https://agent.example:0", "https://agent.example:65536",
		" https://agent.example", "https://agent.example/a b", "https://agent.example/\n", "https://agent.example/%zz", "https://agent.example/\xff",
	} {
		if _, err := ParseURL(url); err == nil {
			t.Errorf("%q was accepted", url)
		}
	}
}

func TestACallbackNeedsTheSameOriginAndWholeSegments(t *testing.T) {
	t.Parallel()
	endpoints := []Endpoint{{URL: "https://agent.example/hooks?token=1"}}
	for url, want := range map[string]bool{
		"https://agent.example/hooks":               true,
		"HTTPS://Agent.Example:443/hooks/":          true,
		"https://agent.example/hooks/.well-known/a": true,
		"https://agent.example/hooks/a..b/...":      true,
		"https://agent.example/hooks/café?next=..":  true,
		"https://agent.example/hooks/100%25%20sure": true,
		"https://agent.example":                     false,
		"https://agent.example/hooks2":              false,
		"https://agent.example/hooks;x":             false,
		"https://agent.example/hooks%2Fx":           false,
		"https://agent.example/x/hooks":             false,
		"http://agent.example/hooks":                false,
		"http://agent.example:443/hooks":            false,
		"https://agent.example:8443/hooks":          false,
		"https://sub.agent.example/hooks":           false,
		"https://agent.example.other.example/hooks": false,
	} {
		callback, err := ParseURL(url)
		if err != nil {
			t.Errorf("%s: %v", url, err)
		} else if _, got := ForCallback(endpoints, 1, callback); got != want {
			t.Errorf("%s: got %v, want %v", url, got, want)
		}
	}
}

func TestTheNewestUsableEndpointSignsAmongEquals(t *testing.T) {
	t.Parallel()
	const url = "https://agent.example/hooks"
	callback, err := ParseURL(url)
	if err != nil {
		t.Fatal(err)
	}
	endpoints := []Endpoint{{ID: "old", URL: url}, {ID: "new", URL: url + "/"}, {URL: url, Disabled: true}, {URL: url, AgentID: 2}}
	if got, _ := ForCallback(endpoints, 1, callback); got.ID != "new" {
		t.Errorf("got %+v", got)
	}
}
