package service

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// Channels manages where people are told. Its calls find a channel by its id or by its name.
type Channels struct {
	store    *postgres.Store
	bus      *wake.Bus
	secrets  *secrets.Box
	guard    *webhook.Guard
	notifier *Notifier
}

// Types lists the types that a channel can have.
func (s *Channels) Types() notify.ChannelTypes { return s.notifier.types }

// ChannelUpdate leaves a nil field as it is.
type ChannelUpdate struct {
	To      []string
	Default *bool
	// SeenTo, if set, is what the caller believes that To replaces.
	SeenTo []string
}

func (u ChannelUpdate) apply(channel *notify.Channel) error {
	if u.To != nil {
		if u.SeenTo != nil && !slices.Equal(channel.To, u.SeenTo) && !slices.Equal(channel.To, u.To) {
			return errOvertaken()
		}
		channel.To = u.To
	}
	if u.Default != nil {
		channel.Default = *u.Default
	}
	return nil
}

// Create sets up a channel with wanted's Name, Type, To and Default.
func (s *Channels) Create(ctx context.Context, caller auth.Caller, wanted notify.Channel) (*notify.Channel, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	if err := s.check(ctx, &wanted); err != nil {
		return nil, err
	}
	wanted.ID = ids.Channel.New()
	if s.Types().Find(wanted.Type).Destination.IsURL {
		wanted.Secret = webhook.NewSecret()
		wanted.EncryptedSecret = s.secrets.Encrypt(wanted.Secret, wanted.ID)
	}
	if err := s.store.Channels.Create(ctx, caller, &wanted); err != nil {
		return nil, err
	}
	s.bus.Unsealed.Raise()
	created, err := s.Get(ctx, caller, wanted.ID)
	if err == nil {
		created.Secret = wanted.Secret
	}
	return created, err
}

func (s *Channels) check(ctx context.Context, channel *notify.Channel) error {
	channel.Tidy()
	if err := channel.Validate(s.Types()); err != nil || !s.Types().Find(channel.Type).Destination.IsURL {
		return err
	}
	for i, to := range channel.To {
		if err := checkURL(ctx, s.guard, to); err != nil {
			return problem.At("/to/"+strconv.Itoa(i), "%v", err)
		}
	}
	return nil
}

// List returns the workspace's channels.
func (s *Channels) List(ctx context.Context, caller auth.Caller) ([]notify.Channel, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	channels, err := s.store.Channels.List(ctx, caller.Workspace.ID)
	if err != nil {
		return nil, err
	}
	return channels, s.addHealth(ctx, caller, channels)
}

// Failing names the channels that people cannot rely on just now. Any person may know that.
func (s *Channels) Failing(ctx context.Context, caller auth.Caller) (names []string, err error) {
	if err := caller.Require(auth.SeeOutages); err != nil {
		return nil, err
	}
	channels, err := s.store.Channels.List(ctx, caller.Workspace.ID)
	for _, channel := range channels {
		if channel.Failing() || s.notifier.notSetUp(channel.Type) != "" {
			names = append(names, channel.Name)
		}
	}
	return names, err
}

// Get returns one channel.
func (s *Channels) Get(ctx context.Context, caller auth.Caller, idOrName string) (*notify.Channel, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	channel, err := s.store.Channels.Get(ctx, caller.Workspace.ID, idOrName)
	if channel == nil {
		return nil, cmp.Or[error](err, problem.New(problem.NotFound, "this workspace has no channel with this id or name"))
	}
	one := []notify.Channel{*channel}
	return &one[0], s.addHealth(ctx, caller, one)
}

func (s *Channels) addHealth(ctx context.Context, caller auth.Caller, channels []notify.Channel) error {
	unsent, err := s.store.Channels.UnsentNotices(ctx, caller.Workspace.ID)
	for i := range channels {
		channel := &channels[i]
		channel.Waiting = unsent[channel.ID]
		channel.LastError = cmp.Or(s.notifier.notSetUp(channel.Type), channel.LastError)
	}
	return err
}

// Update changes where a channel sends, or whether it is a default.
func (s *Channels) Update(ctx context.Context, caller auth.Caller, idOrName string, update ChannelUpdate) (*notify.Channel, error) {
	channel, err := s.Get(ctx, caller, idOrName)
	if err != nil {
		return nil, err
	}
	if update.To != nil {
		channel.To = slices.Clone(update.To)
		if err := s.check(ctx, channel); err != nil {
			return nil, err
		}
		update.To = channel.To
	}
	if err := s.store.Channels.Update(ctx, caller, channel.ID, update.apply); err != nil {
		return nil, err
	}
	s.bus.Unsealed.Raise()
	return s.Get(ctx, caller, channel.ID)
}

// Delete removes a channel, and gives up what it has not been sent.
func (s *Channels) Delete(ctx context.Context, caller auth.Caller, idOrName string) error {
	channel, err := s.Get(ctx, caller, idOrName)
	if err != nil {
		return err
	}
	defer s.bus.Unsealed.Raise()
	return s.store.Channels.Delete(ctx, caller, channel)
}

// Test sends a message now, and fails with the cause unless everybody was sent it.
func (s *Channels) Test(ctx context.Context, caller auth.Caller, idOrName string) (*notify.Channel, error) {
	channel, err := s.Get(ctx, caller, idOrName)
	if err != nil {
		return nil, err
	}
	// An admin who stops waiting must not make the channel look broken.
	result := s.notifier.attempt(context.WithoutCancel(ctx), notify.Notice{
		ID: ids.Notice.New(), Kind: notify.Test, Workspace: caller.Workspace, Channel: *channel, Link: s.notifier.inboxURL + "/",
	}, "")
	if err := s.store.Channels.RecordTest(ctx, *channel, result); err != nil {
		return nil, err
	}
	if result.Failure != nil {
		return nil, problem.New(problem.ChannelFailed, "the test failed: %s", result.Failure.ForAdmin())
	}
	return s.Get(ctx, caller, channel.ID)
}
