package upstream

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	// maxRounds stops a server that never has enough input.
	maxRounds = 100
	// roundPause is for a server that asks for nothing but to be called again.
	roundPause = 100 * time.Millisecond
)

var errTooManyRounds = fmt.Errorf("it asked for input more than %d times", maxRounds)

// Request is a client's request to a server.
type Request struct {
	Method string
	Params rawjson.Value
	Client protocol.Client
	// Listener, if any, gets the progress, logs and questions that the request brings about.
	Listener Listener
	// Schema is the input schema of the tool that is called.
	Schema rawjson.Value
	// Private means that the result is yet to be reviewed, so that nothing but roots may pass meanwhile.
	Private bool
	// PassRounds returns a stateless server's request for input as it is, and does not ask the listener.
	PassRounds bool
	// Task is a task's params, if the server may make one. Do then follows it to its result, and
	// tells OnTask of each state.
	Task   rawjson.Value
	OnTask func(state rawjson.Value)
}

// openRequest is a request that the server has yet to answer. It has a progress token of its own,
// since those of two clients could collide.
type openRequest struct {
	*Request
	token  string
	taskID string
}

// Do is Conn.Do on whichever connection the link has. It sends again what is safe to repeat,
// since it often takes a request to learn that a server has restarted.
func (l *Link) Do(ctx context.Context, request Request) (result rawjson.Value, err error) {
	for range 2 {
		var conn *Conn
		if conn, err = l.Acquire(ctx); err != nil {
			return nil, err
		}
		result, err = conn.Do(ctx, request)
		conn.Release()
		if err == nil || protocol.IsRefusal(err) {
			return result, err
		}
		if conn.usable() || request.Method == "tools/call" && !errors.Is(err, errNoSession) {
			break
		}
	}
	return nil, fmt.Errorf("the upstream %q gave no answer to %s: %w", l.Name, request.Method, err)
}

func (c *Conn) usable() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.retired && c.life.Err() == nil
}

// Do returns the result as the server spelt it. After an error that is not a *protocol.Error, what
// the server did is unknown. If ctx ends first, the server is told to cancel.
func (c *Conn) Do(ctx context.Context, request Request) (rawjson.Value, error) {
	if request.Method != Tools.Method() { // The gate lists tools before its client can be asked for roots.
		if err := c.Settled(ctx); err != nil {
			return nil, err
		}
	}
	open := &openRequest{Request: &request, token: rand.Text()}
	if request.Params.Get("_meta", "progressToken") != nil {
		request.Params = protocol.SetMeta(request.Params, "progressToken", open.token)
	}
	c.mu.Lock()
	c.requests = append(c.requests, open)
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.requests = slices.DeleteFunc(c.requests, func(other *openRequest) bool { return other == open })
	}()
	if c.stateless() {
		return c.inRounds(ctx, open)
	}
	if open.Task == nil {
		return c.call(ctx, open.Method, open.Params)
	}
	result, err := c.call(ctx, open.Method, protocol.Set(open.Params, "task", open.Task))
	if task := result.Get("task"); task.Get("taskId") != nil {
		return c.awaitTask(ctx, open, task)
	}
	return result, err
}

// inRounds gives a stateless server the input that it asks for, until it has a result.
func (c *Conn) inRounds(ctx context.Context, open *openRequest) (rawjson.Value, error) {
	client := c.describe(open.Request)
	params := withClient(open.Params, client)
	for range maxRounds {
		result, err := c.callWith(ctx, c.write, open.Method, params, open.Schema)
		switch kind := protocol.Text(result, "resultType"); {
		case kind == "" || kind == "complete" || kind == "input_required" && open.PassRounds:
			return result, err
		case kind == "task" && open.Task != nil:
			return c.pollTask(ctx, open, client, result)
		case kind != "input_required":
			return nil, errors.New("it answered with a kind of result that was not asked for")
		}
		responses, err := open.askForInput(ctx, result.Get("inputRequests"))
		if err != nil {
			return nil, err
		}
		params = protocol.Set(protocol.Without(params, "inputResponses", "requestState"),
			"inputResponses", responses, "requestState", result.Get("requestState"))
	}
	return nil, errTooManyRounds
}

func (open *openRequest) askForInput(ctx context.Context, requests rawjson.Value) (rawjson.Value, error) {
	if len(requests) <= len(protocol.Empty) || requests.Kind() != rawjson.Object {
		return nil, pause(ctx, roundPause)
	}
	for _, request := range requests.Members() {
		if method := protocol.Text(request, "method"); open.Listener == nil || !slices.Contains(questions, method) || open.Private && method != listRoots {
			return nil, errors.New("it asked for input that the gate does not pass on")
		}
	}
	responses, err := open.Listener.Ask(ctx, requests)
	if err != nil {
		// Not wrapped, or the client's error would read as the server's answer.
		return nil, fmt.Errorf("it asked for input, and got none: %v", err) //nolint:errorlint
	}
	return responses, nil
}

// describe says what a stateless server may count on for one request.
func (c *Conn) describe(request *Request) protocol.Client {
	client := request.Client
	link := c.link.Load()
	if !client.Stateless() {
		client.LogLevel = link.level()
		client.Capabilities = protocol.Without(client.Capabilities, "tasks")
	}
	if request.Private {
		client.Capabilities = protocol.Without(client.Capabilities, "sampling", "elicitation")
	}
	if extensions := client.Capabilities.Get("extensions"); request.Task != nil {
		client.Capabilities = protocol.Set(client.Capabilities, "extensions", protocol.Set(extensions, protocol.TasksExtension, protocol.Empty))
	} else if extensions.Get(protocol.TasksExtension) != nil {
		client.Capabilities = protocol.Set(client.Capabilities, "extensions", protocol.Without(extensions, protocol.TasksExtension))
	}
	return client
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
