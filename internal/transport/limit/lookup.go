package admission

import (
	"context"
	"sync"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

// Forgetting a credential costs it only one turn among the strangers.
const maxFamiliar = 100_000

// Identify has find look up a key or a sign-in's token, in its turn. One that was good last time waits
// in its principal's line, so a flood of bad ones delays only those that this replica has never seen.
func (c *Control) Identify(
	ctx context.Context, credential string, find func(context.Context, string) (auth.Caller, error),
) (caller auth.Caller, err error) {
	hash := auth.HashToken(credential)
	err = c.lookUp(ctx, c.familiar.partyOf(hash), func() (err error) {
		caller, err = find(ctx, credential)
		return err
	})
	if err == nil || problem.Is(err, problem.Unauthenticated) {
		c.familiar.note(hash, PartyOf(caller))
	}
	return caller, err
}

// ForStranger runs, in its turn, a use of the database that anybody can cause.
func (c *Control) ForStranger(ctx context.Context, work func() error) error {
	return c.lookUp(ctx, Party{}, work)
}

// ForHolder is ForStranger, but in the line of the principal whose credential this was last time.
func (c *Control) ForHolder(ctx context.Context, credential string, work func() error) error {
	return c.lookUp(ctx, c.familiar.partyOf(auth.HashToken(credential)), work)
}

func (c *Control) lookUp(ctx context.Context, who Party, work func() error) error {
	q := queuer{Control: c, ctx: ctx, who: who}
	hold, err := q.take(&c.lookups, 1)
	if q.leave(); err != nil {
		return err
	}
	defer hold.Release()
	return work()
}

// familiar remembers whose each credential was. That chooses a line, and never grants access.
type familiar struct {
	mu      sync.Mutex
	parties map[auth.TokenHash]Party
}

func (f *familiar) partyOf(hash auth.TokenHash) Party {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.parties[hash]
}

func (f *familiar) note(hash auth.TokenHash, who Party) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if who == (Party{}) {
		delete(f.parties, hash)
		return
	}
	if f.parties == nil || len(f.parties) == maxFamiliar {
		f.parties = map[auth.TokenHash]Party{}
	}
	f.parties[hash] = who
}
