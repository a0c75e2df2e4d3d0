//go:build e2e

package chaos

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/approvald/approvald/test/chaos/ledger"
	"github.com/approvald/approvald/test/kit/harness"
)

const (
	// The policy has no rule for the refunds of the main load.
	creditTool = "issue_credit"
	writeTool  = "write_file"
	appendTool = "append_file"

	budgetRule   = "small-credits"
	budgetWindow = 2 * time.Second
	budgetCalls  = 4
	budgetMax    = 1000
	giversGroup  = "developers"

	customersPerWorker = 3
	// storyPause leaves most of the machine to the main load.
	storyPause = 100 * time.Millisecond
)

func ledgerPolicy() harness.Object {
	budget := harness.Object{"within": budgetWindow.String(), "calls": budgetCalls, "sum": "args.amount_cents", "max": budgetMax, "per": "args.customer"}
	return harness.Object{"rules": []harness.Object{
		{"name": budgetRule, "tools": []string{creditTool}, "effect": "allow", "budget": budget},
		{"name": "files", "tools": []string{writeTool, appendTool}, "effect": "review", "reviewers": []string{giversGroup}, "grants": "1h"},
	}}
}

// ledgerWorkers is how many spend budgets at once, and how many give grants.
func ledgerWorkers() int { return 1 + *agents/32 }

// Each worker has a giver of its own, whose leaving the group ends no other's grant.
func giverOf(worker int) string { return fmt.Sprint("giver-", worker) }

// A ledgerLoad spends budgets and gives grants, beside the main load.
type ledgerLoad struct {
	*cluster
	stopping atomic.Bool
	workers  sync.WaitGroup
	// The stories of each kind that have begun.
	spendings, grantStories atomic.Int64

	mu       sync.Mutex
	calls    map[string]*ledger.Call   // by name
	budgets  map[string]*ledger.Budget // by customer
	givings  []*ledger.Giving
	findings ledger.Findings
	unknown  int
}

func startLedgerLoad(c *cluster) *ledgerLoad {
	l := &ledgerLoad{cluster: c, calls: map[string]*ledger.Call{}, budgets: map[string]*ledger.Budget{}, findings: ledger.Findings{}}
	c.client(0, admin).Call(http.MethodPut, "/v1/policy", ledgerPolicy()).Expect(c.t, http.StatusOK)
	for worker := range ledgerWorkers() {
		l.repeat(&l.spendings, "credit", (*errand).spend)
		l.repeat(&l.grantStories, "job", func(e *errand) { e.giveGrant(giverOf(worker)) })
	}
	c.t.Cleanup(l.workers.Wait)
	return l
}

// repeat starts a worker. Even in the shortest run, a grant meets each of its endings twice.
func (l *ledgerLoad) repeat(begun *atomic.Int64, kind string, story func(*errand)) {
	l.workers.Go(func() {
		for (!l.stopping.Load() || begun.Load() < 2*int64(endings)) && l.pause(storyPause) {
			number := int(begun.Add(1)) - 1
			random := rand.New(rand.NewPCG(*seed, ^uint64(number)))
			story(&errand{ledgerLoad: l, number: number, name: fmt.Sprint(kind, "-", number), random: random, slot: random.IntN(replicaCount)})
		}
	})
}

// stop lets the stories in progress finish.
func (l *ledgerLoad) stop() {
	l.stopping.Store(true)
	l.awaitAll(&l.workers)
}

// spend makes a burst of calls for one customer. Any worker may choose any customer.
func (e *errand) spend() {
	customer := fmt.Sprint("customer-", e.random.IntN(customersPerWorker*ledgerWorkers()))
	// Small amounts reach the limit on calls, and large ones that on their sum.
	largest := pick(e.random, budgetMax/budgetCalls, budgetMax*2/3)
	for range 2 + e.random.IntN(budgetCalls) {
		request := ledger.Request{Agent: pick(e.random, coder, tester), Thread: e.name, Tool: creditTool, Amount: 1 + e.random.IntN(largest)}
		e.ask(request, harness.Object{"customer": customer, "amount_cents": request.Amount})
	}
	e.callers.Wait()
	e.cancelWaiting()

	e.mu.Lock()
	defer e.mu.Unlock()
	if e.budgets[customer] == nil {
		e.budgets[customer] = &ledger.Budget{Rule: budgetRule, Within: budgetWindow, MaxCalls: budgetCalls, Max: budgetMax}
	}
	e.budgets[customer].Calls = append(e.budgets[customer].Calls, e.asked...)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
