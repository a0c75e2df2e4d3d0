package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/postgres/jobs"
)

// ChannelStore keeps the channels through which reviewers are told of approvals, how each is
// faring, and the notices that are waiting to be sent to it or may need an update.
type ChannelStore struct{ *connections }

const (
	channelColumns = `
		c.workspace_id, c.id, c.name, c.type, c.destinations, c.is_default, c.secret, c.created_at,
		c.last_sent_at, c.failing_since, c.last_error, c.failures`
	selectChannels = `SELECT ` + channelColumns + ` FROM channels c`
)

func channelFields(c *notify.Channel) []any {
	return []any{&c.WorkspaceID, &c.ID, &c.Name, &c.Type, &c.To, &c.Default, &c.EncryptedSecret, &c.CreatedAt,
		&c.LastSentAt, &c.FailingSince, &c.LastError, &c.Failures}
}

func scanChannel(row pgx.CollectableRow) (c notify.Channel, err error) {
	err = row.Scan(channelFields(&c)...)
	return c, err
}

// List lists a workspace's channels by name.
func (s ChannelStore) List(ctx context.Context, workspaceID int64) ([]notify.Channel, error) {
	return queryAll(ctx, s.pool, scanChannel, selectChannels+` WHERE c.workspace_id = $1 ORDER BY c.name_key`, workspaceID)
}

// Get returns nil if the workspace has none with this id or name.
func (s ChannelStore) Get(ctx context.Context, workspaceID int64, idOrName string) (*notify.Channel, error) {
	if ids.CheckName(idOrName) != nil {
		return nil, nil
	}
	return queryFirst(ctx, s.pool, scanChannel, selectChannels+` WHERE c.workspace_id = $1 AND (c.id = $2 OR c.name_key = $3)`,
		workspaceID, idOrName, ids.Fold(idOrName))
}

// UnsentNotices counts the notices that are waiting, by the id of their channel.
func (s ChannelStore) UnsentNotices(ctx context.Context, workspaceID int64) (map[string]int, error) {
	counts := map[string]int{}
	_, err := queryAll(ctx, s.pool, func(row pgx.CollectableRow) (channelID string, err error) {
		var count int
		err = row.Scan(&channelID, &count)
		counts[channelID] = count
		return channelID, err
	}, `SELECT channel_id, count(*) FROM notices WHERE workspace_id = $1 AND message_ref IS NULL GROUP BY channel_id`, workspaceID)
	return counts, err
}

// channelDetails leaves out the destinations: they may be people's addresses or hold a token, and the chain can never be erased.
func channelDetails(c *notify.Channel) map[string]any {
	return map[string]any{"name": c.Name, "type": c.Type, "default": c.Default}
}

// Create stores a new channel.
func (s ChannelStore) Create(ctx context.Context, caller auth.Caller, c *notify.Channel) error {
	created, err := s.execWithEvent(ctx, eventBy(caller, notify.EventChannelCreated, c.ID, channelDetails(c)), `
		INSERT INTO channels (workspace_id, id, name, name_key, type, destinations, is_default, secret)
		VALUES (@workspace_id, @id, @name, @name_key, @type, @destinations, @is_default, @secret)
		ON CONFLICT ON CONSTRAINT channels_name_is_unique DO NOTHING`,
		named{
			"workspace_id": caller.Workspace.ID,
			"id":           c.ID,
			"name":         c.Name,
			"name_key":     ids.Fold(c.Name),
			"type":         c.Type,
			"destinations": c.To,
			"is_default":   c.Default,
			"secret":       c.EncryptedSecret,
		})
	if err == nil && !created {
		return problem.New(problem.ChannelConflict, "there is already a channel named %s; change that one, or choose another name", problem.Quote(c.Name))
	}
	return err
}

