package expr

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/approvald/approvald/internal/policy/inspect/sql"
)

func sqlQuestions() []question {
	return []question{{
		inspector: inspectSQL, name: "reads_only", usage: "sql(args.query).reads_only()",
		signatures: [][]*cel.Type{{cel.StringType}}, own: []int{0}, result: cel.BoolType, prepare: always(readsOnly),
	}}
}

func readsOnly(s *Scope, args []ref.Val) (ref.Val, error) {
	texts, err := textsOf(args)
	if err != nil {
		return nil, err
	}
	cost := uint64(sql.Cost(texts[0])) //nolint:gosec // A cost is never negative.
	holds, err := readOnce(s, inspectSQL, texts[0], cost, sql.ReadsOnly)
	return types.Bool(holds), err
}
