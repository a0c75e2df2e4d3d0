package server

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/postgres/jobs"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
	"github.com/approvald/approvald/internal/service"
)

// The most that a busy replica delays an event, and a wake for another replica.
const (
	longestSealPause   = 80 * time.Millisecond
	longestNotifyPause = 15 * time.Millisecond
)

// A round of the sealer is costly however few its events, and holds up the writes that meet it. So a
// steady 110 events a second already get the longest pause. There is always some, since another replica may hold the lock.
const (
	shortestSealPause = 10 * time.Millisecond
	sealPausePerEvent = 8 * time.Millisecond
)

const notifyPausePerTopic = 3 * time.Millisecond

// background is the work that no request asks for. It outlives the requests during a stop, so
// that their last changes are announced and sealed.
type background struct {
	store  *postgres.Store
	bus    *wake.Bus
	jobs   *jobs.Runner
	cancel context.CancelFunc
	loops  sync.WaitGroup
}

func startBackground(ctx context.Context, config Config, svc *service.Service) (*background, error) {
	handlers := jobs.Handlers{Deliver: svc.Deliverer.Deliver, SendNotices: svc.Notifier.Send}
	runner, err := config.Store.StartJobs(ctx, handlers, cmp.Or(config.JobStopGrace, defaultJobStopGrace), config.Logger)
	if err != nil {
		return nil, fmt.Errorf("starting deliveries: %w", err)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	b := &background{store: config.Store, bus: svc.Bus, jobs: runner, cancel: cancel}
	listen := func(ctx context.Context) error {
		return b.store.Listen(ctx, b.bus.Missed.Raise, func(topic wake.Topic) { b.bus.Local.Wake(topic, nil) })
	}
	checkpoints := func(ctx context.Context) ([]string, error) {
		return b.store.Webhooks.QueueCheckpoints(ctx, cmp.Or(config.CheckpointEvery, DefaultCheckpointEvery))
	}
	loops := []loop{
		{name: "held callbacks", work: b.thenOpenQueues(b.store.Webhooks.ReleaseCallbacks), every: time.Second},
		{name: "repeated refusals", work: b.store.Events.ReportRepeats, every: time.Second},
		{name: "withheld answers", work: b.thenOpenQueues(b.store.Webhooks.ResendWithheld), every: time.Second},
		{name: "checkpoints", work: b.thenOpenQueues(checkpoints), every: time.Second},
		{name: "sealer", work: b.seal, every: time.Second, sooner: b.bus.Unsealed, settle: time.Millisecond},
		{name: "notifier", work: b.notify, every: 100 * time.Millisecond, sooner: b.bus.Remote.Urgent},
		{name: "waiter sweep", work: svc.Approvals.SweepWaiters, every: time.Second, sooner: b.bus.Missed},
		{name: "expiry sweep", work: svc.Approvals.SweepOverdue, every: time.Second},
		{name: "reminders and escalations", work: svc.Approvals.SweepEscalations, every: time.Second},
		{name: "statistics", work: svc.Stats.CatchUp, every: 3 * time.Second},
		{name: "standby watch", work: b.store.WatchStandby, every: time.Second},
		{name: "key sweep", work: svc.Keys.Sweep, every: auth.SweepEvery},
		{name: "delivery queues", work: runner.Reconcile, every: time.Second},
		{name: "job upkeep", work: runner.KeepUp, every: jobs.UpkeepEvery},
		{name: "label samples", work: (&postgres.LabelSamples{Store: b.store}).Refresh, every: time.Minute},
		{name: "delivery log pruning", work: untilNoneLeft(b.store.Webhooks.PruneDeliveries), every: time.Hour},
		{name: "budget pruning", work: untilNoneLeft(b.store.Budgets.Prune), every: time.Hour},
		{name: "sign-in pruning", work: b.store.SignIns.Prune, every: time.Hour},
	}
	if b.store.CanListen() {
		loops = append(loops, loop{name: "listener", work: listen, every: time.Second})
	}
	if config.Retention > 0 {
		loops = append(loops, retentionLoop(svc.Erasures, config.Retention, config.Logger))
	}
	for _, l := range loops {
		b.loops.Go(func() { l.run(ctx, config.Logger) })
	}
	return b, nil
}

// thenOpenQueues follows work that queues deliveries by opening their endpoints' queues.
func (b *background) thenOpenQueues(work func(context.Context) (webhookIDs []string, err error)) func(context.Context) error {
	return func(ctx context.Context) error {
		webhookIDs, err := work(ctx)
		if err != nil {
			return err
		}
		return b.jobs.Open(webhookIDs...)
	}
}

func (b *background) stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopStageTimeout)
	defer cancel()
	b.cancel()
	b.loops.Wait()
	// If these fail, another replica or the next start does the same work a little later.
	_ = b.seal(ctx)
	_ = b.notify(ctx)
	return b.jobs.Stop(ctx)
}

func (b *background) seal(ctx context.Context) error {
	sealed, err := b.store.Events.Seal(ctx)
	if err != nil {
		return err
	}
	for _, workspaceID := range sealed.Workspaces {
		b.bus.Publish(wake.Topic{WorkspaceID: workspaceID}, nil)
	}
	err = b.jobs.Open(sealed.Webhooks...)
	if sealed.More {
		b.bus.Unsealed.Raise()
	}
	if sealed.Events < postgres.SealBatch {
		pauseToBatch(ctx, min(shortestSealPause+time.Duration(sealed.Events)*sealPausePerEvent, longestSealPause))
	}
	return err
}

func (b *background) notify(ctx context.Context) error {
	topics := b.bus.Remote.Take()
	defer pauseToBatch(ctx, min(time.Duration(len(topics)-1)*notifyPausePerTopic, longestNotifyPause))
	return b.store.Notify(ctx, topics)
}

// untilNoneLeft repeats work that is done in batches.
func untilNoneLeft(batch func(context.Context) (found bool, err error)) func(context.Context) error {
	return func(ctx context.Context) error {
		for ctx.Err() == nil {
			if found, err := batch(ctx); !found {
				return err
			}
		}
		return nil
	}
}
