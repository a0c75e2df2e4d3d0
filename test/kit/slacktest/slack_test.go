package slacktest

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

// The app never goes over a limit, so only this shows that the stand-in would notice.
func TestLimitsAreEnforced(t *testing.T) {
	t.Parallel()
	s := Start(Options{Second: time.Nanosecond})
	defer s.Close()
	blocks := func(count, runes int) string {
		block := `{"type":"rich_text","elements":[{"type":"rich_text_section","elements":[{"type":"text","text":"` + strings.Repeat("x", runes) + `"}]}]}`
		return "[" + strings.Repeat(block+",", count-1) + block + "]"
	}
	for _, c := range []struct{ token, blocks, want string }{
		{BotToken, blocks(50, 1), `"ok":true`},
		{BotToken, blocks(51, 1), "invalid_blocks"},
		{BotToken, blocks(1, 0), "invalid_blocks"},
		{BotToken, blocks(1, 3001), "invalid_blocks"},
		{BotToken, blocks(5, 3000), "msg_blocks_too_long"},
		{BotToken, "{", "invalid_blocks_format"},
		{BotToken, "[]", "no_text"},
		{AppToken, blocks(1, 1), "not_allowed_token_type"},
		{"xoxb-other", blocks(1, 1), "invalid_auth"},
	} {
		form := url.Values{"token": {c.token}, "channel": {Channel}, "blocks": {c.blocks}}
		status, body, err := Post(t.Context(), s.APIURL+"chat.postMessage", form.Encode(), http.Header{})
		if err != nil || status != http.StatusOK || !strings.Contains(body, c.want) {
			t.Errorf("got %d, %s and %v, want %s", status, body, err, c.want)
		}
	}
}
