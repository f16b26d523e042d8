-- Names never change and sort bytewise, so they serve as foreign keys and page cursors.
CREATE TABLE projects (
    id          uuid PRIMARY KEY,
    name        text COLLATE "C" NOT NULL CONSTRAINT projects_name_unique UNIQUE,
    description text NOT NULL DEFAULT '',
    version     bigint NOT NULL DEFAULT 1,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now()
);

INSERT INTO projects (id, name) VALUES (gen_random_uuid(), 'default');

-- Only a project that has a quota has a row, so no other pays for its lock. A null limit is none.
-- Accelerators are in thousandths.
CREATE TABLE project_quotas (
    project          text COLLATE "C" PRIMARY KEY REFERENCES projects (name) ON DELETE CASCADE,
    max_threads      bigint,
    max_ram          bigint,
    max_accelerators bigint,
    max_instances    bigint,
    threads          bigint NOT NULL,
    ram              bigint NOT NULL,
    accelerators     bigint NOT NULL,
    instances        bigint NOT NULL,
    CONSTRAINT quota_not_overreleased CHECK (least(threads, ram, accelerators, instances) >= 0)
) WITH (fillfactor = 20);

-- A revoked token keeps its row, so that a restart with the same admin secret cannot revive it.
CREATE TABLE tokens (
    id          uuid PRIMARY KEY,
    name        text COLLATE "C" NOT NULL,
    description text NOT NULL DEFAULT '',
    secret_hash bytea NOT NULL CONSTRAINT tokens_secret_unique UNIQUE,
    role        text NOT NULL CHECK (role IN ('admin', 'viewer', 'project', 'sled')),
    project     text COLLATE "C" CONSTRAINT tokens_project REFERENCES projects (name) ON DELETE CASCADE,
    sled        text,
    expires_at  timestamptz,
    revoked_at  timestamptz,
    version     bigint NOT NULL DEFAULT 1,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT tokens_scope_fits_role CHECK (
        (project IS NOT NULL) = (role = 'project') AND (sled IS NOT NULL) = (role = 'sled'))
);

CREATE UNIQUE INDEX tokens_name_unique ON tokens (name) WHERE revoked_at IS NULL;

-- A key is written in the transaction that has the request's effect.
CREATE TABLE idempotency_keys (
    id          uuid PRIMARY KEY, -- digest of the caller and the key
    fingerprint uuid NOT NULL,    -- digest of the request
    object_id   uuid,
    saga_id     uuid,
    reply       bytea,            -- sealed; null until a saga's reply has been sent
    created_at  timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
CREATE INDEX idempotency_keys_by_saga ON idempotency_keys (saga_id) WHERE reply IS NULL;

UPDATE schema_migrations SET dirty = false;
