//go:build e2e

package admin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/pgtest"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	approveIt = `{"decisions": [{"type": "approve"}]}`
	holdIt    = `{"holder": "0123456789abcdef0123456789abcdef"}`
)

func TestWhatRanAfterABackupDoesNotRunAgainAfterItsRestore(t *testing.T) {
	original, url := servertest.Start(t), pgtest.EmptyURL(t)
	isolate(t)
	agent, admin := original.As(auth.Agent, "billing"), original.As(auth.Admin, "dana")
	pending, unclaimed, claimed, rejected := askRefund(agent, "t1"), askRefund(agent, "t2"), askRefund(agent, "t3"), askRefund(agent, "t4")
	admin.Post(unclaimed+"/decisions", approveIt).Want(200)
	admin.Post(claimed+"/decisions", approveIt).Want(200)
	admin.Post(rejected+"/decisions", `{"decisions": [{"type": "reject"}]}`).Want(200)
	redeemIt := `{"name": "refund", "args": {}, "receipt": "` + agent.Post(claimed+"/claim", holdIt).Want(200).Text("receipts/0") + `"}`
	file := backUp(t, "--database-url", original.DatabaseURL)
	agent.Post(unclaimed+"/claim", holdIt).Want(200)
	original.Stop()

	t.Setenv("APPROVALD_DATABASE_URL", url)
	succeed(t, "restore", file)
	original.DatabaseURL = url
	restored := original.Replica()
	agent, admin = restored.As(auth.Agent, "billing"), restored.As(auth.Admin, "dana")
	for _, refused := range []*servertest.Response{
		agent.Post(unclaimed+"/claim", holdIt), agent.Post(claimed+"/claim", holdIt),
		agent.Post("/v1/receipts/redeem", redeemIt), admin.Post(pending+"/decisions", approveIt),
	} {
		mentions(t, refused.Want(409).Text("code"), "frozen")
	}
	mentions(t, admin.Get("/v1/freezes").Want(200).Text("items/0/reason"), "Restored from a backup of 20")

	askedSince := askRefund(agent, "t5")
	var listed []string
	for line := range strings.Lines(succeed(t, "recovery", "list")) {
		if cells := strings.Fields(line); strings.HasPrefix(line, "apr_") {
			listed = append(listed, "/v1/approvals/"+cells[0], cells[1])
		}
	}
	if got, want := fmt.Sprint(listed), fmt.Sprint([]string{pending, "pending", unclaimed, "unclaimed", claimed, "claimed"}); got != want {
		t.Errorf("in doubt are %s, want %s", got, want)
	}
	refuse(t, "2 pending or unclaimed", "recovery", "thaw")
	mentions(t, succeed(t, "recovery", "close"), "Cancelled or revoked: 2.", "past closing: 1.")
	succeed(t, "recovery", "thaw")

	for path, status := range map[string]string{pending: "cancelled", unclaimed: "revoked"} {
		answer := agent.Post(path+"/claim", holdIt).Want(200)
		mentions(t, answer.Text("status"), status)
		mentions(t, string(answer.Body), `"type":"reject"`, "may have been run earlier", `"`+status+`_by":"approvald recovery"`)
	}
	admin.Post(askedSince+"/decisions", approveIt).Want(200)
	refuse(t, "not under the freeze of a restore", "recovery", "close")
}

func TestADatabaseRestoredByOtherToolsCanBeFrozenAndTrusted(t *testing.T) {
	server := servertest.Start(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", server.DatabaseURL)
	agent, admin := server.As(auth.Agent, "billing"), server.As(auth.Admin, "dana")
	abroad := server.AsPrincipal("eu", auth.Principal{Role: auth.Admin, Name: "eve"})
	approved := askRefund(agent, "t1")
	admin.Post(approved+"/decisions", approveIt).Want(200)
	abroad.Post("/v1/freezes", `{"everything": true, "reason": "An incident."}`).Want(201)
	refuse(t, "not under the freeze of a restore", "recovery", "thaw", "--workspace=eu")
	// As if the original's clock had been ahead of this server's.
	if _, err := server.DB().Exec(t.Context(), `UPDATE approvals SET created_at = created_at + interval '1 hour'`); err != nil {
		t.Fatal(err)
	}

	for range 2 {
		mentions(t, succeed(t, "recovery", "freeze"), "default ", "eu ")
	}
	agent.Post(approved+"/claim", holdIt).Want(409)
	refuse(t, "1 pending or unclaimed", "recovery", "thaw")
	succeed(t, "recovery", "thaw", "--trust-approvals")
	mentions(t, agent.Post(approved+"/claim", holdIt).Want(200).Text("status"), "decided")
	mentions(t, abroad.Get("/v1/freezes").Want(200).Text("items/0/reason"), "Restored from a backup.")
	refuse(t, `with the reason "An incident.";`, "recovery", "thaw", "--trust-approvals", "--workspace=eu")
}

func TestRecoveryLeavesAFreezeThatAnAdminPlacedAfterTheRestore(t *testing.T) {
	server := servertest.Start(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", server.DatabaseURL)
	admin := server.As(auth.Admin, "dana")
	succeed(t, "recovery", "freeze")
	for range 2 {
		joined := admin.Post("/v1/freezes", `{"everything": true, "reason": "An incident."}`).Want(200)
		mentions(t, joined.Text("reason"), "Restored from a backup.", "An admin froze it too. An incident.")
	}
	refuse(t, `with the reason "An incident.";`, "recovery", "thaw")
}

func TestAnAdminsWordsDoNotMakeAFreezeARestores(t *testing.T) {
	server := servertest.Start(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", server.DatabaseURL)
	server.As(auth.Admin, "dana").Post("/v1/freezes", `{"everything": true, "reason": "Restored from a backup by mistake."}`).Want(201)
	refuse(t, "not under the freeze of a restore", "recovery", "thaw")
}

func TestRecoveryLeavesAFreezeThatAnAdminJoinsAtTheLastMoment(t *testing.T) {
	server := servertest.Start(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", server.DatabaseURL)
	admin, db := server.As(auth.Admin, "dana"), server.DB()
	succeed(t, "recovery", "freeze")
	if _, err := db.Exec(t.Context(), `BEGIN; UPDATE freezes SET reason = 'An incident.'`); err != nil {
		t.Fatal(err)
	}
	committed := make(chan error, 1)
	go func() {
		// The join commits once the thaw, which has read the freeze without it, is waiting for the row.
		_, err := db.Exec(t.Context(), `DO $$ BEGIN
			WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND transactionid = pg_current_xact_id()::xid) LOOP
				PERFORM pg_sleep(0.01);
			END LOOP;
		END $$; COMMIT`)
		committed <- err
	}()
	refuse(t, `with the reason "An incident.";`, "recovery", "thaw")
	if err := <-committed; err != nil {
		t.Fatal(err)
	}
	mentions(t, admin.Get("/v1/freezes").Want(200).Text("items/0/reason"), "An incident.")
}
