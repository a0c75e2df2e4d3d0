package servertest

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/expect"
)

// Client calls a Server with one key. It may be used from many goroutines.
type Client struct {
	Key   string
	KeyID string

	url  string
	http *http.Client
	t    testing.TB
}

// WithKey returns a client that sends this key, or none if it is empty.
func (s *Server) WithKey(key string) *Client {
	transport := new(http.Transport)
	s.t.Cleanup(transport.CloseIdleConnections)
	return &Client{Key: key, url: s.URL, http: &http.Client{Transport: transport, Timeout: Patience}, t: s.t}
}

// In returns the same client, reporting to a subtest.
func (c Client) In(t testing.TB) *Client {
	c.t = t
	return &c
}

// Get makes a GET request.
func (c *Client) Get(path string) *Response {
	c.t.Helper()
	return c.Do(http.MethodGet, path, "")
}

// Post makes a POST request.
func (c *Client) Post(path, body string) *Response {
	c.t.Helper()
	return c.Do(http.MethodPost, path, body)
}

// Do makes a request with these extra header names and values. A response that breaks the
// OpenAPI file, or is a 500, fails the test.
func (c *Client) Do(method, path, body string, headers ...string) *Response {
	c.t.Helper()
	result := &Response{t: c.t}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	if err == nil {
		if c.Key != "" {
			request.Header.Set("Authorization", "Bearer "+c.Key)
		}
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		err = c.send(request, result)
	}
	if err == nil {
		err = conforms(request, result)
	}
	if err != nil {
		c.t.Errorf("%s %.200s: %v", method, path, err)
	}
	return result
}

func (c *Client) send(request *http.Request, into *Response) error {
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	into.Status, into.Header = response.StatusCode, response.Header
	body, err := io.ReadAll(response.Body)
	into.Body = rawjson.Value(strings.TrimSuffix(string(body), "\n"))
	return err
}

// SDK returns a client of the Go SDK with the same key.
func (c *Client) SDK(options ...approvald.Option) *approvald.Client {
	c.t.Helper()
	return expect.Must(approvald.New(c.url, c.Key, options...))(c.t)
}

func (c Client) on(replica *Server) *Client {
	c.url = replica.URL
	return &c
}
