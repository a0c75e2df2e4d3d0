-- Runs just before the dump. It puts off by a century all that time would change, so that the
-- reads come out the same in any year. No hash covers these columns.
UPDATE approvals SET
    expires_at   = CASE status WHEN 'pending' THEN expires_at + interval '100 years' ELSE expires_at END,
    stale_at     = CASE status WHEN 'decided' THEN stale_at + interval '100 years' ELSE stale_at END,
    next_step_at = next_step_at + interval '100 years';
UPDATE grants               SET created_at = created_at + interval '36500 days', expires_at = expires_at + interval '36500 days';
UPDATE budget_spends        SET spent_at = spent_at + interval '100 years';
UPDATE sign_ins             SET expires_at = expires_at + interval '100 years';
UPDATE sign_in_links        SET expires_at = expires_at + interval '100 years';
UPDATE spent_provider_flows SET expires_at = expires_at + interval '100 years';
UPDATE webhook_deliveries   SET created_at = created_at + interval '100 years', next_attempt_at = next_attempt_at + interval '100 years';
UPDATE webhooks             SET checkpoint_at = now() + interval '100 years', previous_secret_until = previous_secret_until + interval '100 years';
UPDATE held_callbacks       SET held_at = held_at + interval '100 years';
UPDATE refusals             SET report_at = report_at + interval '100 years';
UPDATE channels             SET not_before = now() + interval '100 years';
UPDATE river_job            SET scheduled_at = scheduled_at + interval '100 years' WHERE finalized_at IS NULL;

-- Any program may have the receiver's port by then. The guard refuses this address without dialling it.
UPDATE webhooks SET url = replace(url, current_setting('baseline.receiver'), 'http://127.0.0.2:1');
UPDATE channels SET destinations = ARRAY[replace(destinations[1], current_setting('baseline.receiver'), 'http://127.0.0.2:1')]
WHERE type = 'webhook';

-- River names a replica after its machine.
UPDATE river_job SET attempted_by = '{replica}' WHERE attempted_by IS NOT NULL;
DELETE FROM river_leader;
