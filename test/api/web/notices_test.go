package web_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAFailingChannelWarnsEverybodyAndBlocksNothing(t *testing.T) {
	root, api := signInAdmin(t)
	address, status := adminReceiver(t, 500)
	id := api.Post("/v1/channels", `{"name":"pager","type":"webhook","to":["`+address+`"],"default":true}`).Want(201).ID()
	dana := signInReviewer(root.Workspace, "dana")
	dana.get("/").want(200).wantNo("not getting through")

	path := "/approvals/" + root.AskFor("refund", `{}`)
	adminAwait(dana, path, "A notice to pager failed: the receiver answered 500")
	for _, r := range []reader{dana, signIn(root.Workspace, auth.Principal{Role: auth.Viewer, Name: "val"})} {
		r.get("/").want(200, "Notices are not getting through to pager", "An admin can see why", "refund").wantNo("/admin/channels", address)
	}
	root.get(adminLink(root.get("/"), "See why")).want(200, "pager", "answered 500", "Failing", "1 waiting")
	dana.post(path, "version", "1", "a0-type", "approve").want(200, "Approved by dana")

	// A retry that is in flight would record its failure after the test's success. None follows the decision.
	db := root.DB()
	servertest.Eventually(t, "the last retry to end", func() (idle bool) {
		return db.QueryRow(t.Context(), `SELECT leased_until < now() FROM channels WHERE id = $1`, id).Scan(&idle) == nil && idle
	})
	status.Store(200)
	api.Post("/v1/channels/pager/test", "").Want(200)
	dana.get("/").want(200).wantNo("not getting through")
}

func TestAnEscalationScheduleShowsInTheTimelineAndLeavesAnOpenPageAlone(t *testing.T) {
	root, api := signInAdmin(t)
	address, _ := adminReceiver(t, 200)
	api.Post("/v1/channels", `{"name":"pager","type":"webhook","to":["`+address+`"]}`).Want(201)
	dana := signInReviewer(root.Workspace, "dana", "finance")
	root.ApplyPolicy(`rules:
- {name: big, tools: [refund], effect: review, reviewers: [finance], quorum: 2, escalate: [{after: 1s, reviewers: [managers], notify: [pager]}]}
- {name: small, effect: review, remind: [1s]}`)
	path, reminded := "/approvals/"+root.AskFor("refund", `{}`), "/approvals/"+root.AskFor("other", `{}`)
	page := dana.get(path)
	hasNews := func() bool {
		return !strings.Contains(dana.get(path+"/news").html, `"progress":"`+page.find(`data-progress="([^"]+)"`)+`"`)
	}

	adminAwait(dana, reminded, "The rule small raised a reminder for any default channel")
	adminAwait(dana, path, "Escalation sent to pager").want(200, "The rule big escalated it to managers, with a notice for pager").wantNo("Escalates")
	if hasNews() {
		t.Error("an escalation is news")
	}
	adminPress(dana, page, "Send decision", "a0-type", "approve").want(200, "It still needs somebody else")
	if !hasNews() {
		t.Error("a vote is no news")
	}
}

func TestAReviewSaysWhenItNextEscalates(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana", "finance")
	ws.ApplyPolicy(`rules:
- name: big
  effect: review
  reviewers: [finance]
  remind: [15m]
  escalate: [{after: 1h, reviewers: [managers, legal]}, {after: 2h, reviewers: [board]}]`)
	path := "/approvals/" + ws.AskFor("refund", `{}`)
	dana.get(path).want(200, "Escalates", "UTC, to managers and legal", "Expires").wantNo("board")
	dana.get("/approvals/" + ws.AskFor("refund", `{}`, `"expires_in":1800`)).want(200).wantNo("Escalates")
	dana.post(path, "version", "1", "a0-type", "approve")
	dana.get(path).want(200).wantNo("Escalates")
}
