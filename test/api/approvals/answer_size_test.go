//go:build e2e

package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestEditsCannotGrowAnApprovalWithoutEnd(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: pair, effect: review, quorum: 2`)
	asked := ws.Ask(callsTo("write"))
	filled := func(letter string) string { return edit(`{"text":"` + strings.Repeat(letter, 4_000_000) + `"}`) }
	voteOn(ws.Reviewer, asked, 1, filled("a")).Want(200)
	voteOn(ws.Reviewer, asked, 2, filled("b")).Want(200)
	voteOn(ws.Reviewer, asked, 3, filled("c")).Want(413).WantJSON("code", `"body_too_large"`)
	voteOn(ws.As(auth.Reviewer, "erin"), asked, 3, filled("b")).Want(200).WantJSON("status", `"decided"`)
}
