package review

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/shorten"
	"github.com/approvald/approvald/internal/transport/web/form"
	"github.com/approvald/approvald/internal/transport/web/site"
)

const (
	// changeBytes is what a change counts for, beside its path and its values.
	changeBytes = 128
	// contextBytes is how much of a long value is shown on each side of what changed in it.
	contextBytes = 60
)

// changesView is the differences that an edit made.
type changesView struct {
	List []changeView
	// Cut means that some do not fit. Was and Now then lead to the two values, where those are stored.
	Cut      bool
	Was, Now string
}

// changeView is one difference, with the part of a long text that changed picked out.
type changeView struct {
	Path          string
	Before, After template.HTML
}

// viewChanges shows about room bytes. It returns nil if nothing differs.
func viewChanges(before, after rawjson.Value, room int) *changesView {
	var views changesView
	for change := range form.Diff(before, after) {
		path := form.Label(change.Path...)
		room -= changeBytes + len(path)
		if room < 0 {
			views.Cut = true
			break
		}
		var view changeView
		if size := len(change.Before) + len(change.After); size <= room {
			view = viewWhole(change)
			room -= size
		} else {
			long := longChange{room: room}
			view = long.view(change)
			room -= long.used
			views.Cut = views.Cut || long.cut
		}
		view.Path = path
		views.List = append(views.List, view)
	}
	if views.List == nil && !views.Cut {
		return nil
	}
	return &views
}

func viewWhole(change form.Change) (view changeView) {
	old := string(change.Before.Text())
	now := string(change.After.Text())
	if start, end := form.Shared(old, now); start+end > 20 && isPlainlyText(old) && isPlainlyText(now) && !mayBeReordered(display.StreamText(old+now)) {
		return changeView{Before: pickOut(old, start, end, "del"), After: pickOut(now, start, end, "ins")}
	}
	if change.Before != nil {
		view.Before = showValue(change.Before)
	}
	if change.After != nil {
		view.After = showValue(change.After)
	}
	return view
}

func pickOut(text string, start, end int, tag template.HTML) template.HTML {
	middle := len(text) - end
	return `<bdi class="prose">` + site.Marked(text[:start]) + "<" + tag + ">" + site.Marked(text[start:middle]) + "</" + tag + ">" + site.Marked(text[middle:]) + `</bdi>`
}

// longChange shows only the stretch of two long values' JSON in which they differ.
type longChange struct {
	room, used int
	// cut means that not even that fitted.
	cut bool
}

func (l *longChange) view(change form.Change) changeView {
	// A client may have respelt every escape, which would bury what changed.
	old := string(change.Before.Unescaped())
	now := string(change.After.Unescaped())
	start, end := form.Shared(old, now)
	return changeView{Before: l.side(old, start, end, "del"), After: l.side(now, start, end, "ins")}
}

func (l *longChange) side(source string, start, end int, tag template.HTML) template.HTML {
	if source == "" {
		return ""
	}
	head := source[:start]
	middle := source[start : len(source)-end]
	tail := source[len(source)-end:]
	lead := shorten.Tail(head, contextBytes)
	trail := shorten.Head(tail, contextBytes)
	return `<bdo class="literal" dir="ltr">` + gap(len(head)-len(lead), "the same") + l.show(lead) +
		"<" + tag + ">" + l.difference(middle) + "</" + tag + ">" +
		l.show(trail) + gap(len(tail)-len(trail), "the same") + `</bdo>`
}

func (l *longChange) difference(middle string) template.HTML {
	if len(middle) <= l.room/2 {
		return l.show(middle)
	}
	l.cut = true
	size := min(l.room/4, startBytes/2)
	first := shorten.Head(middle, size)
	last := shorten.Tail(middle, size)
	return l.show(first) + gap(len(middle)-len(first)-len(last), "not shown, which may differ too") + l.show(last)
}

func (l *longChange) show(source string) template.HTML {
	l.used += len(source)
	return site.Marked(source)
}

func gap(bytes int, why string) template.HTML {
	if bytes == 0 {
		return ""
	}
	return template.HTML(fmt.Sprintf(`<span class="gap">%s %s</span>`, amount(bytes), why))
}

// briefChanges names what an edit changed, for a line that points to it.
func briefChanges(before, after rawjson.Value) string {
	var brief string
	for change := range form.Diff(before, after) {
		what := " removed"
		if change.After != nil {
			what = " to " + briefMember(change.After)
		}
		brief += ", " + form.Label(change.Path...) + what
		if len(brief) > len(", ")+maxBriefBytes {
			break
		}
	}
	return clip(strings.TrimPrefix(brief, ", "))
}
