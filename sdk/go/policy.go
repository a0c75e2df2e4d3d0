package approvald

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// The service tells YAML from JSON by itself.
const policyMediaType = "application/yaml"

// Policy is one version of a workspace's rules. Version 0 stands for none.
type Policy struct {
	oapi.Policy
	// Raw is the service's own JSON.
	Raw json.RawMessage `json:"-"`
}

// UnmarshalJSON fills in the fields and Raw.
func (p *Policy) UnmarshalJSON(data []byte) error {
	*p = Policy{Raw: bytes.Clone(data)}
	return json.Unmarshal(data, &p.Policy)
}

// Policy reads one version, or the current one if that is 0, with a viewer's or an admin's key.
func (c *Client) Policy(ctx context.Context, version int) (*Policy, error) {
	params := oapi.GetPolicyParams{Version: unlessZero(version)}
	return c.callForPolicy(ctx, func(ctx context.Context) (*http.Response, error) { return c.api.GetPolicy(ctx, params) })
}

// ApplyOptions guards ApplyPolicy. The zero value replaces whatever is in force.
type ApplyOptions struct {
	// IfVersion refuses the document with the code "stale_version" unless this version is current.
	IfVersion *int
}

// ApplyPolicy replaces the policy with a YAML or JSON document, with an admin's key. A bad one is
// an *Error whose Fields each begin with a line's number. The same one again makes no new version.
func (c *Client) ApplyPolicy(ctx context.Context, document []byte, options ApplyOptions) (*Policy, error) {
	params := oapi.ApplyPolicyParams{IfVersion: options.IfVersion}
	return c.callForPolicy(ctx, func(ctx context.Context) (*http.Response, error) {
		return c.api.ApplyPolicy(ctx, params, policyMediaType, document)
	})
}

func (c *Client) callForPolicy(ctx context.Context, send sender) (*Policy, error) {
	return callFor(ctx, c, send, func(policy *Policy) bool { return policy.Document != nil && policy.Warnings != nil })
}

// PolicyTest is what a draft would have done with past approvals.
type PolicyTest struct {
	oapi.PolicyTest
	// Raw is the service's own JSON.
	Raw json.RawMessage `json:"-"`
}

// UnmarshalJSON fills in the fields and Raw.
func (t *PolicyTest) UnmarshalJSON(data []byte) error {
	*t = PolicyTest{Raw: bytes.Clone(data)}
	return json.Unmarshal(data, &t.PolicyTest)
}

// ReplayOptions selects the closed approvals to replay. The zero value is the newest 100,000.
type ReplayOptions struct {
	// CreatedAfter is exclusive.
	CreatedAfter time.Time
	Limit        int
}

// TestPolicy replays a draft over closed approvals, with an admin's key. It changes nothing.
func (c *Client) TestPolicy(ctx context.Context, draft []byte, options ReplayOptions) (*PolicyTest, error) {
	params := oapi.TestPolicyParams{CreatedAfter: formatTime(options.CreatedAfter), Limit: unlessZero(options.Limit)}
	return callFor(ctx, c, func(ctx context.Context) (*http.Response, error) {
		return c.api.TestPolicy(ctx, params, policyMediaType, draft)
	}, func(test *PolicyTest) bool { return test.Rules != nil })
}

// PolicySuggestions is the rules that history supports, and the policy with them added.
type PolicySuggestions struct {
	oapi.PolicySuggestions
	// Raw is the service's own JSON.
	Raw json.RawMessage `json:"-"`
}

// UnmarshalJSON fills in the fields and Raw.
func (s *PolicySuggestions) UnmarshalJSON(data []byte) error {
	*s = PolicySuggestions{Raw: bytes.Clone(data)}
	return json.Unmarshal(data, &s.PolicySuggestions)
}

// SuggestPolicy proposes allow rules from what people have decided, with an admin's key. It changes
// nothing. A long history takes time, so each attempt gets five minutes on top of the request timeout.
func (c *Client) SuggestPolicy(ctx context.Context) (*PolicySuggestions, error) {
	return fetch(ctx, c, operation{send: c.api.SuggestPolicy, worksFor: 5 * time.Minute},
		func(suggested *PolicySuggestions) bool { return suggested.Source != "" && suggested.Proposals != nil })
}

func unlessZero(number int) *int {
	if number == 0 {
		return nil
	}
	return &number
}
