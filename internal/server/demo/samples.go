package demo

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest"
)

var (
	//go:embed policy.yaml
	samplePolicy []byte
	//go:embed history.json
	historyJSON []byte
	// The queue shows the oldest first, so this begins with the easiest.
	//go:embed pending.json
	pendingJSON []byte
)

// cast begins with the visitor, by whom Fill knows its own workspace. The visitor is not in legal,
// so that one request waits for somebody else.
func cast() []auth.Principal {
	return []auth.Principal{
		{Name: Visitor, Role: auth.Admin, Groups: []string{"finance", "on-call"}},
		{Name: "Fay Sample", Role: auth.Reviewer, Email: "fay@example.com", Groups: []string{"finance"}},
		{Name: "Lena Sample", Role: auth.Reviewer, Email: "lena@example.com", Groups: []string{"finance", "legal"}},
		{Name: "Omar Sample", Role: auth.Reviewer, Email: "omar@example.com", Groups: []string{"on-call"}},
		{Name: "sample-support-agent", Role: auth.Agent},
		{Name: "sample-billing-agent", Role: auth.Agent},
		{Name: "sample-ops-agent", Role: auth.Agent},
		{Name: "sample-research-agent", Role: auth.Agent},
	}
}

// sample is one request, and what has become of it.
type sample struct {
	Agent string `json:"agent"`
	// Request is a body for POST /v1/approvals, less its interrupt_id.
	Request rawjson.Value `json:"request"`
	Votes   []struct {
		By       string            `json:"by"`
		Decision approval.Decision `json:"decision"`
	} `json:"votes"`
	Outcomes []approval.Report `json:"outcomes"`
}

func readSamples(document []byte) (samples []sample, err error) {
	compact, err := rawjson.Parse(document) // A rawjson.Value must hold no white space.
	if err == nil {
		err = json.Unmarshal(compact, &samples)
	}
	return samples, err
}

// ask has a new interrupt id each time, or asking again would only return the earlier answer.
func (s sample) ask() (service.Ask, error) {
	id, err := rawjson.Marshal(map[string]string{"interrupt_id": rand.Text()})
	if err != nil {
		return service.Ask{}, err
	}
	return rest.ParseAsk(rawjson.Merge(s.Request, id))
}
