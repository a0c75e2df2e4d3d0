package demo

import (
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m, postgres.Migrate) }

// tour is the visitor in a freshly filled workspace.
type tour struct {
	*service.Service
	t       *testing.T
	visitor auth.Caller
	store   *postgres.Store
	box     *secrets.Box
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startTour(t *testing.T) tour {
	url, directURL := pgtest.ServiceURLs(t, pgtest.URL(t))
	store, err := postgres.Open(t.Context(), url, directURL)
	check(t, err)
	t.Cleanup(store.Close)
	box, err := secrets.FromKey(strings.Repeat("ab", 32))
	check(t, err)
	check(t, store.SigningKeys.Ensure(t.Context(), box))
	workspace, _, err := Fill(t.Context(), store, box)
	check(t, err)
	visitor, err := store.Principals.Get(t.Context(), workspace.ID, Visitor)
	check(t, err)
	return tour{service.New(service.Config{Store: store, Secrets: box}), t, auth.Caller{Principal: *visitor, Entrance: "inbox"}, store, box}
}

func (v tour) list(filter approval.Filter) []approval.View {
	page, err := v.Approvals.List(v.t.Context(), v.visitor, filter, paging.Request{Limit: 100})
	check(v.t, err)
	return page.Items
}

func (v tour) fillAgain() int {
	_, added, err := Fill(v.t.Context(), v.store, v.box)
	check(v.t, err)
	return added
}

func TestTheQueueHasEveryKindOfRequest(t *testing.T) {
	v := startTour(t)
	queue, err := v.Approvals.Queue(t.Context(), v.visitor, approval.Filter{}, paging.Request{Limit: 100}, false)
	check(t, err)
	for kind, is := range map[string]func(approval.View) bool{
		"batch":      func(a approval.View) bool { return len(a.Actions) > 1 },
		"half vote":  func(a approval.View) bool { return len(a.Voters()) == 1 },
		"mask":       func(a approval.View) bool { return strings.Contains(string(a.Actions[0].Args), "[redacted]") },
		"result":     func(a approval.View) bool { return a.Actions[0].Stage == approval.After },
		"choice":     func(a approval.View) bool { return a.Actions[0].Options != nil },
		"form":       func(a approval.View) bool { return a.Actions[0].ResponseSchema != nil },
		"breakpoint": func(a approval.View) bool { return a.Actions[0].Routes != nil },
		"repeat":     func(a approval.View) bool { return len(a.Earlier) == 1 && a.Earlier[0].Type == approval.Reject },
	} {
		if !slices.ContainsFunc(queue.Mine.Items, is) {
			t.Errorf("no %s waits for the visitor", kind)
		}
	}
	if len(queue.Others.Items) != 1 {
		t.Errorf("%d wait for others, want 1", len(queue.Others.Items))
	}
	if len(v.list(approval.Filter{Execution: approval.Reported})) == 0 {
		t.Error("the history has no outcome")
	}
}

func TestASecondRunBringsBackOnlyWhatWasDecided(t *testing.T) {
	v := startTour(t)
	before := len(v.list(approval.Filter{}))
	first, err := v.Approvals.NextFor(t.Context(), v.visitor, approval.Filter{})
	check(t, err)
	_, err = v.Approvals.Decide(t.Context(), v.visitor, first, service.NewSubmission(approval.Ballot{Decisions: []approval.Decision{{Type: approval.Approve}}}, nil))
	check(t, err)
	if added, after := v.fillAgain(), len(v.list(approval.Filter{})); added != 1 || after != before+1 {
		t.Errorf("added %d, and went from %d to %d", added, before, after)
	}
}

func TestASecondRunKeepsTheVisitorsPolicy(t *testing.T) {
	v := startTour(t)
	policies := v.Policies
	applied, err := policies.Apply(t.Context(), v.visitor, []byte(`rules: [{name: none, effect: deny}]`), nil)
	check(t, err)
	for _, a := range v.list(approval.Filter{Statuses: []approval.Status{approval.Pending}}) {
		_, err := v.Approvals.Cancel(t.Context(), v.visitor, a.ID, "")
		check(t, err)
	}
	added := v.fillAgain()
	current, err := policies.Get(t.Context(), v.visitor, 0)
	check(t, err)
	if added != 0 || current.Version != applied.Version {
		t.Errorf("added %d, and the policy went from version %d to %d", added, applied.Version, current.Version)
	}
}
