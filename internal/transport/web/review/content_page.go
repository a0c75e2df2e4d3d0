package review

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/web/form"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// contentPage is one part of something that is too long for the review page.
type contentPage struct {
	Title, Back, Label, Size string
	// Links has one for each part, and Number counts from 1.
	Links          []string
	Number         int
	Previous, Next string

	Shown                  template.HTML
	Hidden, Masked, InText bool
}

func (h handlers) showContent(req *site.Request) error {
	a, err := h.read(req, req.HTTP.PathValue("id"))
	if err != nil {
		return err
	}
	contents := contentsOf(a)
	at := slices.IndexFunc(contents, func(c content) bool { return c.name == req.HTTP.PathValue("name") })
	if at < 0 || fingerprintOf(contents[at].asValue()) != req.Query("of") {
		return problem.New(problem.StaleVersion, "this has been changed or erased since that link was made. Open the request again")
	}
	path, value := memberAt(contents[at].asValue(), req.Query("in"))
	parts := display.Split(value, display.PartBytes)
	number, err := strconv.Atoi(cmp.Or(req.Query("part"), "1"))
	if err != nil || number < 1 || number > len(parts) {
		return problem.New(problem.NotFound, "there is no such part")
	}

	page := contentPage{Title: wording.Title(a), Back: pathOf(a.ID), Label: contents[at].label, Size: amount(len(value)), Number: number, Masked: a.Redacted()}
	if path != nil {
		page.Label += " › " + form.Label(path...)
	}
	page.addLinks(req, len(parts))
	part := parts[number-1]
	var shown strings.Builder
	writePart(&shown, value.Kind(), part, display.Part.JSON)
	page.Shown = template.HTML(shown.String())
	page.Hidden = part.HasHidden()
	page.InText = part.BeginsInString() && value.Kind() != rawjson.String
	return req.Render(http.StatusOK, "content", site.Frame{Title: page.Title, Section: sectionOf(a)}, page)
}

func (p *contentPage) addLinks(req *site.Request, parts int) {
	query := req.HTTP.URL.Query()
	for at := range parts {
		query.Set("part", strconv.Itoa(at+1))
		p.Links = append(p.Links, "?"+query.Encode())
	}
	if p.Number > 1 {
		p.Previous = p.Links[p.Number-2]
	}
	if p.Number < parts {
		p.Next = p.Links[p.Number]
	}
}

// memberAt follows positions such as "2.0" down through objects. It returns nil if one leads nowhere.
func memberAt(value rawjson.Value, positions string) (path []string, member rawjson.Value) {
	for wanted := range strings.FieldsFuncSeq(positions, func(r rune) bool { return r == '.' }) {
		object := value
		position := 0
		value = nil
		for key, member := range object.Members() {
			if strconv.Itoa(position) == wanted {
				path = append(path, clip(key))
				value = member
				break
			}
			position++
		}
	}
	return path, value
}
