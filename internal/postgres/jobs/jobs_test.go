package jobs_test

import (
	"encoding/json"
	"testing"

	"github.com/riverqueue/river"

	"github.com/approvald/approvald/internal/postgres/jobs"
)

// A job that an earlier release queued must still be worked.
func TestTheStoredFormsDoNotChange(t *testing.T) {
	t.Parallel()
	for job, want := range map[river.JobArgs]string{
		jobs.Delivery{WorkspaceID: 1, DeliveryID: "d", Round: 2}: `webhook_delivery {"workspace_id":1,"delivery_id":"d","round":2}`,
		jobs.Channel{WorkspaceID: 1, ChannelID: "c", Round: 2}:   `channel_notices {"workspace_id":1,"channel_id":"c","round":2}`,
	} {
		args, err := json.Marshal(job)
		check(t, err)
		if got := job.Kind() + " " + string(args); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
