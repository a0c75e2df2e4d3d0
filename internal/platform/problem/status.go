package problem

import "net/http"

// Status is the HTTP status that goes with the code, at every entrance.
func (c Code) Status() int {
	switch c {
	case InvalidJSON, DuplicateKey, InvalidEncoding:
		return http.StatusBadRequest
	case Unauthenticated:
		return http.StatusUnauthorized
	case Forbidden, SelfReview, NotEligible:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case MethodNotAllowed:
		return http.StatusMethodNotAllowed
	case RequestTimeout:
		return http.StatusRequestTimeout
	case AlreadyClosed, StaleVersion, StillPending, AlreadyClaimed, Superseded,
		NotResumable, AmbiguousAgent, PrincipalConflict, WebhookDisabled, ChannelConflict,
		NotHolder, OutcomeConflict, Erased, AlreadySettled, Frozen, InDoubt,
		InvalidReceipt, ReceiptExpired, ReceiptMismatch, AlreadyRedeemed:
		return http.StatusConflict
	case BodyTooLarge:
		return http.StatusRequestEntityTooLarge
	case UnsupportedMediaType:
		return http.StatusUnsupportedMediaType
	case InvalidBody, InvalidParameter:
		return http.StatusUnprocessableEntity
	case ChannelFailed:
		return http.StatusFailedDependency
	case TooManyPending, TooManyRepeats, RateLimited:
		return http.StatusTooManyRequests
	case Unavailable:
		return http.StatusServiceUnavailable
	case Internal:
	}
	return http.StatusInternalServerError
}
