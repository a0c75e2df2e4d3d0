//go:build e2e

package harness

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/pgtest"
)

// Mailpit is a real SMTP server on loopback, which keeps what it is sent.
type Mailpit struct {
	// Address is the HOST:PORT of its SMTP listener.
	Address string

	t   testing.TB
	api *Client
}

// A Mail is a message as mailpit read it.
type Mail struct {
	ID, Subject string
	From        Mailbox
	To, Cc, Bcc []Mailbox
	Text, HTML  string
	// Username is who signed in to send it.
	Username string
	// Source is the whole message, as it arrived.
	Source string `json:"-"`
}

// A Mailbox is an address with its name.
type Mailbox struct{ Name, Address string }

// Head is the mail's header lines.
func (m Mail) Head() string {
	head, _, _ := strings.Cut(m.Source, "\r\n\r\n")
	return head
}

// StartMailpit takes more of mailpit's flags, and waits until it listens.
func StartMailpit(t testing.TB, flags ...string) *Mailpit {
	t.Helper()
	program := Path(t, ".cache/mailpit/bin/mailpit")
	if _, err := os.Stat(program); err != nil {
		t.Fatalf("mailpit is missing; run scripts/install-mailpit.sh: %v", err)
	}
	dir := pgtest.DataDir(t) // Unlike t.TempDir, it is short enough to hold a socket.
	smtp := filepath.Join(dir, "smtp")
	web := filepath.Join(dir, "web")
	process := Spawn(t, []string{"TMPDIR=" + dir}, program, slices.Concat([]string{
		"--smtp", "unix:" + smtp + ":600", "--listen", "unix:" + web + ":600", "--disable-version-check", "--smtp-disable-rdns",
	}, flags)...)
	m := &Mailpit{Address: relayTo(t, smtp), t: t, api: NewClient(t, "http://"+relayTo(t, web), "")}
	process.Await("mailpit to listen", func() bool {
		if m.api.Get("/readyz").Status != http.StatusOK {
			return false
		}
		conn, err := net.Dial("unix", smtp)
		return err == nil && conn.Close() == nil
	})
	return m
}

// Await returns every mail, oldest first, once there are at least this many.
func (m *Mailpit) Await(count int) []Mail {
	m.t.Helper()
	var mails []Mail
	Eventually(m.t, "mail to arrive", func() bool {
		mails = Decode[struct{ Messages []Mail }](m.t, m.api.Get("/api/v1/messages"), http.StatusOK).Messages
		return len(mails) >= count
	})
	slices.Reverse(mails)
	for i, summary := range mails {
		mails[i] = Decode[Mail](m.t, m.api.Get("/api/v1/message/"+summary.ID), http.StatusOK)
		mails[i].Source = string(m.api.Get("/api/v1/message/"+summary.ID+"/raw").Expect(m.t, http.StatusOK).Body)
	}
	return mails
}
