package limit

import (
	"context"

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
	err = c.lookUp(ctx, c.ownerOf(hash), func() (err error) {
		caller, err = find(ctx, credential)
		return err
	})
	if err == nil {
		c.knownKeys.Add(hash, KeyOf(caller))
	} else if problem.Is(err, problem.Unauthenticated) {
		c.knownKeys.Remove(hash)
	}
	return caller, err
}

// ForStranger runs, in its turn, a use of the database that anybody can cause.
func (c *Admission) ForStranger(ctx context.Context, work func() error) error {
	return c.lookUp(ctx, PrincipalKey{}, work)
}

// ForHolder is ForStranger, but in the line of the principal whose credential this was last time.
func (c *Admission) ForHolder(ctx context.Context, credential string, work func() error) error {
	return c.lookUp(ctx, c.ownerOf(auth.HashToken(credential)), work)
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

// ownerOf returns the zero PrincipalKey, which is the strangers', for a credential that is not known.
func (c *Admission) ownerOf(hash auth.TokenHash) PrincipalKey {
	owner, _ := c.knownKeys.Get(hash)
	return owner
}
