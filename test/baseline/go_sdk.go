//go:build e2e

package baseline

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

const sdkPath = "github.com/approvald/approvald/sdk/go"

// listGoSDK has a line, with its type, for each name that the Go guide promises. The guide makes
// `go doc` of package approvald its reference, so that is each name which the package exports, and
// the fields, methods, parameters and results that those lead to. The rest of package oapi is
// promised to nobody. The list is text because the go command reads only recent releases' export data.
func listGoSDK(t testing.TB) []string {
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", sdkPath)
	list.Dir = harness.Path(t, ".")
	list.Stderr = os.Stderr
	exportData, err := list.Output()
	must(t, err)
	open := func(string) (io.ReadCloser, error) { return os.Open(strings.TrimSpace(string(exportData))) }
	sdk, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(sdkPath)
	must(t, err)

	api := &goAPI{seen: map[*types.Named]bool{}}
	for _, name := range sdk.Scope().Names() {
		if token.IsExported(name) {
			api.addObject(sdk.Scope().Lookup(name))
		}
	}
	return api.lines
}

type goAPI struct {
	lines []string
	seen  map[*types.Named]bool
}

func (a *goAPI) add(format string, args ...any) {
	a.lines = append(a.lines, fmt.Sprintf(format, args...))
}

func (a *goAPI) addObject(object types.Object) {
	switch spelt := a.spell(object.Type()); object := object.(type) {
	case *types.Const:
		a.add("const %s %s = %s", object.Name(), spelt, object.Val().ExactString())
	case *types.TypeName:
		a.add("type %s = %s", object.Name(), spelt)
	default:
		a.add("%s %s", object.Name(), spelt)
	}
}

// spell leaves out the names of parameters, and adds the members of each of our types that it meets.
func (a *goAPI) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		a.addMembers(t.Origin())
	case *types.Pointer:
		return "*" + a.spell(t.Elem())
	case *types.Slice:
		return "[]" + a.spell(t.Elem())
	case *types.Map:
		return "map[" + a.spell(t.Key()) + "]" + a.spell(t.Elem())
	case *types.Signature:
		return strings.TrimSuffix("func"+a.spellAll(t.Params(), t.Variadic())+" "+a.spellAll(t.Results(), false), " ()")
	}
	return types.TypeString(types.Unalias(t), (*types.Package).Name)
}

func (a *goAPI) spellAll(tuple *types.Tuple, variadic bool) string {
	var spelt []string
	for variable := range tuple.Variables() {
		spelt = append(spelt, a.spell(variable.Type()))
	}
	if last := len(spelt) - 1; variadic {
		spelt[last] = "..." + strings.TrimPrefix(spelt[last], "[]")
	}
	return "(" + strings.Join(spelt, ", ") + ")"
}

func (a *goAPI) addMembers(named *types.Named) {
	declared := named.Obj()
	if a.seen[named] || declared.Pkg() == nil || !strings.HasPrefix(declared.Pkg().Path(), sdkPath) {
		return
	}
	a.seen[named] = true
	name := declared.Pkg().Name() + "." + declared.Name()
	if fields, ok := named.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Exported() {
				a.add("%s.%s %s", name, field.Name(), a.spell(field.Type()))
			}
		}
	} else {
		a.add("%s is %s", name, a.spell(named.Underlying())) // An interface may not gain a method either.
	}
	for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		if method.Obj().Exported() {
			a.add("%s.%s %s", name, method.Obj().Name(), a.spell(method.Type()))
		}
	}
}
