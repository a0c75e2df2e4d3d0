package servertest

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A Request builds the body that an agent posts to ask for approval. Only Calls must be set.
type Request struct {
	// ThreadID is random by default, so that the request neither repeats nor supersedes another.
	ThreadID string
	// InterruptID is "i1" by default.
	InterruptID string
	Calls       []Call
	// Allowed is the decisions that each call allows. By default that is all four.
	Allowed []string
	// Members is more of the body, each as JSON such as `"expires_in": 60`.
	Members []string
}

// A Call is a tool's name, and its arguments as JSON.
type Call struct{ Tool, Args string }

// JSON returns the body. The arguments and members keep their spelling.
func (r Request) JSON() string {
	allowed := `"approve","edit","reject","respond"`
	if r.Allowed != nil {
		allowed = `"` + strings.Join(r.Allowed, `","`) + `"`
	}
	var actions, configs []string
	for _, call := range r.Calls {
		actions = append(actions, fmt.Sprintf(`{"name":%s,"args":%s}`, Quote(call.Tool), call.Args))
		configs = append(configs, fmt.Sprintf(`{"action_name":%s,"allowed_decisions":[%s]}`, Quote(call.Tool), allowed))
	}
	members := slices.Concat([]string{
		`"thread_id":` + Quote(cmp.Or(r.ThreadID, rand.Text())),
		`"interrupt_id":` + Quote(cmp.Or(r.InterruptID, "i1")),
		`"action_requests":[` + strings.Join(actions, ",") + `]`,
		`"review_configs":[` + strings.Join(configs, ",") + `]`,
	}, r.Members)
	return "{" + strings.Join(members, ",") + "}"
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := rawjson.Text(text).MarshalJSON() // never fails
	return string(quoted)
}
