//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestAMailedEscalationSurvivesAKill(t *testing.T) {
	t.Parallel()
	mailpit := harness.StartMailpit(t)
	c := newMailingCluster(t, "smtp://"+mailpit.Address, 2)
	managerKey := strings.TrimSpace(c.Run("keys", "create", "--role", "reviewer", "--name", "max", "--group", "managers"))
	c.addEmailChannel(t, "finance-mail", false, "finance@example.com")
	c.addEmailChannel(t, "managers-mail", false, "managers@example.com")
	c.applyMailPolicy(t, harness.Object{
		"name": "urgent", "effect": "review", "reviewers": []string{"finance"}, "notify": []string{"finance-mail"}, "remind": []string{"1s"},
		"escalate": []harness.Object{{"after": "1h", "reviewers": []string{"managers"}, "notify": []string{"managers-mail"}}},
	})
	urgent := c.agent(1).Ask(harness.NewRequest())

	// A kill in the middle of a send may repeat that mail, so it comes once the reminder is on record.
	c.awaitMailsRecorded(t, urgent.ID, 2)
	if reply := c.replica(1).As(managerKey).Decide(urgent.ID, harness.Approve()); reply.Code() != "not_eligible" {
		t.Errorf("before its escalation: %s", reply)
	}
	for _, replica := range c.replicas {
		replica.Kill()
	}
	c.AsOwner(`UPDATE approvals SET created_at = created_at - interval '1 hour', next_step_at = next_step_at - interval '1 hour'`)
	c.replicas = c.ServeTogether(2)
	c.awaitMailsRecorded(t, urgent.ID, 3)

	c.replica(1).As(managerKey).Decide(urgent.ID, harness.Approve()).Expect(t, http.StatusOK)

	events := eventTypes(c.settledEvents(), urgent.ID)
	steps := slices.DeleteFunc(slices.Clone(events), func(kind string) bool { return kind == "approval.notified" })
	if want := []string{"approval.created", "approval.reminded", "approval.decision_refused", "approval.escalated", "approval.decided"}; !slices.Equal(steps, want) {
		t.Errorf("the events are %v", events)
	}
	var told []string
	for _, mail := range mailpit.Await(3) {
		if strings.Contains(mail.Head(), "<"+urgent.ID+"@example.com>") {
			told = append(told, mail.To[0].Address+" "+strings.Fields(mail.Subject)[0])
		}
	}
	if want := []string{"finance@example.com billing", "finance@example.com Reminder:", "managers@example.com Escalated:"}; !slices.Equal(told, want) {
		t.Errorf("the thread is %q, want %q", told, want)
	}
}
