package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/problem"
)

var plainName = regexp.MustCompile(`^[\w.-]{1,128}$`)

func (r *reader) upstream(named field) Upstream {
	u := Upstream{Name: named.key, Dir: r.dir}
	r.checkName(named)
	faultsBefore := len(r.faults)
	given := r.object(named, "keys and values, with a command or a url", map[string]func(field){
		"command":        func(f field) { u.Command = r.command(f) },
		"dir":            func(f field) { u.Dir = r.path(parsed(r, f, verbatim)) },
		"env":            func(f field) { u.Env = r.variables(f) },
		"url":            func(f field) { u.URL = parsed(r, f, parseURL) },
		"transport":      func(f field) { u.SSE = parsed(r, f, isSSE) },
		"headers":        func(f field) { u.Headers = r.variables(f) },
		"oauth":          func(f field) { u.OAuth = r.oauth(f) },
		"prefix":         func(f field) { u.Prefix = parsed(r, f, parsePrefix) },
		"drop_arguments": func(f field) { u.DropArguments = r.arguments(f) },
		"shared":         func(f field) { u.Shared = parsed(r, f, parseBool) },
		"tools":          func(f field) { u.Tools = r.tools(f) },
	})
	_, hasCommand := given["command"]
	_, hasURL := given["url"]
	switch {
	case hasCommand:
		r.refuseAny(given, "does not go with command", "url", "transport", "headers", "oauth")
	case hasURL:
		r.refuseAny(given, "does not go with url", "dir", "env")
		if u.HasCredentials() {
			r.refuseAny(given, "does not go with an Authorization header or a user in the url, which is sent in its place", "oauth")
		}
	case len(r.faults) == faultsBefore:
		r.refuse(named, "needs a command or a url")
	}
	return u
}

func (r *reader) checkName(f field) {
	if !plainName.MatchString(f.key) {
		r.refuse(f, "must be a name of at most 128 letters, digits, dots, dashes and underscores")
	}
}

func (r *reader) refuseAny(given map[string]field, why string, keys ...string) {
	for _, key := range keys {
		if f, found := given[key]; found {
			r.refuse(f, "%s", why)
		}
	}
}

func (r *reader) command(f field) []string {
	command := r.list(f, "a list of the program and its arguments, such as [node, server.js]", verbatim)
	// A bare name is looked for in PATH.
	if len(command) > 0 && strings.Contains(filepath.ToSlash(command[0]), "/") {
		command[0] = r.path(command[0])
	}
	return command
}

func (r *reader) arguments(f field) []string {
	return r.list(f, "a list of arguments' names, such as [toolCallId]", ParseArgument)
}

func (r *reader) path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.dir, path)
}

func (r *reader) variables(f field) map[string]string {
	values := map[string]string{}
	for _, member := range r.members(f, "names and values") {
		r.checkName(member)
		if isOurs(member.key) {
			r.refuse(member, "is never given to an upstream, since it may be the service's")
			continue
		}
		values[member.key] = parsed(r, member, expand)
	}
	return values
}

func (r *reader) tools(f field) map[string]Tool {
	tools := map[string]Tool{}
	for _, named := range r.members(f, "tools' names, each with its settings") {
		tool := Tool{Where: r.where(named)}
		given := r.object(named, "settings, such as {gate: false} or {edit: true}", map[string]func(field){
			"gate": func(f field) {
				tool.Ungated = parsed(r, f, func(text string) (bool, error) {
					gated, err := parseBool(text)
					return err == nil && !gated, err
				})
			},
			"hide":          func(f field) { tool.Hide = parsed(r, f, parseBool) },
			"edit":          func(f field) { tool.Edit = parsed(r, f, parseBool) },
			"review_result": func(f field) { tool.ReviewResult = parsed(r, f, parseBool) },
			"timeout":       func(f field) { tool.Timeout = parsed(r, f, duration.ParseDeadline) },
		})
		if tool.Hide {
			r.refuseAny(given, "does not go with hide: true, under which the tool is never called", "gate", "edit", "review_result", "timeout")
		} else if tool.Ungated {
			r.refuseAny(given, "does not go with gate: false, under which nobody is asked", "edit", "review_result", "timeout")
		}
		tools[named.key] = tool
	}
	return tools
}

// parseURL does not quote what it refuses, which may hold a token.
func parseURL(text string) (string, error) {
	text, err := expand(text)
	if err != nil {
		return "", err
	}
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", errors.New("must be a URL that begins with http:// or https://")
	}
	return text, nil
}

func parsePrefix(text string) (string, error) {
	if !plainName.MatchString(text) {
		return "", fmt.Errorf("must be 1 to 128 letters, digits, dots, dashes and underscores, not %s", problem.Quote(text))
	}
	return text, nil
}

func isSSE(text string) (bool, error) {
	if text != "http" && text != "sse" {
		return false, fmt.Errorf("%s is not a transport; %s", problem.Quote(text), problem.Suggest(text, []string{"http", "sse"}))
	}
	return text == "sse", nil
}
