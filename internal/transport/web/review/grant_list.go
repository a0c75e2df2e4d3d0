package review

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/transport/web/grants"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// Each is read by itself, and a batch can give hundreds.
const maxGrantsShown = 10

// grantList is some of the grants that have to do with one approval.
type grantList struct {
	Heading string
	Rows    []grants.Row
	// Unlisted counts the rest.
	Unlisted int
}

// listGrants returns nil for none.
func (h handlers) listGrants(req *site.Request, heading string, ids []string) (*grantList, error) {
	if ids == nil {
		return nil, nil
	}
	shown := min(len(ids), maxGrantsShown)
	rows, err := grants.Read(h.Site, req, ids[:shown])
	if err != nil {
		return nil, err
	}
	return &grantList{heading, rows, len(ids) - shown}, nil
}

func grantsGivenWith(a *approval.View) (ids []string) {
	for _, given := range a.GrantsGiven {
		ids = append(ids, given.ID)
	}
	return ids
}

func grantsThatDecided(a *approval.View) (ids []string) {
	for _, decider := range a.DecidedBy {
		if id, isGrant := wording.GrantOf(decider); isGrant {
			ids = append(ids, id)
		}
	}
	return ids
}
