package notify

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// The types of the events that changes to channels record.
const (
	EventChannelCreated = "channel.created"
	EventChannelUpdated = "channel.updated"
	EventChannelDeleted = "channel.deleted"
)

// The limits of a channel.
const (
	MaxNameBytes  = 100
	MaxRecipients = 50
)

// Channel is a named place where people are told of approvals, such as a list of email addresses, a Slack
// channel or a pager's URL. An admin makes it, and policy rules refer to it by name. Its Type picks the
// ChannelType that checks its destinations and sends to them.
//
// A channel sends one message at a time, and none waits for another. It also records how its sending is
// going, so that an admin can see one that is failing.
type Channel struct {
	WorkspaceID int64
	ID          string
	Name        string
	Type        Type
	// To holds what its type's Destination describes, such as email addresses.
	To []string
	// Default means that it gets whatever no rule routes.
	Default         bool
	EncryptedSecret []byte
	CreatedAt       time.Time
	LastSentAt      *time.Time
	// FailingSince and LastError are set from a failure until the next success.
	FailingSince *time.Time
	LastError    string
	// Failures counts the attempts in a row that failed or were throttled.
	Failures int
	// Waiting is how many notices are unsent. It is read only for an admin.
	Waiting int
	// Secret signs a webhook. It is set in the reply to its creation, and for its sender.
	Secret string
}

// Failing reports that the latest attempt failed, or that none could be made.
func (c Channel) Failing() bool { return c.LastError != "" }

// Tidy drops outer space and repeats from the destinations.
func (c *Channel) Tidy() {
	var distinct []string
	for _, to := range c.To {
		to = strings.TrimSpace(to)
		if !slices.Contains(distinct, to) {
			distinct = append(distinct, to)
		}
	}
	c.To = distinct
}

// Validate checks the fields that an admin chooses, except for a URL, which is for the outbound guard.
func (c Channel) Validate(types ChannelTypes) error {
	var faults problem.Faults
	switch err := ids.CheckName(c.Name); {
	case err != nil:
		faults.Add("/name", "%v", err)
	case len(c.Name) > MaxNameBytes:
		faults.Add("/name", "is %d bytes long, and the limit is %d", len(c.Name), MaxNameBytes)
	case strings.TrimSpace(c.Name) != c.Name:
		faults.Add("/name", "must not begin or end with white space")
	case ids.Fold(c.Name) == approval.DefaultChannels:
		faults.Add("/name", "is how rules refer to all the default channels; choose another, and mark the channel as a default")
	case ids.Channel.Matches(c.Name), strings.Trim(c.Name, ".") == "":
		faults.Add("/name", "must not look like a channel's id, or be only dots")
	}
	destination := types.Find(c.Type).Destination
	switch {
	case !slices.Contains(types.Names(), c.Type):
		faults.Add("/type", "%s is not known; %s", problem.Quote(c.Type), problem.Suggest(c.Type, types.Names()))
	case len(c.To) == 0:
		faults.Add("/to", "must not be empty")
	case len(c.To) > MaxRecipients:
		faults.Add("/to", "has more than %d addresses, which is the limit; use a mailing list", MaxRecipients)
	case !destination.Several && len(c.To) > 1:
		faults.Add("/to", "takes one destination for the type %s; make a channel for each", c.Type)
	case destination.Check != nil:
		for i, to := range c.To {
			if err := destination.Check(to); err != nil {
				faults.Add("/to/"+strconv.Itoa(i), "%v", err)
			}
		}
	}
	return faults.Err()
}
