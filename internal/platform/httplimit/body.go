package httplimit

import (
	"bytes"
	"errors"
	"net/http"
	"os"

	"github.com/approvald/approvald/internal/platform/problem"
)

// MaxBodyBytes is the most that ReadBody takes.
const MaxBodyBytes = 4 << 20

// ReadBody reads a whole body. Its error is a *problem.Error.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	tooLarge := problem.New(problem.BodyTooLarge, "the body is larger than 4 MiB; send references to large things in their place")
	if r.ContentLength > MaxBodyBytes {
		return nil, tooLarge
	}
	var body bytes.Buffer
	body.Grow(int(min(r.ContentLength, 64<<10)) + bytes.MinRead)
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, MaxBodyBytes))
	switch _, over := errors.AsType[*http.MaxBytesError](err); {
	case over:
		return nil, tooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, problem.New(problem.RequestTimeout, "the body did not arrive in time; send it again")
	case err != nil:
		return nil, problem.New(problem.InvalidJSON, "the body was cut off; send it again")
	}
	return body.Bytes(), nil
}
