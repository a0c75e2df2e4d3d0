package admin

import (
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/shorten"
	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/policy/replay"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web/site"
)

const maxQuotedBytes = 120

const (
	policyPath     = "/admin/policy"
	overruledShown = 20
)

type policyPage struct {
	Tabs    []tab
	Current service.Policy
	Edits   bool
	Form    formState
	Faults  []policyFault
	// Theirs is what has changed in the policy since the draft was begun.
	Theirs []diffLine
}

// policyFault quotes its line, since a text area does not number them.
type policyFault struct {
	Line           int
	Detail, Quoted string
}

type policyTestPage struct {
	*replay.Report
	Current service.Policy
	// Overtaken means that somebody applied a policy after the editing began.
	Overtaken bool
	Diff      []diffLine
	Listed    []replay.OverruledCall
	// Limits has a rule's budget or grants, by its name.
	Limits map[string]string
	// Tested is the draft in base64, since a browser rewrites the line breaks in a form.
	Tested string
}

func (h handlers) renderPolicy(req *site.Request, form formState) error {
	current, err := h.Service.Policies.Get(req.Ctx, req.Caller, 0)
	if err != nil {
		return err
	}
	if !form.Has("source") {
		form.Values = url.Values{"source": {current.Source}, "version": {strconv.Itoa(current.Version)}}
	}
	page := policyPage{Tabs: tabsFor(req, policyPath), Current: current, Edits: req.May(auth.Manage), Form: form}
	if page.Theirs, err = h.changesSince(req, form.Get("version"), current); err != nil {
		return err
	}
	if form.refusal != nil {
		page.Faults = policyFaults(form.refusal.Fields, sourceLines(form.Get("source")))
		form.Set("told", strconv.Itoa(current.Version))
	}
	return renderForm(req, "admin-policy", "Policy", form, page)
}

func (h handlers) changesSince(req *site.Request, version string, current service.Policy) (_ []diffLine, err error) {
	number, _ := strconv.Atoi(version) // A form that names no version began with no policy.
	if number >= current.Version {
		return nil, nil
	}
	var begun service.Policy
	if number > 0 {
		begun, err = h.Service.Policies.Get(req.Ctx, req.Caller, number)
	}
	return diffLines(sourceLines(begun.Source), sourceLines(current.Source)), err
}

func policyFaults(fields []problem.Field, lines []string) (faults []policyFault) {
	for _, field := range fields {
		remark := policy.ParseRemark(field.Detail)
		fault := policyFault{Line: remark.Line, Detail: remark.Cause}
		if fault.Line >= 1 && fault.Line <= len(lines) {
			fault.Quoted = shorten.Text(strings.TrimSpace(lines[fault.Line-1]), maxQuotedBytes)
		}
		faults = append(faults, fault)
	}
	return faults
}

// testPolicy writes the only page that offers Apply, and that page has no text to edit.
func (h handlers) testPolicy(req *site.Request) error {
	draft := req.Posted("source")
	report, err := h.Service.Policies.Test(req.Ctx, req.Caller, []byte(draft), time.Time{}, service.DefaultReplayLimit)
	if err != nil {
		return showAgain(req, h.renderPolicy, err)
	}
	current, err := h.Service.Policies.Get(req.Ctx, req.Caller, 0)
	if err != nil {
		return err
	}
	// A draft replaces the whole policy, so it goes on only once its author has been shown what it missed.
	version := strconv.Itoa(current.Version)
	if req.Posted("version") != version && req.Posted("told") != version {
		return showAgain(req, h.renderPolicy, problem.New(problem.StaleVersion,
			"somebody applied another policy while you were editing; bring their changes into your draft, and test it again"))
	}
	rules, err := policy.Parse([]byte(draft))
	if err != nil {
		return err
	}
	return renderForm(req, "admin-policy-test", "Check the draft", formState{}, policyTestPage{
		Report: report, Current: current, Overtaken: req.Posted("version") != version,
		Diff:   diffLines(sourceLines(current.Source), sourceLines(draft)),
		Listed: report.Overruled[:min(len(report.Overruled), overruledShown)],
		Limits: limitsByRule(rules),
		Tested: base64.RawURLEncoding.EncodeToString([]byte(draft)),
	})
}

// readTested also puts the draft back in the form, so that a refusal does not lose it.
func readTested(req *site.Request) (draft []byte, version int, err error) {
	if err := req.Caller.Require(auth.Manage); err != nil {
		return nil, 0, err
	}
	draft, draftErr := base64.RawURLEncoding.DecodeString(req.Posted("tested"))
	version, versionErr := strconv.Atoi(req.Posted("version"))
	if draftErr != nil || versionErr != nil || len(draft) == 0 {
		return nil, 0, problem.New(problem.InvalidParameter, "this form holds no tested draft; test the policy first")
	}
	req.HTTP.PostForm.Set("source", string(draft))
	return draft, version, nil
}

func (h handlers) editPolicyAgain(req *site.Request) error {
	if _, _, err := readTested(req); err != nil {
		return err
	}
	return h.renderPolicy(req, formState{Values: req.HTTP.PostForm})
}

func (h handlers) applyPolicy(req *site.Request) error {
	draft, version, err := readTested(req)
	if err != nil {
		return err
	}
	_, err = h.Service.Policies.Apply(req.Ctx, req.Caller, draft, &version)
	if problem.Is(err, problem.StaleVersion) {
		err = problem.New(problem.StaleVersion, "somebody applied another policy after your test, so yours was not applied; test it again to see what it would change now")
	}
	if err != nil {
		return showAgain(req, h.renderPolicy, err)
	}
	return redirectDone(req, policyPath, "applied")
}
