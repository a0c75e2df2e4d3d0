package server_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// fullMailbox is a mail sender that defers bo@example.com until there is room.
type fullMailbox struct {
	hasRoom atomic.Bool
	offers  chan string
}

func (m *fullMailbox) Send(_ context.Context, notice notify.Notice) (result notify.Result) {
	const bo = "bo@example.com"
	if slices.Contains(notice.Channel.To, bo) && !m.hasRoom.Load() {
		result.Failure = &notify.Failure{Cause: "deferred", Deferred: []string{bo}}
		if len(notice.Channel.To) > 1 {
			result.Failure.Scope = notify.OfSomeRecipients
		}
	}
	m.offers <- fmt.Sprint(notice.Kind, notice.Channel.To)
	return result
}

func TestADeferredRecipientGetsTheMailLaterAndHoldsUpNobody(t *testing.T) {
	mailbox := &fullMailbox{offers: make(chan string, 100)}
	ws := servertest.IsolatedWorkspace(t, func(config *server.Config) { config.Senders = map[notify.Type]notify.Sender{"email": mailbox} })
	ws.Admin.Post("/v1/channels", `{"name": "ops", "type": "email", "to": ["al@example.com", "bo@example.com"], "default": true}`).Want(http.StatusCreated)
	wantOffer := func(want string, owed int64) {
		t.Helper()
		select {
		case got := <-mailbox.offers:
			expect.Equal(t, "offer", got, want)
		case <-time.After(servertest.Patience):
			t.Fatalf("no offer of %s", want)
		}
		servertest.Eventually(t, "the result of "+want, func() bool {
			return ws.Exec(`SELECT FROM notices WHERE deferred_until > now()`) == owed && ws.Exec(`SELECT FROM notices`) == owed
		})
	}
	passAMinute := func() {
		ws.Exec(`UPDATE notices SET deferred_until = now()`)
		servertest.Eventually(t, "the channel's job to come back", func() bool {
			ws.Exec(`UPDATE river_job SET state = 'available', scheduled_at = now() WHERE state = 'scheduled'`)
			return len(mailbox.offers) > 0
		})
	}

	first := askRefund(ws)
	wantOffer("asked[al@example.com bo@example.com]", 1)
	passAMinute()
	wantOffer("asked[bo@example.com]", 1)
	expect.Equal(t, "channels at rest", ws.Exec(`SELECT FROM channels WHERE not_before > now() + interval '500 ms'`), 0)
	askRefund(ws)
	wantOffer("asked[al@example.com bo@example.com]", 2)
	mailbox.hasRoom.Store(true)
	passAMinute()
	wantOffer("digest[bo@example.com]", 0)
	expect.Equal(t, "failures on the timeline", len(eventsOf(ws, first, "approval.notice_failed")), 1)
	expect.Equal(t, "successes on the timeline", column(eventsOf(ws, first, "approval.notified"), "details/kind"), "asked digest")
}
