package rest

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/charset"
	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

var errEmptyBody = problem.New(problem.InvalidJSON, "the body is empty; send a JSON object")

// readOptionalBody is readBody for a call that needs none. An empty body gives the zero T.
func readOptionalBody[T any](w http.ResponseWriter, r *http.Request, needs auth.Permission, read func(jsonbody.Field) T) (T, error) {
	result, err := readBody(w, r, needs, read)
	if errors.Is(err, errEmptyBody) {
		return result, nil
	}
	return result, err
}

// readBody gives the body to read. If the body is bad and the caller lacks the permission, that
// is the error: mending the body would not help them.
func readBody[T any](w http.ResponseWriter, r *http.Request, needs auth.Permission, read func(jsonbody.Field) T) (result T, err error) {
	value, err := readJSON(w, r)
	if err == nil {
		stateOf(r).Body = value
		body := jsonbody.Body(value)
		if value.Kind() == rawjson.Null {
			body.Fail("must be an object, and is null")
		}
		result = read(body)
		err = body.Err()
	}
	if err != nil {
		if refusal := callerOf(r).Require(needs); refusal != nil {
			err = refusal
		}
	}
	return result, err
}

func readJSON(w http.ResponseWriter, r *http.Request) (rawjson.Value, error) {
	body, err := ReadBytes(w, r)
	if err != nil {
		return nil, err
	}
	return ParseJSON(r.Header, body)
}

// ParseJSON reads a body exactly, and refuses one that could be read in two ways.
func ParseJSON(header http.Header, body []byte) (rawjson.Value, error) {
	if err := checkDeclaredFormat(header, body); err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(body)) == 0 {
		return nil, errEmptyBody
	}
	value, err := rawjson.Parse(body)
	if err != nil {
		return nil, explainParse(err)
	}
	return value, nil
}

// ReadBytes reads a body within its limits, and then makes sure that the key is still good.
func ReadBytes(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := httplimit.ReadBody(w, r)
	if err != nil {
		return nil, err
	}
	stateOf(r).Slot.BodyWas(len(body))
	return body, stateOf(r).ConfirmCaller()
}

// checkDeclaredFormat takes any Content-Type for JSON, as curl and fetch have odd defaults and a
// bearer key cannot be sent by a cross-site form. It refuses only what would be misread.
func checkDeclaredFormat(header http.Header, body []byte) error {
	if coding := header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return problem.New(problem.UnsupportedMediaType, "Content-Encoding %s is not supported; send the body uncompressed", problem.Quote(coding))
	}
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if strings.HasPrefix(mediaType, "multipart/") {
		return problem.New(problem.UnsupportedMediaType, "a multipart form is not supported; send the document itself as the body")
	}
	charset := strings.ToLower(parameters["charset"])
	unicode := charset == "" || strings.HasPrefix(charset, "utf") || charset == "unicode"
	if !unicode && slices.ContainsFunc(body, func(b byte) bool { return b >= utf8.RuneSelf }) {
		return problem.New(problem.UnsupportedMediaType, "the charset %s is not supported; send the body as UTF-8", problem.Quote(charset))
	}
	return nil
}

func explainParse(err error) error {
	if duplicate, ok := errors.AsType[*rawjson.DuplicateKeyError](err); ok {
		var faults problem.Faults
		faults.Add(duplicate.Pointer, "this key appears twice, and a reviewer and a tool could read different values; send it once")
		return faults.As(problem.DuplicateKey)
	}
	if cause, ok := errors.AsType[*charset.Error](err); ok {
		return problem.New(problem.InvalidEncoding, "the body's encoding is not supported: %s", cause)
	}
	if errors.Is(err, rawjson.ErrTooDeep) {
		return problem.At("", "is too deep: its %v", err)
	}
	return problem.New(problem.InvalidJSON, "the body is not JSON: %v", err)
}
