package longpoll_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/approvald/approvald/internal/transport/longpoll"
)

const patience = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// site parks /wait until it is told what to answer, and answers anything else with its path.
type site struct {
	t       *testing.T
	lot     *longpoll.Lot
	server  *http.Server
	parked  chan struct{}
	answers chan string
	hungUp  chan struct{}

	takenOut atomic.Int32
}

func startSite(t *testing.T, idle time.Duration, mayStay int) *site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &site{t: t, parked: make(chan struct{}, 1), answers: make(chan string), hungUp: make(chan struct{})}
	s.lot = longpoll.NewLot(listener.Addr(), longpoll.Timeouts{Write: patience, Idle: idle}, mayStay)
	s.server = &http.Server{Handler: s, ConnState: func(_ net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			s.takenOut.Add(1)
		}
	}}
	go func() { _ = s.server.Serve(listener) }()
	go func() { _ = s.server.Serve(s.lot) }()
	t.Cleanup(func() { _ = s.server.Close() })
	return s
}

func inBothPlaces(t *testing.T, test func(*site)) {
	t.Run("taken out", func(t *testing.T) { test(startSite(t, patience, 0)) })
	t.Run("in its handler", func(t *testing.T) { test(startSite(t, patience, 1)) })
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/wait" {
		_, _ = io.WriteString(w, r.URL.Path)
		return
	}
	w.Header().Set("Set-Before", "parking")
	s.lot.Park(w, r, func(ctx context.Context, w http.ResponseWriter) {
		s.parked <- struct{}{}
		select {
		case text := <-s.answers:
			w.WriteHeader(http.StatusCreated)
			_, _ = io.WriteString(w, text)
		case <-ctx.Done():
			close(s.hungUp)
		}
	}, func() {})
}

type caller struct {
	t      *testing.T
	conn   net.Conn
	reader *bufio.Reader
}

func (s *site) dial() *caller {
	conn, err := net.Dial("tcp", s.lot.Addr().String())
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(patience))
	return &caller{s.t, conn, bufio.NewReader(conn)}
}

func get(path string) string { return "GET " + path + " HTTP/1.1\r\nHost: test\r\n\r\n" }

func (c *caller) send(raw string) {
	if _, err := io.WriteString(c.conn, raw); err != nil {
		c.t.Fatal(err)
	}
}

func (c *caller) expect(want string) {
	c.t.Helper()
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	got := fmt.Sprintf("%d %s [%s] close=%t", response.StatusCode, body, response.Header.Get("Set-Before"), response.Close)
	if err != nil || got != want {
		c.t.Fatalf("got %q (%v), want %q", got, err, want)
	}
}

func (c *caller) expectEnd() {
	c.t.Helper()
	if _, err := c.reader.ReadByte(); !errors.Is(err, io.EOF) {
		c.t.Fatalf("got %v, want the end of the connection", err)
	}
}

func (s *site) answer(text string) {
	<-s.parked
	s.answers <- text
}

func TestAConnectionIsUsedAgainAfterEachWait(t *testing.T) {
	inBothPlaces(t, func(s *site) {
		c := s.dial()
		for range 3 {
			c.send(get("/wait"))
			s.answer("decided")
			c.expect("201 decided [parking] close=false")
			c.send(get("/next"))
			c.expect("200 /next [] close=false")
		}
	})
}

func TestPipelinedRequestsAreAnsweredInOrder(t *testing.T) {
	inBothPlaces(t, func(s *site) {
		c := s.dial()
		c.send(get("/wait") + get("/wait") + get("/last"))
		s.answer("first")
		s.answer("second")
		c.expect("201 first [parking] close=false")
		c.expect("201 second [parking] close=false")
		c.expect("200 /last [] close=false")
	})
}

func TestAConnectionThatCannotBeKeptIsClosed(t *testing.T) {
	smuggled := get("/smuggled")
	for name, request := range map[string]string{
		"asked to close": "GET /wait HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n",
		"HTTP/1.0":       "GET /wait HTTP/1.0\r\nConnection: keep-alive\r\n\r\n",
		"unread body":    fmt.Sprintf("GET /wait HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n%s", len(smuggled), smuggled),
	} {
		t.Run(name, func(t *testing.T) {
			s := startSite(t, patience, 0)
			c := s.dial()
			c.send(request)
			s.answer("decided")
			c.expect("201 decided [parking] close=true")
			c.expectEnd()
		})
	}
}

func TestHangingUpEndsTheWait(t *testing.T) {
	inBothPlaces(t, func(s *site) {
		c := s.dial()
		c.send(get("/wait"))
		<-s.parked
		_ = c.conn.Close()
		select {
		case <-s.hungUp:
		case <-time.After(patience):
			s.t.Fatal("the wait went on")
		}
	})
}

func TestAnIdleConnectionIsClosed(t *testing.T) {
	s := startSite(t, time.Millisecond, 0)
	c := s.dial()
	c.send(get("/wait"))
	s.answer("decided")
	c.expect("201 decided [parking] close=false")
	c.expectEnd()
}

func TestAStopStillAnswersWhatIsParked(t *testing.T) {
	s := startSite(t, patience, 0)
	idle, waiting := s.dial(), s.dial()
	idle.send(get("/wait"))
	s.answer("decided")
	idle.expect("201 decided [parking] close=false")
	waiting.send(get("/wait"))
	<-s.parked

	if err := s.server.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	idle.expectEnd()
	s.answers <- "still pending"
	s.lot.Drain(t.Context())
	waiting.expect("201 still pending [parking] close=true")
	waiting.expectEnd()
}

func TestOnlyTheFirstFewStayInTheirHandlers(t *testing.T) {
	s := startSite(t, patience, 2)
	callers := []*caller{s.dial(), s.dial(), s.dial()}
	for round := range int32(2) {
		for _, c := range callers {
			c.send(get("/wait"))
			<-s.parked
		}
		if got := s.takenOut.Load(); got != round+1 {
			t.Fatalf("%d were taken out after round %d", got, round)
		}
		for range callers {
			s.answers <- "decided"
		}
		for _, c := range callers {
			c.expect("201 decided [parking] close=false")
			c.send(get("/next")) // Its reply shows that the wait's handler has returned.
			c.expect("200 /next [] close=false")
		}
	}
}
