package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"strings"
	"sync/atomic"
	"time"
)

// channelsOfEachType makes as many channels in all as one rule may tell.
const channelsOfEachType = 10

// listeners stand in for Slack, a mail server and a webhook receiver, and count what they are sent.
type listeners struct {
	slack, receiver          *httptest.Server
	mail                     net.Listener
	posts, mails, deliveries atomic.Int64
}

func startListeners() (l *listeners, err error) {
	l = &listeners{}
	if l.mail, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	go func() {
		for conn, err := l.mail.Accept(); err == nil; conn, err = l.mail.Accept() {
			go l.takeMail(textproto.NewConn(conn))
		}
	}()
	l.slack = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"ok":true,"channel":"C0000000","ts":"%d.0"}`, l.posts.Add(1))
	}))
	l.receiver = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		l.deliveries.Add(1)
	}))
	return l, nil
}

// takeMail ignores errors, which show as mail that never came.
func (l *listeners) takeMail(conn *textproto.Conn) {
	defer func() { _ = conn.Close() }()
	_ = conn.PrintfLine("220 ready")
	for line, err := conn.ReadLine(); err == nil && line != "QUIT"; line, err = conn.ReadLine() {
		if strings.EqualFold(line, "DATA") {
			_ = conn.PrintfLine("354 go on")
			_, _ = io.Copy(io.Discard, conn.DotReader())
			l.mails.Add(1)
		}
		_ = conn.PrintfLine("250 ok")
	}
}

func (l *listeners) close() {
	l.slack.Close()
	l.receiver.Close()
	_ = l.mail.Close()
}

func (l *listeners) settings() []string {
	return []string{
		"--slack-bot-token=xoxb-bench", "--slack-signing-secret=bench", "--slack-api-url=" + l.slack.URL,
		"--smtp-url=smtp://" + l.mail.Addr().String(), "--smtp-from=bench@example.com", "--webhook-allow-cidrs=127.0.0.1/32",
	}
}

// subscribe makes default channels and webhook endpoints, which are told of every approval.
func (l *listeners) subscribe(rig *rig, server *replica) error {
	for i := range channelsOfEachType {
		endpoint := fmt.Sprintf(`{"url":"%s/%d","events":["approval.created"]}`, l.receiver.URL, i)
		if err := rig.callAsAdmin(server, http.MethodPost, "/v1/webhooks", endpoint); err != nil {
			return err
		}
		for kind, to := range map[string]string{"slack": fmt.Sprintf("C%08d", i), "email": "ops@example.com"} {
			channel := fmt.Sprintf(`{"name":"%s-%d","type":"%[1]s","to":[%[3]q],"default":true}`, kind, i, to)
			if err := rig.callAsAdmin(server, http.MethodPost, "/v1/channels", channel); err != nil {
				return err
			}
		}
	}
	return nil
}

// await returns once each channel and endpoint has had a message.
func (l *listeners) await() error {
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if min(l.posts.Load(), l.mails.Load(), l.deliveries.Load()) >= channelsOfEachType {
			return nil
		}
	}
	return errors.New("not every channel was told")
}
