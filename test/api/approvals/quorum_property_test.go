//go:build e2e

package approvals

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// A tier is the rule for one amount. Amounts are 0 to 3, so each has its own.
type tier struct {
	effect string
	group  string
	quorum int
}

type tiers [4]tier

func drawTiers(random *rand.Rand) (drawn tiers) {
	for amount := range drawn {
		drawn[amount] = tier{"review", pick(random, "", "finance", "legal"), pick(random, 1, 2, 2, 2, 3)}
		if random.IntN(6) == 0 {
			drawn[amount] = tier{effect: pick(random, "allow", "deny")}
		}
	}
	return drawn
}

func (ts tiers) document() string {
	var rules []string
	for amount, tier := range ts {
		rule := fmt.Sprintf(`"name":"tier-%d","when":"args.amount == %[1]d","effect":%q`, amount, tier.effect)
		if tier.group != "" {
			rule += fmt.Sprintf(`,"reviewers":[%q]`, tier.group)
		}
		if tier.quorum > 0 {
			rule += fmt.Sprintf(`,"quorum":%d`, tier.quorum)
		}
		rules = append(rules, "{"+rule+"}")
	}
	return `{"rules":[` + strings.Join(rules, ",") + `]}`
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// A juror votes on what they last read, which may be out of date.
type juror struct {
	*client
	// person is shared by two principals that have one email.
	person string
	groups []string
	seen   *response
}

// assent is a person's accepted vote to run one action with the amount that they had before them.
type assent struct {
	person         string
	groups         []string
	action, amount int
}

func TestNoSequenceApprovesArgumentsThatFewerThanTheQuorumSaw(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin
	var jurors []*juror
	for i, groups := range [][]string{{"finance"}, {"finance"}, {"finance", "legal"}, {"legal"}, {"legal"}, nil, {"finance"}} {
		email := fmt.Sprintf("person%d@example.com", i%6)
		client := ws.AsPrincipal(auth.Principal{Role: auth.Reviewer, Name: fmt.Sprint("juror", i), Email: email, Groups: groups})
		jurors = append(jurors, &juror{client: client, person: email, groups: groups})
	}

	editsRun := 0
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		apply := func() tiers {
			drawn := drawTiers(random)
			admin.Do("PUT", "/v1/policy", drawn.document()).Want(200)
			return drawn
		}
		governing, asked := apply(), []int{random.IntN(4), random.IntN(4)}
		last := ws.Ask(ownThread(fmt.Sprintf(`{"thread_id":"t","interrupt_id":"i",`+
			`"action_requests":[{"name":"pay","args":{"amount":%d}},{"name":"pay","args":{"amount":%d}}],`+
			`"review_configs":[{"action_name":"pay","allowed_decisions":["approve","edit","reject","respond"]}]}`, asked[0], asked[1])))
		for _, j := range jurors {
			j.seen = nil
		}

		var assents []assent
		for step := 0; step < 40 && last.Text("status") == "pending"; step++ {
			if random.IntN(12) == 0 {
				apply()
			}
			if reply, said := pick(random, jurors...).vote(random, pathOf(last)); reply.Status == 200 {
				last, assents = reply, append(assents, said...)
			}
		}

		for action, decision := range ws.Read(last.ID()).At("decisions").Elements() {
			final := asked[action]
			switch string(decision.Get("type").Text()) {
			case "edit":
				final, editsRun = amountAt(servertest.At(decision, "edited_action/args/amount")), editsRun+1
			case "reject", "respond":
				continue
			}
			for _, tier := range []tier{governing[asked[action]], governing[final]} {
				if people := assenting(assents, action, final, tier.group); tier.effect == "deny" || len(people) < tier.quorum {
					t.Fatalf("seed %d: action %d runs with %d under %+v, and only %v agreed to that: %s", seed, action, final, tier, people, last.Body)
				}
			}
		}
	}
	if editsRun < 8 {
		t.Errorf("only %d edits were approved, which is too few to show anything", editsRun)
	}
}

func (j *juror) vote(random *rand.Rand, path string) (*response, []assent) {
	if j.seen == nil || random.IntN(4) > 0 {
		j.seen = j.Get(path).Want(200)
	}
	var assents []assent
	decisions := []string{"null", "null"}
	for action := range decisions {
		amount := amountAt(j.seen.At(fmt.Sprintf("action_requests/%d/args/amount", action)))
		switch roll := random.IntN(40); {
		case j.seen.At(fmt.Sprintf("reviews/%d/can_decide", action)) == nil && random.IntN(8) > 0:
			continue
		case roll < 1:
			decisions[action] = pick(random, reject, `{"type":"respond","message":"done"}`)
			continue
		case roll < 8:
			amount = random.IntN(4)
			decisions[action] = edit(fmt.Sprintf(`{"amount":%d}`, amount))
		default:
			decisions[action] = approve
		}
		assents = append(assents, assent{j.person, j.groups, action, amount})
	}
	ballot := batch(decisions...)
	if random.IntN(8) > 0 {
		ballot = with(ballot, "/version", string(j.seen.At("version")))
	}
	return j.Post(path+"/decisions", ballot), assents
}

func assenting(assents []assent, action, amount int, group string) (people []string) {
	for _, a := range assents {
		if a.action == action && a.amount == amount && (group == "" || slices.Contains(a.groups, group)) && !slices.Contains(people, a.person) {
			people = append(people, a.person)
		}
	}
	return people
}

func amountAt(number []byte) int {
	amount, err := strconv.Atoi(string(number))
	if err != nil {
		panic(err)
	}
	return amount
}
