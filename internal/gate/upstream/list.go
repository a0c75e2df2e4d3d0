package upstream

import (
	"context"
	"fmt"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// maxPages stops a cursor that never ends.
const maxPages = 1000

// List is one of the lists that a server has, named as in its result.
type List string

// The lists.
const (
	Tools     List = "tools"
	Prompts   List = "prompts"
	Resources List = "resources"
	Templates List = "resourceTemplates"
)

// Announced are the lists that have a notification of their own.
var Announced = []List{Tools, Prompts, Resources}

// Method is the request for a page of the list.
func (l List) Method() string {
	if l == Templates {
		return "resources/templates/list"
	}
	return string(l) + "/list"
}

// Capability is what a server declares if it has the list.
func (l List) Capability() string {
	if l == Templates {
		return string(Resources)
	}
	return string(l)
}

// Changed is the notification that the list has changed.
func (l List) Changed() string { return "notifications/" + l.Capability() + "/list_changed" }

// Filter is how a stateless client asks for that notification.
func (l List) Filter() string { return l.Capability() + "ListChanged" }

// List reads every page of a list.
func (l *Link) List(ctx context.Context, client protocol.Client, list List) (items []rawjson.Value, _ error) {
	params := protocol.Empty
	for range maxPages {
		page, err := l.Do(ctx, Request{Method: list.Method(), Params: params, Client: client})
		if protocol.IsRefusal(err) { // Any other error names the upstream already.
			err = fmt.Errorf("the upstream %q did not list its %s: %w", l.Name, list, err)
		}
		if err != nil {
			return nil, err
		}
		items = append(items, protocol.Items(page.Get(string(list)))...)
		if protocol.Text(page, "nextCursor") == "" {
			return items, nil
		}
		params = protocol.Object("cursor", page.Get("nextCursor"))
	}
	return nil, fmt.Errorf("the upstream %q has more than %d pages of %s", l.Name, maxPages, list)
}
