//go:build e2e

package conformance

func twoPauses(t *trial) { t.model.play(approvedThenRejected(t)...) }

func (t *trial) startDetached() {
	t.Helper()
	t.job.Options["callback_url"] = t.endpoint.URL
	t.wantStatus(t.attempt("start"), "paused")
	t.wantRan()
	// Later pauses must inherit the callback.
	t.job.Options = object{}
}

func resumesInANewProcess(t *trial) {
	t.startDetached()
	t.endDriver()

	t.answerByWebhook()
	t.wantStatus(t.attempt("resume"), "paused")
	t.wantStatus(t.attempt("resume"), "ignored")

	t.answerByWebhook()
	t.wantDone(t.attempt("resume"))
	t.wantStatus(t.attempt("resume"), "ignored")

	t.wantAllAsked()
	t.wantRan(order("A", 4200))
	t.wantModelSaw("refunded A-1001: 4200", reason)
}

func carriesOnAtRedelivery(t *trial) {
	t.startDetached()
	t.answerByWebhook()
	if ended := t.attempt("resume"); ended.Error == "" {
		t.Fatalf("resume ended with %+v, want an error, so that the webhook comes again", ended)
	}
	t.checkOutcomes()

	t.model.play()
	t.wantDone(t.attempt("resume"))
	t.wantStatus(t.attempt("resume"), "ignored")

	t.wantRan(order("A", 4200))
	if asked := t.asked(); len(asked) != 1 {
		t.Errorf("people were asked %d times, want once", len(asked))
	}
}
