package mcp

import (
	"crypto/sha256"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/rest"
)

// maxResultBytes of JSON is already more than most models can read. Code points can make it 18 times larger.
const maxResultBytes = 512 << 10

const hiddenWarning = "Warning: this holds hidden characters, shown as <U+XXXX>. They can make text read differently from what would run."

// tooLong stands for an approval that does not fit in a result. It has none of the content, so that
// no model can take some of that for all.
type tooLong struct {
	ID       string          `json:"id"`
	Status   approval.Status `json:"status"`
	Agent    string          `json:"agent"`
	NotShown string          `json:"not_shown"`
}

func encodeApproval(a *approval.View) (rawjson.Value, error) {
	view, err := rest.ViewApproval(a)
	if err != nil {
		return nil, err
	}
	// A model cannot give a grant.
	view.GrantOffers = nil
	view.GrantsNotOffered = nil
	return rawjson.Marshal(view)
}

func encodeIfItFits(a *approval.View) (rawjson.Value, error) {
	encoded, err := encodeApproval(a)
	if len(encoded) <= maxResultBytes {
		return encoded, err
	}
	return rawjson.Marshal(tooLong{a.ID, a.Status, a.Agent,
		fmt.Sprintf("This approval has %d bytes, which is too long for one result. Read all of it with %s.", len(encoded), readTool)})
}

// showPage ends the page early where a result would get too long.
func showPage(page paging.Page[approval.View]) ([]sdk.Content, error) {
	items := []rawjson.Value{}
	size := 0
	for i := range page.Items {
		item, err := encodeIfItFits(&page.Items[i])
		if err != nil {
			return nil, err
		}
		size += len(item)
		if size > maxResultBytes {
			page.Next = page.Items[i-1].Cursor()
			break
		}
		items = append(items, item)
	}
	encoded, err := rawjson.Marshal(struct {
		Items      []rawjson.Value `json:"items"`
		NextCursor string          `json:"next_cursor,omitempty"`
	}{items, page.Next.String()})
	return showToModel(display.Whole(encoded)), err
}

// showPart gives one part of an approval's JSON, after a heading that says which.
func showPart(a *approval.View, number int) ([]sdk.Content, error) {
	encoded, err := encodeApproval(a)
	if err != nil {
		return nil, err
	}
	parts := display.Split(encoded, display.PartBytes)
	if number > len(parts) {
		return nil, problem.At("/part", "must be at most %d", len(parts))
	}
	sum := sha256.Sum256(encoded)
	heading := fmt.Sprintf(`{"id": %q, "version": %d, "part": %d, "parts": %d, "fingerprint": "%x"}`, a.ID, a.Version, number, len(parts), sum[:12])
	return append([]sdk.Content{&sdk.TextContent{Text: heading}}, showToModel(parts[number-1])...), nil
}

// showToModel gives only text. From structured content, a client would restore the hidden
// characters and round large numbers.
func showToModel(document display.Part) []sdk.Content {
	shown := document.JSONLine()
	content := []sdk.Content{&sdk.TextContent{Text: shown.String()}}
	if shown.HasHidden() {
		content = append(content, &sdk.TextContent{Text: hiddenWarning})
	}
	return content
}
