package slacktest

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

type object = map[string]any

// RateLimited is the error of a call that was over a rate limit.
const RateLimited = "ratelimited"

func (s *Slack) serveAPI(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	call, form := Call{Method: r.PathValue("method"), Body: string(body)}, url.Values{}
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		form, _ = url.ParseQuery(call.Body)
		call.Body, _ = url.QueryUnescape(call.Body)
	}
	token := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), form.Get("token"))

	var fault Fault
	answer := object{}
	s.change(func() {
		if fault = s.takeFault(call.Method); fault.Hang || fault.Status != 0 || fault.Error != "" {
			call.Error = cmp.Or(fault.Error, "fault")
		} else if call.Error = checkToken(call.Method, token); call.Error == "" {
			call.Error = s.call(call.Method, form, body, answer)
		}
		s.record.Calls = append(s.record.Calls, call)
	})
	maps.Copy(w.Header(), fault.Header)
	switch {
	case fault.Hang:
		select {
		case <-r.Context().Done():
		case <-s.closed:
		}
		return
	case fault.Status != 0:
		w.WriteHeader(fault.Status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if call.Error == RateLimited {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	if answer["ok"] = call.Error == ""; call.Error != "" {
		answer["error"] = call.Error
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *Slack) takeFault(method string) Fault {
	fault := s.faults[method]
	if left := fault; fault.Times > 1 {
		left.Times--
		s.faults[method] = left
	} else if fault.Times == 1 {
		delete(s.faults, method)
	}
	return fault
}

func checkToken(method, token string) string {
	switch {
	case token == "":
		return "not_authed"
	case token != BotToken && token != AppToken:
		return "invalid_auth"
	case (token == AppToken) != (method == "apps.connections.open"):
		return "not_allowed_token_type"
	}
	return ""
}

// call fills in the answer, and returns an error's code or "".
func (s *Slack) call(method string, form url.Values, body []byte, answer object) string {
	switch method {
	case "chat.postMessage":
		return s.post(form, answer)
	case "chat.update":
		return s.update(form, answer)
	case "chat.postEphemeral":
		return s.whisper(form, answer)
	case "views.open":
		return s.openDialog(body)
	case "apps.connections.open":
		ticket := s.newID()
		s.tickets[ticket], answer["url"] = true, "ws"+strings.TrimPrefix(s.server.URL, "http")+"/link?ticket="+ticket
		return ""
	}
	return "unknown_method"
}

// admit allows no burst, though Slack tolerates short ones.
func (s *Slack) admit(bucket string, perMinute time.Duration) bool {
	if time.Since(s.lastCall[bucket]) < s.options.Second*60/perMinute {
		return false
	}
	s.lastCall[bucket] = time.Now()
	return true
}

func checkChannel(id string) string {
	switch {
	case id == Uninvited:
		return "not_in_channel"
	case id == Archived:
		return "is_archived"
	case id != Channel && !strings.HasPrefix(id, "D"):
		return "channel_not_found"
	}
	return ""
}

func (s *Slack) post(form url.Values, answer object) string {
	m := Message{Channel: form.Get("channel"), Timestamp: s.newID()}
	if member, direct := strings.CutPrefix(m.Channel, "U"); direct {
		m.Channel = "D" + member
	}
	if !s.admit(m.Channel, 60) {
		return RateLimited
	}
	if code := cmp.Or(checkChannel(m.Channel), m.read(form)); code != "" {
		return code
	}
	m.Unfurls = form.Get("unfurl_links") != "false" || form.Get("unfurl_media") != "false"
	s.record.Messages, answer["channel"], answer["ts"] = append(s.record.Messages, m), m.Channel, m.Timestamp
	return ""
}

func (s *Slack) update(form url.Values, answer object) string {
	at := slices.IndexFunc(s.record.Messages, func(m Message) bool { return m.Channel == form.Get("channel") && m.Timestamp == form.Get("ts") })
	switch code := checkChannel(form.Get("channel")); {
	case !s.admit("chat.update", 50):
		return RateLimited
	case code != "":
		return code
	case at < 0:
		return "message_not_found"
	case utf8.RuneCountInString(form.Get("text")) > 4000:
		return "msg_too_long"
	}
	m := s.record.Messages[at]
	if code := m.read(form); code != "" {
		return code
	}
	m.Updates++
	s.record.Messages[at], answer["channel"], answer["ts"] = m, m.Channel, m.Timestamp
	return ""
}

func (s *Slack) whisper(form url.Values, answer object) string {
	m := Message{Channel: form.Get("channel"), Timestamp: s.newID(), To: form.Get("user")}
	if m.To == "" {
		return "user_not_in_channel"
	}
	if code := cmp.Or(checkChannel(m.Channel), m.read(form)); code != "" {
		return code
	}
	s.record.Whispers, answer["message_ts"] = append(s.record.Whispers, m), m.Timestamp
	return ""
}

// Dialog is a modal that was opened for a member.
type Dialog struct {
	Member          string `json:"-"`
	Type            string `json:"type"`
	CallbackID      string `json:"callback_id"`
	PrivateMetadata string `json:"private_metadata"`
	Title, Submit   node
	Blocks          []node
}

func (s *Slack) openDialog(body []byte) string {
	var request struct {
		TriggerID string `json:"trigger_id"`
		View      Dialog `json:"view"`
	}
	err := json.Unmarshal(body, &request)
	dialog, t := request.View, s.triggers[request.TriggerID]
	switch {
	case t == nil:
		return "invalid_trigger_id"
	case t.used:
		return "exchanged_trigger_id"
	case time.Now().After(t.expires):
		return "expired_trigger_id"
	case err != nil, dialog.Type != "modal", !dialog.Title.isLabel(24), !dialog.Submit.isLabel(24),
		len(dialog.PrivateMetadata) > 3000, len(dialog.Blocks) > 100, !(&Message{Buttons: map[string]string{}}).render(dialog.Blocks):
		return "invalid_arguments"
	}
	t.used, dialog.Member = true, t.member
	s.record.Dialogs = append(s.record.Dialogs, dialog)
	return ""
}
