package slacktest

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	maxBlocks    = 50
	maxTextRunes = 3000
	// Slack does not document this one. Its users meet it at about this size.
	maxBlocksBytes = 13_000
)

// Message is a message as people see it.
type Message struct {
	Channel, Timestamp string
	// To is set for an ephemeral message.
	To string
	// Text is what a notification says, and Shown is the words of the blocks, or else the Text.
	Text, Shown string
	// Boxes holds the text of each code block.
	Boxes []string
	// Buttons has each one's value by its action_id.
	Buttons map[string]string
	// Live lists what Slack would turn into a link or a mention.
	Live    []string
	Unfurls bool
	Updates int

	blocks json.RawMessage
}

// node is a block, an element or a text object.
type node struct {
	Type, URL, Value, Format string
	BlockID                  string `json:"block_id"`
	ActionID                 string `json:"action_id"`
	MaxLength                int    `json:"max_length"`
	Text                     json.RawMessage
	Label, Element           *node
	Elements                 []node
}

func (n node) text() (text string) {
	_ = json.Unmarshal(n.Text, &text)
	return text
}

func (n node) textObject() (inner node) {
	_ = json.Unmarshal(n.Text, &inner)
	return inner
}

func (n node) isLabel(limit int) bool { return n.Type == "plain_text" && within(n.text(), limit) }

func within(text string, limit int) bool { return text != "" && utf8.RuneCountInString(text) <= limit }

var (
	controlSequence = regexp.MustCompile(`<[^<>]+>`)
	parsedUnasked   = regexp.MustCompile(`https?://[^\s<>]+|[@#]\w+`)
)

// read takes a call's content, and returns an error's code or "". Blocks that are left out are kept.
func (m *Message) read(form url.Values) string {
	if form.Has("blocks") {
		m.blocks = json.RawMessage(form.Get("blocks"))
	}
	m.Text, m.Shown, m.Boxes, m.Buttons, m.Live = form.Get("text"), "", nil, map[string]string{}, nil
	var blocks []node
	switch {
	case m.blocks != nil && json.Unmarshal(m.blocks, &blocks) != nil:
		return "invalid_blocks_format"
	case len(blocks) > maxBlocks || !m.render(blocks):
		return "invalid_blocks"
	case len(m.blocks) > maxBlocksBytes:
		return "msg_blocks_too_long"
	case len(blocks) == 0 && m.Text == "":
		return "no_text"
	case len(blocks) == 0:
		m.Shown = m.Text
	}
	m.Live = append(m.Live, controlSequence.FindAllString(m.Text, -1)...)
	if form.Get("parse") != "none" {
		m.Live = append(m.Live, parsedUnasked.FindAllString(m.Text, -1)...)
	}
	return ""
}

// render reports whether the blocks are valid. It knows only the types that approvald sends.
func (m *Message) render(blocks []node) bool {
	for _, block := range blocks {
		valid := len(block.BlockID) <= 255 && len(block.Elements) > 0
		switch block.Type {
		case "rich_text":
			for _, part := range block.Elements {
				valid = valid && m.renderRichText(part)
			}
		case "actions":
			for _, button := range block.Elements {
				_, taken := m.Buttons[button.ActionID]
				valid = valid && !taken && len(block.Elements) <= 25 && button.Type == "button" &&
					button.textObject().isLabel(75) && within(button.ActionID, 255) && within(button.Value, 2000)
				m.Buttons[button.ActionID] = button.Value
			}
		case "input":
			valid = block.Label != nil && block.Label.isLabel(2000) &&
				block.Element != nil && block.Element.Type == "plain_text_input" && block.Element.MaxLength <= maxTextRunes
		default:
			valid = false
		}
		if !valid {
			return false
		}
	}
	return true
}

func (m *Message) renderRichText(part node) bool {
	var shown strings.Builder
	boxed := part.Type == "rich_text_preformatted"
	for _, element := range part.Elements {
		switch {
		case element.Type == "text" && within(element.text(), maxTextRunes):
			shown.WriteString(element.text())
		case element.Type == "link" && element.URL != "":
			shown.WriteString(element.text())
			m.Live = append(m.Live, element.URL)
		case element.Type == "date" && element.Format != "" && !boxed:
			shown.WriteString(element.Format)
		default:
			return false
		}
	}
	if m.Shown += shown.String() + "\n"; boxed {
		m.Boxes = append(m.Boxes, shown.String())
	}
	return len(part.Elements) > 0 && (boxed || part.Type == "rich_text_section")
}
