package policy

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// jsonScanner turns valid JSON into YAML's nodes. The YAML parser would refuse some of it: tabs,
// \/ and surrogate pairs.
type jsonScanner struct {
	rest string
	line int
}

func readJSON(text string) (root *yaml.Node, ok bool) {
	if !json.Valid([]byte(text)) {
		return nil, false
	}
	return (&jsonScanner{text, 1}).value(), true
}

func (s *jsonScanner) value() *yaml.Node {
	s.skipSeparators()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: s.line}
	switch s.rest[0] {
	case '{':
		node.Kind = yaml.MappingNode
		node.Content = s.content()
	case '[':
		node.Kind = yaml.SequenceNode
		node.Content = s.content()
	case '"':
		end := 1
		for ; s.rest[end] != '"'; end++ {
			if s.rest[end] == '\\' {
				end++
			}
		}
		node.Style = yaml.DoubleQuotedStyle
		node.Value = string(rawjson.Value(s.take(end + 1)).Text())
	default:
		end := strings.IndexAny(s.rest, ",]} \t\r\n")
		if end < 0 {
			end = len(s.rest)
		}
		node.Value = s.take(end)
	}
	return node
}

func (s *jsonScanner) content() (nodes []*yaml.Node) {
	s.take(1)
	for s.skipSeparators(); s.rest[0] != '}' && s.rest[0] != ']'; s.skipSeparators() {
		nodes = append(nodes, s.value())
	}
	s.take(1)
	return nodes
}

func (s *jsonScanner) skipSeparators() {
	skipped := s.take(len(s.rest) - len(strings.TrimLeft(s.rest, ",: \t\r\n")))
	s.line += strings.Count(skipped, "\n") + strings.Count(skipped, "\r") - strings.Count(skipped, "\r\n")
}

func (s *jsonScanner) take(size int) (taken string) {
	taken, s.rest = s.rest[:size], s.rest[size:]
	return taken
}
