package front

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/platform/problem"
)

type arrivalKey struct{}

// Arrive notes the time, for a request that will not be served at once.
func Arrive(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), arrivalKey{}, time.Now()))
}

func arrivalOf(r *http.Request) time.Time {
	arrived, _ := r.Context().Value(arrivalKey{}).(time.Time)
	return cmp.Or(arrived, time.Now())
}

// ServeStreamable serves streamable HTTP, with a session or stateless.
func (all *Sessions) ServeStreamable(w http.ResponseWriter, r *http.Request) {
	id := r.Header.Get(protocol.HeaderSession)
	revision := r.Header.Get(protocol.HeaderRevision)
	session := all.find(id)
	switch {
	case !slices.Contains([]string{http.MethodPost, http.MethodGet, http.MethodDelete}, r.Method), id == "" && r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "Without a session there is only POST.", http.StatusMethodNotAllowed)
	case r.Method == http.MethodPost && (id == "" || revision >= protocol.Stateless):
		all.postWithoutSession(w, r)
	case session == nil:
		http.Error(w, "There is no such session. Send initialize again.", http.StatusNotFound)
	case revision != "" && !slices.Contains(protocol.Handshakes, revision):
		http.Error(w, "The gate does not speak this "+protocol.HeaderRevision+".", http.StatusBadRequest)
	case r.Method == http.MethodDelete:
		all.remove(id)
		w.WriteHeader(http.StatusNoContent)
	case r.Method == http.MethodGet:
		standing, leave := session.openStream(true)
		defer leave()
		defer context.AfterFunc(session.life, standing.close)()
		newReply(w, r).beginEvents().carry(standing)
	default:
		if messages, batch, ok := readMessages(w, r); ok {
			session.post(&reply{batch: batch, w: w, r: r}, messages, nil)
		}
	}
}

func (all *Sessions) postWithoutSession(w http.ResponseWriter, r *http.Request) {
	messages, batch, ok := readMessages(w, r)
	if !ok {
		return
	}
	request, _ := messages[0].(*jsonrpc.Request)
	if request == nil || batch {
		http.Error(w, "Send initialize first, and then its "+protocol.HeaderSession+".", http.StatusBadRequest)
		return
	}
	if request.Method != "initialize" || r.Header.Get(protocol.HeaderRevision) >= protocol.Stateless {
		alone := newSession(all.open)
		defer alone.close()
		alone.post(&reply{stateless: true, w: w, r: r}, messages, r.Header)
		return
	}
	id, session := all.add()
	if session == nil {
		refuseSession(w)
		return
	}
	w.Header().Set(protocol.HeaderSession, id)
	answer := newReply(w, r)
	session.post(answer, messages, nil)
	if !answer.succeeded {
		all.remove(id)
	}
}

func refuseSession(w http.ResponseWriter) {
	http.Error(w, "This key has too many sessions open. End one first.", http.StatusTooManyRequests)
}

// post answers the requests of one POST in its reply. They are given up if the client drops that.
func (s *Session) post(answer *reply, messages []jsonrpc.Message, header http.Header) {
	if !slices.ContainsFunc(messages, isCall) {
		for _, message := range messages {
			s.receive(s.life, message, nil, nil, time.Now())
		}
		answer.w.WriteHeader(http.StatusAccepted)
		return
	}
	ctx, cancel := context.WithCancel(answer.r.Context())
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	own, leave := s.openStream(false)
	defer leave()
	var answers []func()
	for _, message := range messages {
		if work := s.receive(ctx, message, own, header, arrivalOf(answer.r)); work != nil {
			answers = append(answers, work)
		}
	}
	var left atomic.Int64
	left.Store(int64(len(answers)))
	for _, work := range answers {
		go func() {
			work()
			if left.Add(-1) == 0 {
				own.close()
			}
		}()
	}
	answer.carry(own)
}

func isCall(message jsonrpc.Message) bool {
	request, ok := message.(*jsonrpc.Request)
	return ok && request.IsCall() && request.Method != protocol.Cancelled
}

// ServeSSE serves the transport of 2024-11-05: a GET is a session, and POSTs send to it.
func (all *Sessions) ServeSSE(w http.ResponseWriter, r *http.Request) {
	switch r.Method {
	case http.MethodGet:
		id, session := all.add()
		if session == nil {
			refuseSession(w)
			return
		}
		defer all.remove(id)
		standing, leave := session.openStream(true)
		defer leave()
		defer context.AfterFunc(session.life, standing.close)()
		events := newReply(w, r).beginEvents()
		events.write("event: endpoint\ndata: " + r.URL.Path + "?sessionid=" + id + "\n\n")
		events.carry(standing)
	case http.MethodPost:
		session := all.find(r.URL.Query().Get("sessionid"))
		standing := session.firstStream()
		if standing == nil {
			http.Error(w, "There is no such session.", http.StatusNotFound)
			return
		}
		messages, _, ok := readMessages(w, r)
		if !ok {
			return
		}
		for _, message := range messages {
			if answer := session.receive(session.life, message, standing, nil, arrivalOf(r)); answer != nil {
				go answer()
			}
		}
		w.WriteHeader(http.StatusAccepted)
	default:
		w.Header().Set("Allow", "GET, POST")
		http.Error(w, "There is only GET and POST.", http.StatusMethodNotAllowed)
	}
}

// firstStream takes a nil session too.
func (s *Session) firstStream() *stream {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.streams) == 0 {
		return nil
	}
	return s.streams[0]
}

func readMessages(w http.ResponseWriter, r *http.Request) (_ []jsonrpc.Message, batch, ok bool) {
	body, err := httplimit.ReadBody(w, r)
	if refusal, refused := errors.AsType[*problem.Error](err); refused {
		http.Error(w, refusal.Error(), refusal.Code.Status())
		return nil, false, false
	}
	messages, batch, err := protocol.Decode(body)
	if err != nil {
		http.Error(w, "The body is not a JSON-RPC message: "+err.Error(), http.StatusBadRequest)
	}
	return messages, batch, err == nil
}
