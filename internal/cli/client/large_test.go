package client

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/display"
)

func TestAListAsJSONIsTheDocumentThatItsItemsMake(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	items := []json.RawMessage{}
	for i := range 3 {
		var want strings.Builder
		ws.check(output.JSON(&want, map[string]any{"items": items}))
		if got := ws.review("", "list", "--json").want(0).stdout; got != want.String() {
			t.Errorf("got %s, want %s", got, &want)
		}
		items = append(items, ws.get(ws.create(fmt.Sprint(i), `{"a":["\n",{}]}`, "a")).Raw)
	}
}

func TestAListThatFailsPartOfTheWayCannotPassForWhole(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	first := ws.create("1", `{}`, "a")
	ws.create("2", `{}`, "a")
	service, err := url.Parse(ws.url)
	ws.check(err)
	failsAtTheSecondPage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("cursor") {
			r.Header.Set("Authorization", "Bearer revoked")
		} else {
			r.URL.RawQuery = "limit=1"
		}
		httputil.NewSingleHostReverseProxy(service).ServeHTTP(w, r)
	}))
	defer failsAtTheSecondPage.Close()
	ws.url = failsAtTheSecondPage.URL

	const incomplete = "the list is incomplete, since it failed after 1 approval"
	if printed := ws.review("", "list", "--json").want(1, incomplete).stdout; !strings.Contains(printed, first) || json.Valid([]byte(printed)) {
		t.Errorf("the first page should be out, and the document left open: %s", printed)
	}
	if printed := ws.review("", "list").want(1, incomplete).stdout; printed != "" {
		t.Errorf("got %s", printed)
	}
}

// largestWrite keeps what is written, and the most that came at once.
type largestWrite struct {
	all     []byte
	largest int
}

func (w *largestWrite) Write(text []byte) (int, error) {
	w.all = append(w.all, text...)
	w.largest = max(w.largest, len(text))
	return len(text), nil
}

func TestLongTextIsPrintedAsItIsMadeAndLosesNothing(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("a\x7f", 20_000) + "\n\n" + strings.Repeat("退", 9000) + "\n"
	for _, columns := range []int{0, 40} {
		var out largestWrite
		page := newSheet(&out)
		if columns > 0 {
			page.columns = columns
		}
		page.block("Text", display.StreamText(text))
		written := len(out.all)

		want := "Text\n"
		for line := range strings.SplitSeq(display.Text(text).String(), "\n") {
			want += gutter + strings.Join(output.Wrap(line, page.columns-output.Width(gutter)), "\n"+gutter) + "\n"
		}
		if err := page.flush(); err != nil || string(out.all) != want+"\n"+hiddenWarning+"\n" {
			t.Errorf("%d columns: got %d bytes, want %d: %v", columns, len(out.all), len(want), err)
		}
		if written == 0 || out.largest > 16<<10 {
			t.Errorf("%d columns: %d bytes came before the flush, and %d at once", columns, written, out.largest)
		}
	}
}

func TestHiddenCharactersCannotMakeAnEditTooLargeToSend(t *testing.T) {
	t.Setenv("VISUAL", "sed -i.old s/before/after/")
	t.Setenv("TMPDIR", t.TempDir())
	ws := newCLIWorkspace(t)
	args := `{"n":1.0,"note":"before","text":"` + strings.Repeat("\x7f", 720<<10) + `"}` // Each is six bytes in the editor.
	id := ws.create("1", args, "a")
	_, err := ws.typeInto(ws.get(id), "e", "y")
	ws.check(err)
	if got := ws.get(id).Decisions[0].EditedAction.Args; string(got) != strings.Replace(args, "before", "after", 1) {
		t.Errorf("got %.60q", got)
	}
}
