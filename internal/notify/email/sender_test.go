package email

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/notify"
)

const toBo = "RCPT TO:<bo@example.com>"

func expectFailure(t *testing.T, result notify.Result, scope notify.Scope, cause string) {
	t.Helper()
	failure := result.Failure
	if failure == nil || failure.Scope != scope || !strings.Contains(failure.Cause, cause) {
		t.Fatalf("got %+v; want scope %d and a cause with %q", failure, scope, cause)
	}
	if strings.Contains(failure.Cause, "example.com") || strings.Contains(failure.Cause, "127.0.0.1") || strings.Contains(failure.Cause, "gossip") {
		t.Errorf("the cause quotes an address or the server: %s", failure.Cause)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		at, reply        string
		scope            notify.Scope
		cause, delivered string
	}{
		{"greeting", "421 gossip", notify.OfChannel, "try later (421)", ""},
		{"greeting", "554 gossip", notify.OfChannel, "refused (554)", ""},
		{"greeting", "gossip", notify.OfChannel, "failed at its greeting", ""},
		{"AUTH", "535 gossip", notify.OfChannel, "refused the user and password", ""},
		{"AUTH", "454 gossip", notify.OfChannel, "try later (454)", ""},
		{"MAIL", "530 gossip", notify.OfChannel, "wants a user and password", ""},
		{"MAIL", "553 gossip", notify.OfChannel, "APPROVALD_SMTP_FROM", ""},
		{"MAIL", "451 gossip", notify.OfChannel, "try later (451)", ""},
		{"RCPT", "550 gossip", notify.OfChannel, "refused every recipient", ""},
		{"RCPT", "450 gossip", notify.OfChannel, "just now", ""},
		{toBo, "550 gossip", notify.OfSomeRecipients, "1 of 3 recipients", "al cy"},
		{toBo, "452 gossip", notify.OfSomeRecipients, "1 of 3 recipients", "al cy"},
		{toBo, "421 gossip", notify.OfChannel, "try later (421)", ""},
		{"DATA", "554 gossip", notify.OfChannel, "refused (554)", ""},
		{".", "451 gossip", notify.OfChannel, "try later (451)", ""},
		{".", "554-gossip\r\n554 more", notify.OfMessage, "refused (554)", ""},
	} {
		t.Run(c.at+" "+c.reply[:3], func(t *testing.T) {
			server := &scripted{script: map[string]string{c.at: c.reply}, extensions: []string{"AUTH PLAIN"}}
			result := server.start(t, "me:hunter2@").Send(t.Context(), asked("refund"))
			expectFailure(t, result, c.scope, c.cause)
			if !strings.Contains(result.Failure.Detail, "gossip") || server.deliveredTo() != c.delivered {
				t.Errorf("delivered to %q, with the detail %q", server.deliveredTo(), result.Failure.Detail)
			}
		})
	}
}

func TestOnlyADeferredRecipientIsStillOwedTheMail(t *testing.T) {
	notice := asked("refund")
	for reply, want := range map[string][]string{"450 gossip": notice.Channel.To[1:2], "550 gossip": nil} {
		server := &scripted{script: map[string]string{toBo: reply}}
		if got := server.start(t, "").Send(t.Context(), notice).StillOwed(); !slices.Equal(got, want) {
			t.Errorf("after %s it is owed to %q, want %q", reply, got, want)
		}
	}
}

func TestRecipientsOverTheServersLimitGetTheMailOnce(t *testing.T) {
	server := &scripted{maxRecipients: 1}
	if result := server.start(t, "").Send(t.Context(), asked("refund")); result.Failure != nil || server.deliveredTo() != "al bo cy" {
		t.Errorf("delivered to %q, with %+v", server.deliveredTo(), result.Failure)
	}
}

func TestAServerThatHangsOrHangsUp(t *testing.T) {
	for _, at := range []string{"greeting", "EHLO", "STARTTLS", "AUTH", "MAIL", toBo, "DATA", ".", "QUIT"} {
		for reply, cause := range map[string]string{hang: "in time", hangUp: "failed"} {
			t.Run(reply+" at "+at, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				server := &scripted{
					script: map[string]string{at: reply}, onHang: cancel,
					extensions: []string{"STARTTLS", "AUTH PLAIN"}, certificate: selfSigned(t),
				}
				result := server.start(t, "me:hunter2@").Send(ctx, asked("refund"))
				if at != "QUIT" {
					expectFailure(t, result, notify.OfChannel, cause)
				} else if result.Failure != nil {
					t.Errorf("the mail was accepted, yet: %+v", result.Failure)
				}
			})
		}
	}
}

func TestSigningInWithoutTLSOnLoopback(t *testing.T) {
	encode := base64.StdEncoding.EncodeToString
	login := map[string]string{"AUTH": "334 VXNlcg==", encode([]byte("me")): "334 UGFzcw==", encode([]byte("hunter2")): "235 welcome"}
	for _, c := range []struct {
		offered, heard string
		script         map[string]string
	}{
		{"LOGIN PLAIN", "AUTH PLAIN " + encode([]byte("\x00me\x00hunter2")), nil},
		{"XOAUTH2 LOGIN", encode([]byte("hunter2")), login},
		{"CRAM-MD5", "AUTH CRAM-MD5", nil},
	} {
		server := &scripted{script: c.script, extensions: []string{"AUTH " + c.offered}}
		if result := server.start(t, "me:hunter2@").Send(t.Context(), asked("refund")); result.Failure != nil || !server.heard(c.heard) {
			t.Errorf("%s: %+v", c.offered, result.Failure)
		}
	}
	expectFailure(t, new(scripted).start(t, "me:hunter2@").Send(t.Context(), asked("refund")), notify.OfChannel, "offers none of AUTH")
}

func TestAnEchoedPasswordIsLeftOut(t *testing.T) {
	echo := "535 not hunter2, nor " + base64.StdEncoding.EncodeToString([]byte("\x00me\x00hunter2"))
	server := &scripted{script: map[string]string{"AUTH": echo}, extensions: []string{"AUTH PLAIN"}}
	if got := server.start(t, "me:hunter2@").Send(t.Context(), asked("refund")).Failure.Detail; got != "535 not [password], nor [password]" {
		t.Errorf("the detail is %q", got)
	}
}
