-- An event is written in the transaction that it tells of.
CREATE TABLE events (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    time    timestamptz NOT NULL DEFAULT now(),
    type    text NOT NULL,
    actor   text NOT NULL,
    project text COLLATE "C" NOT NULL, -- empty for what belongs to none
    name    text NOT NULL,
    sled    text NOT NULL DEFAULT '',
    detail  text NOT NULL DEFAULT '',
    error   jsonb
);

CREATE INDEX events_by_project ON events (project, id);
CREATE INDEX events_with_errors ON events (id) WHERE error IS NOT NULL;

-- One row, so that a reader whose cursor is older than what is kept can be told.
CREATE TABLE event_retention (
    only_row       boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    pruned_through bigint NOT NULL
);

INSERT INTO event_retention (pruned_through) VALUES (0);

UPDATE schema_migrations SET dirty = false;
