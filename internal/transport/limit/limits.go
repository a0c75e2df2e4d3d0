package limit

import (
	"cmp"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/approvald/approvald/internal/auth"
)

// The defaults.
const (
	DefaultCalls     = 128
	DefaultWaits     = 40_000
	defaultStreams   = 256
	defaultBodyBytes = 64 << 20
	defaultPatience  = 10 * time.Second
)

const (
	// One principal gets an eighth of the calls and body bytes, and half of the waits and streams.
	workReserve = 7
	waitReserve = 1
	// Strangers together get two lookups, and so two of the database's connections.
	maxLookups    = 8
	lookupReserve = 3
	// One principal gets two pages. They are apart from the bodies, which agents can fill.
	maxPages    = 8
	pageReserve = 3
	// smallBody is not counted, since the number of calls bounds it. So a small call never waits for a large one.
	smallBody = 64 << 10
)

// Limits are for one replica. A zero field has its default.
type Limits struct {
	// Calls are those in progress, from before the body is read until the reply is written.
	Calls int
	// Waits are parked long-polls, and calls that are waiting for a slot.
	Waits     int
	Streams   int
	BodyBytes int
	// Patience is how long a call waits for a slot.
	Patience time.Duration
}

// budget is a pool, with the words for being refused by it.
type budget struct {
	*pool
	// name is for metrics.
	name string
	// of completes "too many …", and setting may be empty.
	of, setting string
}

// NewAdmission makes an Admission. It calls onShed with the limit's name for each refusal.
func NewAdmission(limits Limits, onShed func(limit string)) *Admission {
	sized := func(given, otherwise int, reserve int64) *pool {
		return newPool(int64(cmp.Or(given, otherwise)), reserve)
	}
	knownKeys, _ := lru.New[auth.TokenHash, PrincipalKey](maxKnownKeys) // It fails only for a size below 1.
	return &Admission{
		calls:     budget{sized(limits.Calls, DefaultCalls, workReserve), "calls", "calls in progress", "APPROVALD_MAX_CALLS"},
		bodies:    budget{sized(limits.BodyBytes, defaultBodyBytes, workReserve), "bodies", "large bodies and lists in progress", ""},
		pages:     budget{newPool(maxPages, pageReserve), "pages", "pages of approvals in progress", ""},
		waits:     budget{sized(limits.Waits, DefaultWaits, waitReserve), "waits", "calls waiting", "APPROVALD_MAX_WAITS"},
		streams:   budget{sized(limits.Streams, defaultStreams, waitReserve), "streams", "event streams open", ""},
		lookups:   budget{newPool(maxLookups, lookupReserve), "lookups", "keys and sign-ins to check", ""},
		patience:  cmp.Or(limits.Patience, defaultPatience),
		onShed:    onShed,
		knownKeys: knownKeys,
	}
}
