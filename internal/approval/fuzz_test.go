package approval

import (
	"net/mail"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func FuzzOnlyAClearYesApproves(f *testing.F) {
	for _, seed := range []string{
		`" Yes! "`, `"disagree"`, `"不同意"`, `"yes, but"`, `true`, `{"approved":true,"modifiedArgs":{"n":1}}`, `{"approved":false,"reason":"no"}`,
	} {
		f.Add(seed)
	}
	yes := strings.Split(approvingWords, ", ")
	f.Fuzz(func(t *testing.T, document string) {
		reply, err := rawjson.Parse([]byte(document))
		if err != nil {
			return
		}
		a := Approval{Status: Pending, Request: Request{Actions: []Action{{Name: "pay", Allowed: DecisionTypes()}}}}
		decision, err := readReply(reply, a.Reviews())
		if err != nil {
			if !problem.Is(err, problem.InvalidBody) {
				t.Fatal(err)
			}
			return
		}
		word := strings.ToLower(strings.TrimSpace(strings.TrimRight(strings.TrimSpace(string(reply.Text())), closingMarks)))
		saysYes := string(reply) == "true" || string(reply.Get("approved")) == "true" || slices.Contains(yes, word)
		if runs := decision.Type == Approve || decision.Type == Edit; runs != saysYes {
			t.Fatalf("it was read as %s", decision.Type)
		}
		if decision.Type == Approve && (reply.Get("modified_args").Kind() == rawjson.Object || reply.Get("modifiedArgs").Kind() == rawjson.Object) {
			t.Fatal("its edit was dropped")
		}
	})
}

func FuzzAPersonIsFoundInAnyFormOfTheirAddress(f *testing.F) {
	f.Add("dana@example.com", "Dana K")
	f.Add("Zoë@example.com", "=?utf-8?q?=00?=")
	f.Fuzz(func(t *testing.T, email, name string) {
		for _, spelling := range spellingsOf(name) {
			if spelling == "" || strings.ContainsRune(spelling, 0) || spelling != string([]rune(spelling)) {
				t.Fatalf("%q would reach the database", spelling)
			}
		}
		if address, err := mail.ParseAddress(email); err != nil || address.Address != email || ids.CheckName(email) != nil {
			return
		}
		written := (&mail.Address{Name: name, Address: email}).String()
		if _, err := mail.ParseAddress(written); err == nil && !(Person{Name: "p", Email: email}).Is(written) {
			t.Fatalf("%s is taken for somebody else", written)
		}
	})
}
