package postgres

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// No index helps a search, so one that is not only of pending approvals goes back this many.
const maxSearched = 50_000

// whereOpenTo keeps the approvals that the viewer could decide or, with Others, the rest. A CASE has no
// estimate to speak of, so the planner keeps to the index that gives the order.
func whereOpenTo(query *listQuery, viewer approval.QueueViewer) {
	groups := query.param(append([]string{}, viewer.Groups...))
	names := query.param([]string{ids.Fold(viewer.Name), ids.Fold(viewer.Email)})
	ownedAgents := query.param(viewer.OwnedAgents)
	others := query.param(viewer.Others)
	query.where(`
		CASE WHEN (a.open_to IS NULL OR a.open_to && ` + groups + `::text[])
		      AND (a.closed_to && ` + names + `::text[]) IS NOT TRUE
		      AND (a.open_to_owner OR a.agent_id <> ALL (` + ownedAgents + `::bigint[]))
		     THEN NOT ` + others + `::boolean
		     ELSE ` + others + `::boolean END`)
}

// whereSearchFinds never looks into a request with masked values, which a search would give away.
func whereSearchFinds(query *listQuery, scope Scope, filter approval.Filter) {
	if ids.Approval.Matches(filter.Search) {
		query.where("a.id = ?", filter.Search)
		return
	}
	query.where(`CASE WHEN p.name || ' ' || array_to_string(a.tools, ' ') ILIKE ? THEN true WHEN a.masked THEN false
		ELSE convert_from(r.body, 'UTF8') ILIKE ANY (?::text[]) END`, likeContaining(filter.Search), jsonSpellings(filter.Search))
	if !slices.Equal(filter.Statuses, []approval.Status{approval.Pending}) {
		query.where(`a.created_at >= coalesce((
			SELECT created_at FROM approvals WHERE workspace_id = ? AND created_at > '-infinity' ORDER BY created_at DESC OFFSET ? LIMIT 1
		), '-infinity')`, scope.WorkspaceID, maxSearched)
	}
}

// jsonSpellings are patterns for a text as common JSON writers spell it, since arguments are kept as sent.
func jsonSpellings(text string) (patterns []string) {
	plain, _ := rawjson.Text(text).MarshalJSON() // Neither can fail.
	likeGo, _ := json.Marshal(text)
	var likePython strings.Builder
	for _, unit := range utf16.Encode([]rune(string(plain))) {
		if unit < utf8.RuneSelf {
			likePython.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&likePython, `\u%04x`, unit)
		}
	}
	for _, quoted := range []string{string(plain), string(likeGo), likePython.String(), strings.ReplaceAll(likePython.String(), "/", `\/`)} {
		if pattern := likeContaining(quoted[1 : len(quoted)-1]); !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func likeContaining(text string) string {
	return "%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(text) + "%"
}
