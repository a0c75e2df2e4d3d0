package auth_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

// These tests run on synctest's clock, so their sleeps take no time.

const token = "apk_test"

// oneKey is a store with a single key.
type oneKey struct {
	revoked bool
	reads   int
	// afterRead runs between a read and its reply.
	afterRead func()
	err       error
}

func (s *oneKey) CallerByKey(_ context.Context, hash auth.TokenHash) (caller *auth.Caller, err error) {
	s.reads++
	if hash == auth.HashToken(token) && !s.revoked && s.err == nil {
		caller = &auth.Caller{KeyID: "key_1"}
	}
	if s.afterRead != nil {
		s.afterRead()
	}
	return caller, s.err
}

func (s *oneKey) RevokedKeys(_ context.Context, among []auth.KeyRef) (revoked []auth.KeyRef, err error) {
	s.reads++
	for _, key := range among {
		if s.revoked && key.ID == "key_1" {
			revoked = append(revoked, key)
		}
	}
	return revoked, nil
}

func withOneKey(t *testing.T, test func(store *oneKey, keys *auth.Authenticator, works func() bool)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		store := new(oneKey)
		keys := auth.NewAuthenticator(store)
		test(store, keys, func() bool {
			_, err := keys.Authenticate(t.Context(), token)
			return err == nil
		})
	})
}

func closed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func TestAKeyRevokedElsewhereStopsInTimeForASweepWithinTwoSeconds(t *testing.T) {
	withOneKey(t, func(store *oneKey, _ *auth.Authenticator, works func() bool) {
		works()
		store.revoked = true
		if !works() || store.reads != 1 {
			t.Errorf("a key in use was not cached: %d reads", store.reads)
		}
		for range 10 { // Using it must not keep it alive.
			time.Sleep((2*time.Second - auth.SweepEvery) / 10)
			works()
		}
		if works() {
			t.Error("the key still works")
		}
	})
}

func TestASlowReadDoesNotLengthenAKeysLife(t *testing.T) {
	withOneKey(t, func(store *oneKey, _ *auth.Authenticator, works func() bool) {
		store.afterRead = func() {
			store.revoked = true
			time.Sleep(2 * time.Second)
		}
		if works(); works() {
			t.Error("the key still works")
		}
	})
}

func TestAKeyRevokedHereStopsAtOnce(t *testing.T) {
	withOneKey(t, func(store *oneKey, keys *auth.Authenticator, works func() bool) {
		works()
		store.revoked = true
		if keys.Refresh(); works() {
			t.Error("the key still works")
		}
	})
}

func TestAReadThatARevocationOvertakesIsNotCached(t *testing.T) {
	withOneKey(t, func(store *oneKey, keys *auth.Authenticator, works func() bool) {
		store.afterRead = func() {
			store.revoked = true
			keys.Refresh()
		}
		if works(); works() {
			t.Error("the key works after its revocation was acknowledged")
		}
	})
}

func TestAnOutageIsNeitherABadKeyNorAGoodOne(t *testing.T) {
	withOneKey(t, func(store *oneKey, keys *auth.Authenticator, works func() bool) {
		if _, err := keys.Authenticate(context.Background(), "apk_other"); !problem.Is(err, problem.Unauthenticated) {
			t.Errorf("an unknown key: got %v", err)
		}
		works()
		store.err = errors.New("away")
		time.Sleep(2 * time.Second)
		if _, err := keys.Authenticate(context.Background(), token); !errors.Is(err, store.err) {
			t.Errorf("in an outage: got %v", err)
		}
	})
}

func TestASweepEndsTheWatchesOfRevokedKeysOnly(t *testing.T) {
	withOneKey(t, func(store *oneKey, keys *auth.Authenticator, _ func() bool) {
		sweep := func() { _ = keys.Sweep(context.Background()) }
		_, stopLeaver := keys.Watch(auth.Caller{KeyID: "key_1"})
		stayer, stopStayer := keys.Watch(auth.Caller{KeyID: "key_1"})
		other, stopOther := keys.Watch(auth.Caller{KeyID: "key_2"})
		stopLeaver()
		store.revoked = true
		if sweep(); !closed(stayer) || closed(other) {
			t.Errorf("revoked key ended: %v; other key ended: %v", closed(stayer), closed(other))
		}

		late, stopLate := keys.Watch(auth.Caller{KeyID: "key_1"})
		stopStayer()
		if sweep(); !closed(late) {
			t.Error("a watch that began after the revocation goes on")
		}

		stopLate()
		stopOther()
		store.reads = 0
		if sweep(); store.reads != 0 {
			t.Error("a watch outlived its callers")
		}
	})
}
