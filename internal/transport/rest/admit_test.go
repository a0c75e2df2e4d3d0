package rest

import (
	"net/http/httptest"
	"testing"

	"github.com/approvald/approvald/internal/platform/httplimit"
)

func TestAListCountsAsALargeBodyWhateverLengthItDeclares(t *testing.T) {
	for _, c := range []struct {
		method, path   string
		declared, want int64
	}{
		{"GET", "/v1/approvals", 0, httplimit.MaxBodyBytes},
		{"GET", "/v1/approvals", httplimit.MaxBodyBytes + 1, httplimit.MaxBodyBytes},
		{"GET", "/v1/threads/t", httplimit.MaxBodyBytes + 1, httplimit.MaxBodyBytes},
		{"POST", "/v1/approvals", -1, httplimit.MaxBodyBytes},
		{"POST", "/v1/approvals", 100, 100},
		{"POST", "/v1/approvals", httplimit.MaxBodyBytes + 1, 0},
	} {
		r := httptest.NewRequest(c.method, c.path, nil)
		r.ContentLength = c.declared
		if got := bytesNeeded(r); got != c.want {
			t.Errorf("%+v needs %d", c, got)
		}
	}
}
