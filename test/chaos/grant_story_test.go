//go:build e2e

package chaos

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/approvald/approvald/test/chaos/ledger"
	"github.com/approvald/approvald/test/kit/harness"
)

// An ending is what a story does to end its grant.
type ending int

const (
	revokeGrant ending = iota
	useUp
	leaveGroup
	expire
	revokeDecision
	// leaveGroupAtOnce races the ballot, which either is refused or gives a grant that then ends.
	leaveGroupAtOnce
	endings
)

// A grantStory is the life of one grant, in a folder of its own. Calls race its giving and its end, and follow both.
type grantStory struct {
	*errand
	giving *ledger.Giving
	ending ending
}

func (e *errand) giveGrant(giver string) {
	s := &grantStory{errand: e, giving: &ledger.Giving{Giver: giver}, ending: ending(e.number) % endings}
	s.giving.Terms = s.chooseTerms()
	s.setGroups([]string{giversGroup}, ignoreReply)
	s.giving.Source = s.write(ledger.Request{Agent: coder, Thread: s.name, Tool: writeTool, Folder: "/srv/jobs/" + s.name, File: "a.txt"})
	s.callers.Wait()
	if len(s.giving.Source.Replies) == 0 {
		return
	}
	s.keepCalling()
	for _, act := range []func(){s.cast, s.end} {
		act()
		s.keepCalling() // These race it,
		s.keepCalling() // and these follow it.
	}
	// This also stops an attempt at the ballot that was given up from landing once its giver is back in the group.
	s.cancelWaiting()

	s.giving.Calls = s.asked[1:]
	s.mu.Lock()
	defer s.mu.Unlock()
	s.givings = append(s.givings, s.giving)
}

func (s *grantStory) chooseTerms() ledger.Terms {
	terms := ledger.Terms{
		Covers: pick(s.random, "same", "similar"), Scope: pick(s.random, "thread", "agent"),
		Seconds: int(time.Hour.Seconds()), Waiting: s.number == 0 || s.random.IntN(4) == 0,
	}
	switch {
	case s.ending == useUp:
		terms.Uses = 1 + s.random.IntN(3)
	case s.number >= int(endings):
		// From the second round on, the last use may race the ending.
		terms.Uses = pick(s.random, 0, 4+s.random.IntN(6))
	}
	if s.ending == expire {
		terms.Seconds = int(shortLifetime.Seconds())
	}
	return terms
}

func (s *grantStory) write(request ledger.Request) *ledger.Call {
	return s.ask(request, harness.Object{"path": request.Folder + "/" + request.File, "content": "done"})
}

// keepCalling makes the approved call again at two replicas, and one that differs from it in one way.
// It returns once they, and all that began before them, have been answered.
func (s *grantStory) keepCalling() {
	request := s.giving.Source.Request
	s.write(request)
	s.write(request)
	pick(s.random,
		func() { request.File = "b.txt" },
		func() { request.Folder += "/sub" },
		func() { request.Thread += "-other" },
		func() { request.Agent = tester },
		func() { request.Tool = appendTool },
	)()
	s.write(request)
	s.callers.Wait()
}

func (s *grantStory) cast() {
	var excused []string
	if s.ending == leaveGroupAtOnce {
		excused = []string{"not_eligible"}
	}
	path := "/v1/approvals/" + s.giving.Source.Replies[0].ID + "/decisions"
	ballot := harness.Object{"decisions": []harness.Object{harness.Approve()}, "grant": s.giving.Terms}
	s.giving.Sent = time.Now()
	for range s.copies() {
		s.begin(s.giving.Giver, func(c *harness.Client) harness.Reply { return c.Post(path, ballot) }, s.noteGiven, excused...)
	}
	if s.ending == leaveGroupAtOnce {
		s.pause(time.Duration(s.random.Int64N(int64(20 * time.Millisecond))))
		s.setGroups([]string{}, s.noteEnded)
	}
}

func (s *grantStory) end() {
	switch {
	case len(s.giving.Shown) == 0:
	case s.ending == revokeGrant:
		path := "/v1/grants/" + s.giving.Shown[0]
		s.begin(approver, func(c *harness.Client) harness.Reply { return c.Call(http.MethodDelete, path, nil) }, s.noteEnded)
	case s.ending == revokeDecision:
		id := s.giving.Source.Replies[0].ID
		s.begin(admin, func(c *harness.Client) harness.Reply { return c.Revoke(id, "a mistake") }, s.noteEnded)
	case s.ending == leaveGroup:
		s.setGroups([]string{}, s.noteEnded)
	case s.ending == expire:
		// The calls that follow race the deadline.
		s.pause(time.Until(s.giving.Acknowledged.Add(shortLifetime - time.Duration(s.random.Int64N(int64(50*time.Millisecond))))))
	}
}

func (s *grantStory) setGroups(groups []string, acknowledged func([]byte) error) {
	path := "/v1/principals/" + s.giving.Giver
	s.begin(admin, func(c *harness.Client) harness.Reply {
		return c.Call(http.MethodPatch, path, harness.Object{"groups": groups})
	}, acknowledged)
}

func (s *grantStory) noteGiven(reply []byte) error {
	var decided struct{ Grants []struct{ ID string } }
	err := json.Unmarshal(reply, &decided)
	for _, grant := range decided.Grants {
		s.giving.Shown = append(s.giving.Shown, grant.ID)
	}
	if s.giving.Acknowledged.IsZero() {
		s.giving.Acknowledged = time.Now()
	}
	return err
}

func (s *grantStory) noteEnded([]byte) error {
	s.giving.EndAcknowledged = time.Now()
	return nil
}
