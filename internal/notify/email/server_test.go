package email

import (
	"strings"
	"testing"
)

func TestParseServer(t *testing.T) {
	for text, want := range map[string]Server{
		"smtp://mail.example.com":                        {host: "mail.example.com", port: "587"},
		"SMTPS://mail.example.com/":                      {host: "mail.example.com", port: "465", implicitTLS: true},
		"smtp://localhost":                               {host: "localhost", port: "25", loopback: true},
		"smtp://[::1]:1025":                              {host: "::1", port: "1025", loopback: true},
		"smtp://me@example.com:a%2Fb@c@mail.example.com": {host: "mail.example.com", port: "587", user: "me@example.com", password: "a/b@c"},
	} {
		if got, err := ParseServer(text); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestABadURLIsRefusedAndNeverQuoted(t *testing.T) {
	for _, text := range []string{
		"hunter2", "me:hunter2@mail.example.com", "https://me:hunter2@mail.example.com", "smtp://me:hunter2@", "smtp://me:hunter2",
		"smtp://me:hunter2/x@mail.example.com", "smtp://me:25/hunter2@mail.example.com", "smtp://me:25#hunter2@mail.example.com",
		"smtp://me:hunter2%@mail.example.com", "smtp://hunter2@mail.example.com", "smtp://:hunter2@mail.example.com",
		"smtp://me:hunter2@mail.example.com:0", "smtp://me:hunter2@mail.example.com:65536", "smtp://me:hunter2@mail.example.com?tls=off",
	} {
		if _, err := ParseServer(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestOnlyLoopbackIsSparedTLS(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost": true, "LocalHost": true, "127.0.0.1": true, "127.8.9.10": true, "::1": true, "::ffff:127.0.0.1": true,
		"mail.example.com": false, "localhost.example.com": false, "127.0.0.1.example.com": false, "mail.localhost": false,
		"mailpit": false, "10.0.0.1": false, "0.0.0.0": false, "::": false, "2130706433": false, "": false,
	} {
		if isLoopback(host) != want {
			t.Errorf("isLoopback(%q) is not %v", host, want)
		}
	}
}