// Update has change alter a channel that it holds locked, and has any unsent notices tried at once.
// It does nothing if the channel is gone.
func (s ChannelStore) Update(ctx context.Context, caller auth.Caller, id string, change func(*notify.Channel) error) error {
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		c, err := queryFirst(ctx, tx, scanChannel, selectChannels+` WHERE c.workspace_id = $1 AND c.id = $2 FOR NO KEY UPDATE`, caller.Workspace.ID, id)
		if c == nil {
			return err
		}
		before := slices.Clone(c.To)
		if err := change(c); err != nil {
			return err
		}
		details := channelDetails(c)
		details["destinations_set"] = !slices.Equal(c.To, before)
		updated, err := eventBy(caller, notify.EventChannelUpdated, id, details).execRecorded(ctx, tx, `
			UPDATE channels SET destinations = @destinations, is_default = @is_default, not_before = 'epoch'
			WHERE workspace_id = @workspace_id AND id = @id AND (destinations <> @destinations OR is_default <> @is_default)`,
			named{
				"workspace_id": caller.Workspace.ID,
				"id":           id,
				"destinations": c.To,
				"is_default":   c.Default,
			})
		if !updated {
			return err
		}
		return s.queueChannelJobs(ctx, tx, []string{id})
	})
}

// Delete removes a channel with its notices. Its job finds it gone.
func (s ChannelStore) Delete(ctx context.Context, caller auth.Caller, c *notify.Channel) error {
	_, err := s.execWithEvent(ctx, eventBy(caller, notify.EventChannelDeleted, c.ID, map[string]any{"name": c.Name}),
		`DELETE FROM channels WHERE workspace_id = $1 AND id = $2`, caller.Workspace.ID, c.ID)
	return err
}

// RecordTest notes how a test went. A good one has any unsent notices tried at once.
func (s ChannelStore) RecordTest(ctx context.Context, c notify.Channel, result notify.Result) error {
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if found, err := recordHealth(ctx, tx, c, result); !found || !result.Delivered() {
			return err
		}
		return s.queueChannelJobs(ctx, tx, []string{c.ID})
	})
}

// recordHealth locks the channel, and reports false if it is gone. A new destination does not wait for the old one's failure.
func recordHealth(ctx context.Context, tx pgx.Tx, c notify.Channel, result notify.Result) (found bool, err error) {
	var failure *string
	if result.Faulty() {
		failure = new(result.Failure.ForAdmin())
	}
	return exec(ctx, tx, `
		UPDATE channels
		SET not_before    = CASE WHEN destinations = @destinations
		                         THEN clock_timestamp() + @rest::interval ELSE not_before END,
		    last_sent_at  = CASE WHEN @sent THEN clock_timestamp() ELSE last_sent_at END,
		    failing_since = CASE WHEN @fault::text IS NOT NULL THEN coalesce(failing_since, clock_timestamp())
		                         WHEN NOT @sent THEN failing_since END,
		    last_error    = coalesce(@fault, CASE WHEN @sent THEN '' ELSE last_error END),
		    failures      = CASE WHEN @sent THEN 0 WHEN @failed THEN failures + 1 ELSE failures END
		WHERE workspace_id = @workspace_id AND id = @id`,
		named{
			"workspace_id": c.WorkspaceID,
			"id":           c.ID,
			"destinations": c.To,
			"rest":         result.Rest(c.Failures),
			"sent":         result.Delivered() && !result.Idle,
			"failed":       result.Failure != nil,
			"fault":        failure,
		})
}

// queueChannelJobs needs the channels to be locked. Each job starts after this commit, so it sees all that is in it.
func (s *connections) queueChannelJobs(ctx context.Context, tx pgx.Tx, channelIDs []string) error {
	if len(channelIDs) == 0 {
		return nil
	}
	due, err := queryAll(ctx, tx, pgx.RowToStructByPos[jobs.Channel],
		`UPDATE channels SET round = round + 1 WHERE id = ANY ($1) RETURNING workspace_id, id, round`, channelIDs)
	if len(due) == 0 {
		return err
	}
	return s.jobs.QueueChannels(ctx, tx, due)
}
