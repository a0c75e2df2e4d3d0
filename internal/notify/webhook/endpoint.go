// Package webhook sends events to receivers, signed as Standard Webhooks specifies: at least once,
// in no promised order, and never to a private address that the operator has not allowed.
package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// The types of the events that changes to endpoints record.
const (
	EventCreated  = "webhook.created"
	EventRotated  = "webhook.rotated"
	EventEnabled  = "webhook.enabled"
	EventDisabled = "webhook.disabled"
	EventDeleted  = "webhook.deleted"
	EventReplayed = "delivery.replayed"
)

const (
	// MaxURLBytes bounds an endpoint's URL and a callback's.
	MaxURLBytes = 2048
	// RotationOverlap is how long the previous secret still signs.
	RotationOverlap = 24 * time.Hour
)

// Endpoint is a URL that an admin has registered to receive events, with the secret that signs them. An agent's
// callback_url must lie under one, so an agent cannot have the service post wherever it likes.
type Endpoint struct {
	WorkspaceID int64
	ID          string
	URL         string
	// Events is nil for all, and empty for an endpoint that only serves callbacks.
	Events []string
	// AgentID is 0 for all agents.
	AgentID int64
	Agent   string
	// EncryptedSecrets holds the secret, then the previous one while it still signs.
	EncryptedSecrets [][]byte
	CreatedAt        time.Time
	Disabled         bool
	// Secret is set only in the replies to creation and rotation.
	Secret string
}

// NewSecret makes a signing secret.
func NewSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// Wants reports whether the endpoint subscribes to this event about this agent's approval.
func (e Endpoint) Wants(eventType string, agentID int64, occurredAt time.Time) bool {
	return e.serves(agentID) && !occurredAt.Before(e.CreatedAt) && (e.Events == nil || slices.Contains(e.Events, eventType))
}

// Refuses reports whether a 410 stops this delivery. It does not stop callbacks: they go to other
// URLs, and their agents are already waiting.
func (e Endpoint) Refuses(delivery Delivery) bool {
	return e.Disabled && !delivery.Callback
}

func (e Endpoint) serves(agentID int64) bool {
	return !e.Disabled && (e.AgentID == 0 || e.AgentID == agentID)
}

// ParseURL reads the URL of an endpoint or a callback.
func ParseURL(text string) (*url.URL, error) {
	if len(text) > MaxURLBytes {
		return nil, fmt.Errorf("is %d bytes long, and the limit is %d", len(text), MaxURLBytes)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return nil, errors.New("must not hold white space or control characters; percent-encode them")
	}
	parsed, err := url.Parse(text)
	switch {
	case err != nil, parsed.Scheme != "http" && parsed.Scheme != "https", parsed.Hostname() == "":
		return nil, errors.New("must be an absolute http or https URL")
	case parsed.User != nil:
		return nil, errors.New("must not hold a user name or password; receivers check the signature instead")
	case port(parsed) == 0:
		return nil, errors.New("must have a port from 1 to 65535")
	case slices.ContainsFunc(strings.Split(parsed.Path, "/"), leavesItsParent):
		return nil, errors.New(`must not have "." or ".." segments, backslashes or doubly encoded ones in its path`)
	}
	return parsed, nil
}

// leavesItsParent reports a decoded segment that some server would resolve to another path.
// Servers cut a segment at ";", trim it, or decode it and then read it as a URL again.
func leavesItsParent(segment string) bool {
	name := strings.ToLower(segment)
	if end := strings.IndexAny(name, ";?#\x00"); end >= 0 {
		name = name[:end]
	}
	name = strings.TrimSpace(name)
	return name == "." || name == ".." || strings.Contains(segment, `\`) ||
		strings.Contains(name, "%2e") || strings.Contains(name, "%2f") || strings.Contains(name, "%5c")
}

func port(u *url.URL) uint64 {
	switch {
	case u.Port() != "":
		if number, err := strconv.ParseUint(u.Port(), 10, 16); err == nil {
			return number
		}
		return 0
	case u.Scheme == "https":
		return 443
	}
	return 80
}

// ForCallback picks the endpoint whose secret signs an agent's callback. Of those that the URL
// lies under, it is the one with the longest path, then the agent's own, then the newest.
func ForCallback(oldestFirst []Endpoint, agentID int64, callback *url.URL) (best Endpoint, found bool) {
	bestRank := 0
	for _, endpoint := range oldestFirst {
		base, err := url.Parse(endpoint.URL)
		if err != nil || !endpoint.serves(agentID) || !liesUnder(callback, base) {
			continue
		}
		rank := 2 * len(directory(base))
		if endpoint.AgentID != 0 {
			rank++
		}
		if rank >= bestRank {
			best = endpoint
			bestRank = rank
		}
	}
	return best, bestRank > 0
}

// liesUnder compares origins and whole path segments.
func liesUnder(callback, base *url.URL) bool {
	return callback.Scheme == base.Scheme && strings.EqualFold(callback.Hostname(), base.Hostname()) &&
		port(callback) == port(base) && strings.HasPrefix(directory(callback), directory(base))
}

func directory(u *url.URL) string {
	return strings.TrimSuffix(u.EscapedPath(), "/") + "/"
}
