package policy

import (
	"errors"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/yamldoc"
)

const (
	// maxExpandedSize counts a node as its text and one more, so only aliases can pass it.
	maxExpandedSize = 2 * MaxDocumentBytes
	maxNesting      = 64
)

// readYAML returns the one document in a text, or nil if there is none.
func readYAML(text string) (*yaml.Node, error) {
	root, err := yamldoc.Parse(text)
	if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
		return nil, explainSyntax(text, fault)
	}
	if root == nil {
		return nil, err
	}
	room := maxExpandedSize
	if at := overflowingNode(root, &room, 0); at != nil {
		return nil, documentFault(at.Line, "the document is too large or too deep here, once its aliases are written out")
	}
	return root, nil
}

// overflowingNode finds where aliases multiply beyond the room, or lead back into themselves.
func overflowingNode(node *yaml.Node, room *int, depth int) *yaml.Node {
	if *room -= 1 + len(node.Value); *room < 0 || depth > maxNesting {
		return node
	}
	if node.Alias != nil && overflowingNode(node.Alias, room, depth+1) != nil {
		return node
	}
	for _, child := range node.Content {
		if at := overflowingNode(child, room, depth+1); at != nil {
			return at
		}
	}
	return nil
}

// source finds a node's place in the text, to see what the parser dropped.
type source [][]rune

func newSource(text string) (lines source) {
	for _, line := range yamldoc.Lines(text) {
		lines = append(lines, []rune(line))
	}
	return lines
}

// tagged reports whether a node begins with a tag. The parser keeps no trace of a lone !, so that
// `when: ! has(args.x)` would come to mean its opposite.
func (s source) tagged(node *yaml.Node) bool {
	if node.Style&yaml.TaggedStyle != 0 {
		return true
	}
	if node.Line > len(s) {
		return false
	}
	column := node.Column - 1
	for _, line := range s[node.Line-1:] {
		for ; column < len(line) && line[column] != '#'; column++ {
			switch r := line[column]; {
			case r == '&':
				column += len(node.Anchor)
			case r != ' ' && r != '\t':
				return r == '!'
			}
		}
		column = 0
	}
	return false
}
