// Package oapi holds the types and the routes that package approvald uses, generated from
// api/openapi.yaml. Programs should import package approvald, which has timeouts and retries, and
// whose types are made from these. To call another operation, add it to codegen.yaml.
package oapi

//go:generate go tool -modfile=../../../tools/go.mod oapi-codegen -config codegen.yaml ../../../api/openapi.yaml

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// Client sends each request once, and returns the reply unread.
type Client struct {
	// URL has no slash at its end.
	URL string
	// Key is a function, so that printing a client cannot show it. It returns "" for the routes that need none.
	Key  func() string
	HTTP *http.Client
}

type request struct {
	method      string
	path        string
	query       []string
	contentType string
	body        []byte
}

func (r *request) setPath(name, value string) {
	r.path = strings.Replace(r.path, "{"+name+"}", url.PathEscape(value), 1)
}

func addIfSet[T any](r *request, name string, value *T) {
	if value != nil {
		r.query = append(r.query, name+"="+url.QueryEscape(fmt.Sprint(*value)))
	}
}

func addUnlessZero[T comparable](r *request, name string, values ...T) {
	var zero T
	for _, value := range values {
		if value != zero {
			addIfSet(r, name, &value)
		}
	}
}

func (c *Client) send(ctx context.Context, r request) (*http.Response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, c.URL+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	outgoing.URL.RawQuery = strings.Join(r.query, "&")
	outgoing.Header.Set("Accept", "application/json, application/jsonl, application/problem+json")
	outgoing.Header.Set("User-Agent", "approvald-go")
	if r.contentType != "" {
		outgoing.Header.Set("Content-Type", r.contentType)
	}
	if key := c.Key(); key != "" {
		outgoing.Header.Set("Authorization", "Bearer "+key)
	}
	return c.HTTP.Do(outgoing)
}
