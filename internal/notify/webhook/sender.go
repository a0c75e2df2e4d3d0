package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// InFlightPerEndpoint is how many attempts one replica makes to one endpoint at a time.
const InFlightPerEndpoint = 16

const maxResponseBytes = 64 << 10

// Message is one signed POST.
type Message struct {
	ID      string
	URL     string
	Body    []byte
	Secrets []string
}

// Sender posts messages through a Guard. It follows no redirect and uses no proxy, since either
// would take the request to an address that the guard has not judged.
type Sender struct {
	transport *http.Transport
}

// NewSender makes a Sender.
func NewSender(guard *Guard) *Sender {
	return &Sender{&http.Transport{
		DialContext:            (&net.Dialer{Timeout: AttemptTimeout, Control: guard.control}).DialContext,
		TLSHandshakeTimeout:    AttemptTimeout,
		MaxIdleConnsPerHost:    InFlightPerEndpoint,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: maxResponseBytes,
		DisableCompression:     true,
		ForceAttemptHTTP2:      true,
	}}
}

// Close drops idle connections.
func (s *Sender) Close() { s.transport.CloseIdleConnections() }

// Send makes one attempt.
func (s *Sender) Send(ctx context.Context, message Message) Attempt {
	ctx, cancel := context.WithTimeout(ctx, AttemptTimeout)
	defer cancel()
	started := time.Now()
	attempt, err := s.post(ctx, message, started)
	if err != nil {
		attempt.Error = describe(err)
	}
	attempt.StartedAt = started.UTC()
	attempt.DurationMS = time.Since(started).Milliseconds()
	return attempt
}

func (s *Sender) post(ctx context.Context, message Message, now time.Time) (Attempt, error) {
	signatures, err := sign(message, now)
	if err != nil {
		return Attempt{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, message.URL, bytes.NewReader(message.Body))
	if err != nil {
		return Attempt{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "approvald")
	request.Header.Set(standardwebhooks.HeaderWebhookID, message.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signatures)

	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return Attempt{}, err
	}
	// Reading to the end lets the connection be used again. The status is the answer either way.
	// After a 101 the body is the bare connection, which no deadline would interrupt.
	if response.StatusCode != http.StatusSwitchingProtocols {
		_, _ = io.CopyN(io.Discard, response.Body, maxResponseBytes)
	}
	_ = response.Body.Close()
	return Attempt{ResponseStatus: response.StatusCode, RetryAfter: retryAfter(response.Header.Get("Retry-After"))}, nil
}

func sign(message Message, now time.Time) (string, error) {
	signatures := make([]string, len(message.Secrets))
	for i, secret := range message.Secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return "", err
		}
		if signatures[i], err = signer.Sign(message.ID, now, message.Body); err != nil {
			return "", err
		}
	}
	return strings.Join(signatures, " "), nil
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	return 0
}

// describe words a failure for the delivery log. Only errors that are known not to quote the URL
// or the receiver's bytes are passed on.
func describe(err error) string {
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		return refused.Error()
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return "no response within " + AttemptTimeout.String()
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Error()
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return strings.ToValidUTF8(strings.ReplaceAll(certificate.Error(), "\x00", ""), "")
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "the receiver does not speak TLS; should its URL begin with http:// instead?"
	}
	return "the receiver closed the connection, or did not answer in HTTP"
}
