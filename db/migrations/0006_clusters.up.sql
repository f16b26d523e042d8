CREATE TABLE host_classes (
    id          uuid PRIMARY KEY,
    name        text COLLATE "C" NOT NULL CONSTRAINT host_classes_name_unique UNIQUE,
    description text NOT NULL,
    version     bigint NOT NULL DEFAULT 1,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE cluster_templates (
    id          uuid PRIMARY KEY,
    name        text COLLATE "C" NOT NULL CONSTRAINT cluster_templates_name_unique UNIQUE,
    description text NOT NULL,
    node_sets   jsonb NOT NULL,
    version     bigint NOT NULL DEFAULT 1,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE clusters (
    id           uuid PRIMARY KEY,
    project      text COLLATE "C" NOT NULL CONSTRAINT clusters_project REFERENCES projects (name),
    name         text COLLATE "C" NOT NULL,
    description  text NOT NULL,
    template     text NOT NULL,
    node_sets    jsonb NOT NULL,
    deleting     boolean NOT NULL DEFAULT false,
    version      bigint NOT NULL DEFAULT 1,
    created_at   timestamptz NOT NULL DEFAULT now(),
    updated_at   timestamptz NOT NULL DEFAULT now(),
    -- The reconciler's. Each pass raises the fence, and acts only while it and the version are as it read them.
    observed     jsonb NOT NULL DEFAULT '{}',
    fence        bigint NOT NULL DEFAULT 0,
    held_until   timestamptz NOT NULL DEFAULT '-infinity',
    next_pass_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT clusters_name_unique UNIQUE (project, name)
);

CREATE INDEX clusters_due ON clusters (next_pass_at);

-- A node is an instance, and a node set's spread is a group.
ALTER TABLE instances ADD COLUMN cluster_id uuid REFERENCES clusters;
ALTER TABLE groups ADD COLUMN cluster_id uuid REFERENCES clusters ON DELETE CASCADE;

CREATE INDEX instances_by_cluster ON instances (cluster_id) WHERE cluster_id IS NOT NULL;
CREATE INDEX groups_by_cluster ON groups (cluster_id) WHERE cluster_id IS NOT NULL;

UPDATE schema_migrations SET dirty = false;
