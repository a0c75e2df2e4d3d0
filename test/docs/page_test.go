package docs

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// root is the top of the repository. The paths in these tests are relative to it.
const root = "../.."

// A page is what the tests need of one Markdown file.
type page struct {
	links   []string // The destinations of its links and images, as written.
	anchors map[string]bool
	blocks  []block
}

// A block is a fenced block of code.
type block struct {
	language string
	// options are the words after the language, such as terminal=agent. GitHub does not show them.
	options map[string]string
	text    string
	place   string // PAGE:LINE
}

func newBlock(info, text, place string) block {
	words := strings.Fields(info)
	b := block{language: words[0], options: map[string]string{}, text: text, place: place}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		b.options[name] = value
	}
	return b
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	return parsePage(name, readFile(t, name))
}

func parsePage(name, markdown string) page {
	source := []byte(markdown)
	p := page{anchors: map[string]bool{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	visit(document, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.addAnchor(plainText(node, source))
		case *ast.FencedCodeBlock:
			if node.Info != nil {
				line := 1 + strings.Count(markdown[:node.Info.Segment.Start], "\n")
				place := fmt.Sprintf("%s:%d", name, line)
				p.blocks = append(p.blocks, newBlock(string(node.Info.Value(source)), string(node.Lines().Value(source)), place))
			}
		}
	})
	return p
}

var notInAnchor = regexp.MustCompile(`[^\pL\pM\pN_ -]`)

// addAnchor names a heading as GitHub does, which is not as goldmark does.
func (p page) addAnchor(heading string) {
	base := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := base
	for n := 1; p.anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", base, n)
	}
	p.anchors[anchor] = true
}

func plainText(node ast.Node, source []byte) string {
	var plain strings.Builder
	visit(node, func(node ast.Node) {
		if node, ok := node.(*ast.Text); ok {
			plain.Write(node.Value(source))
		}
	})
	return plain.String()
}

func visit(node ast.Node, do func(ast.Node)) {
	do(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		visit(child, do)
	}
}

// readPages returns every Markdown file in the repository, by its path.
func readPages(t *testing.T) map[string]page {
	t.Helper()
	pages := map[string]page{}
	for _, name := range sourceFiles(t) {
		if path.Ext(name) == ".md" {
			pages[name] = readPage(t, name)
		}
	}
	return pages
}

// What is built or installed is not ours to check, and what a release recorded cannot be edited.
var notSource = regexp.MustCompile(`(^|/)(\.git|\.venv|\.\w*cache|__pycache__|node_modules|dist)$|^bin$|^test/baseline/releases$`)

func sourceFiles(t *testing.T) []string {
	t.Helper()
	var names []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && notSource.MatchString(name):
			return fs.SkipDir
		case entry.Type().IsRegular():
			names = append(names, name)
		}
		return nil
	})
	must(t, err)
	return names
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(path.Join(root, name))
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestHeadingsGetTheAnchorsThatGitHubGives(t *testing.T) {
	p := parsePage("page.md", "# Results, breakpoints & `on_timeout`\n## An approval's *life*\n## Limits\n## Limits\n```sh\n# A comment\n```\n")
	want := []string{"results-breakpoints--on_timeout", "an-approvals-life", "limits", "limits-1"}
	for _, anchor := range want {
		if !p.anchors[anchor] {
			t.Errorf("no anchor %q among %v", anchor, p.anchors)
		}
	}
	if len(p.anchors) != len(want) {
		t.Errorf("got the anchors %v, want only %v", p.anchors, want)
	}
}
