package expr

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/approvald/approvald/internal/policy/inspect"
)

func urlQuestions() []question {
	return []question{
		urlPart("host", cel.StringType, func(_ *Scope, _ string, u inspect.URL) (ref.Val, error) { return types.String(u.Host), nil }),
		urlPart("scheme", cel.StringType, func(_ *Scope, _ string, u inspect.URL) (ref.Val, error) { return types.String(u.Scheme), nil }),
		urlPart("port", cel.IntType, func(_ *Scope, _ string, u inspect.URL) (ref.Val, error) { return types.Int(u.Port), nil }),
		urlPart("path", cel.StringType, func(s *Scope, text string, u inspect.URL) (ref.Val, error) {
			path, err := readOnce(s, "url path", text, linearCost(text), func(string) (string, error) { return u.Path() })
			return types.String(path), err
		}),
	}
}

func urlPart(name string, result *cel.Type, part func(s *Scope, text string, u inspect.URL) (ref.Val, error)) question {
	return question{
		inspector: inspectURL, name: name, usage: "url(args.url)." + name,
		signatures: [][]*cel.Type{{cel.StringType}}, result: result,
		prepare: always(func(s *Scope, args []ref.Val) (ref.Val, error) {
			texts, err := textsOf(args)
			if err != nil {
				return nil, err
			}
			url, err := readOnce(s, inspectURL, texts[0], linearCost(texts...), inspect.ParseURL)
			if err != nil {
				return nil, err
			}
			return part(s, texts[0], url)
		}),
	}
}
