package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	approvald "github.com/approvald/approvald/sdk/go"
)

// readTimeline never fails, as the approval is worth showing without it.
func readTimeline(cmd *cobra.Command, client *approvald.Client, id string) []approvald.Event {
	timeline, err := client.Timeline(cmd.Context(), id)
	refusal, refused := errors.AsType[*approvald.Error](err)
	if forbidden := refused && refusal.StatusCode == http.StatusForbidden; err != nil && !forbidden {
		note(cmd, "The timeline could not be read: %s", err)
	}
	return timeline
}

func describeTimeline(page *sheet, timeline []approvald.Event) {
	if len(timeline) > 0 {
		page.line("\nTimeline")
	}
	for _, event := range timeline {
		page.field(event.Timestamp.Local().Format(momentLayout), describeEvent(event))
	}
}

// eventDetails holds what is worth a word, from the events of any type.
type eventDetails struct {
	Code, Channel, Kind, Cause string
	Reviewers, Notify          []string
	Grants                     []grant.Use
}

func describeEvent(event approvald.Event) string {
	var details eventDetails
	_ = json.Unmarshal(event.Details, &details) // The event is worth showing without them.
	text := strings.ReplaceAll(strings.TrimPrefix(event.Type, "approval."), "_", " ")
	switch event.Type {
	case approval.EventReminded, approval.EventEscalated:
		text += describeAudience(details.Reviewers, details.Notify)
	case approval.EventNotified:
		text += " " + details.Channel + " (" + details.Kind + ")"
	case approval.EventNoticeFailed:
		text = "notice to " + details.Channel + " failed (" + details.Cause + ")"
	}
	if details.Code != "" {
		text += " (" + details.Code + ")"
	}
	if event.Count > 1 {
		text += fmt.Sprintf(" %d times", event.Count)
	}
	if event.Actor != "" {
		text += ": " + withGivers([]string{event.Actor}, details.Grants)
	}
	return text + " [" + event.Entrance + "]"
}

// describeAudience says which groups a step of an escalation schedule lets decide, and which channels it tells.
func describeAudience(reviewers, channels []string) (text string) {
	if len(reviewers) > 0 {
		text = " to " + join(reviewers)
	}
	if len(channels) > 0 {
		text += " (notify " + join(channels) + ")"
	}
	return text
}
