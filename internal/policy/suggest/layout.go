package suggest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/yamldoc"
)

// findLayout only has to be right for the ways in which people write. The caller checks the result.
func findLayout(source string, rules int) (layout, error) {
	var found layout
	var err error
	if json.Valid([]byte(source)) {
		found, err = jsonLayout(source)
	} else {
		found, err = yamlLayout(newText(source))
	}
	if err != nil || len(found.offsets) != rules+1 || !slices.IsSorted(found.offsets) {
		return layout{}, errLayout
	}
	return found, nil
}

func jsonLayout(source string) (layout, error) {
	decoder := json.NewDecoder(strings.NewReader(source))
	var skipped json.RawMessage
	_, err := decoder.Token()
	for err == nil {
		var token json.Token
		if token, err = decoder.Token(); token == "rules" {
			break
		}
		err = decoder.Decode(&skipped)
	}
	if err == nil {
		_, err = decoder.Token()
	}
	found := layout{flow: true}
	end := int(decoder.InputOffset())
	for err == nil && decoder.More() {
		err = decoder.Decode(&skipped)
		end = int(decoder.InputOffset())
		found.offsets = append(found.offsets, end-len(skipped))
	}
	found.offsets = append(found.offsets, end)
	found.gap = flowGap(source, found.offsets[0])
	return found, err
}

// flowGap gives each rule a line of its own, if the first one has.
func flowGap(source string, first int) string {
	if line := source[strings.LastIndexByte(source[:first], '\n')+1 : first]; strings.TrimSpace(line) == "" {
		return "\n" + line
	}
	return " "
}

func yamlLayout(t text) (layout, error) {
	root, err := yamldoc.Parse(t.source)
	if err != nil || root == nil {
		return layout{}, errLayout
	}
	for i := 0; i+1 < len(root.Content); i += 2 {
		key := root.Content[i]
		rules := root.Content[i+1]
		if key.Value != "rules" || rules.Kind != yaml.SequenceNode {
			continue
		}
		if rules.Style&yaml.FlowStyle != 0 {
			return t.flowLayout(root, key, rules)
		}
		return t.blockLayout(rules)
	}
	return layout{}, errLayout
}

var dashLine = regexp.MustCompile(`^( *)-(\s|$)`)

func (t text) blockLayout(rules *yaml.Node) (found layout, err error) {
	line := 0
	for i, entry := range rules.Content {
		for line = entry.Line - 1; line >= 0 && !dashLine.MatchString(t.lines[line]); {
			line--
		}
		if line < 0 {
			return found, errLayout
		}
		found.indent = dashLine.FindStringSubmatch(t.lines[line])[1]
		// The comments directly above a rule stay with it.
		first := line
		for first > 0 && isComment(t.lines[first-1]) && indentOf(t.lines[first-1]) <= len(found.indent) {
			first--
		}
		if i > 0 && first > 0 && isBlank(t.lines[first-1]) {
			found.gap = "\n"
		}
		found.offsets = append(found.offsets, t.starts[first])
	}
	end := line + 1
	for line++; line < len(t.lines); line++ {
		if next := t.lines[line]; !isBlank(next) && indentOf(next) > len(found.indent) {
			end = line + 1
		} else if !isBlank(next) && !isComment(next) {
			break
		}
	}
	found.offsets = append(found.offsets, t.starts[end])
	return found, nil
}

func (t text) flowLayout(root, key, rules *yaml.Node) (layout, error) {
	start := t.offset(rules)
	opening, end, closing := scanBrackets(t.source, start)
	if closing < 0 {
		return layout{}, errLayout
	}
	if len(rules.Content) == 0 && root.Style&yaml.FlowStyle == 0 && isBlank(t.source[opening+1:closing]) {
		return layout{
			offsets: []int{t.starts[yamldoc.LineAt(t.source, closing)]},
			indent:  strings.Repeat(" ", key.Column+1),
			cutFrom: len(strings.TrimRight(t.source[:opening], " \t")),
			cutTo:   closing + 1,
		}, nil
	}
	found := layout{flow: true}
	for _, entry := range rules.Content {
		found.offsets = append(found.offsets, t.offset(entry))
	}
	found.offsets = append(found.offsets, end)
	found.gap = flowGap(t.source, found.offsets[0])
	return found, nil
}

// flowToken is a comment, a quoted text, a plain one, or a single other character.
var flowToken = regexp.MustCompile(`^(?s:#[^\r\n]*|"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|` +
	`[^\s\[\]{},:](?:[^\s\[\]{},:]|:[^\s\[\]{},]|[ \t]+[^\s\[\]{},:#])*|.)`)

// scanBrackets finds a list's brackets, and the end of its last entry. closing is negative if there is none.
func scanBrackets(source string, from int) (opening, end, closing int) {
	depth := 0
	for at := from; at < len(source); {
		token := flowToken.FindString(source[at:])
		switch token {
		case "[", "{":
			if depth++; depth == 1 {
				opening = at
			}
		case "]", "}":
			if depth--; depth == 0 {
				return opening, end, at
			}
		}
		at += len(token)
		if token != "," && !isBlank(token) && !isComment(token) {
			end = at
		}
	}
	return 0, 0, -1
}

// text is a document in lines, numbered from 0.
type text struct {
	source string
	lines  []string
	// starts has the offset of each line, and then that of the end.
	starts []int
}

// lineBreak is what YAML takes for one.
var lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)

func newText(source string) text {
	t := text{source: source, lines: lineBreak.Split(source, -1), starts: []int{0}}
	for _, bounds := range lineBreak.FindAllStringIndex(source, -1) {
		t.starts = append(t.starts, bounds[1])
	}
	t.starts = append(t.starts, len(source))
	return t
}

// offset counts in bytes, where a node's column counts in characters.
func (t text) offset(node *yaml.Node) int {
	line := []rune(t.lines[node.Line-1])
	return t.starts[node.Line-1] + len(string(line[:min(node.Column-1, len(line))]))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }
