package limit

import (
	"context"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

// Forgetting a credential costs it only one wait in the strangers' queue.
const maxKnownKeys = 100_000

// Identify has find look up a key or a sign-in's token, in its turn. One that was good last time waits
// in its principal's queue, so a flood of bad ones delays only those that this replica has never seen.
func (a *Admission) Identify(
	ctx context.Context, credential string, find func(context.Context, string) (auth.Caller, error),
) (caller auth.Caller, err error) {
	hash := auth.HashToken(credential)
	err = a.lookUp(ctx, a.ownerOf(hash), func() (err error) {
		caller, err = find(ctx, credential)
		return err
	})
	if err == nil {
		a.knownKeys.Add(hash, KeyOf(caller))
	} else if problem.Is(err, problem.Unauthenticated) {
		a.knownKeys.Remove(hash)
	}
	return caller, err
}

// ForStranger runs, in its turn, a use of the database that anybody can cause.
func (a *Admission) ForStranger(ctx context.Context, work func() error) error {
	return a.lookUp(ctx, PrincipalKey{}, work)
}

// ForHolder is ForStranger, but in the queue of the principal whose credential this was last time.
func (a *Admission) ForHolder(ctx context.Context, credential string, work func() error) error {
	return a.lookUp(ctx, a.ownerOf(auth.HashToken(credential)), work)
}

func (a *Admission) lookUp(ctx context.Context, who PrincipalKey, work func() error) error {
	need := acquisition{Admission: a, ctx: ctx, who: who}
	reservation, err := need.take(&a.lookups, 1)
	need.leave()
	if err != nil {
		return err
	}
	defer reservation.Release()
	return work()
}

// ownerOf returns the zero PrincipalKey, which is the strangers', for a credential that is not known.
func (a *Admission) ownerOf(hash auth.TokenHash) PrincipalKey {
	owner, _ := a.knownKeys.Get(hash)
	return owner
}
