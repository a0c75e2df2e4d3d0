package expr

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy/inspect"
)

func pathQuestions() []question {
	text := cel.StringType
	part := func(name string, of func(inspect.Path) string) question {
		return question{
			inspector: inspectPath, name: name, usage: "path(args.file)." + name,
			signatures: [][]*cel.Type{{text}, {text, text}}, result: text,
			prepare: func(literals []ref.Val) (answerer, error) {
				return func(s *Scope, args []ref.Val) (ref.Val, error) {
					path, err := s.path(args)
					return types.String(of(path)), err
				}, checkWorkingFolder(literals[1:])
			},
		}
	}
	return []question{
		{
			inspector: inspectPath, name: "under", usage: `path(args.file).under("/srv/out")`,
			signatures: [][]*cel.Type{{text, text}, {text, text, text}}, own: []int{1}, result: cel.BoolType, prepare: prepareUnder,
		},
		part("name", inspect.Path.Base),
		part("folder", inspect.Path.Folder),
	}
}

// path reads a path, which its working folder may follow. That costs too little to be worth remembering.
func (s *Scope) path(args []ref.Val) (inspect.Path, error) {
	texts, err := textsOf(args)
	if err != nil {
		return inspect.Path{}, err
	}
	if err := s.meter.pay(linearCost(texts...)); err != nil {
		return inspect.Path{}, err
	}
	if len(texts) == 2 {
		return inspect.ParsePathIn(texts[0], texts[1])
	}
	return inspect.ParsePath(texts[0])
}

func prepareUnder(literals []ref.Val) (answerer, error) {
	last := len(literals) - 1
	if err := checkFolder(literals[last]); err != nil {
		return nil, err
	}
	return func(s *Scope, args []ref.Val) (ref.Val, error) {
		folder, ok := args[last].(types.String)
		if !ok {
			return nil, errWrongType
		}
		path, err := s.path(args[:last])
		if err != nil {
			return nil, err
		}
		if err := s.meter.pay(linearCost(path.String(), string(folder))); err != nil {
			return nil, err
		}
		under, err := path.Under(string(folder))
		return types.Bool(under), err
	}, checkWorkingFolder(literals[1:last])
}

// checkFolder refuses a literal folder that no call could be within.
func checkFolder(literal ref.Val) error {
	folder, ok := literal.(types.String)
	if !ok {
		return nil
	}
	if _, err := inspect.ParsePath(string(folder)); err != nil {
		return fmt.Errorf(`%s cannot be the folder, since %w; write it out, as in "/srv/out"`, problem.Quote(string(folder)), err)
	}
	if strings.ContainsAny(string(folder), "*?") {
		return fmt.Errorf("%s is a glob; give the folder alone, which covers everything below it", problem.Quote(string(folder)))
	}
	return nil
}

// checkWorkingFolder takes the one argument that is a working folder, or none.
func checkWorkingFolder(literals []ref.Val) error {
	for _, literal := range literals {
		if folder, ok := literal.(types.String); ok {
			if _, err := inspect.ParsePathIn(".", string(folder)); err != nil {
				return fmt.Errorf(`the working folder must be a plain absolute path, such as "/repo", not %s`, problem.Quote(string(folder)))
			}
		}
	}
	return nil
}
