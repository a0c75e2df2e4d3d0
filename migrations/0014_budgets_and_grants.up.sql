-- One row for each approval that a budget paid for. A row also holds its budget's running totals, so what
-- was spent within a window is the difference of two rows, however many lie between them.
CREATE TABLE budget_spends (
    workspace_id bigint NOT NULL,
    -- A hash of the rule's name and the value of its per, keyed with the secrets key.
    budget       bytea NOT NULL,
    -- It rises with each of a budget's rows, even if the clock steps back.
    spent_at     timestamptz NOT NULL,
    calls        bigint NOT NULL,
    amount       numeric NOT NULL CONSTRAINT budget_spends_refill_nothing CHECK (amount >= 0),
    total_calls  bigint NOT NULL,
    total_amount numeric NOT NULL,

    PRIMARY KEY (workspace_id, budget, spent_at)
);

-- For pruning. The planner could mistake a B-tree for a way to find one budget's latest row.
CREATE INDEX budget_spends_by_age ON budget_spends USING brin (spent_at);

-- A row is never deleted, and an ended grant never starts again.
CREATE TABLE grants (
    workspace_id bigint NOT NULL,
    id           text COLLATE "C" NOT NULL,
    agent_id     bigint NOT NULL,
    -- It counts the agent's grants, so that a replica can tell whether it knows them all.
    number       integer NOT NULL,
    giver_id     bigint NOT NULL,
    approval_id  text COLLATE "C" NOT NULL,
    tool         text NOT NULL,
    covers       text NOT NULL,
    scope        text NOT NULL,
    -- These are empty where no rule matched. NULL reviewers are all reviewers.
    rule         text NOT NULL,
    rule_hash    text NOT NULL,
    reviewers    text[],
    -- What it covers, as JSON. It comes from the request, and is erased with it.
    content      bytea,
    -- NULL is any number.
    uses         integer,
    used         integer NOT NULL DEFAULT 0,
    created_at   timestamptz NOT NULL,
    expires_at   timestamptz NOT NULL,
    -- These are set only where something ended it early.
    ended_at     timestamptz,
    ended_by     text,
    end_reason   text,

    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, agent_id) REFERENCES principals,
    FOREIGN KEY (workspace_id, giver_id) REFERENCES principals,
    CONSTRAINT grants_are_numbered       UNIQUE (workspace_id, agent_id, number),
    CONSTRAINT grants_are_not_overused   CHECK (used <= uses),
    CONSTRAINT grants_end_within_a_day   CHECK (expires_at - created_at <= interval '24 hours'),
    CONSTRAINT grants_end_for_a_reason   CHECK ((ended_at IS NULL) = (end_reason IS NULL))
);

CREATE INDEX grants_unended ON grants (workspace_id, expires_at) WHERE ended_at IS NULL;
CREATE INDEX grants_by_approval ON grants (approval_id);

-- A commit's statements are sent together, so a late one can undo the others only by failing.
CREATE FUNCTION roll_back_unless(holds boolean) RETURNS void
LANGUAGE plpgsql VOLATILE AS $$
BEGIN
    IF holds IS NOT TRUE THEN
        RAISE 'a budget or a grant no longer has room for this write, which approvald will prepare again'
        USING ERRCODE = 'AP001';
    END IF;
END
$$;
