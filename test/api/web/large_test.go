//go:build e2e

package web_test

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// A little more than a page has room for. A page's size does not depend on how much more.
const large = 280 << 10

func listOf(element string, size int) string {
	return "[" + strings.Repeat(element+",", size/(len(element)+1)) + element + "]"
}

func textOf(piece string, size int) string { return `"` + strings.Repeat(piece, size/len(piece)) + `"` }

func keysOf(value string, size int) string {
	var members []string
	for i := range size / 10 {
		members = append(members, fmt.Sprintf(`"%05d":%s`, i, value))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// askBatch posts so many actions, each with these members beside its name.
func askBatch(ws *servertest.Workspace, count int, members, more string) string {
	actions := strings.Repeat(`,{"name":"t",`+members+`}`, count)[1:]
	return ws.Ask(`{"thread_id":"t","interrupt_id":"i",` + more + `"action_requests":[` + actions + `],` +
		`"review_configs":[{"action_name":"t","allowed_decisions":["approve","edit","reject","respond"]}]}`).ID()
}

const restLink = `href="([^"]+)" target="_blank">Read all of it`

// readAll follows a link through every part, and returns their markup.
func (r reader) readAll(address string) (markup string) {
	r.T.Helper()
	for page := r.get(address); ; page = r.get(page.path + page.find(`href="([^"]+)" rel="next"`)) {
		_, shown, _ := strings.Cut(page.html, "\n    <div><")
		shown, _, _ = strings.Cut(shown, "</div>")
		markup += "<" + shown
		if !strings.Contains(page.html, "This is not the end.") {
			page.want(200, "This is the end.")
			return markup
		}
	}
}

func TestALargeBodyMakesASmallPageThatSaysSo(t *testing.T) {
	zeros, hidden := listOf("0", large), textOf("א\x7f", large)
	for name, c := range map[string]struct{ members, more string }{
		"zeros":       {members: `"args":{"a":` + zeros + `}`},
		"deep":        {members: `"args":` + strings.Repeat(`{"a":`, 120) + zeros + strings.Repeat("}", 120)},
		"keys":        {members: `"args":` + keysOf("0", large)},
		"one key":     {members: `"args":{` + hidden + `:0}`},
		"one number":  {members: `"args":{"a":` + strings.Repeat("1", large) + `}`},
		"hidden":      {members: `"args":{"a":` + hidden + `}`},
		"result":      {members: `"args":{},"stage":"after","result":` + zeros},
		"question":    {members: `"args":{},"question":` + zeros},
		"options":     {members: `"args":{},"options":[1,` + hidden + `]`},
		"description": {members: `"args":{},"description":` + hidden},
		"context":     {`"args":{}`, `"context":` + hidden + `,`},
		"metadata":    {`"args":{}`, `"metadata":{"a":` + zeros + `},`},
	} {
		t.Run(name, func(t *testing.T) {
			ws := servertest.SharedWorkspace(t)
			dana, id := signInReviewer(ws, "dana"), askBatch(ws, 1, c.members, c.more)
			page := dana.get("/approvals/"+id).want(200, "This request is too long to show whole.", "This is only the start")
			if sizes := []int{len(page.html), len(dana.get("/").html)}; max(sizes[0], sizes[1]) > 40<<10 {
				t.Errorf("the review and the queue have %d bytes", sizes)
			}
			dana.get(page.find(restLink)).want(200, "Part 1 of ", "This is not the end.")
		})
	}
}

func TestActionsShareOnePage(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	page := signInReviewer(ws, "dana").get("/approvals/" + askBatch(ws, 256, `"args":`+keysOf("0", 600)+`,"description":`+textOf("a\x7f", 2000), ``))
	// Go reads no form with more than 10,000 values.
	if inputs := strings.Count(page.html, ` name="a`); len(page.html) > 6<<20 || inputs > 5000 || strings.Count(page.html, "Some of this is cut above.") != 256 {
		t.Errorf("the page has %d bytes and %d inputs", len(page.html), inputs)
	}
}

func TestALongRequestLinksToItsThread(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana, id := signInReviewer(ws, "dana"), askBatch(ws, 1, `"args":{"a":`+listOf("0", large)+`}`, ``)
	dana.get(dana.get("/approvals/" + id).find(`href="(/\?agent=[^"]+thread=t)"`)).want(200).find(`href="/approvals/(` + id + `)`)
}

func TestWhatFitsIsShownWhole(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	id := ws.AskFor("write", `{"text":`+textOf("word ", 200<<10)[:200<<10]+`the end"}`)
	signInReviewer(ws, "dana").get("/approvals/"+id).want(200, "the end", "Approve", "the end").wantNo("too long", "only the start", "cut above")
}

func TestAllOfALongValueCanBeReadMarkedAndMasked(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`{"rules":[{"name":"r","effect":"review","redact":["/card"]}]}`)
	filler := strings.Repeat("a line\n", large/7)
	text := strings.ReplaceAll(filler, "\n", `\n`) + `<b>\u202e 4242424242424242`
	id := ws.AskFor("pay", `{"card":"4242424242424242","text":"`+text+`","amount":1000000}`)
	dana := signInReviewer(ws, "dana")

	page := dana.get("/approvals/"+id).want(200, "hidden characters", "This is only the start", "amount1000000", "Your decision covers all of it.")
	address := page.find(restLink)
	markup := dana.readAll(address)
	if got := html.UnescapeString(withoutTags(markup)); got != filler+"<b><U+202E> [redacted]" {
		t.Errorf("got %d bytes, which end in %q", len(got), got[len(got)-40:])
	}
	if !strings.Contains(markup, `&lt;b&gt;<mark class="code-point">&lt;U+202E&gt;</mark>`) {
		t.Error("the hidden character is not marked")
	}
	dana.get(address+"&part=5").want(200, "Arguments › text", "Part 5 of 5", "This part has hidden characters.")
	dana.post("/approvals/"+id, "version", "1", "step", "back", "a0-edit-1-all-open", "5").want(200, "Part 5 of 5", `\u202e [redacted]`).wantNo("4242")
	dana.get(address + "&part=6").want(404)
	dana.get(address + ".0").want(404)

	stranger := servertest.NewWorkspace(t, ws.Server)
	signIn(stranger, auth.Principal{Role: auth.Admin, Name: "eve"}).get(address).want(404)
}

func TestALongValueIsEditedExactly(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`{"rules":[{"name":"r","effect":"review","quorum":2}]}`)
	args := `{"n":1.0,"list":` + strings.Replace(listOf("1.0", large), "]", ",777]", 1) + `}`
	id := ws.AskFor("load", args)
	dana, omar, path := signInReviewer(ws, "dana"), signInReviewer(ws, "omar"), "/approvals/"+id
	before := omar.get(path).find(restLink)

	form := []string{"version", "1", "a0-type", "edit"}
	part := dana.post(path, append(form, "step", "back", "a0-edit-1-all-open", "5")...).find(`(?s)name="a0-edit-1-all-5"[^>]*>\n(.*?)</textarea>`)
	form = append(form, "a0-edit-1-all-5", strings.Replace(part, "777", "888", 1))
	dana.post(path, form...).want(200, "All that is not shown here stays", "list", "Was", "KB the same", "777]", "Now", "888]")
	dana.post(path, append(form, "step", "confirm")...).want(200)

	omar.get(before).want(409, "This has been changed")
	omar.get(path).want(200, "Changed by dana", "777]", "888]").wantNo("Not all of the changes")
	omar.post(path, "version", "2", "a0-type", "approve").want(200)
	if got := ws.Read(id).At("decisions/0/edited_action/args"); string(got) != strings.Replace(args, "777", "888", 1) {
		t.Errorf("got %.40s…%s", got, got[max(len(got)-40, 0):])
	}
}

