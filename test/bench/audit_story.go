package main

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Prose with escapes and accents, which is slower to check than random letters.
const sentence = `The customer, Zoë, wrote: \"the parcel came late and was damaged\".\n`

// storyOf returns the nth approval's entries, as the service records them. Of ten approvals, six
// are approved and run, one is edited and run, one is rejected after a refused attempt, one
// expires, and one is run and then erased.
func storyOf(n int) []audit.Entry {
	note := strings.Repeat(sentence, payloadBytes/len(sentence))
	created := newEntry(approval.EventCreated, "billing-agent", `{}`,
		`{"thread_id":"`+rand.Text()+`","interrupt_id":"`+rand.Text()+`","dialect":"langchain","actions":[{"name":"refund_order",`+
			`"args":`+refundArgs(note)+`,"allowed_decisions":["approve","edit","reject"]}],"labels":{"team":"billing"}}`)
	decided := func(decisionType, rest string) audit.Entry {
		return newEntry(approval.EventDecided, "dana", `{"decision_types":["`+decisionType+`"],"version":1}`,
			`{"decisions":[{"type":"`+decisionType+`"`+rest+`}]}`)
	}
	claimed := newEntry(approval.EventClaimed, "billing-agent", `{}`, "")
	ran := func(decision audit.Entry) []audit.Entry {
		return []audit.Entry{
			created, decision, claimed, newEntry(approval.EventRedeemed, "payments", `{"action":0}`, ""),
			newEntry(approval.EventReported, "billing-agent", `{"outcomes":[{"action":0,"flagged":false,"status":"succeeded"}]}`,
				`{"outcomes":[{"action":0,"status":"succeeded","detail":"refund `+rand.Text()+`"}]}`),
		}
	}

	switch n % 10 {
	case 6:
		return ran(decided("edit", `,"edited_action":{"name":"refund_order","args":`+refundArgs(note)+`}`))
	case 7:
		refused := newEntry(approval.EventDecisionRefused, "erin", `{"code":"self_review"}`, "")
		return []audit.Entry{created, refused, decided("reject", `,"message":"This order was refunded last week."`), claimed}
	case 8:
		return []audit.Entry{created, newEntry(approval.EventExpired, "", `{}`, "")}
	case 9:
		return withErasure(ran(decided("approve", "")))
	}
	return ran(decided("approve", ""))
}

func withErasure(story []audit.Entry) []audit.Entry {
	var hashes []string
	for _, entry := range story {
		if entry.ContentHash != nil {
			hashes = append(hashes, fmt.Sprintf(`"%x"`, entry.ContentHash))
		}
	}
	return append(story, newEntry(audit.EventErased, "", `{"by":"retention","content_hashes":[`+strings.Join(hashes, ",")+`]}`, ""))
}

func newEntry(eventType, actor, details, content string) audit.Entry {
	entry := audit.Entry{Event: audit.Event{
		Type: eventType, OccurredAt: time.Now().Truncate(time.Microsecond), Details: rawjson.Value(details),
		Actor: audit.Actor{Name: actor, Entrance: audit.API},
	}}
	if actor == "" {
		entry.Actor.Entrance = audit.System
	}
	if content != "" {
		entry.Content = audit.Content{Salt: []byte(randomText(16)), Body: rawjson.Value(content)}
		entry.ContentHash = entry.Content.Hash()
	}
	return entry
}
