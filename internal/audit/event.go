// Package audit defines the event log. Each workspace's events are numbered with no gap, and each
// one's hash covers the one before. Events hold facts and salted hashes, never content, so the
// chain stays valid when content is erased.
package audit

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Entrance is the way by which a change came in.
type Entrance string

// The entrances.
const (
	API Entrance = "api"
	// Inbox is the web pages.
	Inbox Entrance = "inbox"
	// MCP is the reviewers' MCP endpoint.
	MCP Entrance = "mcp"
	// Slack is a button in a Slack message.
	Slack Entrance = "slack"
	// Command is a command with access to the database.
	Command Entrance = "command"
	// Policy is one of the operator's rules.
	Policy Entrance = "policy"
	// System is the service itself: a deadline, or a receiver's 410.
	System Entrance = "system"
)

// Actor is who made a change. Name is empty when no principal did.
type Actor struct {
	Name     string
	Entrance Entrance
}

// Event is one entry of the audit log: who changed what, and when. It is first stored with the change
// that it records, and is later sealed, which gives it its number and its hashes. What an agent or a
// reviewer wrote is kept apart, as a Content, and the event holds only that content's hash.
type Event struct {
	Type       string
	OccurredAt time.Time
	Actor      Actor
	// Subject is the id of what changed, or a principal's name.
	Subject     string
	Details     rawjson.Value
	ContentHash []byte

	// Count is how often a refusal happened. Only a timeline sets it, and no hash covers it.
	Count int64

	// Head.Seal sets the rest.
	Workspace string
	Seq       int64
	PrevHash  []byte
	Hash      []byte
}

// Head is the end of one workspace's chain. With only Workspace set, it is an empty chain.
type Head struct {
	Workspace string
	Seq       int64
	Hash      []byte
}

// Seal makes the event the next in the chain.
func (h *Head) Seal(event *Event) {
	event.Workspace = h.Workspace
	event.Seq = h.Seq + 1
	event.PrevHash = h.lastHash()
	event.Hash = event.ComputeHash()
	h.Seq = event.Seq
	h.Hash = event.Hash
}

func (h Head) lastHash() []byte {
	if h.Seq == 0 {
		return make([]byte, sha256.Size)
	}
	return h.Hash
}

// ComputeHash hashes the event's fields, one to a line; none can hold a line break. Stored chains
// depend on this form, so it can never change.
func (e *Event) ComputeHash() []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "approvald-event-v1\n%s\n%d\n%s\n%d\n%s\n%s\n%s\n%s\n%x\n%x\n",
		e.Workspace, e.Seq, e.Type, e.OccurredAt.UnixMicro(), e.Actor.Name, e.Actor.Entrance, e.Subject,
		e.Details.Canonical(), e.ContentHash, e.PrevHash))
	return sum[:]
}

// EventErased is the type of the event that accounts for missing content. Its details list, under
// "content_hashes", the hex hash of each content that it removed.
const EventErased = "approval.erased"

// Maskable is a key in an event's details. Where it is true, an export may withhold the content,
// because the policy masks some of it.
const Maskable = "maskable"

// Entry is an event with the content that it stored. That is zero if there was none or it is gone.
type Entry struct {
	Event
	Content Content
	// Withheld means that the content exists, and is left out because the policy masks some of it.
	Withheld bool
}

// Withhold drops the content. Content that is damaged or gone is not marked as withheld, so that
// masking cannot hide that from Verify.
func (e *Entry) Withhold() {
	e.Withheld = e.Content.Body != nil && bytes.Equal(e.Content.Hash(), e.ContentHash)
	e.Content = Content{}
}

// Content is an erasable body with its salt. Once both are gone, its hash cannot be guessed against.
type Content struct {
	Salt []byte
	Body rawjson.Value
}

// NewContent encodes a body and gives it a fresh salt.
func NewContent(from any) (Content, error) {
	salt := make([]byte, 16)
	_, _ = rand.Read(salt) // It never fails.
	body, err := rawjson.Marshal(from)
	return Content{salt, body}, err
}

// Hash is what an event holds in the content's place. It is nil for the zero Content.
func (c Content) Hash() []byte {
	if c.Body == nil {
		return nil
	}
	hash := sha256.New()
	hash.Write(c.Salt)
	hash.Write(c.Body)
	return hash.Sum(nil)
}
