CREATE TABLE instance_types (
    id          uuid PRIMARY KEY,
    name        text COLLATE "C" NOT NULL CONSTRAINT instance_types_name_unique UNIQUE,
    description text NOT NULL,
    shape       jsonb NOT NULL,
    attributes  jsonb NOT NULL,
    version     bigint NOT NULL DEFAULT 1,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now()
);

-- The run state is not stored here. It is the state of the instance's VMM, or else
-- failed or stopped, so it cannot disagree with what is reserved.
CREATE TABLE instances (
    id           uuid PRIMARY KEY,
    project      text COLLATE "C" NOT NULL CONSTRAINT instances_project REFERENCES projects (name),
    name         text COLLATE "C" NOT NULL,
    description  text NOT NULL,
    spec         jsonb NOT NULL,
    auto_restart boolean NOT NULL,
    failed       boolean NOT NULL DEFAULT false,
    restart_at   timestamptz, -- set while failed, if it was lost from a managed sled
    restarts     integer NOT NULL DEFAULT 0, -- recent attempts, for back-off
    last_refusal jsonb,
    version      bigint NOT NULL DEFAULT 1,
    created_at   timestamptz NOT NULL DEFAULT now(),
    updated_at   timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT instances_name_unique UNIQUE (project, name)
);

CREATE INDEX instances_failed ON instances (restart_at) WHERE failed;

-- A row is a VMM and its reservation: neither exists without the other. The key allows an
-- instance one VMM, and a second only as the target of a move.
CREATE TABLE vmms (
    instance_id uuid NOT NULL CONSTRAINT vmms_instance REFERENCES instances,
    id          uuid NOT NULL,
    saga_id     uuid,           -- the saga at work on it; null while it simply runs
    created_at  timestamptz NOT NULL DEFAULT now(),
    ram         bigint NOT NULL,
    wishes      bigint NOT NULL, -- the summed weights of the wishes that its sled met
    threads     integer NOT NULL,
    accelerators integer NOT NULL, -- thousandths, summed over devices
    sled_key    integer NOT NULL CONSTRAINT vmms_sled REFERENCES sled_capacity,
    incoming    boolean NOT NULL,
    whole       boolean NOT NULL, -- it holds its whole sled, and no agent runs it
    state       text NOT NULL,
    devices     jsonb,
    PRIMARY KEY (instance_id, incoming),
    CONSTRAINT vmm_changes_under_a_saga CHECK (CASE WHEN state = 'running' THEN saga_id IS NULL AND NOT incoming
                                                    ELSE saga_id IS NOT NULL END)
);

CREATE INDEX vmms_by_sled ON vmms (sled_key);
CREATE INDEX vmms_by_saga ON vmms (saga_id) WHERE saga_id IS NOT NULL;

CREATE TABLE sagas (
    id           uuid PRIMARY KEY, -- ordered by time
    subject_id   uuid NOT NULL,
    fence        bigint NOT NULL DEFAULT 1, -- raised by each takeover
    lease_until  timestamptz,               -- infinity while it waits for a caller
    created_at   timestamptz NOT NULL DEFAULT now(),
    updated_at   timestamptz NOT NULL DEFAULT now(),
    attempts     integer NOT NULL DEFAULT 0, -- failures of the current step or undo
    kind         text NOT NULL,
    state        text NOT NULL,
    step         text NOT NULL,
    failed_step  text NOT NULL DEFAULT '',
    last_error   text NOT NULL DEFAULT '',
    project      text COLLATE "C" NOT NULL,
    subject_name text NOT NULL,
    params       jsonb NOT NULL,
    error        jsonb,
    CONSTRAINT saga_is_leased_until_finished CHECK ((lease_until IS NULL) = (state IN ('done', 'unwound')))
);

CREATE INDEX sagas_unfinished ON sagas (lease_until) WHERE lease_until IS NOT NULL;
CREATE INDEX sagas_by_subject ON sagas (subject_id);

UPDATE schema_migrations SET dirty = false;
