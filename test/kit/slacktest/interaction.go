package slacktest

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

type trigger struct {
	member  string
	expires time.Time
	used    bool
}

// Payload is one interaction. Delivering it again is a retry.
type Payload struct {
	JSON    json.RawMessage
	trigger string
}

// Form is the body of its HTTP request.
func (p Payload) Form() string { return url.Values{"payload": {string(p.JSON)}}.Encode() }

// SetRequestURL leaves Socket Mode, and posts interactions to this address.
func (s *Slack) SetRequestURL(address string) { s.change(func() { s.requestURL = address }) }

// Click makes the payload of a member's press of a button.
func (s *Slack) Click(member string, m Message, actionID string) Payload {
	return s.payload(member, object{
		"type":         "block_actions",
		"container":    object{"type": "message", "channel_id": m.Channel, "message_ts": m.Timestamp},
		"channel":      object{"id": m.Channel},
		"message":      object{"type": "message", "ts": m.Timestamp, "text": m.Text, "blocks": m.blocks},
		"response_url": s.APIURL + "response_url",
		"actions":      []object{{"type": "button", "block_id": "b1", "action_id": actionID, "value": m.Buttons[actionID]}},
	})
}

// Submit makes the payload of a dialog's submission, with this text in its input.
func (s *Slack) Submit(d Dialog, text string) Payload {
	input := object{"type": "plain_text_input", "value": nil}
	if text != "" {
		input["value"] = text
	}
	return s.payload(d.Member, object{"type": "view_submission", "view": object{
		"type": "modal", "callback_id": d.CallbackID, "private_metadata": d.PrivateMetadata,
		"state": object{"values": object{d.Blocks[0].BlockID: object{d.Blocks[0].Element.ActionID: input}}},
	}})
}

func (s *Slack) payload(member string, fields object) (p Payload) {
	s.change(func() {
		p.trigger = s.newID()
		s.triggers[p.trigger] = &trigger{member: member, expires: time.Now().Add(s.options.Deadline)}
	})
	fields["trigger_id"], fields["user"], fields["team"] = p.trigger, object{"id": member}, object{"id": "T0123ABCD"}
	p.JSON, _ = json.Marshal(fields)
	return p
}

// Expire ends a payload's trigger, as if it had been delayed.
func (s *Slack) Expire(p Payload) { s.change(func() { s.triggers[p.trigger].expires = time.Time{} }) }

// Deliver sends a payload to the app, and fails unless it is acknowledged in time.
func (s *Slack) Deliver(ctx context.Context, p Payload) error {
	ctx, cancel := context.WithTimeout(ctx, s.options.Deadline)
	defer cancel()
	var address string
	if s.change(func() { address = s.requestURL }); address == "" {
		return s.deliverBySocket(ctx, p)
	}
	status, body, err := Post(ctx, address, p.Form(), Sign(SigningSecret, time.Now(), p.Form()))
	if err == nil && (status != http.StatusOK || body != "") {
		err = fmt.Errorf("the app answered %d: %s", status, body)
	}
	return err
}

// Sign returns the headers of a request that was signed at this time.
func Sign(secret string, at time.Time, body string) http.Header {
	timestamp := strconv.FormatInt(at.Unix(), 10)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("v0:" + timestamp + ":" + body))
	return http.Header{"X-Slack-Request-Timestamp": {timestamp}, "X-Slack-Signature": {fmt.Sprintf("v0=%x", mac.Sum(nil))}}
}

// Post sends a form with these headers.
func Post(ctx context.Context, address, form string, header http.Header) (status int, body string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(form))
	if err != nil {
		return 0, "", err
	}
	request.Header, request.Close = header, true
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, string(answer), err
}
