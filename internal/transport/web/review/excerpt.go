package review

import (
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

const (
	// pageRoom is how many bytes of an approval's contents one page shows. Its edit forms and its diffs
	// each get as many. Markup can make them 50 times larger.
	pageRoom = 256 << 10
	// startBytes is how much is shown of a value that does not fit.
	startBytes = 480
	// An object that does not fit still lists its members, if each can have this much.
	leastMemberRoom = 64
)

// excerpts shows an approval's contents within a page's room. What does not fit is cut, says so
// where it is cut, and links to the rest.
type excerpts struct {
	approvalID string
	contents   map[string]content
	// share is the most that is shown of one content.
	share int
}

func excerptsOf(a *approval.View) *excerpts {
	e := &excerpts{approvalID: a.ID, contents: map[string]content{}}
	var sizes []int
	for _, c := range contentsOf(a) {
		if c.size() == 0 {
			continue
		}
		e.contents[c.name] = c
		if !c.linkOnly {
			sizes = append(sizes, c.size())
		}
	}
	e.share = display.Share(pageRoom, sizes)
	return e
}

func (e *excerpts) fits(name string) bool { return e.contents[name].size() <= e.share }

// cutsAny reports whether any content is cut whose name begins with prefix.
func (e *excerpts) cutsAny(prefix string) bool {
	for name, c := range e.contents {
		if strings.HasPrefix(name, prefix) && !c.linkOnly && !e.fits(name) {
			return true
		}
	}
	return false
}

func (e *excerpts) show(name string) template.HTML {
	c := e.contents[name]
	if e.fits(name) {
		return showWithin(c, e.share, "")
	}
	return showWithin(c, e.share, e.link(name))
}

func (e *excerpts) link(name string) string {
	return site.Link(pathOf(e.approvalID)+"/content/"+name, url.Values{"of": {fingerprintOf(e.contents[name].asValue())}})
}

// showWithin shows at most room bytes of a content. address leads to all of it, or is empty where nothing does.
func showWithin(c content, room int, address string) template.HTML {
	switch {
	case c.size() == 0:
		return ""
	case c.value == nil && c.size() <= room:
		return site.Prose(display.StreamText(string(c.text)))
	}
	var out strings.Builder
	writeWithin(&out, c.asValue(), room, address, nil)
	return template.HTML(out.String())
}

// writeWithin shares the room among an object's members, so that a long one cannot push a short one
// out of sight. inside has the position of each member that leads to the value.
func writeWithin(out *strings.Builder, value rawjson.Value, room int, address string, inside []string) {
	if len(value) <= room {
		writeValue(out, value, len(inside))
		return
	}
	share, listed := shareOfMembers(value, room)
	if !listed || len(inside) == maxNestedTables {
		if address != "" && inside != nil {
			address += "&in=" + strings.Join(inside, ".")
		}
		writeStart(out, value, min(room, startBytes), address)
		return
	}
	writeMembers(out, value, func(position int, member rawjson.Value) {
		writeWithin(out, member, share, address, append(slices.Clip(inside), strconv.Itoa(position)))
	})
}

func shareOfMembers(object rawjson.Value, room int) (share int, listed bool) {
	var sizes []int
	for key, member := range object.Members() {
		room -= len(key)
		sizes = append(sizes, len(member))
		if room < len(sizes)*leastMemberRoom {
			return 0, false
		}
	}
	return display.Share(room, sizes), sizes != nil
}

func writeStart(out *strings.Builder, value rawjson.Value, size int, address string) {
	out.WriteString(`<span class="cut"><span class="cut-start">`)
	writePart(out, value.Kind(), display.First(value, size), display.Part.JSONLine)
	fmt.Fprintf(out, `</span><span class="cut-note"><strong>This is only the start</strong> of %s.`, amount(len(value)))
	if address != "" {
		fmt.Fprintf(out, ` <a href="%s" target="_blank">Read all of it</a>`, template.HTMLEscapeString(address))
	}
	out.WriteString(`</span></span>`)
}

// writePart shows a part of a string as prose, and of anything else as JSON.
func writePart(out *strings.Builder, kind rawjson.Kind, part display.Part, asJSON func(display.Part) display.Stream) {
	if kind == rawjson.String {
		writeProse(out, part.Text())
	} else {
		writeLiteral(out, asJSON(part))
	}
}

func amount(bytes int) string {
	switch {
	case bytes < 1e3:
		return wording.Count(bytes, "byte", "bytes")
	case bytes < 1e6:
		return fmt.Sprintf("%.1f KB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