func TestChangesThatDoNotFitSaySo(t *testing.T) {
	for name, edit := range map[string][2]string{
		"many": {keysOf("0", large), keysOf("1", large)},
		"long": {`{"a":` + listOf("0", large) + `}`, `{"a":` + listOf("1", large) + `}`},
	} {
		t.Run(name, func(t *testing.T) {
			ws := servertest.SharedWorkspace(t)
			dana, path := signInReviewer(ws, "dana"), "/approvals/"+ws.AskFor("load", edit[0])
			form := []string{"version", "1", "a0-type", "edit", "a0-edit-raw-all", edit[1]}
			dana.post(path, form...).want(200, "too long to show in full", "Not all of the changes are shown.").wantNo("stays exactly as it is")
			dana.post(path, append(form, "step", "confirm")...).want(200)

			page := dana.get(path).want(200, "Not all of the changes are shown.")
			for i, words := range []string{"what it was", "what it is now"} {
				shown := html.UnescapeString(withoutTags(dana.readAll(page.find(`href="([^"]+)" target="_blank">` + words))))
				if strings.Join(strings.Fields(shown), "") != edit[i] || len(page.html) > 1<<20 {
					t.Errorf("%s: got %.60q, from a page of %d bytes", words, shown, len(page.html))
				}
			}
		})
	}
}

func TestALongOptionIsChosenByItsNumber(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	option := textOf("x", large)
	dana, id := signInReviewer(ws, "dana"), askBatch(ws, 1, `"args":{},"options":["short",`+option+`]`, ``)
	page := dana.get("/approvals/"+id).want(200, "1short", "2xxx", "This is only the start", "Your answer, by its number")
	dana.post("/approvals/"+id, "version", "1", "a0-type", "respond", "a0-option", page.find(`<option value="(\d+)">2<`)).want(200)
	if got := ws.Read(id).At("decisions/0/value"); string(got) != option {
		t.Errorf("got %.40s", got)
	}
}

func TestALongDiffPassesOverRespeltEscapes(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	text := textOf("é", large)
	dana, path := signInReviewer(ws, "dana"), "/approvals/"+ws.AskFor("load", `{"a":[`+text+`,777]}`)
	edited := `{"a":[` + strings.ReplaceAll(text, "é", `\u00e9`) + `,888]}`
	dana.post(path, "version", "1", "a0-type", "edit", "a0-edit-raw-all", edited).want(200, "777]", "888]").wantNo("Not all of the changes")
}

func TestAFormCannotStoreMuchMoreThanABody(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	id := ws.AskFor("load", `{"text":"x"}`)
	dana, path, pasted := signInReviewer(ws, "dana"), "/approvals/"+id, strings.Repeat("x", 6<<20)
	dana.post(path, "version", "1", "a0-type", "edit", "a0-edit-0", pasted, "step", "confirm").want(413, "may have 5767168")
	dana.post(path+"/cancel", "reason", pasted).want(413, "may have 5767168")
	dana.post(path, "version", "1", "a0-type", "approve").want(200)
	dana.post(path+"/revoke", "reason", pasted).want(413, "may have 5767168")
}
