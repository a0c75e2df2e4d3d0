package review

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

func (h handlers) cancel(req *site.Request) error { return h.withdraw(req, h.Service.Approvals.Cancel) }

func (h handlers) revoke(req *site.Request) error { return h.withdraw(req, h.Service.Approvals.Revoke) }

func (h handlers) withdraw(req *site.Request, change func(context.Context, auth.Caller, string, rawjson.Text) (*approval.View, error)) error {
	_, refusal := change(req.Ctx, req.Caller, req.HTTP.PathValue("id"), rawjson.Text(strings.ToValidUTF8(req.Posted("reason"), "\uFFFD")))
	known, _ := errors.AsType[*problem.Error](refusal)
	if refusal != nil && (known == nil || known.ApprovalStatus == "") {
		return refusal
	}
	page, err := h.readReview(req)
	switch {
	case err != nil:
		return err
	case refusal != nil && known.Code == problem.AlreadyClosed && grantsThatDecided(page.View) != nil:
		// The refusal has only the grant's id.
		return h.renderReview(req, http.StatusConflict, page, site.Notice{Tone: "warn", Text: "Nothing was changed. " + page.Happened})
	case refusal != nil:
		return h.renderReview(req, http.StatusConflict, page, site.Notice{Tone: "warn", Text: "Nothing was changed. " + wording.Sentence(known.Detail)})
	case page.Status == approval.Revoked:
		return req.Redirect(pathOf(page.ID), nil)
	}
	return h.goOn(req, page.Filter, page.ID)
}
