package postgres

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestAnErasedLabelLeavesThePlannersStatistics(t *testing.T) {
	t.Parallel()
	store := openStore(t, pgtest.URL(t))
	samples := LabelSamples{Store: store}
	sampled := func(label string) bool {
		check(t, samples.Refresh(t.Context()))
		return strings.Contains(strings.Join(column(t, store, `SELECT s::text FROM pg_stats s WHERE tablename = 'approval_requests'`), ""), label)
	}
	runSQL(t, store, `
		INSERT INTO approval_requests (workspace_id, approval_id, agent_id, thread_id, interrupt_id, digest, salt, body, labels)
		SELECT 1, n, 1, n, '', '', '', '', ARRAY['customer:c_' || n % 2] FROM generate_series(1, 10) n;
		ANALYZE approval_requests`)
	if !sampled("c_0") {
		t.Fatal("the label was never sampled")
	}

	runSQL(t, store, `DELETE FROM approval_requests WHERE labels = '{customer:c_0}'; SELECT pg_stat_force_next_flush()`)
	eventually(t, "the erased label to go", func() bool { return !sampled("c_0") })
	if !sampled("c_1") {
		t.Error("the other label went too")
	}

	runSQL(t, store, `DELETE FROM approval_requests; SELECT pg_stat_force_next_flush()`)
	eventually(t, "the last label to go", func() bool { return !sampled("c_1") })
	if rows := column(t, store, `SELECT approval_id FROM approval_requests`); len(rows) > 0 {
		t.Errorf("rows were left: %q", rows)
	}
}
