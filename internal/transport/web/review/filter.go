package review

import (
	"maps"
	"net/url"
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// listFilter is a list's filter as it stands in the address. It follows the reviewer from one
// approval to the next.
type listFilter struct{ url.Values }

func readListFilter(req *site.Request) (listFilter, error) {
	f := listFilter{url.Values{}}
	for _, name := range []string{"q", "agent", "tool", "label", "thread", "show", "order"} {
		value := req.Query(name)
		if value == "" {
			continue
		}
		if err := ids.CheckName(value); err != nil {
			return f, problem.New(problem.InvalidParameter, "the filter %s %v", name, err)
		}
		f.Set(name, value)
	}
	return f, nil
}

func (f listFilter) forService() approval.Filter {
	filter := approval.Filter{
		Search: f.Get("q"), Agent: f.Get("agent"), Tool: f.Get("tool"), ThreadID: f.Get("thread"), NewestFirst: f.Get("order") == "newest",
	}
	if typed := f.Get("label"); typed != "" {
		filter.Labels = []string{label.ParseTyped(typed).String()}
	}
	return filter
}

// Narrows reports whether the filter can leave anything out.
func (f listFilter) Narrows() bool {
	return slices.ContainsFunc([]string{"q", "agent", "tool", "label", "thread", "show"}, f.Has)
}

// Advanced reports whether a field that is folded away is in use.
func (f listFilter) Advanced() bool {
	return slices.ContainsFunc([]string{"agent", "tool", "label", "thread", "show", "order"}, f.Has)
}

// Link is a path with this filter, and any further names and values.
func (f listFilter) Link(path string, more ...string) string { return site.Link(path, f.with(more...)) }

func (f listFilter) with(more ...string) url.Values {
	query := maps.Clone(f.Values)
	for i := 0; i < len(more); i += 2 {
		query.Set(more[i], more[i+1])
	}
	return query
}

func readPage(req *site.Request) (paging.Request, error) {
	after, err := paging.ParseCursor(req.Query("cursor"), ids.Approval)
	return paging.Request{After: after, Limit: paging.DefaultLimit}, err
}
