package service

import (
	"context"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/auth/oidc"
)

// BeginFlow returns where to send a browser, and the sealed flow that it must bring back.
func (s *SignIns) BeginFlow(ctx context.Context, callback, next string) (address, sealed string, err error) {
	flow := oidc.NewFlow(callback, next)
	address, err = s.Provider.AuthURL(ctx, flow)
	return address, flow.Seal(s.secrets), err
}

// ResumeFlow returns the flow of a browser that has come back with this state.
func (s *SignIns) ResumeFlow(sealed, state string) (oidc.Flow, error) {
	return oidc.OpenFlow(s.secrets, sealed, state)
}

// WithProvider signs in the person whom the provider's code stands for. Their role and groups
// follow the claims even if it then refuses them.
func (s *SignIns) WithProvider(ctx context.Context, flow oidc.Flow, code string) (auth.SignIn, error) {
	id, err := s.Provider.Identify(ctx, flow, code)
	if err != nil {
		return auth.SignIn{}, err
	}
	workspace, err := s.store.Workspaces.Ensure(ctx, s.Provider.Workspace)
	if err != nil {
		return auth.SignIn{}, err
	}
	defer s.bus.Unsealed.Raise()
	defer s.keys.Refresh()
	signIn := s.fresh()
	return signIn, s.store.SignIns.WithProvider(ctx, *workspace, id, flow.State, signIn)
}
