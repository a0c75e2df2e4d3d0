package server

import (
	"context"
	"log/slog"
	"time"

	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/service"
)

// retentionLoop logs its period and what it erases, since nobody asks for that and nothing undoes it.
func retentionLoop(erasures *service.Erasures, period time.Duration, logger *slog.Logger) loop {
	logger = logger.With("period", duration.Format(period))
	logger.Info("retention is on, and erases the content of approvals this long after they close")
	return loop{name: "retention", every: min(period, time.Minute), work: func(ctx context.Context) error {
		erased, err := erasures.ApplyRetention(ctx, period)
		if erased > 0 {
			logger.Info("retention erased content", "approvals", erased)
		}
		return err
	}}
}
