-- A sled's latest drain. Every write names the version that it read, so a replica
-- that has been overtaken, or a drain that has been cancelled, begins no more moves.
CREATE TABLE drains (
    sled_key     integer PRIMARY KEY REFERENCES sleds ON DELETE CASCADE,
    state        text NOT NULL CHECK (state IN ('draining', 'drained', 'cancelled')),
    progress     jsonb NOT NULL,
    version      bigint NOT NULL DEFAULT 1,
    next_pass_at timestamptz NOT NULL
);

CREATE INDEX drains_under_way ON drains (next_pass_at) WHERE state = 'draining';

UPDATE schema_migrations SET dirty = false;
