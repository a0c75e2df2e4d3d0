//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func newMailingCluster(t *testing.T, smtpURL string, replicas int) *cluster {
	t.Helper()
	return newClusterOn(harness.NewDeployment(t).With(
		"APPROVALD_SMTP_URL="+smtpURL, "APPROVALD_SMTP_FROM=Approvals <approvals@example.com>", "APPROVALD_LOG_LEVEL=debug"), replicas)
}

func (c *cluster) addEmailChannel(t *testing.T, name string, isDefault bool, to ...string) {
	t.Helper()
	c.admin(0).Post("/v1/channels", harness.Object{"name": name, "type": "email", "to": to, "default": isDefault}).Expect(t, http.StatusCreated)
}

// applyMailPolicy sends rules as JSON, which is YAML too.
func (c *cluster) applyMailPolicy(t *testing.T, rules ...harness.Object) {
	t.Helper()
	c.admin(0).Call(http.MethodPut, "/v1/policy", harness.Object{"rules": rules}).Expect(t, http.StatusOK)
}

// awaitMailsRecorded returns once the approval's timeline has this many sendings, so that none is under way.
func (c *cluster) awaitMailsRecorded(t *testing.T, approvalID string, count int) {
	t.Helper()
	admin := c.admin(0)
	harness.Eventually(t, "the timeline to show the mail", func() bool {
		events := harness.Decode[harness.Page[harness.Event]](t, admin.Get("/v1/events?limit=200"), http.StatusOK).Items
		return len(slices.DeleteFunc(eventTypes(events, approvalID), func(kind string) bool { return kind != "approval.notified" })) >= count
	})
}

func TestADefaultChannelMailsEachApproval(t *testing.T) {
	t.Parallel()
	const token = "sk_live_planted_7f3a9c"
	mailpit := harness.StartMailpit(t)
	c := newMailingCluster(t, "smtp://"+mailpit.Address, 1)
	c.addEmailChannel(t, "ops", true, "ops@example.com")

	asked := c.agent(0).Ask(harness.NewRequest())
	c.awaitMailsRecorded(t, asked.ID, 1)
	mails := mailpit.Await(1)
	mail, link := mails[0], c.replica(0).URL+"/approvals/"+asked.ID
	if len(mails) != 1 || mail.From != (harness.Mailbox{Name: "Approvals", Address: "approvals@example.com"}) ||
		!slices.Equal(mail.To, []harness.Mailbox{{Address: "ops@example.com"}}) || !strings.HasPrefix(mail.Subject, "billing is asking for approval") {
		t.Fatalf("got %+v", mails)
	}
	for _, phrase := range []string{"billing", "refund_order", "Deadline", link} {
		if !strings.Contains(mail.Text, phrase) || !strings.Contains(mail.HTML, phrase) {
			t.Errorf("%q is missing from a part of:\n%s", phrase, mail.Source)
		}
	}

	t.Run("a scanner that opens its links gains and changes nothing", func(t *testing.T) {
		before := eventTypes(c.settledEvents(), asked.ID)
		for _, found := range regexp.MustCompile(`\w+://[^\s"<]+`).FindAllString(mail.Text+mail.HTML, -1) {
			if found != link {
				t.Fatalf("the mail has the link %s, want only %s", found, link)
			}
			for _, method := range []string{http.MethodGet, http.MethodHead} {
				reply := harness.NewClient(t, found, "").Call(method, "", nil)
				if reply.Err != nil || reply.Status >= 500 || strings.Contains(string(reply.Body), "refund_order") || reply.Header.Get("Set-Cookie") != "" {
					t.Errorf("%s\n%v", reply, reply.Header)
				}
			}
		}
		if after := eventTypes(c.settledEvents(), asked.ID); !slices.Equal(before, after) || c.admin(0).Approval(asked.ID).Status != "pending" {
			t.Errorf("the approval's events went from %v to %v", before, after)
		}
	})

	t.Run("a masked token is in no mail or log", func(t *testing.T) {
		c.applyMailPolicy(t, harness.Object{"name": "masked", "tools": []string{"refund_order"}, "effect": "review", "redact": []string{"/token"}})
		request := harness.RefundRequest("masked", harness.Object{"token": token, "note": "use " + token})
		request["action_requests"].([]harness.Object)[0]["description"] = "Pay with " + token
		mail := c.awaitMailAbout(t, mailpit, c.agent(0).Ask(request).ID)
		if all := mail.Source + mail.Text + mail.HTML + c.replica(0).Stderr(); strings.Contains(all, token) {
			t.Errorf("the token is in:\n%s", all)
		}
	})

	t.Run("a hostile tool name reaches no header", func(t *testing.T) {
		request := func(name string) harness.Object {
			return harness.Object{"thread_id": "hostile", "interrupt_id": "pause", "action_requests": []harness.Object{{"name": name, "args": harness.Object{}}},
				"review_configs": []harness.Object{{"action_name": name, "allowed_decisions": []string{"approve", "reject"}}}}
		}
		c.agent(0).Post("/v1/approvals", request("evil\r\nBcc: evil@example.net")).Expect(t, http.StatusUnprocessableEntity)
		mail := c.awaitMailAbout(t, mailpit, c.agent(0).Ask(request("evil\u2028Bcc: evil@example.net <a href=https://evil.example>\u202e")).ID)
		if strings.Contains(mail.Head(), "evil") || len(mail.To)+len(mail.Cc)+len(mail.Bcc) != 1 || strings.Count(mail.HTML, "<a ") != 1 ||
			strings.Count(mail.Text, "://") != 1 || !strings.Contains(mail.Text, "hidden characters") {
			t.Errorf("got:\n%s", mail.Source)
		}
	})
}

