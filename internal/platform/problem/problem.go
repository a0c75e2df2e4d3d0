// Package problem is the one error type that callers are shown: a stable code, and a detail that
// says how to mend the call. Any other error is internal, and its text stays in the log.
package problem

import (
	"errors"
	"fmt"
	"time"
)

// Code names a kind of failure. Clients branch on it, so a released one never changes.
type Code string

// The codes.
const (
	InvalidJSON          Code = "invalid_json"
	DuplicateKey         Code = "duplicate_key"
	InvalidEncoding      Code = "invalid_encoding"
	Unauthenticated      Code = "unauthenticated"
	Forbidden            Code = "forbidden"
	SelfReview           Code = "self_review"
	NotEligible          Code = "not_eligible"
	NotFound             Code = "not_found"
	MethodNotAllowed     Code = "method_not_allowed"
	RequestTimeout       Code = "request_timeout"
	AlreadyClosed        Code = "already_closed"
	AlreadySettled       Code = "already_settled"
	InDoubt              Code = "in_doubt"
	Frozen               Code = "frozen"
	StaleVersion         Code = "stale_version"
	StillPending         Code = "still_pending"
	AlreadyClaimed       Code = "already_claimed"
	Superseded           Code = "superseded"
	NotResumable         Code = "not_resumable"
	NotHolder            Code = "not_holder"
	OutcomeConflict      Code = "outcome_conflict"
	Erased               Code = "erased"
	InvalidReceipt       Code = "invalid_receipt"
	ReceiptExpired       Code = "receipt_expired"
	ReceiptMismatch      Code = "receipt_mismatch"
	AlreadyRedeemed      Code = "already_redeemed"
	AmbiguousAgent       Code = "ambiguous_agent"
	PrincipalConflict    Code = "principal_conflict"
	WebhookDisabled      Code = "webhook_disabled"
	ChannelConflict      Code = "channel_conflict"
	ChannelFailed        Code = "channel_failed"
	BodyTooLarge         Code = "body_too_large"
	UnsupportedMediaType Code = "unsupported_media_type"
	InvalidBody          Code = "invalid_body"
	InvalidParameter     Code = "invalid_parameter"
	TooManyPending       Code = "too_many_pending"
	TooManyRepeats       Code = "too_many_repeats"
	RateLimited          Code = "rate_limited"
	Internal             Code = "internal"
	Unavailable          Code = "unavailable"
)

// Error is a failure that is safe to show to the caller. Its detail may quote their input, so it
// is not safe to log.
type Error struct {
	Code           Code
	Detail         string
	Fields         []Field
	ApprovalStatus string
	// RetryAfter is set when it is known how long the refusal will last.
	RetryAfter time.Duration
	// NotStarted means that the call failed before any work, and so changed nothing.
	NotStarted bool
	// Cause is for the log, and is never shown.
	Cause error
}

// Field is one fault in a request body.
type Field struct {
	Pointer string
	Detail  string
	// ForPeople, if set, says the same without the API's own names, for a form to show.
	ForPeople string
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Detail + ": " + e.Cause.Error()
	}
	return e.Detail
}

func (e *Error) Unwrap() error { return e.Cause }

// New makes an Error with a formatted detail.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// At reports a single fault in a request body.
func At(pointer, format string, args ...any) error {
	var faults Faults
	faults.Add(pointer, format, args...)
	return faults.Err()
}

// Is reports whether err is an Error with this code.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}
