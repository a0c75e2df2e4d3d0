package upstream

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const listRoots = "roots/list"

// questions are what a server may ask of a client, besides how the tasks that they became are doing.
var questions = []string{listRoots, "sampling/createMessage", "elicitation/create"}

// receive handles whatever a server sends, in order, and without waiting for anybody.
func (c *Conn) receive(message jsonrpc.Message) {
	request := c.peer.Receive(message)
	if request == nil {
		return
	}
	params, err := protocol.Params(request)
	if !request.IsCall() {
		if link := c.link.Load(); link != nil && err == nil {
			c.notified(link, request.Method, params)
		}
		return
	}
	ctx, respond := c.peer.Accept(c.life, request.ID)
	var listener Listener
	if err == nil && request.Method != "ping" {
		listener, err = c.whomToAsk(request.Method, params)
	}
	var release func()
	if request.Method == listRoots && c.unsettled() != nil {
		release = c.holdCalls()
	}
	go func() {
		result := protocol.Empty
		if listener != nil {
			result, err = ask(ctx, listener, request.Method, params)
		}
		if response := respond(result, err); response != nil {
			_ = c.write(c.life, response) // The next request finds out if the connection is broken.
		}
		if release != nil {
			c.settle(release)
		}
	}()
}

func ask(ctx context.Context, listener Listener, method string, params rawjson.Value) (rawjson.Value, error) {
	responses, err := listener.Ask(ctx, protocol.Object("only", protocol.Object("method", method, "params", params)))
	return protocol.Without(responses.Get("only")), err
}

func (c *Conn) whomToAsk(method string, params rawjson.Value) (Listener, error) {
	switch link := c.link.Load(); {
	case link == nil || link.shared || link.client.Stateless(),
		!slices.Contains(questions, method) && !strings.HasPrefix(method, "tasks/"):
		return nil, protocol.MethodNotFound()
	case method == listRoots:
		return link.listener, nil
	case c.find(func(open *openRequest) bool { return open.Private }) != nil:
		return nil, errors.New("the client cannot be asked while a tool runs whose result is to be reviewed")
	default:
		c.hasAsked.Store(true)
		return c.likelyListener(link, params), nil
	}
}

// likelyListener guesses, since only a task's messages say what they belong to. On a link that is not
// shared every guess is the same caller, and only decides which of its streams carries the message.
func (c *Conn) likelyListener(link *Link, params rawjson.Value) Listener {
	task := protocol.Text(params, "_meta", protocol.MetaTask, "taskId")
	if open := c.find(func(open *openRequest) bool { return open.taskID == task && open.Listener != nil }); open != nil {
		return open.Listener
	}
	return link.listener
}

// find returns the newest open request that matches.
func (c *Conn) find(matches func(*openRequest) bool) *openRequest {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, open := range slices.Backward(c.requests) {
		if matches(open) {
			return open
		}
	}
	return nil
}

func (c *Conn) notified(link *Link, method string, params rawjson.Value) {
	switch method {
	case "notifications/progress":
		token := protocol.Text(params, "progressToken")
		if open := c.find(func(open *openRequest) bool { return open.token == token }); open != nil && open.Listener != nil && !open.Private {
			open.Listener.Notify(method, params)
		}
	case "notifications/tasks/status":
		task := protocol.Text(params, "taskId")
		if open := c.find(func(open *openRequest) bool { return open.taskID == task }); open != nil && task != "" {
			open.OnTask(params)
		}
	case "notifications/subscriptions/acknowledged":
		c.acknowledged(params.Get("_meta", protocol.MetaSubscription))
	case Tools.Changed(), Prompts.Changed(), Resources.Changed():
		link.listener.Notify(method, nil)
	case "notifications/resources/updated":
		link.listener.Notify(method, protocol.WithoutHop(params))
	case MayHaveChanged: // It is not the server's to say.
	default:
		// A log may come at any time, and tell of a result that is yet to be reviewed.
		if !link.shared && (!c.server.ReviewsResults() || method == "notifications/elicitation/complete") {
			c.likelyListener(link, params).Notify(method, params)
		}
	}
}
