//go:build e2e

package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
)

// Object is a JSON object in a request.
type Object = map[string]any

// A Client calls one replica with one key.
type Client struct {
	t    testing.TB
	http *http.Client
	url  string
	key  string
}

// NewClient makes a client for the server at url. An empty key sends no credential.
func NewClient(t testing.TB, url, key string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 256}
	t.Cleanup(transport.CloseIdleConnections)
	return &Client{t: t, http: &http.Client{Transport: transport}, url: url, key: key}
}

// A Reply is a whole response, or the error that took its place.
type Reply struct {
	Call   string
	Err    error
	Status int
	Header http.Header
	Body   []byte
}

func (r Reply) String() string {
	if r.Err != nil {
		return fmt.Sprintf("%s: %v", r.Call, r.Err)
	}
	return fmt.Sprintf("%s: %d %s", r.Call, r.Status, bytes.TrimSpace(r.Body))
}

// Code is the code of a problem, and empty for any other reply.
func (r Reply) Code() string {
	var problem struct{ Code string }
	_ = json.Unmarshal(r.Body, &problem) // what is not JSON has no code
	return problem.Code
}

// Expect fails the test unless the reply has this status.
func (r Reply) Expect(t testing.TB, status int) Reply {
	t.Helper()
	if r.Err != nil || r.Status != status {
		t.Fatalf("%s; want status %d", r, status)
	}
	return r
}

// Decode reads the JSON of a reply that must have this status.
func Decode[T any](t testing.TB, reply Reply, status int) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(reply.Expect(t, status).Body, &value); err != nil {
		t.Fatalf("%s: %v", reply, err)
	}
	return value
}

// Get is Call with GET.
func (c *Client) Get(path string) Reply { return c.Call(http.MethodGet, path, nil) }

// Post is Call with POST.
func (c *Client) Post(path string, body any) Reply { return c.Call(http.MethodPost, path, body) }

// Call sends body, unless nil, as JSON. It never fails the test, so any goroutine may use it.
func (c *Client) Call(method, path string, body any) Reply {
	ctx, cancel := context.WithTimeout(c.t.Context(), Patience)
	defer cancel()
	reply := Reply{Call: method + " " + path}
	response, err := c.send(ctx, method, path, body, http.Header{})
	if err != nil {
		reply.Err = err
		return reply
	}
	defer func() { _ = response.Body.Close() }()
	reply.Status, reply.Header = response.StatusCode, response.Header
	reply.Body, reply.Err = io.ReadAll(response.Body)
	return reply
}

func (c *Client) send(ctx context.Context, method, path string, body any, header http.Header) (*http.Response, error) {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return nil, err
		}
		header.Set("Content-Type", "application/json")
	}
	if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, &encoded)
	if err != nil {
		return nil, err
	}
	request.Header = header
	return c.http.Do(request)
}
