package approvald

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"syscall"
	"time"
)

// maxReplyBytes is far above the largest page, and stops a wrong URL from filling memory.
const maxReplyBytes = 256 << 20

const jsonMediaType = "application/json"

// A sender makes one attempt at a call.
type sender func(context.Context) (*http.Response, error)

// operation is one API call, in a form that can be repeated.
type operation struct {
	send sender
	// read takes a reply that reports success, and is false for any other.
	read func(status int, body []byte) bool
	// parkedFor is how long the server may hold the request. Such a call outlasts the retry window.
	parkedFor time.Duration
	// worksFor is how long the server may need for the work, where that is more than a usual call's.
	worksFor time.Duration
	// once means that a repeat would act again, so only an attempt that surely did nothing is repeated.
	once bool
}

// fetch makes a call and returns its JSON reply. valid tells approvald's reply from another service's.
func fetch[Reply any](ctx context.Context, c *Client, op operation, valid func(*Reply) bool) (*Reply, error) {
	var reply *Reply
	op.read = func(status int, body []byte) bool {
		reply = new(Reply)
		return status/100 == 2 && json.Unmarshal(body, reply) == nil && valid(reply)
	}
	if err := c.call(ctx, op); err != nil {
		return nil, err
	}
	return reply, nil
}

// callFor is fetch for a call that is safe to repeat, and that the server does not park.
func callFor[Reply any](ctx context.Context, c *Client, send sender, valid func(*Reply) bool) (*Reply, error) {
	return fetch(ctx, c, operation{send: send}, valid)
}

// jsonSender is the shape of the generated methods that take only a body.
type jsonSender func(ctx context.Context, contentType string, body []byte) (*http.Response, error)

// withJSON encodes the request once, so that every attempt sends the same bytes.
func withJSON(send jsonSender, request any) (sender, error) {
	body, err := encode(request)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (*http.Response, error) { return send(ctx, jsonMediaType, body) }, nil
}

// sendFor is callFor with a JSON body.
func sendFor[Reply any](ctx context.Context, c *Client, send jsonSender, request any, valid func(*Reply) bool) (*Reply, error) {
	attempt, err := withJSON(send, request)
	if err != nil {
		return nil, err
	}
	return callFor(ctx, c, attempt, valid)
}

// remove deletes what has this id.
func (c *Client) remove(ctx context.Context, send func(context.Context, string) (*http.Response, error), id string) error {
	if err := checkID(id); err != nil {
		return err
	}
	attempts := 0
	err := c.call(ctx, operation{
		send: func(ctx context.Context) (*http.Response, error) {
			attempts++
			return send(ctx, id)
		},
		read: func(status int, _ []byte) bool { return status == http.StatusNoContent },
	})
	if attempts > 1 && HasCode(err, "not_found") { // An attempt whose reply was lost has deleted it.
		return nil
	}
	return err
}

func (c *Client) attempt(ctx context.Context, op operation) error {
	ctx, cancel := context.WithTimeout(ctx, c.requestTimeout+op.parkedFor+op.worksFor)
	defer cancel()
	response, err := op.send(ctx)
	if err != nil {
		return c.connectionError(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return c.connectionError(err)
	}
	if !op.read(response.StatusCode, body) {
		return c.replyError(response, body)
	}
	return nil
}

func (c *Client) connectionError(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // Its text repeats the whole request URL.
	}
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return fmt.Errorf("nothing is listening at %s, so start approvald or check the URL: %w", c.url, err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("%s does not speak TLS, so its URL should begin with http://: %w", c.url, err)
	case errors.Is(err, context.DeadlineExceeded):
		// Not wrapped, so that callers can tell their own deadline from an attempt's.
		return fmt.Errorf("%s did not answer in time", c.url)
	}
	return fmt.Errorf("no reply from %s: %w", c.url, err)
}

// encode leaves out json.Marshal's HTML escapes, which would respell raw arguments.
func encode(body any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		return nil, fmt.Errorf("the request cannot be written as JSON: %w", err)
	}
	return out.Bytes(), nil
}
