package limit

import (
	"context"
	"sync"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

// Forgetting a credential costs it only one turn among the strangers.
const maxKnownKeys = 100_000

// Identify has find look up a key or a sign-in's token, in its turn. One that was good last time waits
// in its principal's line, so a flood of bad ones delays only those that this replica has never seen.
func (c *Admission) Identify(
	ctx context.Context, credential string, find func(context.Context, string) (auth.Caller, error),
) (caller auth.Caller, err error) {
	hash := auth.HashToken(credential)
	err = c.lookUp(ctx, c.knownKeys.ownerOf(hash), func() (err error) {
		caller, err = find(ctx, credential)
		return err
	})
	if err == nil || problem.Is(err, problem.Unauthenticated) {
		c.knownKeys.note(hash, KeyOf(caller))
	}
	return caller, err
}

// ForStranger runs, in its turn, a use of the database that anybody can cause.
func (c *Admission) ForStranger(ctx context.Context, work func() error) error {
	return c.lookUp(ctx, PrincipalKey{}, work)
}

// ForHolder is ForStranger, but in the line of the principal whose credential this was last time.
func (c *Admission) ForHolder(ctx context.Context, credential string, work func() error) error {
	return c.lookUp(ctx, c.knownKeys.ownerOf(auth.HashToken(credential)), work)
}

func (c *Admission) lookUp(ctx context.Context, who PrincipalKey, work func() error) error {
	q := queuer{Admission: c, ctx: ctx, who: who}
	hold, err := q.take(&c.lookups, 1)
	if q.leave(); err != nil {
		return err
	}
	defer hold.Release()
	return work()
}

// knownKeys remembers whose each credential was. That chooses a line, and never grants access.
type knownKeys struct {
	mu     sync.Mutex
	owners map[auth.TokenHash]PrincipalKey
}

func (f *knownKeys) ownerOf(hash auth.TokenHash) PrincipalKey {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.owners[hash]
}

func (f *knownKeys) note(hash auth.TokenHash, who PrincipalKey) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if who == (PrincipalKey{}) {
		delete(f.owners, hash)
		return
	}
	if f.owners == nil || len(f.owners) == maxKnownKeys {
		f.owners = map[auth.TokenHash]PrincipalKey{}
	}
	f.owners[hash] = who
}
