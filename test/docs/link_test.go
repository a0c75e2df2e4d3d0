package docs

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const index = "docs/README.md"

func TestEveryLinkResolves(t *testing.T) {
	pages := readPages(t)
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		for _, link := range pages[name].links {
			if target, ok := resolve(name, link); ok {
				if err := target.check(pages); err != nil {
					t.Errorf("%s links to %s: %v", name, link, err)
				}
			}
		}
	}
}

func TestEveryPageNamedInSourceExists(t *testing.T) {
	pages := readPages(t)
	mention := regexp.MustCompile(`(?:^|[^\w/.-]|\.\./)(docs/[\w/-]+\.md)(?:#([\w-]+))?`)
	for _, name := range sourceFiles(t) {
		if _, isPage := pages[name]; isPage {
			continue
		}
		for line := range strings.Lines(readFile(t, name)) {
			// The pattern alone would take seconds.
			if !strings.Contains(line, "docs/") {
				continue
			}
			for _, match := range mention.FindAllStringSubmatch(line, -1) {
				if err := (target{path: match[1], anchor: match[2]}).check(pages); err != nil {
					t.Errorf("%s names %s: %v", name, match[1], err)
				}
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	pages := readPages(t)
	listed := map[string]bool{index: true}
	for _, link := range readPage(t, index).links {
		if target, ok := resolve(index, link); ok {
			listed[target.path] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		if strings.HasPrefix(name, "docs/") && !listed[name] {
			t.Errorf("%s does not link to %s", index, name)
		}
	}
}

// A target is a file or a folder of the repository, and perhaps a heading in it.
type target struct {
	path   string
	anchor string
}

// resolve finds where a link on a page leads. It reports false for a link to another site.
func resolve(from, link string) (target, bool) {
	address, err := url.Parse(link)
	switch {
	case err != nil:
		return target{path: link}, true
	case address.IsAbs():
		return target{}, false
	case address.Path == "":
		return target{path: from, anchor: address.Fragment}, true
	}
	return target{path: path.Join(path.Dir(from), address.Path), anchor: address.Fragment}, true
}

func (t target) check(pages map[string]page) error {
	if _, err := os.Stat(path.Join(root, t.path)); err != nil {
		return fmt.Errorf("there is no %s", t.path)
	}
	if t.anchor != "" && !pages[t.path].anchors[t.anchor] {
		return fmt.Errorf("%s has no heading #%s", t.path, t.anchor)
	}
	return nil
}
