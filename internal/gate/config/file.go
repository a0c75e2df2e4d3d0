package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/charset"
	"github.com/approvald/approvald/internal/platform/problem"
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
	text, err := charset.Decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	root, err := onlyDocument(text)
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

func onlyDocument(content []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("it is empty, and needs upstreams")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explainSyntax(content, err)
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document begins, and would not be read", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

// explainSyntax blames the last of the fewest lines that give the same error. The parser's own
// number is sometimes missing, and often that of the block around the fault.
func explainSyntax(content []byte, failure error) error {
	lines := bytes.SplitAfter(content, []byte("\n"))
	number := 1 + sort.Search(len(lines)-1, func(last int) bool {
		sooner := yaml.Unmarshal(bytes.Join(lines[:last+1], nil), new(yaml.Node))
		return sooner != nil && sooner.Error() == failure.Error()
	})
	cause := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(failure.Error(), "")
	advice := "check the indentation, and quote a value that begins with a sign such as @"
	switch line := string(lines[number-1]); {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		advice = "indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		advice = "remove the Markdown code fences"
	case bytes.ContainsRune(bytes.Join(lines[max(number-2, 0):number], nil), '\u00a0'): // YAML often stumbles a line late.
		advice = "replace the no-break space on this line or the one before"
	}
	return fmt.Errorf("line %d: this is not valid YAML (%s); %s", number, cause, advice)
}

func (r *reader) config(root field) *Config {
	config := defaults()
	var dropped []string
	r.object(root, "keys and values, such as upstreams", map[string]func(field){
		"listen":          func(f field) { config.Listen = parsed(r, f, ParseListen) },
		"allowed_hosts":   func(f field) { config.AllowedHosts = r.list(f, "a list of host names", parseHost) },
		"allowed_origins": func(f field) { config.AllowedOrigins = r.list(f, "a list of origins", parseOrigin) },
		"timeout":         func(f field) { config.Timeout = parsed(r, f, ParseDuration) },
		"wait":            func(f field) { config.Wait = parsed(r, f, ParseDuration) },
		"valid_for":       func(f field) { config.ValidFor = parsed(r, f, ParseDuration) },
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
