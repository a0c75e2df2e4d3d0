package email

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/notify"
)

func selfSigned(t *testing.T) *tls.Certificate {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}
}

// trustPrivateCA uses httptest's certificate, which never changes: a process reads its roots only once.
func trustPrivateCA(t *testing.T) *tls.Certificate {
	t.Helper()
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	file := filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600))
	t.Setenv("SSL_CERT_FILE", file)
	return &lender.TLS.Certificates[0]
}

func TestTLS(t *testing.T) {
	trusted, untrusted := trustPrivateCA(t), selfSigned(t)
	for _, c := range []struct {
		name             string
		remote, implicit bool
		certificate      *tls.Certificate
		cause            string
	}{
		{"loopback, plain", false, false, nil, ""},
		{"loopback, STARTTLS, self-signed", false, false, untrusted, ""},
		{"loopback, implicit, self-signed", false, true, untrusted, ""},
		{"remote, plain", true, false, nil, "does not offer STARTTLS"},
		{"remote, STARTTLS, self-signed", true, false, untrusted, "could not be verified"},
		{"remote, implicit, self-signed", true, true, untrusted, "could not be verified"},
		{"remote, STARTTLS, private CA", true, false, trusted, ""},
		{"remote, implicit, private CA", true, true, trusted, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.certificate == trusted && runtime.GOOS != "linux" {
				t.Skip("this system may keep its roots elsewhere than in SSL_CERT_FILE")
			}
			server := &scripted{certificate: c.certificate, implicitTLS: c.implicit, extensions: []string{"AUTH PLAIN"}}
			startsTLS := c.certificate != nil && !c.implicit
			if startsTLS {
				server.extensions = append(server.extensions, "STARTTLS")
			}
			sender := server.start(t, "me:hunter2@")
			sender.Server.loopback = !c.remote
			result := sender.Send(t.Context(), asked("refund"))
			if c.cause != "" {
				expectFailure(t, result, notify.OfChannel, c.cause)
				if server.heard("AUTH") || server.heard("MAIL") {
					t.Error("the server was told too much")
				}
			} else if result.Failure != nil || server.heard("STARTTLS") != startsTLS {
				t.Errorf("got %+v, and STARTTLS is %v", result.Failure, server.heard("STARTTLS"))
			}
		})
	}
}

func TestImplicitTLSToAServerWithoutIt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct{ greeting, cause string }{{"220 ready", "use smtp://"}, {hang, "in time"}} {
		sender := (&scripted{script: map[string]string{"greeting": c.greeting}, onHang: func() { time.AfterFunc(10*time.Millisecond, cancel) }}).start(t, "")
		sender.Server.implicitTLS = true
		expectFailure(t, sender.Send(ctx, asked("refund")), notify.OfChannel, c.cause)
	}
}
