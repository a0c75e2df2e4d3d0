package admin

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/policy/suggest"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// suggestRules answers a POST though it changes nothing, so that no link or prefetch starts the search.
func (h handlers) suggestRules(req *site.Request) error {
	result, err := h.Service.Policies.Suggest(req.Ctx, req.Caller)
	if err != nil {
		return err
	}
	return renderSuggestions(req, http.StatusOK, result, site.Notice{})
}

// testSuggestion leads to the test of the policy with one rule added. It searches again, since a page
// cannot carry a whole policy for each rule, and since somebody may have refused such a call meanwhile.
func (h handlers) testSuggestion(req *site.Request) error {
	result, err := h.Service.Policies.Suggest(req.Ctx, req.Caller)
	if err != nil {
		return err
	}
	overtaken := func(why string) error {
		return renderSuggestions(req, http.StatusConflict, result, site.Notice{Tone: "warn", Text: why + " These are the suggestions now."})
	}
	if req.Posted("version") != strconv.Itoa(result.PolicyVersion) {
		return overtaken("The policy has changed since that rule was suggested.")
	}
	at := slices.IndexFunc(result.Proposals, func(p suggest.Proposal) bool { return p.YAML == req.Posted("rule") })
	if at < 0 {
		return overtaken("People have decided more calls since that rule was suggested, and it no longer is.")
	}
	draft, err := result.DocumentWith(result.Proposals[at].Name)
	if err != nil {
		return err
	}
	req.HTTP.PostForm.Set("source", draft)
	return h.testPolicy(req)
}

func renderSuggestions(req *site.Request, status int, result *suggest.Result, notice site.Notice) error {
	return req.Render(status, "admin-policy-suggestions", site.Frame{Title: "Suggested rules", Section: "admin", Notice: notice}, result)
}
