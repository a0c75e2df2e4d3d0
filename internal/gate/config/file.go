package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/charset"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/yamldoc"
)

// Load reads a YAML file. Its error has the line and cause of each fault.
func Load(path string) (*Config, error) {
	content, err := os.ReadFile(path) //nolint:gosec // The operator names the file.
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	return parseFile(path, dir, content)
}

func parseFile(path, dir string, content []byte) (*Config, error) {
	root, err := rootOf(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r := &reader{file: path, dir: dir}
	config := r.config(newField("the file", root.Line, root))
	if len(r.faults) > 0 {
		return nil, errors.New(strings.Join(r.faults, " | "))
	}
	return config, nil
}

func rootOf(content []byte) (*yaml.Node, error) {
	text, err := charset.Decode(content)
	if err != nil {
		return nil, err
	}
	root, err := yamldoc.Parse(string(text))
	if err == nil && root == nil {
		return nil, errors.New("it is empty, and needs upstreams")
	}
	return root, err
}

func (r *reader) config(root field) *Config {
	config := defaults()
	var dropped []string
	r.object(root, "keys and values, such as upstreams", map[string]func(field){
		"listen":          func(f field) { config.Listen = parsed(r, f, ParseListen) },
		"allowed_hosts":   func(f field) { config.AllowedHosts = r.list(f, "a list of host names", parseHost) },
		"allowed_origins": func(f field) { config.AllowedOrigins = r.list(f, "a list of origins", parseOrigin) },
		"timeout":         func(f field) { config.Timeout = parsed(r, f, duration.ParseDeadline) },
		"wait":            func(f field) { config.Wait = parsed(r, f, duration.ParseDeadline) },
		"valid_for":       func(f field) { config.ValidFor = parsed(r, f, duration.ParseDeadline) },
		"state_dir":       func(f field) { config.StateDir = r.path(parsed(r, f, ParseStateDir)) },
		"drop_arguments":  func(f field) { dropped = r.arguments(f) },
		"upstreams": func(f field) {
			for _, member := range r.members(f, "names, each with a command or a url") {
				config.Upstreams = append(config.Upstreams, r.upstream(member))
			}
		},
	})
	if len(config.Upstreams) == 0 && len(r.faults) == 0 {
		r.refuse(root, "needs at least one server under upstreams")
	}
	config.DropEverywhere(dropped)
	return config
}

func parseHost(text string) (string, error) {
	address, err := url.Parse("//" + text)
	if err != nil || text == "" || address.Host != text || address.Port() != "" || strings.Contains(text, "*") {
		return "", fmt.Errorf("must be an exact host name with no scheme or port, not %s", problem.Quote(text))
	}
	return strings.ToLower(address.Hostname()), nil
}

func parseOrigin(text string) (string, error) {
	text = strings.ToLower(strings.TrimSuffix(text, "/"))
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || text != address.Scheme+"://"+address.Host || strings.Contains(text, "*") {
		return "", fmt.Errorf("must be an exact origin such as https://app.example.com, not %s", problem.Quote(text))
	}
	return text, nil
}
