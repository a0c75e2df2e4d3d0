package grants

import (
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// Row is a grant in a list. The template "grant-rows" draws a list of them.
type Row struct {
	*grant.Grant
	// WhyEnded is empty while it is active.
	WhyEnded string
	MayEnd   bool
}

func rowOf(req *site.Request, g *grant.Grant) Row {
	switch {
	case g.Status == grant.Active:
		return Row{Grant: g, MayEnd: req.May(auth.EndGrants)}
	case g.Status == grant.Revoked && g.EndedBy != "":
		return Row{Grant: g, WhyEnded: g.EndedBy + " ended it."}
	}
	return Row{Grant: g, WhyEnded: wording.GrantStatus(g.Status)}
}

// Read returns a row for each id.
func Read(s *site.Site, req *site.Request, ids []string) ([]Row, error) {
	var rows []Row
	for _, id := range ids {
		found, err := s.Service.Grants.Get(req.Ctx, req.Caller, id)
		if err != nil {
			return nil, err
		}
		rows = append(rows, rowOf(req, found))
	}
	return rows, nil
}
