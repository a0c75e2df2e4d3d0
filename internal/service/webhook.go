package service

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// Webhooks manages endpoints and their deliveries. A URL must pass the outbound guard, and a secret is
// shown only in the reply that makes it.
type Webhooks struct {
	store   *postgres.Store
	bus     *wake.Bus
	secrets *secrets.Box
	guard   *webhook.Guard
}

// Create registers an endpoint with wanted's URL, Events and Agent.
func (s *Webhooks) Create(ctx context.Context, caller auth.Caller, wanted webhook.Endpoint) (*webhook.Endpoint, error) {
	return s.create(ctx, caller, wanted, func([]webhook.Endpoint) error { return nil })
}

// CreateOnce refuses if the URL has an endpoint whose id is not among those that the caller has seen.
func (s *Webhooks) CreateOnce(ctx context.Context, caller auth.Caller, wanted webhook.Endpoint, seen []string) (*webhook.Endpoint, error) {
	return s.create(ctx, caller, wanted, func(existing []webhook.Endpoint) error {
		for _, endpoint := range existing {
			if endpoint.URL == wanted.URL && !slices.Contains(seen, endpoint.ID) {
				return problem.New(problem.StaleVersion,
					"a webhook for this URL was added since that form was opened, so no other was; if you did not copy its secret, rotate it")
			}
		}
		return nil
	})
}

func (s *Webhooks) create(
	ctx context.Context, caller auth.Caller, wanted webhook.Endpoint, check func([]webhook.Endpoint) error,
) (*webhook.Endpoint, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	if err := checkURL(ctx, s.guard, wanted.URL); err != nil {
		return nil, problem.At("/url", "%v", err)
	}
	if wanted.Agent != "" {
		agent, err := s.store.Principals.Get(ctx, caller.Workspace.ID, wanted.Agent)
		if err != nil {
			return nil, err
		}
		if agent == nil || agent.Role != auth.Agent {
			return nil, problem.At("/agent", "this workspace has no agent named %s; make its key first", problem.Quote(wanted.Agent))
		}
		wanted.AgentID = agent.ID
		wanted.Agent = agent.Name
	}
	wanted.ID = ids.Webhook.New()
	secret := webhook.NewSecret()
	wanted.EncryptedSecrets = [][]byte{s.secrets.Encrypt(secret, wanted.ID)}
	if err := s.store.Webhooks.Create(ctx, caller, &wanted, check); err != nil {
		return nil, err
	}
	s.bus.Unsealed.Raise()
	wanted.Secret = secret
	return &wanted, nil
}

func checkURL(ctx context.Context, guard *webhook.Guard, text string) error {
	address, err := webhook.ParseURL(text)
	if err != nil {
		return err
	}
	return guard.CheckHost(ctx, address.Hostname())
}

// List returns the workspace's endpoints.
func (s *Webhooks) List(ctx context.Context, caller auth.Caller) ([]webhook.Endpoint, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.store.Webhooks.List(ctx, caller.Workspace.ID)
}

// Get returns one endpoint.
func (s *Webhooks) Get(ctx context.Context, caller auth.Caller, id string) (*webhook.Endpoint, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	endpoint, err := s.store.Webhooks.Get(ctx, caller.Workspace.ID, id)
	if err == nil && endpoint == nil {
		err = problem.New(problem.NotFound, "this workspace has no webhook endpoint with this id")
	}
	return endpoint, err
}

// Rotate replaces an endpoint's secret. The old one signs too for a while.
func (s *Webhooks) Rotate(ctx context.Context, caller auth.Caller, id string) (*webhook.Endpoint, error) {
	return s.change(ctx, caller, id, func(endpoint *webhook.Endpoint) error {
		endpoint.Secret = webhook.NewSecret()
		_, err := s.store.Webhooks.RotateSecret(ctx, caller, id, s.secrets.Encrypt(endpoint.Secret, id), nil)
		return err
	})
}

// RotateOnce refuses unless the secret is still the one whose SecretMark the caller saw. Two rotations
// in a row would stop the secret that the receiver has.
func (s *Webhooks) RotateOnce(ctx context.Context, caller auth.Caller, id, seenMark string) (*webhook.Endpoint, error) {
	rotatedSince := problem.New(problem.StaleVersion,
		"the secret was rotated since that form was opened, so it was left as it is; if you did not copy it, rotate it again")
	return s.change(ctx, caller, id, func(endpoint *webhook.Endpoint) error {
		if SecretMark(endpoint) != seenMark {
			return rotatedSince
		}
		endpoint.Secret = webhook.NewSecret()
		rotated, err := s.store.Webhooks.RotateSecret(ctx, caller, id, s.secrets.Encrypt(endpoint.Secret, id), endpoint.EncryptedSecrets[0])
		if err == nil && !rotated {
			return rotatedSince
		}
		return err
	})
}

// SecretMark changes with each rotation. It is made from the ciphertext, and says nothing of the secret.
func SecretMark(endpoint *webhook.Endpoint) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(endpoint.EncryptedSecrets[0]))
}

// Enable undoes a receiver's 410.
func (s *Webhooks) Enable(ctx context.Context, caller auth.Caller, id string) (*webhook.Endpoint, error) {
	return s.change(ctx, caller, id, func(endpoint *webhook.Endpoint) error {
		endpoint.Disabled = false
		return s.store.Webhooks.Enable(ctx, caller, id)
	})
}

// Delete removes an endpoint, and gives up what it has not been sent.
func (s *Webhooks) Delete(ctx context.Context, caller auth.Caller, id string) error {
	_, err := s.change(ctx, caller, id, func(*webhook.Endpoint) error { return s.store.Webhooks.Delete(ctx, caller, id) })
	return err
}

func (s *Webhooks) change(ctx context.Context, caller auth.Caller, id string, write func(*webhook.Endpoint) error) (*webhook.Endpoint, error) {
	endpoint, err := s.Get(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	defer s.bus.Unsealed.Raise()
	return endpoint, write(endpoint)
}

// Deliveries returns one page of an endpoint's log.
func (s *Webhooks) Deliveries(
	ctx context.Context, caller auth.Caller, id string, filter webhook.Filter, request paging.Request,
) (paging.Page[webhook.Delivery], error) {
	endpoint, err := s.Get(ctx, caller, id)
	if err != nil {
		return paging.Page[webhook.Delivery]{}, err
	}
	return s.store.Webhooks.ListDeliveries(ctx, *endpoint, filter, request)
}

// Replay sends a delivery again now, whatever became of it.
func (s *Webhooks) Replay(ctx context.Context, caller auth.Caller, id, deliveryID string) (delivery *webhook.Delivery, err error) {
	_, err = s.change(ctx, caller, id, func(endpoint *webhook.Endpoint) error {
		delivery, err = s.store.Webhooks.Delivery(ctx, caller.Workspace.ID, deliveryID)
		if delivery != nil && delivery.WebhookID == id {
			if endpoint.Refuses(*delivery) {
				return problem.New(problem.WebhookDisabled, "the receiver disabled this endpoint with a 410; enable it first")
			}
			delivery, err = s.store.Webhooks.ReplayDelivery(ctx, caller, deliveryID)
		}
		if err == nil && (delivery == nil || delivery.WebhookID != id) {
			return problem.New(problem.NotFound, "this endpoint has no delivery with this id")
		}
		return err
	})
	return delivery, err
}
