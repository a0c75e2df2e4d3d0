-- One row for each distinct refusal, under the fields of the event that recorded its first time.
-- The chain can never be erased, so repeats are counted here and reach it only as totals.
CREATE TABLE refusals (
    workspace_id bigint NOT NULL,
    subject      text COLLATE "C" NOT NULL,
    actor        text NOT NULL,
    entrance     text NOT NULL,
    type         text NOT NULL,
    details      text NOT NULL,
    repeats      bigint NOT NULL DEFAULT 0,
    last_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- How many of the repeats are in the chain, and in how many events.
    reported     bigint NOT NULL DEFAULT 0,
    reports      integer NOT NULL DEFAULT 0,
    report_at    timestamptz,

    PRIMARY KEY (workspace_id, subject, actor, entrance, type, details),
    CONSTRAINT refusals_unreported_are_due CHECK ((repeats > reported) = (report_at IS NOT NULL))
);

CREATE INDEX refusals_due ON refusals (report_at) WHERE report_at IS NOT NULL;

-- Callbacks whose endpoint was deleted. Each waits for another endpoint that covers its URL.
CREATE TABLE held_callbacks (
    workspace_id bigint NOT NULL,
    approval_id  text COLLATE "C" NOT NULL,
    event_type   text NOT NULL,
    occurred_at  timestamptz NOT NULL,
    held_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The endpoints that were found not to cover it. NULL until the first look.
    tried        text[],

    PRIMARY KEY (workspace_id, approval_id)
);

-- An endpoint's deliveries are deleted by cascade. Only a trigger sees all of them, including one
-- that was queued while the deletion waited for its lock.
CREATE FUNCTION hold_callback() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO held_callbacks (workspace_id, approval_id, event_type, occurred_at)
    VALUES (OLD.workspace_id, OLD.approval_id, OLD.event_type, OLD.occurred_at)
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END
$$;

CREATE TRIGGER hold_unsent_callback AFTER DELETE ON webhook_deliveries
FOR EACH ROW WHEN (OLD.is_callback AND (OLD.status = 'pending' OR OLD.withheld))
EXECUTE FUNCTION hold_callback();

-- Set when a mail reached only some of its channel: who is still owed it, and when to offer it again.
ALTER TABLE notices ADD COLUMN deferred_to text[], ADD COLUMN deferred_until timestamptz;