func (c *cluster) awaitMailAbout(t *testing.T, mailpit *harness.Mailpit, approvalID string) harness.Mail {
	t.Helper()
	c.awaitMailsRecorded(t, approvalID, 1)
	for _, mail := range mailpit.Await(1) {
		if strings.Contains(mail.Text, approvalID) {
			return mail
		}
	}
	t.Fatalf("no mail is about %s", approvalID)
	return harness.Mail{}
}

func TestAnEmailChannelIsTestedOverTLSWithAPassword(t *testing.T) {
	t.Parallel()
	for scheme, required := range map[string]string{"smtp": "--smtp-require-starttls", "smtps": "--smtp-require-tls"} {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			passwords := filepath.Join(t.TempDir(), "passwords")
			must(t, os.WriteFile(passwords, []byte("mailer:open/sesame\n"), 0o600))
			// With "sans:", mailpit signs a certificate itself.
			mailpit := harness.StartMailpit(t, required, "--smtp-tls-cert", "sans:localhost", "--smtp-tls-key", "sans:localhost",
				"--smtp-auth-file", passwords, "--smtp-allowed-recipients", `@example\.com$`)
			c := newMailingCluster(t, scheme+"://mailer:open%2Fsesame@"+mailpit.Address, 1)

			c.addEmailChannel(t, "ops", false, "ops@example.com")
			c.admin(0).Post("/v1/channels/ops/test", nil).Expect(t, http.StatusOK)
			if mail := mailpit.Await(1)[0]; mail.Subject != "Test of the approvald channel ops" || mail.Username != "mailer" {
				t.Errorf("got %+v", mail)
			}

			c.addEmailChannel(t, "mixed", false, "gone@example.net", "ops@example.com")
			reply := c.admin(0).Post("/v1/channels/mixed/test", nil).Expect(t, http.StatusFailedDependency)
			if said := string(reply.Body); !strings.Contains(said, "1 of 2 recipients") || !strings.Contains(said, "gone@example.net") {
				t.Error(reply)
			}
			mailpit.Await(2)
			if log := c.replica(0).Stderr(); strings.Contains(log, "sesame") || strings.Contains(log, "gone@") {
				t.Errorf("the log has the password or an address:\n%s", log)
			}
		})
	}
}
