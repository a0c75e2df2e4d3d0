package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	// Cancelled is the notification that withdraws a request.
	Cancelled     = "notifications/cancelled"
	cancelTimeout = 5 * time.Second
)

var (
	errWithdrawn = errors.New("the request was cancelled")
	// The parser's own words could quote a result that is yet to be reviewed.
	errUnreadable = errors.New("its answer is not JSON-RPC with an object in UTF-8, has a key twice, or nests too deeply")
)

// Write sends one message.
type Write func(context.Context, jsonrpc.Message) error

// Peer keeps track of the requests that are open on one connection, in both directions.
type Peer struct {
	mu      sync.Mutex
	lastID  float64
	awaited map[jsonrpc.ID]chan *jsonrpc.Response
	inHand  map[jsonrpc.ID]context.CancelCauseFunc
}

// Notification makes a message that gets no answer.
func Notification(method string, params rawjson.Value) *jsonrpc.Request {
	return &jsonrpc.Request{Method: method, Params: json.RawMessage(params)}
}

// Call makes one request, and never repeats it. If ctx ends first, the peer is told to cancel.
func (p *Peer) Call(ctx context.Context, write Write, method string, params rawjson.Value) (rawjson.Value, error) {
	request := Notification(method, params)
	replied := make(chan *jsonrpc.Response, 1)
	p.mu.Lock()
	p.lastID++
	request.ID, _ = jsonrpc.MakeID(p.lastID) // A number is always an id.
	if p.awaited == nil {
		p.awaited = map[jsonrpc.ID]chan *jsonrpc.Response{}
	}
	p.awaited[request.ID] = replied
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.awaited, request.ID)
	}()
	if err := write(ctx, request); err != nil && ctx.Err() == nil {
		return nil, err
	}
	select {
	case response := <-replied:
		return readResponse(response)
	case <-ctx.Done():
	}
	if len(replied) > 0 { // A server may answer and exit at once.
		return readResponse(<-replied)
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
		defer cancel()
		_ = write(ctx, Notification(Cancelled, Object("requestId", request.ID.Raw()))) // Nothing depends on it.
	}()
	return nil, context.Cause(ctx)
}

func readResponse(response *jsonrpc.Response) (rawjson.Value, error) {
	if reply, ok := response.Error.(*jsonrpc.Error); ok { //nolint:errorlint // A wrapped one is the transport's.
		return nil, (*Error)(reply)
	}
	if response.Error != nil {
		return nil, response.Error
	}
	result, err := rawjson.Parse(response.Result)
	if err != nil || result.Kind() != rawjson.Object {
		return nil, errUnreadable
	}
	return result, nil
}

// Receive takes responses and cancellations. It returns any other message, for its caller to handle.
func (p *Peer) Receive(message jsonrpc.Message) *jsonrpc.Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Response:
		id := message.ID
		if text, ok := id.Raw().(string); ok { // Some servers give a number back as a string.
			number, _ := strconv.ParseFloat(text, 64)
			id, _ = jsonrpc.MakeID(number)
		}
		if replied := p.awaited[id]; replied != nil {
			delete(p.awaited, id)
			replied <- message
		}
	case *jsonrpc.Request:
		if message.Method != Cancelled {
			return message
		}
		var params struct{ RequestID any }
		_ = json.Unmarshal(message.Params, &params) // One that names no request cancels none.
		if id, err := jsonrpc.MakeID(params.RequestID); err == nil && p.inHand[id] != nil {
			p.inHand[id](errWithdrawn)
		}
	}
	return nil
}

// Accept takes a request in hand. Its context ends if the peer cancels it, and respond then returns nil.
func (p *Peer) Accept(ctx context.Context, id jsonrpc.ID) (_ context.Context, respond func(rawjson.Value, error) *jsonrpc.Response) {
	ctx, cancel := context.WithCancelCause(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.inHand == nil {
		p.inHand = map[jsonrpc.ID]context.CancelCauseFunc{}
	}
	p.inHand[id] = cancel
	return ctx, func(result rawjson.Value, err error) *jsonrpc.Response {
		p.mu.Lock()
		defer p.mu.Unlock()
		defer cancel(nil)
		delete(p.inHand, id)
		switch {
		case errors.Is(context.Cause(ctx), errWithdrawn):
			return nil
		case err != nil:
			return &jsonrpc.Response{ID: id, Error: WireError(err)}
		}
		return &jsonrpc.Response{ID: id, Result: json.RawMessage(result)}
	}
}

// WireError gives any failure a JSON-RPC code.
func WireError(err error) *jsonrpc.Error {
	if reply, ok := errors.AsType[*Error](err); ok {
		return (*jsonrpc.Error)(reply)
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
}

// Params reads a message's params, which may be left out.
func Params(request *jsonrpc.Request) (rawjson.Value, error) {
	if len(request.Params) == 0 || string(request.Params) == "null" {
		return Empty, nil
	}
	params, err := rawjson.Parse(request.Params)
	if err == nil && params.Kind() != rawjson.Object {
		return nil, errors.New("params must be an object")
	}
	return params, err
}
