package web

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy/replay"
	"github.com/approvald/approvald/internal/service"
)

const (
	policyPath     = "/admin/policy"
	overruledShown = 20
)

type policyPage struct {
	Tabs    []adminTab
	Current service.Policy
	Edits   bool
	Form    adminForm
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
	// Tested is the draft in base64, since a browser rewrites the line breaks in a form.
	Tested string
}

func (in *Inbox) renderPolicy(v *pageRequest, form adminForm) error {
	current, err := in.Service.Policies.Get(v.ctx, v.Caller, 0)
	if err != nil {
		return err
	}
	if !form.Has("source") {
		form.Values = url.Values{"source": {current.Source}, "version": {strconv.Itoa(current.Version)}}
	}
	page := policyPage{Tabs: adminTabs(v, policyPath), Current: current, Edits: v.may(auth.Manage), Form: form}
	if page.Theirs, err = in.changesSince(v, form.Get("version"), current); err != nil {
		return err
	}
	if form.refusal != nil {
		page.Faults = policyFaults(form.refusal.Fields, sourceLines(form.Get("source")))
		form.Set("told", strconv.Itoa(current.Version))
	}
	return v.renderAdmin("admin-policy", "Policy", form, page)
}

func (in *Inbox) changesSince(v *pageRequest, version string, current service.Policy) (_ []diffLine, err error) {
	number, _ := strconv.Atoi(version) // A form that names no version began with no policy.
	if number >= current.Version {
		return nil, nil
	}
	var begun service.Policy
	if number > 0 {
		begun, err = in.Service.Policies.Get(v.ctx, v.Caller, number)
	}
	return diffLines(sourceLines(begun.Source), sourceLines(current.Source)), err
}

func policyFaults(fields []problem.Field, lines []string) (faults []policyFault) {
	for _, field := range fields {
		fault := policyFault{Detail: field.Detail}
		if _, err := fmt.Sscanf(field.Detail, "line %d:", &fault.Line); err == nil {
			_, fault.Detail, _ = strings.Cut(field.Detail, ": ")
		}
		if fault.Line >= 1 && fault.Line <= len(lines) {
			fault.Quoted = clip(strings.TrimSpace(lines[fault.Line-1]))
		}
		faults = append(faults, fault)
	}
	return faults
}

// testPolicy writes the only page that offers Apply, and that page has no text to edit.
func (in *Inbox) testPolicy(v *pageRequest) error {
	draft := v.posted("source")
	report, err := in.Service.Policies.Test(v.ctx, v.Caller, []byte(draft), time.Time{}, service.DefaultReplayLimit)
	if err != nil {
		return v.showAgain(in.renderPolicy, err)
	}
	current, err := in.Service.Policies.Get(v.ctx, v.Caller, 0)
	if err != nil {
		return err
	}
	// A draft replaces the whole policy, so it goes on only once its author has been shown what it missed.
	version := strconv.Itoa(current.Version)
	if v.posted("version") != version && v.posted("told") != version {
		return v.showAgain(in.renderPolicy, problem.New(problem.StaleVersion,
			"somebody applied another policy while you were editing; bring their changes into your draft, and test it again"))
	}
	return v.renderAdmin("admin-policy-test", "Check the draft", adminForm{}, policyTestPage{
		Report: report, Current: current, Overtaken: v.posted("version") != version,
		Diff:   diffLines(sourceLines(current.Source), sourceLines(draft)),
		Listed: report.Overruled[:min(len(report.Overruled), overruledShown)],
		Tested: base64.RawURLEncoding.EncodeToString([]byte(draft)),
	})
}

// readTested also puts the draft back in the form, so that a refusal does not lose it.
func readTested(v *pageRequest) (draft []byte, version int, err error) {
	if err := v.Caller.Require(auth.Manage); err != nil {
		return nil, 0, err
	}
	draft, draftErr := base64.RawURLEncoding.DecodeString(v.posted("tested"))
	version, versionErr := strconv.Atoi(v.posted("version"))
	if draftErr != nil || versionErr != nil || len(draft) == 0 {
		return nil, 0, problem.New(problem.InvalidParameter, "this form holds no tested draft; test the policy first")
	}
	v.request.PostForm.Set("source", string(draft))
	return draft, version, nil
}

func (in *Inbox) editPolicyAgain(v *pageRequest) error {
	if _, _, err := readTested(v); err != nil {
		return err
	}
	return in.renderPolicy(v, adminForm{Values: v.request.PostForm})
}

func (in *Inbox) applyPolicy(v *pageRequest) error {
	draft, version, err := readTested(v)
	if err != nil {
		return err
	}
	_, err = in.Service.Policies.Apply(v.ctx, v.Caller, draft, &version)
	if problem.Is(err, problem.StaleVersion) {
		err = problem.New(problem.StaleVersion, "somebody applied another policy after your test, so yours was not applied; test it again to see what it would change now")
	}
	if err != nil {
		return v.showAgain(in.renderPolicy, err)
	}
	return v.adminDone(policyPath, "applied")
}
