//go:build e2e

package harness

import (
	"context"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
)

// BuildWithout returns the path of an approvald in which one method does nothing, and reports success.
//
// The caller names the method in Go, as (*T).Method, so a rename either carries over or fails to
// compile. The change reaches the compiler as an overlay: the source tree is not touched.
func BuildWithout[T any](ctx context.Context, t testing.TB, method func(T, context.Context) error) string {
	t.Helper()
	function := runtime.FuncForPC(reflect.ValueOf(method).Pointer())
	file, line := function.FileLine(function.Entry())
	source := expect.Must(os.ReadFile(file))(t)
	// The rest of the body stays, so that the file still uses its imports.
	changed := slices.Insert(source, bodyOffset(t, file, line), []byte(" return nil;")...)

	dir := t.TempDir()
	changedFile := filepath.Join(dir, "changed.go")
	overlayFile := filepath.Join(dir, "overlay.json")
	overlay := expect.Must(json.Marshal(Object{"Replace": Object{file: changedFile}}))(t)
	for path, content := range map[string][]byte{changedFile: changed, overlayFile: overlay} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	program := filepath.Join(dir, "approvald")
	if err := build(ctx, Path(t, "."), program, "-overlay", overlayFile); err != nil {
		t.Fatal(err)
	}
	return program
}

// bodyOffset finds the function that spans a line, and returns the offset just inside its opening brace.
func bodyOffset(t testing.TB, file string, line int) int {
	t.Helper()
	files := token.NewFileSet()
	for _, declaration := range expect.Must(parser.ParseFile(files, file, nil, parser.SkipObjectResolution))(t).Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if ok && files.Position(function.Pos()).Line <= line && line <= files.Position(function.End()).Line {
			return files.Position(function.Body.Lbrace).Offset + 1
		}
	}
	t.Fatalf("%s has no function at line %d", file, line)
	return 0
}
