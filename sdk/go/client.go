// Package approvald is the Go client of approvald, the approval service for AI agents.
//
// [Guard] and [GuardTools] wrap functions so that they run only once approved. To do the same by
// hand, an agent calls [Client.Create], [Client.Wait] and [Client.Claim], acts only on what the claim
// returns, and then calls [Client.Report]. A reviewer calls [Client.List] and [Client.Decide], and
// a tool server [Client.Redeem] or [VerifyReceipt]. Arguments are raw JSON throughout, so big
// integers, key order and 1.0 survive.
//
// A call is repeated while the service is unreachable or answers 408, 429 or 5xx, except for
// "too_many_repeats". That is safe for all but [Client.CreateChannel] and [Client.TestChannel], which
// stop at [ErrUnconfirmed]. A reply that reports a failure is an [*Error].
package approvald

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// DefaultURL is where `approvald serve` listens unless told otherwise.
const DefaultURL = "http://127.0.0.1:8080"

// Client calls one approvald with one key. It is safe for concurrent use.
type Client struct {
	api            *oapi.Client
	url            string
	http           http.Client
	requestTimeout time.Duration
	retryWindow    time.Duration
	onRetry        func(error)
}

// Option changes a Client's defaults.
type Option func(*Client)

// WithHTTPClient sends requests through a copy of client, for a private CA or tracing. Redirects
// are still not followed. Its Timeout, if it has one, must outlast a long poll of 30 seconds.
func WithHTTPClient(client *http.Client) Option {
	return func(c *Client) { c.http = *client }
}

// WithRequestTimeout limits each attempt, on top of the time that a long poll asks for. The
// default is 30 seconds.
func WithRequestTimeout(timeout time.Duration) Option {
	return func(c *Client) { c.requestTimeout = timeout }
}

// WithRetryWindow sets how long after its first failure a call keeps trying. The default is 30
// seconds, and zero means one attempt. Wait ignores it, and tries until its context ends.
func WithRetryWindow(window time.Duration) Option {
	return func(c *Client) { c.retryWindow = window }
}

// WithOnRetry reports each failure that is about to be retried.
func WithOnRetry(report func(error)) Option {
	return func(c *Client) { c.onRetry = report }
}

// New makes a client without contacting the service. The URL may have a path prefix. Without a
// scheme it is https, unless the host is local or private.
func New(url, key string, options ...Option) (*Client, error) {
	url, err := normalizeURL(url)
	if err != nil {
		return nil, err
	}
	if key, err = normalizeKey(key); err != nil {
		return nil, err
	}
	return newClient(url, key, options), nil
}

// newClient takes an empty key for the routes that need none.
func newClient(url, key string, options []Option) *Client {
	c := &Client{url: url, requestTimeout: 30 * time.Second, retryWindow: 30 * time.Second}
	for _, option := range options {
		option(c)
	}
	// A redirect could carry the key elsewhere, or turn a POST into a GET that looks like success.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c.api = &oapi.Client{URL: url, Key: func() string { return key }, HTTP: &c.http}
	return c
}

// FromEnv is New with APPROVALD_URL, or else DefaultURL, and APPROVALD_KEY.
func FromEnv(options ...Option) (*Client, error) {
	key := os.Getenv("APPROVALD_KEY")
	if key == "" {
		return nil, errors.New("APPROVALD_KEY is not set")
	}
	return New(cmp.Or(os.Getenv("APPROVALD_URL"), DefaultURL), key, options...)
}

// Me returns the principal that the key belongs to.
func (c *Client) Me(ctx context.Context) (*Principal, error) {
	return callFor(ctx, c, c.api.GetMe, func(me *Principal) bool { return me.Role != "" && me.Workspace != "" })
}
