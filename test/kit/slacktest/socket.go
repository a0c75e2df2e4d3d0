package slacktest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/gorilla/websocket"
)

const (
	maxConnections = 10
	pingEvery      = 5 * time.Second
)

// socket is written to only under the stand-in's lock.
type socket = websocket.Conn

func (s *Slack) serveSocket(w http.ResponseWriter, r *http.Request) {
	var admitted bool
	s.change(func() {
		ticket := r.URL.Query().Get("ticket")
		admitted = s.tickets[ticket] && len(s.sockets) < maxConnections
		delete(s.tickets, ticket)
	})
	if !admitted {
		http.Error(w, "the ticket is spent, or there are too many connections", http.StatusForbidden)
		return
	}
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	s.change(func() {
		s.sockets = append(s.sockets, conn)
		s.record.Hellos++
		_ = conn.WriteJSON(object{"type": "hello", "num_connections": len(s.sockets)})
	})
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	go ping(ctx, conn)
	s.readAcks(conn)
	s.change(func() { s.sockets = slices.DeleteFunc(s.sockets, func(other *socket) bool { return other == conn }) })
	_ = conn.Close()
}

func ping(ctx context.Context, conn *socket) {
	for conn.WriteControl(websocket.PingMessage, nil, time.Time{}) == nil {
		select {
		case <-time.After(pingEvery):
		case <-ctx.Done():
			return
		}
	}
}

func (s *Slack) readAcks(conn *socket) {
	for {
		var ack struct {
			EnvelopeID string `json:"envelope_id"`
		}
		if conn.ReadJSON(&ack) != nil {
			return
		}
		s.change(func() {
			if waiting := s.acks[ack.EnvelopeID]; waiting != nil {
				close(waiting)
				delete(s.acks, ack.EnvelopeID)
			}
		})
	}
}

// deliverBySocket uses the connections in turn, since Slack may use any.
func (s *Slack) deliverBySocket(ctx context.Context, p Payload) error {
	err, acknowledged := errors.New("the app is not connected"), make(chan struct{})
	s.change(func() {
		if len(s.sockets) == 0 {
			return
		}
		conn, id := s.sockets[0], s.newID()
		s.sockets, s.acks[id] = append(s.sockets[1:], conn), acknowledged
		err = conn.WriteJSON(object{"type": "interactive", "envelope_id": id, "payload": p.JSON, "accepts_response_payload": false})
	})
	if err != nil {
		return err
	}
	select {
	case <-acknowledged:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("no acknowledgement: %w", ctx.Err())
	}
}

// Refresh asks the app to replace its connections, as Slack does every few hours.
func (s *Slack) Refresh() {
	s.change(func() {
		for _, conn := range s.sockets {
			_ = conn.WriteJSON(object{"type": "disconnect", "reason": "refresh_requested"})
		}
		s.sockets = nil
	})
}

// DropConnections cuts them with no warning.
func (s *Slack) DropConnections() {
	s.change(func() {
		for _, conn := range s.sockets {
			_ = conn.Close()
		}
		s.sockets = nil
	})
}
