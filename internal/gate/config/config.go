// Package config reads the gate's settings. Whatever it does not understand is refused, since a
// setting that is passed over could be the one that was meant to protect a tool.
package config

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Config is all that one gate does.
type Config struct {
	// Listen is where to serve HTTP. Without it the gate serves stdio.
	Listen         string
	AllowedHosts   []string
	AllowedOrigins []string
	// Timeout is how long people have to decide.
	Timeout time.Duration
	// Wait is how long one call blocks before it says that it is pending. If it is zero, the
	// gate picks for each client.
	Wait time.Duration
	// ValidFor is how long a decision can be picked up.
	ValidFor time.Duration
	// StateDir is empty unless it was set. StatePath knows the default.
	StateDir  string
	Upstreams []Upstream
}

// Upstream is one MCP server behind the gate: a Command or a URL.
type Upstream struct {
	Name    string
	Command []string
	Dir     string
	Env     map[string]string
	URL     string
	SSE     bool
	Headers map[string]string
	OAuth   OAuth
	// Prefix goes before the names of its tools and prompts.
	Prefix string
	// DropArguments are top-level arguments to remove from each call, those named for all upstreams included.
	DropArguments []string
	// Shared has all HTTP callers use one connection or process.
	Shared bool
	// Tools goes by the upstream's own names, without Prefix.
	Tools map[string]Tool
}

// ReviewsResults reports whether the result of any of its tools is reviewed.
func (u Upstream) ReviewsResults() bool {
	for _, tool := range u.Tools {
		if tool.ReviewResult {
			return true
		}
	}
	return false
}

// Tool is how one tool is treated. The zero Tool, which a tool that is not named gets, is gated.
type Tool struct {
	// Hide keeps the tool from being listed or called.
	Hide         bool
	Ungated      bool
	Edit         bool
	ReviewResult bool
	// Timeout replaces the Config's unless it is zero.
	Timeout time.Duration
	// Where is the file and line, or the flag, that names the tool.
	Where string
}

func defaults() *Config {
	return &Config{Timeout: 5 * time.Minute, ValidFor: 5 * time.Minute}
}

// ForCommand fronts one child process, which also gets the named variables.
func ForCommand(command, passEnv, ungated []string) (*Config, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	upstream := Upstream{
		Name: filepath.Base(command[0]), Command: command, Dir: dir, Env: map[string]string{}, Tools: map[string]Tool{},
	}
	for _, name := range passEnv {
		if strings.Contains(name, "=") {
			return nil, fmt.Errorf("--env takes only a name: set %s in the gate's environment", strings.Split(name, "=")[0])
		}
		if upstream.Env[name], err = expand("${" + name + "}"); err != nil {
			return nil, fmt.Errorf("--env: %w", err)
		}
	}
	for _, name := range ungated {
		upstream.Tools[name] = Tool{Ungated: true, Where: "--ungated"}
	}
	config := defaults()
	config.Upstreams = []Upstream{upstream}
	return config, nil
}

// DropEverywhere adds names to the DropArguments of each upstream.
func (c *Config) DropEverywhere(names []string) {
	for i := range c.Upstreams {
		all := slices.Concat(c.Upstreams[i].DropArguments, names)
		slices.Sort(all)
		c.Upstreams[i].DropArguments = slices.Compact(all)
	}
}

// ParseArgument reads the name of an argument.
func ParseArgument(text string) (string, error) {
	if text == "" || text != strings.TrimSpace(text) {
		return "", fmt.Errorf("must be an argument's name with no space around it, not %q", text)
	}
	return text, nil
}

// ParseListen reads a port, or a host and a port. With no host it is loopback.
func ParseListen(text string) (string, error) {
	address := text
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return "", fmt.Errorf("must be a port, or an address such as 127.0.0.1:8090, not %q", text)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}
