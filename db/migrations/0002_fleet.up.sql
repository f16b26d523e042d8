-- Kinds and profiles are immutable, and their ids commit in order, so a reader
-- that holds the newest profile holds everything.
CREATE TABLE device_kinds (
    id          integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    description jsonb NOT NULL UNIQUE
);

CREATE TABLE hardware_profiles (
    id            integer PRIMARY KEY,
    digest        bytea NOT NULL UNIQUE,
    family_id     integer NOT NULL REFERENCES hardware_profiles, -- the first profile with this family_digest
    family_digest bytea NOT NULL,                                -- of the architecture and device kinds
    hardware      jsonb NOT NULL
);

CREATE INDEX hardware_profiles_by_family ON hardware_profiles (family_digest);

CREATE SEQUENCE sled_numbers AS integer;

CREATE TABLE sleds (
    -- Ties between sleds go by key. Scrambling the number interleaves zones and racks,
    -- so that a search which must avoid one of them does not have to cross all of it.
    key               integer PRIMARY KEY DEFAULT nextval('sled_numbers') * 2654435761 % 2147483648,
    id                uuid NOT NULL UNIQUE,
    name              text COLLATE "C" NOT NULL CONSTRAINT sleds_name_unique UNIQUE,
    zone              text NOT NULL,
    rack              text NOT NULL,
    path              text COLLATE "C" GENERATED ALWAYS AS (zone || '/' || rack || '/' || name || '/') STORED,
    host_class        text NOT NULL,
    labels            jsonb NOT NULL,
    selectors         jsonb NOT NULL, -- the labels, and the host class under a key that no label can have
    cpu_overcommit    numeric NOT NULL CHECK (cpu_overcommit > 0),
    agent_url         text NOT NULL,
    agent_secret      text NOT NULL,
    agent_certificate text NOT NULL,
    version           bigint NOT NULL DEFAULT 1,
    created_at        timestamptz NOT NULL DEFAULT now(),
    updated_at        timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX sleds_by_path ON sleds (path);
CREATE INDEX sleds_by_selector ON sleds USING gin (selectors jsonb_path_ops) WITH (fastupdate = off);

-- All that placement reads or writes about a sled, in one row. Its lock is the sled's lock.
CREATE TABLE sled_capacity (
    sled_key          integer PRIMARY KEY REFERENCES sleds ON DELETE CASCADE,
    profile_id        integer NOT NULL,
    family_id         integer NOT NULL,
    hardware_threads  integer NOT NULL,
    threads           integer NOT NULL, -- with overcommit
    free_threads      integer NOT NULL,
    ram               bigint NOT NULL,
    free_ram          bigint NOT NULL,
    free_accelerators integer NOT NULL, -- thousandths, summed over the accelerators in device_free
    managed           boolean NOT NULL,
    unreachable       boolean NOT NULL DEFAULT false,
    overdrawn         boolean NOT NULL DEFAULT false, -- it shrank below what it holds
    held_whole        boolean NOT NULL DEFAULT false, -- by a node of a cluster
    policy            text NOT NULL,
    domains           text[] NOT NULL,    -- {zone/rack/sled/, zone/rack/, zone/}
    -- One slot a device, never renumbered. A removed device keeps its slot, with size 0 and its kind
    -- negated so that nothing matches it. Sizes are thousandths of an accelerator, or Mbit/s.
    device_kinds      integer[] NOT NULL,
    device_sizes      integer[] NOT NULL,
    device_free       integer[] NOT NULL,
    CONSTRAINT sled_not_oversold CHECK (overdrawn OR (free_threads >= 0 AND free_ram >= 0 AND 0 <= ALL (device_free))),
    CONSTRAINT sled_not_overreleased CHECK (free_threads <= threads AND free_ram <= ram)
) WITH (autovacuum_vacuum_scale_factor = 0.02);

CREATE INDEX sled_capacity_by_threads ON sled_capacity (family_id, free_threads, free_ram, sled_key)
    WHERE policy = 'in_service' AND NOT unreachable AND NOT overdrawn;
CREATE INDEX sled_capacity_by_accelerators
    ON sled_capacity (family_id, free_accelerators, free_threads, free_ram, sled_key)
    WHERE policy = 'in_service' AND NOT unreachable AND NOT overdrawn AND free_accelerators > 0;

-- No index on seen_at and room in each page, so that a heartbeat touches no index.
CREATE TABLE sled_heartbeats (
    sled_key integer PRIMARY KEY REFERENCES sleds ON DELETE CASCADE,
    seen_at  timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 50);

-- Advanced by whatever may have made room, for the requests that wait. A sequence takes no lock.
CREATE SEQUENCE room_changes;

-- One row: since when some replica has been able to hear heartbeats without a break.
CREATE TABLE heartbeat_watch (
    only_row        boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    listening_since timestamptz NOT NULL,
    checked_at      timestamptz NOT NULL
);

INSERT INTO heartbeat_watch (listening_since, checked_at) VALUES (now(), now());

UPDATE schema_migrations SET dirty = false;
