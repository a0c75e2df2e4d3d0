package approvals

import (
	"math/rand/v2"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/servertest"
)

// mutator spoils valid input. Its seed is fixed, so a failure repeats.
type mutator struct{ *rand.Rand }

func newMutator() mutator { return mutator{rand.New(rand.NewPCG(1, 2))} }

func (m mutator) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m mutator) oddValue() string {
	return m.pick(absent, `null`, `true`, `0`, `-1`, `0.5`, `1e300`, `[1e99999999999999999999]`, `9223372036854775808`,
		`""`, `" "`, `"\u0000"`, `"\ud83d"`, `"%"`, `"#"`, `"("`, `"edit"`, `"respond"`, quote(nameOf(513)),
		`[]`, `[null]`, `[[]]`, `{}`, `{"":{}}`, `{"\u0000":"\udc00"}`, `{"$ref":"#"}`, `{"$ref":"#/"}`, `{"type":"tool_approval"}`)
}

func pointersInto(value string) []string {
	var pointers []string
	keys, children := childrenOf(rawjson.Value(value))
	for i, key := range keys {
		pointers = append(pointers, "/"+key)
		for _, below := range pointersInto(children[i]) {
			pointers = append(pointers, "/"+key+below)
		}
	}
	return pointers
}

// mutate mostly keeps the body well-formed, since only that reaches the rules and the database.
func (m mutator) mutate(body string) string {
	pointers := pointersInto(body)
	switch cut := m.IntN(len(body)); m.IntN(8) {
	case 0:
		return body[:cut] + m.pick("", `"`, `\`, "{", "]", ",", "\x00", "\xff") + body[cut+1:]
	case 1:
		return with(body, m.pick(pointers...), at(body, m.pick(pointers...)[1:]))
	default:
		return with(body, m.pick(pointers...), m.oddValue())
	}
}

// survives needs no more than a status check: the client checks each reply against the OpenAPI file.
func survives(ws *servertest.Workspace, reply *response, input string) bool {
	ws.T.Helper()
	if reply.Status >= 500 || ws.T.Failed() {
		ws.T.Fatalf("got %d for %q", reply.Status, input)
	}
	return reply.Status < 300
}
