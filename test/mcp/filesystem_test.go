//go:build e2e

package mcp

import (
	"os"
	"path/filepath"
	"testing"
)

func TestServerFilesystemIsTheSameThroughTheGate(t *testing.T) {
	t.Parallel()
	for _, pairing := range []pairing{
		{"TypeScript 2", typeScript2, stdio, stdio},
		{"Python 1", pythonSDK1, stdio, stdio},
		{"Go", goSDK, streamable, stdio},
	} {
		pairing.run(t, func(t *testing.T) comparison {
			w := newWideFolder(t)
			return comparison{
				server:   filesystemServer(t, w.dir),
				as:       profile{Name: "ann", Root: "file://" + w.project},
				reviewed: "write_file",
				ungated:  []string{"list_allowed_directories", "list_directory"},
				unsteady: []string{"roots/list"},
				script:   func(p *play) { filesystemServesItsRoots(p, w) },
			}
		})
	}
}

func filesystemServesItsRoots(p *play, w wideFolder) {
	t := p.t
	p.record("the greeting", p.hello).expect(t, "secure-filesystem-server")
	p.listsTools(14)
	allowed := tool("list_allowed_directories", nil)
	p.callUntil(allowed, w.project)

	note := filepath.Join(w.project, "note.txt")
	p.use(tool("write_file", object{"path": note, "content": "one\n"})).expect(t, "Successfully wrote")
	p.use(tool("edit_file", object{"path": note, "edits": []object{{"oldText": "one", "newText": "two"}}})).expect(t, "+two")
	p.use(read(note)).expect(t, `"structuredContent":{"content":"two\n"}`)
	p.use(tool("list_directory", object{"path": w.project})).expect(t, "[FILE] note.txt")
	must(t, os.Remove(note))
	p.use(read(note)).expectToolError(t, "ENOENT")
	p.use(read(w.outside)).expectToolError(t, "Access denied")

	p.step("roots/change", object{"root": "file://" + w.other}).expect(t)
	p.callUntil(allowed, `"Allowed directories:\n`+w.other+`"`)
	p.use(read(w.outside)).expect(t, outsideText)
	p.use(read(w.inside)).expectToolError(t, "Access denied")
}

func read(path string) object { return tool("read_text_file", object{"path": path}) }

const (
	insideText  = "the project's own"
	outsideText = "not for the project"
)

// A wideFolder holds a project with a file inside it, and another folder with a file outside it.
type wideFolder struct {
	dir, project, other string
	inside, outside     string
}

func newWideFolder(t *testing.T) wideFolder {
	t.Helper()
	dir := tempDir(t)
	return wideFolder{
		dir:     dir,
		project: filepath.Join(dir, "proj"),
		other:   filepath.Join(dir, "other"),
		inside:  writeFile(t, dir, "proj/a.txt", insideText),
		outside: writeFile(t, dir, "other/a.txt", outsideText),
	}
}
