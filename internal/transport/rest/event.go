package rest

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// Proxies close connections that stay silent.
const keepAliveEvery = 15 * time.Second

// ListEvents returns one page, or streams.
func (a *API) ListEvents(w http.ResponseWriter, r *http.Request, params oapi.ListEventsParams) {
	after := params.After
	if params.LastEventID != nil {
		after = *params.LastEventID
	}
	limit, err := parseEventPage(after, params.Limit)
	switch {
	case err != nil:
		Fail(w, r, err)
	case strings.Contains(r.Header.Get("Accept"), "text/event-stream"):
		a.streamEvents(w, r, after)
	default:
		events, more, err := a.service.Events.List(r.Context(), callerOf(r), after, limit)
		reply(w, r, http.StatusOK, viewEventPage(events, after, more), err)
	}
}

// streamEvents trades the call's slot for a place among the streams.
func (a *API) streamEvents(w http.ResponseWriter, r *http.Request, after int64) {
	place, err := a.admission.Stream(limit.KeyOf(callerOf(r)))
	if err != nil {
		Fail(w, r, err)
		return
	}
	defer place.Release()
	stateOf(r).Slot.End()
	stream := eventStream{w: a.patient(w)}
	// Once the stream has begun it can only end, and the client reconnects from its last id.
	if err := a.service.Events.Follow(r.Context(), callerOf(r), after, stream.send); err != nil && stream.lastWrite.IsZero() {
		Fail(w, r, err)
	}
}

// ListApprovalEvents returns one page of an approval's timeline.
func (a *API) ListApprovalEvents(w http.ResponseWriter, r *http.Request, id string, params oapi.ListApprovalEventsParams) {
	limit, err := parseEventPage(params.After, params.Limit)
	if err != nil {
		Fail(w, r, err)
		return
	}
	events, more, err := a.service.Events.Timeline(r.Context(), callerOf(r), id, params.After, limit)
	reply(w, r, http.StatusOK, viewEventPage(events, params.After, more), err)
}

func parseEventPage(after int64, limit *int) (int, error) {
	if after < 0 {
		return 0, problem.New(problem.InvalidParameter, "after and Last-Event-ID must be an event's seq, or 0 for the beginning")
	}
	return parseLimit(limit)
}

func viewEventPage(events []audit.Event, after int64, more bool) oapi.EventPage {
	if len(events) > 0 {
		after = events[len(events)-1].Seq
	}
	return oapi.EventPage{Items: convertAll(events, viewEvent), NextAfter: after, HasMore: more}
}

type eventStream struct {
	w         httplimit.StreamWriter
	lastWrite time.Time
}

func (s *eventStream) send(events []audit.Event) error {
	var frames []byte
	for _, event := range events {
		data, err := rawjson.Marshal(viewEvent(event))
		if err != nil {
			return err
		}
		frames = fmt.Appendf(frames, "id: %d\nevent: %s\ndata: %s\n\n", event.Seq, event.Type, data)
	}
	if frames == nil {
		if time.Since(s.lastWrite) < keepAliveEvery {
			return nil
		}
		frames = []byte(": keep-alive\n\n")
	}
	if s.lastWrite.IsZero() {
		s.w.Header().Set("Content-Type", "text/event-stream")
		s.w.Header().Set("X-Accel-Buffering", "no") // nginx would hold events back.
	}
	s.lastWrite = time.Now()

	if _, err := s.w.Write(frames); err != nil {
		return err
	}
	return http.NewResponseController(s.w.ResponseWriter).Flush()
}

func viewEvent(event audit.Event) oapi.Event {
	view := oapi.Event{
		Seq: event.Seq, Type: event.Type, Timestamp: event.OccurredAt.UTC(), Workspace: event.Workspace,
		Actor: event.Actor.Name, Entrance: string(event.Actor.Entrance), Subject: event.Subject,
		Details: oapi.RawObject(event.Details), ContentHash: hex.EncodeToString(event.ContentHash),
		PrevHash: hex.EncodeToString(event.PrevHash), Hash: hex.EncodeToString(event.Hash), Count: event.Count,
	}
	if strings.HasPrefix(event.Type, "approval.") {
		view.ApprovalID = event.Subject
	}
	return view
}
