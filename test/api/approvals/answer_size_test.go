package approvals

import (
	"strings"
	"testing"
)

func TestEditsCannotGrowAnApprovalWithoutEnd(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: pair, effect: review, quorum: 2`)
	asked := o.ask(callsTo("write"))
	filled := func(letter string) string { return edit(`{"text":"` + strings.Repeat(letter, 4_000_000) + `"}`) }
	voteOn(o.reviewer, asked, 1, filled("a")).Want(200)
	voteOn(o.reviewer, asked, 2, filled("b")).Want(200)
	o.want(voteOn(o.reviewer, asked, 3, filled("c")).Want(413), "code", `"body_too_large"`)
	o.want(voteOn(o.member("erin"), asked, 3, filled("b")).Want(200), "status", `"decided"`)
}
