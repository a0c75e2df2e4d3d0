package main

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

const (
	payloadBytes = 1024
	callTimeout  = 3 * time.Minute
)

// connection is a bare HTTP/1.1 client. It shares the cores with what it measures, so like
// pgbench it does as little as it can.
type connection struct {
	socket net.Conn
	reader *bufio.Reader
	key    string
	body   bytes.Buffer
}

func dial(address, key string) (*connection, error) {
	socket, err := net.DialTimeout("tcp", address, callTimeout)
	if err != nil {
		return nil, err
	}
	return &connection{socket: socket, reader: bufio.NewReader(socket), key: key}, nil
}

func (c *connection) close() { _ = c.socket.Close() }

func (c *connection) send(method, path, body string) error {
	if err := c.socket.SetDeadline(time.Now().Add(callTimeout)); err != nil {
		return err
	}
	_, err := fmt.Fprintf(c.socket, "%s %s HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		method, path, c.key, len(body), body)
	return err
}

// receive reads a reply, which must be a success that holds want.
func (c *connection) receive(want string) ([]byte, error) {
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	c.body.Reset()
	if _, err := io.Copy(&c.body, response.Body); err != nil {
		return nil, err
	}
	if response.StatusCode/100 != 2 || !bytes.Contains(c.body.Bytes(), []byte(want)) {
		return nil, fmt.Errorf("wanted %s, and got %s: %.500s", want, response.Status, c.body.Bytes())
	}
	return c.body.Bytes(), nil
}

func (c *connection) call(method, path, body, want string) ([]byte, error) {
	if err := c.send(method, path, body); err != nil {
		return nil, err
	}
	return c.receive(want)
}

func randomText(size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(rand.Text())
	}
	return text.String()[:size]
}

// refundArgs are about a new order each time, so that no two approvals have the same digest.
func refundArgs(note string) string {
	return `{"order_id":"` + rand.Text() + `","amount_cents":4200,"note":"` + note + `"}`
}

// create asks about one call with 1 KB of arguments, and returns the approval's path.
func (c *connection) create(payload string) (string, error) {
	return c.ask("refund_order", refundArgs(payload), "pending")
}

func (c *connection) ask(tool, args, wantStatus string) (string, error) {
	reply, err := c.call(http.MethodPost, "/v1/approvals", `{"thread_id":"`+rand.Text()+`","interrupt_id":"`+rand.Text()+`",`+
		`"action_requests":[{"name":"`+tool+`","args":`+args+`}],`+
		`"review_configs":[{"action_name":"`+tool+`","allowed_decisions":["approve","edit","reject"]}]}`, `"status":"`+wantStatus+`"`)
	_, rest, _ := bytes.Cut(reply, []byte(`"id":"`))
	id, _, _ := bytes.Cut(rest, []byte(`"`))
	return "/v1/approvals/" + string(id), err
}

func (c *connection) startWaiting(path string) error {
	return c.send(http.MethodGet, path+"?wait=120", "")
}

func (c *connection) startDeciding(path string) error {
	return c.send(http.MethodPost, path+"/decisions", `{"decisions":[{"type":"approve"}]}`)
}

func (c *connection) receiveDecided() error {
	_, err := c.receive(`"next":"resume"`)
	return err
}

// pair is one agent and one reviewer.
type pair struct {
	agent, reviewer *connection
	payload         string
}

func (r *rig) connect(agentTo, reviewerTo *replica) (*pair, error) {
	agent, err := dial(agentTo.address, r.agentKey)
	if err != nil {
		return nil, err
	}
	reviewer, err := dial(reviewerTo.address, r.reviewerKey)
	if err != nil {
		agent.close()
		return nil, err
	}
	return &pair{agent, reviewer, randomText(payloadBytes)}, nil
}

func (r *rig) getAsAdmin(server *replica, path string) error {
	return r.callAsAdmin(server, http.MethodGet, path, "")
}

func (r *rig) callAsAdmin(server *replica, method, path, body string) error {
	admin, err := dial(server.address, r.adminKey)
	if err != nil {
		return err
	}
	defer admin.close()
	_, err = admin.call(method, path, body, "")
	return err
}

func (p *pair) close() {
	p.agent.close()
	p.reviewer.close()
}

// cycle creates, waits, decides and wakes. It returns the time from sending the decision to the
// waiter having its reply, which includes the decision's commit.
func (p *pair) cycle(timeToPark time.Duration) (time.Duration, error) {
	path, err := p.agent.create(p.payload)
	if err != nil {
		return 0, err
	}
	if err := p.agent.startWaiting(path); err != nil {
		return 0, err
	}
	time.Sleep(timeToPark)
	sent := time.Now()
	if err := p.reviewer.startDeciding(path); err != nil {
		return 0, err
	}
	if err := p.agent.receiveDecided(); err != nil {
		return 0, err
	}
	return time.Since(sent), p.reviewer.receiveDecided()
}

func (p *pair) cycleAtOnce() error {
	_, err := p.cycle(0)
	return err
}
