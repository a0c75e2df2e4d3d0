package slack

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/transport/wording"

	slackapi "github.com/slack-go/slack"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A message takes 50 blocks and, though Slack does not document it, about 13,000 characters in all.
// These leave room for what goes around a sheet. Its bytes are counted as JSON.
const (
	maxSheetBlocks = 44
	maxSheetBytes  = 9000
)

// sheet is all that a person must read before approving. It depends on nothing but the approval,
// so that a click can be judged by the same measure as the message was.
type sheet struct {
	blocks []slackapi.Block
	bytes  int
	// whole is false once anything has not fitted. The blocks are then not to be shown.
	whole  bool
	hidden bool
}

// sheetOf lays out a masked approval's open actions.
func sheetOf(a *approval.View) *sheet {
	s := &sheet{whole: true}
	s.prose("Context from the agent (not checked)", string(a.Context))
	s.prose("It says that it acts for", a.RequestedFor)
	if len(a.Labels) > 0 {
		labels, _ := rawjson.Marshal(a.Labels) // Strings never fail.
		s.json("Its labels", labels)
	}
	settled := 0
	for i, review := range a.Reviews() {
		if review.Open() {
			s.action(a, i, review)
		} else {
			settled++
		}
	}
	if settled > 0 {
		s.add(paragraph(plain(fmt.Sprintf("Settled already, and not shown: %d of the %d actions.", settled, len(a.Actions)))))
	}
	return s
}

func (s *sheet) action(a *approval.View, index int, review approval.Review) {
	action := review.Action
	name := display.Line(review.Action.Name)
	s.hidden = s.hidden || name.HasHidden()
	s.whole = s.whole && len(name.String()) <= (rowsPerBox-1)*runesPerRow
	s.add(paragraph(bold(wording.Heading(a, index)+" "), code(name.String())))
	if earlier := earlierOf(a, index); earlier != "" {
		s.add(paragraph(bold("This agent has asked for exactly this before: "), plain(earlier)))
	}

	args := "Arguments"
	result := "Result"
	edited := ""
	if review.EditedBy != "" {
		edited = ", as edited by " + notify.Shorten(review.EditedBy)
	}
	switch {
	case action.ReviewsResult():
		args = "It ran with"
		result += edited
	case action.Kind == approval.KindNode:
		args = "State" + edited
	default:
		args += edited
	}
	if a.Redacted() && bytes.Contains(review.Args, []byte(mask.Mask)) {
		args += " (the policy masks what reads " + mask.Mask + ")"
	}
	s.json("The agent asks", action.Question)
	s.json("Options", action.Options)
	s.json(result, review.Result)
	if len(review.Args) > len("{}") || action.Kind == "" {
		s.json(args, review.Args)
	}
	s.json("Approving answers with", action.ApproveValue)
	s.json("Rejecting answers with", action.RejectValue)
	s.prose("The agent’s own description (not checked)", string(action.Description))
	if action.Routes != nil {
		s.add(paragraph(plain("Approving lets it continue. To choose a route, use the inbox.")))
	}
	s.progress(review)
}

func earlierOf(a *approval.View, action int) string {
	var results []string
	for _, earlier := range a.Earlier {
		result := earlier.Result()
		if earlier.Outcome() == approval.Unknown || earlier.MayHaveRunUnclaimed(a.Actions[action]) {
			result += " and may have run"
		} else if earlier.Outcome() != "" {
			result += " and already ran"
		}
		if earlier.Action == action && !slices.Contains(results, result) {
			results = append(results, result)
		}
	}
	return nameList(results)
}

func (s *sheet) progress(review approval.Review) {
	for position, requirement := range review.Requirements {
		if requirement.Quorum == 0 {
			continue
		}
		need := fmt.Sprintf("Votes: %d of %d, under the rule %s.", requirement.Quorum-review.VotesNeeded(position), requirement.Quorum, notify.Shorten(requirement.Rule))
		if requirement.AllowOnTimeout {
			need += " If nobody objects by the deadline, it is approved."
		}
		s.add(paragraph(plain(need)))
		s.prose("Why a person is asked", requirement.Explanation())
	}
	var votes []string
	for _, vote := range review.Votes {
		votes = append(votes, vote.By+" "+vote.Type.Past())
	}
	if votes != nil {
		s.add(paragraph(plain("So far: " + nameList(votes) + ".")))
	}
}

func (s *sheet) json(title string, value rawjson.Value) {
	if s.mayHold(len(value)) {
		s.value(title, display.JSON(value))
	}
}

func (s *sheet) prose(title, text string) {
	if s.mayHold(len(text)) {
		s.value(title, display.Text(text))
	}
}

// mayHold saves laying out what is empty, or far too long even if all of it is \u escapes.
func (s *sheet) mayHold(size int) bool {
	s.whole = s.whole && size <= len(`\u0000`)*maxSheetBytes
	return s.whole && size > 0
}

func (s *sheet) value(title string, text display.Segments) {
	blocks, ok := boxes(text)
	s.whole = s.whole && ok
	s.hidden = s.hidden || text.HasHidden()
	s.add(paragraph(plain(title + ":")))
	s.add(blocks...)
}

func (s *sheet) add(blocks ...slackapi.Block) {
	for i := 0; i < len(blocks) && s.whole; i++ {
		encoded, err := json.Marshal(blocks[i])
		s.blocks = append(s.blocks, blocks[i])
		s.bytes += len(encoded)
		s.whole = err == nil && len(s.blocks) <= maxSheetBlocks && s.bytes <= maxSheetBytes
	}
}
