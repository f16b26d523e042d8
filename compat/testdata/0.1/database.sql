SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.assert_groups_hold(checked uuid[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    broken record;
BEGIN
    PERFORM FROM groups WHERE id = ANY (checked) ORDER BY id FOR NO KEY UPDATE;
    SELECT g.kind, g.name INTO broken FROM groups g
    WHERE g.id = ANY (checked) AND g.policy = 'fail' AND NOT (
        SELECT CASE g.kind
                   WHEN 'anti_affinity' THEN max(members) <= g.max_per_domain
                   -- A group that moves as a whole has one domain that it leaves, and one where it will be.
                   ELSE count(*) FILTER (WHERE present) <= 1 AND count(*) FILTER (WHERE future) <= 1
               END
        FROM (SELECT count(DISTINCT m.instance_id) AS members,
                     bool_or(NOT v.incoming) AS present,
                     bool_or(v.incoming OR v.state <> 'migrating') AS future
              FROM group_members m,
                   LATERAL (SELECT * FROM vmms WHERE instance_id = m.instance_id OFFSET 0) v
              WHERE m.group_id = g.id
              GROUP BY (SELECT domains[g.level] COLLATE "C" FROM sled_capacity WHERE sled_key = v.sled_key)) domains);
    IF FOUND THEN
        RAISE check_violation USING
            MESSAGE = format('%s group "%s" would be broken', broken.kind, broken.name), CONSTRAINT = 'strict_groups_hold';
    END IF;
END $$;
CREATE FUNCTION public.check_strict_groups() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO '$user', 'public'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    affected uuid[];
BEGIN
    CASE TG_ARGV[0]
    WHEN 'started' THEN
        affected := ARRAY(
            SELECT m.group_id FROM added v, LATERAL (SELECT * FROM group_members WHERE instance_id = v.instance_id OFFSET 0) m
            WHERE NOT v.incoming);
    WHEN 'moved' THEN
        affected := ARRAY(SELECT group_id FROM group_members WHERE instance_id = NEW.instance_id);
    WHEN 'joined' THEN
        affected := ARRAY(SELECT m.group_id FROM added m, LATERAL (SELECT FROM vmms WHERE instance_id = m.instance_id LIMIT 1) v);
    ELSE
        affected := ARRAY[NEW.id];
    END CASE;
    IF affected <> '{}' THEN
        PERFORM assert_groups_hold(affected);
    END IF;
    RETURN NULL;
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.sled_capacity (
    sled_key integer NOT NULL,
    profile_id integer NOT NULL,
    family_id integer NOT NULL,
    hardware_threads integer NOT NULL,
    threads integer NOT NULL,
    free_threads integer NOT NULL,
    ram bigint NOT NULL,
    free_ram bigint NOT NULL,
    free_accelerators integer NOT NULL,
    managed boolean NOT NULL,
    unreachable boolean DEFAULT false NOT NULL,
    overdrawn boolean DEFAULT false NOT NULL,
    held_whole boolean DEFAULT false NOT NULL,
    policy text NOT NULL,
    domains text[] NOT NULL,
    device_kinds integer[] NOT NULL,
    device_sizes integer[] NOT NULL,
    device_free integer[] NOT NULL,
    CONSTRAINT sled_not_overreleased CHECK (((free_threads <= threads) AND (free_ram <= ram))),
    CONSTRAINT sled_not_oversold CHECK ((overdrawn OR ((free_threads >= 0) AND (free_ram >= 0) AND (0 <= ALL (device_free)))))
)
WITH (autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE public.vmms (
    instance_id uuid NOT NULL,
    id uuid NOT NULL,
    saga_id uuid,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    ram bigint NOT NULL,
    wishes bigint NOT NULL,
    threads integer NOT NULL,
    accelerators integer NOT NULL,
    sled_key integer NOT NULL,
    incoming boolean NOT NULL,
    whole boolean NOT NULL,
    state text NOT NULL,
    devices jsonb,
    CONSTRAINT vmm_changes_under_a_saga CHECK (
CASE
    WHEN (state = 'running'::text) THEN ((saga_id IS NULL) AND (NOT incoming))
    ELSE (saga_id IS NOT NULL)
END)
);
CREATE TABLE public.cluster_templates (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    node_sets jsonb NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.clusters (
    id uuid NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    template text NOT NULL,
    node_sets jsonb NOT NULL,
    deleting boolean DEFAULT false NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    observed jsonb DEFAULT '{}'::jsonb NOT NULL,
    fence bigint DEFAULT 0 NOT NULL,
    held_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    next_pass_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.device_kinds (
    id integer NOT NULL,
    description jsonb NOT NULL
);
ALTER TABLE public.device_kinds ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.device_kinds_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.drains (
    sled_key integer NOT NULL,
    state text NOT NULL,
    progress jsonb NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    next_pass_at timestamp with time zone NOT NULL,
    CONSTRAINT drains_state_check CHECK ((state = ANY (ARRAY['draining'::text, 'drained'::text, 'cancelled'::text])))
);
CREATE TABLE public.event_retention (
    only_row boolean DEFAULT true NOT NULL,
    pruned_through bigint NOT NULL,
    CONSTRAINT event_retention_only_row_check CHECK (only_row)
);
CREATE TABLE public.events (
    id bigint NOT NULL,
    "time" timestamp with time zone DEFAULT now() NOT NULL,
    type text NOT NULL,
    actor text NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    sled text DEFAULT ''::text NOT NULL,
    detail text DEFAULT ''::text NOT NULL,
    error jsonb
);
ALTER TABLE public.events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.group_members (
    group_id uuid NOT NULL,
    instance_id uuid NOT NULL
);
CREATE TABLE public.groups (
    id uuid NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    policy text NOT NULL,
    failure_domain text NOT NULL,
    level integer GENERATED ALWAYS AS (
CASE failure_domain
    WHEN 'sled'::text THEN 1
    WHEN 'rack'::text THEN 2
    ELSE 3
END) STORED,
    max_per_domain integer NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    cluster_id uuid,
    CONSTRAINT groups_failure_domain_check CHECK ((failure_domain = ANY (ARRAY['sled'::text, 'rack'::text, 'zone'::text]))),
    CONSTRAINT groups_kind_check CHECK ((kind = ANY (ARRAY['affinity'::text, 'anti_affinity'::text]))),
    CONSTRAINT groups_max_per_domain_check CHECK ((max_per_domain >= 1)),
    CONSTRAINT groups_policy_check CHECK ((policy = ANY (ARRAY['allow'::text, 'fail'::text])))
);
CREATE TABLE public.hardware_profiles (
    id integer NOT NULL,
    digest bytea NOT NULL,
    family_id integer NOT NULL,
    family_digest bytea NOT NULL,
    hardware jsonb NOT NULL
);
CREATE TABLE public.heartbeat_watch (
    only_row boolean DEFAULT true NOT NULL,
    listening_since timestamp with time zone NOT NULL,
    checked_at timestamp with time zone NOT NULL,
    CONSTRAINT heartbeat_watch_only_row_check CHECK (only_row)
);
CREATE TABLE public.host_classes (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.idempotency_keys (
    id uuid NOT NULL,
    fingerprint uuid NOT NULL,
    object_id uuid,
    saga_id uuid,
    reply bytea,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.instance_types (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    shape jsonb NOT NULL,
    attributes jsonb NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.instances (
    id uuid NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    spec jsonb NOT NULL,
    auto_restart boolean NOT NULL,
    failed boolean DEFAULT false NOT NULL,
    restart_at timestamp with time zone,
    restarts integer DEFAULT 0 NOT NULL,
    last_refusal jsonb,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    cluster_id uuid
);
CREATE TABLE public.project_quotas (
    project text NOT NULL COLLATE pg_catalog."C",
    max_threads bigint,
    max_ram bigint,
    max_accelerators bigint,
    max_instances bigint,
    threads bigint NOT NULL,
    ram bigint NOT NULL,
    accelerators bigint NOT NULL,
    instances bigint NOT NULL,
    CONSTRAINT quota_not_overreleased CHECK ((LEAST(threads, ram, accelerators, instances) >= 0))
)
WITH (fillfactor='20');
CREATE TABLE public.projects (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    description text DEFAULT ''::text NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE SEQUENCE public.room_changes
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.sagas (
    id uuid NOT NULL,
    subject_id uuid NOT NULL,
    fence bigint DEFAULT 1 NOT NULL,
    lease_until timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    kind text NOT NULL,
    state text NOT NULL,
    step text NOT NULL,
    failed_step text DEFAULT ''::text NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    subject_name text NOT NULL,
    params jsonb NOT NULL,
    error jsonb,
    CONSTRAINT saga_is_leased_until_finished CHECK (((lease_until IS NULL) = (state = ANY (ARRAY['done'::text, 'unwound'::text]))))
);
CREATE TABLE public.schema_migrations (
    version bigint NOT NULL,
    dirty boolean NOT NULL
);
CREATE TABLE public.sled_heartbeats (
    sled_key integer NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='50');
CREATE SEQUENCE public.sled_numbers
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.sleds (
    key integer DEFAULT ((nextval('public.sled_numbers'::regclass) * '2654435761'::bigint) % '2147483648'::bigint) NOT NULL,
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    zone text NOT NULL,
    rack text NOT NULL,
    path text GENERATED ALWAYS AS ((((((zone || '/'::text) || rack) || '/'::text) || name) || '/'::text)) STORED COLLATE pg_catalog."C",
    host_class text NOT NULL,
    labels jsonb NOT NULL,
    selectors jsonb NOT NULL,
    cpu_overcommit numeric NOT NULL,
    agent_url text NOT NULL,
    agent_secret text NOT NULL,
    agent_certificate text NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT sleds_cpu_overcommit_check CHECK ((cpu_overcommit > (0)::numeric))
);
CREATE TABLE public.tokens (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    description text DEFAULT ''::text NOT NULL,
    secret_hash bytea NOT NULL,
    role text NOT NULL,
    project text COLLATE pg_catalog."C",
    sled text,
    expires_at timestamp with time zone,
    revoked_at timestamp with time zone,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT tokens_role_check CHECK ((role = ANY (ARRAY['admin'::text, 'viewer'::text, 'project'::text, 'sled'::text]))),
    CONSTRAINT tokens_scope_fits_role CHECK ((((project IS NOT NULL) = (role = 'project'::text)) AND ((sled IS NOT NULL) = (role = 'sled'::text))))
);
INSERT INTO public.cluster_templates VALUES ('01a2ac65-0af9-730a-967e-c2091a65609a', 't', '', '{"vms": {"size": 0, "spread": "rack", "instance_type": "small"}, "hosts": {"size": 1, "host_class": "metal"}}', 1, '2026-12-25 08:50:32.824694+00', '2026-12-25 08:50:32.824694+00');
INSERT INTO public.clusters VALUES ('01a2ac65-0afb-731a-a154-976434690787', 'lab', 'c', '', 't', '{"vms": {"size": 0, "shape": {"ncpus": 2, "memory": 4294967296, "cpu_arch": "x86_64"}, "spread": "rack", "instance_type": "small"}, "hosts": {"size": 1, "host_class": "metal"}}', false, 1, '2026-12-25 08:50:32.827162+00', '2026-12-25 08:50:32.827162+00', '{"placed": true, "leaving": [], "failures": 0, "conditions": [{"type": "ready", "since": "2026-12-25T08:50:32.849933386Z", "reason": "ready", "status": true, "message": "every node set has its size"}, {"type": "progressing", "since": "2026-12-25T08:50:32.849933386Z", "reason": "ready", "status": false, "message": "every node set has its size"}, {"type": "degraded", "since": "2026-12-25T08:50:32.849933386Z", "reason": "ready", "status": false, "message": "every node set has its size"}], "generation": 1}', 1, '2026-12-25 08:50:32.849964+00', '2026-12-25 09:00:32.849964+00');
INSERT INTO public.device_kinds OVERRIDING SYSTEM VALUE VALUES (1, '{"class": "accelerator", "model": "H100", "memory": 85899345920}');
INSERT INTO public.device_kinds OVERRIDING SYSTEM VALUE VALUES (2, '{"type": "infiniband", "class": "nic"}');
INSERT INTO public.drains VALUES (1013904226, 'draining', '{"begun": [{"to": "s1", "from": "s2", "state": "moving", "project": "default", "saga_id": "01a2ac65-0b60-7598-86a9-835a4db8f104", "instance": "mover", "instance_id": "01a2ac65-0b39-7dad-a89e-4b9f0de96915"}], "stuck": [], "convoys": [], "setbacks": [], "replan_at": "2026-12-25T08:50:34.923852084Z", "concurrency": 0}', 7, '2026-12-25 08:50:33.800205+00');
INSERT INTO public.event_retention VALUES (true, 0);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-25 08:50:32.559983+00', 'token.created', '(scheduler)', '', 'first-admin', '', 'role admin', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (2, '2026-12-25 08:50:32.699586+00', 'project.created', 'first-admin', 'lab', 'lab', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (3, '2026-12-25 08:50:32.793985+00', 'token.created', 'first-admin', '', 'lab', '', 'role project', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (4, '2026-12-25 08:50:32.798128+00', 'instance_type.created', 'first-admin', '', 'small', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (5, '2026-12-25 08:50:32.800412+00', 'host_class.created', 'first-admin', '', 'metal', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (6, '2026-12-25 08:50:32.802235+00', 'sled.registered', 'first-admin', '', 's1', 's1', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (7, '2026-12-25 08:50:32.810997+00', 'sled.registered', 'first-admin', '', 's2', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (8, '2026-12-25 08:50:32.814028+00', 'sled.registered', 'first-admin', '', 'doomed', 'doomed', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (9, '2026-12-25 08:50:32.81749+00', 'sled.registered', 'first-admin', '', 'metal-1', 'metal-1', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (10, '2026-12-25 08:50:32.820847+00', 'sled.registered', 'first-admin', '', 'gpu', 'gpu', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (11, '2026-12-25 08:50:32.824694+00', 'cluster_template.created', 'first-admin', '', 't', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (12, '2026-12-25 08:50:32.827162+00', 'cluster.created', 'first-admin', 'lab', 'c', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (13, '2026-12-25 08:50:32.838537+00', 'instance.created', '(scheduler)', 'lab', 'c-hosts-5mpbwsdw', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (14, '2026-12-25 08:50:32.838537+00', 'instance.started', '(scheduler)', 'lab', 'c-hosts-5mpbwsdw', 'metal-1', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (15, '2026-12-25 08:50:32.849964+00', 'cluster.ready', '(scheduler)', 'lab', 'c', '', 'every node set has its size', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (16, '2026-12-25 08:50:32.854167+00', 'instance.created', 'first-admin', 'lab', 'train', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (17, '2026-12-25 08:50:32.854167+00', 'instance.started', 'first-admin', 'lab', 'train', 'gpu', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (18, '2026-12-25 08:50:32.865316+00', 'anti_affinity_group.created', 'first-admin', 'default', 'apart', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (19, '2026-12-25 08:50:32.866942+00', 'affinity_group.created', 'first-admin', 'default', 'together', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (20, '2026-12-25 08:50:32.870038+00', 'instance.created', 'first-admin', 'default', 'lost', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (21, '2026-12-25 08:50:32.870038+00', 'instance.started', 'first-admin', 'default', 'lost', 'doomed', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (22, '2026-12-25 08:50:32.878469+00', 'instance.failed', 'first-admin', 'default', 'lost', 'doomed', 'its sled was expunged', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (23, '2026-12-25 08:50:32.878469+00', 'sled.expunged', 'first-admin', '', 'doomed', 'doomed', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (24, '2026-12-25 08:50:32.890097+00', 'instance.created', 'first-admin', 'default', 'mover', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (25, '2026-12-25 08:50:32.890097+00', 'instance.started', 'first-admin', 'default', 'mover', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (26, '2026-12-25 08:50:32.90399+00', 'instance.created', 'first-admin', 'default', 'refused', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (27, '2026-12-25 08:50:32.916395+00', 'instance.refused', 'first-admin', 'default', 'refused', '', 'no sled could hold instance "refused" (1000 vCPUs, 1000 GiB) even if empty: 4 sleds are too small', '{"code": "no_matching_hardware", "detail": "no sled could hold instance \"refused\" (1000 vCPUs, 1000 GiB) even if empty: 4 sleds are too small", "explanation": {"relax": [], "groups": [], "nearest": [{"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 133143986176, "hardware_threads": 30}, "sled": "gpu", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 68719476736, "hardware_threads": 24}, "sled": "s1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 0, "hardware_threads": 0}, "sled": "metal-1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "held_whole", "insufficient_threads", "insufficient_memory"]}], "reasons": [{"sleds": 4, "reason": "too_small"}], "fragmented": false, "capacity_without_spec": 0}}');
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (28, '2026-12-25 08:50:32.919533+00', 'sled.cordoned', 'first-admin', '', 's2', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (29, '2026-12-25 08:50:32.919533+00', 'sled.draining', 'first-admin', '', 's2', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (30, '2026-12-25 08:50:32.92847+00', 'instance.migrating', 'first-admin', 'default', 'mover', 's2', '', NULL);
INSERT INTO public.group_members VALUES ('01a2ac65-0b23-701d-ad9a-243ed824f526', '01a2ac65-0b39-7dad-a89e-4b9f0de96915');
INSERT INTO public.group_members VALUES ('01a2ac65-0b21-7668-bb1d-7c535cbe8f0f', '01a2ac65-0b39-7dad-a89e-4b9f0de96915');
INSERT INTO public.groups VALUES ('01a2ac65-0afc-7678-802d-4e01b1176218', 'lab', 'anti_affinity', 'c:vms', 'Spreads a node set.', 'allow', 'rack', DEFAULT, 1000000, 1, '2026-12-25 08:50:32.827162+00', '2026-12-25 08:50:32.827162+00', '01a2ac65-0afb-731a-a154-976434690787');
INSERT INTO public.groups VALUES ('01a2ac65-0b21-7668-bb1d-7c535cbe8f0f', 'default', 'anti_affinity', 'apart', '', 'fail', 'rack', DEFAULT, 1, 1, '2026-12-25 08:50:32.865316+00', '2026-12-25 08:50:32.865316+00', NULL);
INSERT INTO public.groups VALUES ('01a2ac65-0b23-701d-ad9a-243ed824f526', 'default', 'affinity', 'together', '', 'allow', 'sled', DEFAULT, 1, 1, '2026-12-25 08:50:32.866942+00', '2026-12-25 08:50:32.866942+00', NULL);
INSERT INTO public.hardware_profiles VALUES (1, '\xe97e3a57cdc5ffb3f109e3fda52239eeb39be6f1cefe768c42aff570d0dbe2a9', 1, '\x62a4bf4ed9dcb20df9b071c4cc6c2dbbdd000eeabc34deedfdf2697d6e8a83a0', '{"cpu": {"arch": "x86_64"}, "nics": [], "facts": {}, "accelerators": [], "reservoir_ram": 68719476736, "hardware_threads": 16}');
INSERT INTO public.hardware_profiles VALUES (2, '\xcccb52c705963c383f25e65e32e1606c0b37c05689c5b643f5215979296d6b78', 1, '\x62a4bf4ed9dcb20df9b071c4cc6c2dbbdd000eeabc34deedfdf2697d6e8a83a0', '{"cpu": {"arch": "x86_64"}, "nics": [], "facts": {}, "accelerators": [], "reservoir_ram": 17179869184, "hardware_threads": 4}');
INSERT INTO public.hardware_profiles VALUES (3, '\x8806dd3504ce8991c2f6abb6d7e1f6d750fd1b68d0ff02ce35e818a0a07f0c4f', 1, '\x62a4bf4ed9dcb20df9b071c4cc6c2dbbdd000eeabc34deedfdf2697d6e8a83a0', '{"cpu": {"arch": "x86_64"}, "nics": [], "facts": {}, "accelerators": [], "reservoir_ram": 34359738368, "hardware_threads": 8}');
INSERT INTO public.hardware_profiles VALUES (4, '\x2a99812d48c7934398e7a368f4dedd267d95b0f3896f3d41316d452dabf93462', 4, '\x0944b121c5d6c47118f6b8fde6dccd53f96abd75c4db72347ea8895a730a60ae', '{"cpu": {"arch": "x86_64", "flags": ["avx2"]}, "nics": [{"mbps": 1000, "type": "infiniband", "count": 1}], "facts": {"tpm": {"version": "2.0"}}, "accelerators": [{"count": 2, "model": "H100", "memory": 85899345920}], "reservoir_ram": 137438953472, "hardware_threads": 32}');
INSERT INTO public.heartbeat_watch VALUES (true, '2026-12-25 08:50:32.502067+00', '2026-12-25 08:50:32.720901+00');
INSERT INTO public.host_classes VALUES ('01a2ac65-0ae0-775c-92e8-a17b2cf9eed8', 'metal', '', 1, '2026-12-25 08:50:32.800412+00', '2026-12-25 08:50:32.800412+00');
INSERT INTO public.idempotency_keys VALUES ('3aaca222-1bf4-eadf-f660-3ff0a100b0ad', '680b883f-a6ab-539e-4468-6563856d2dce', '01a2ac65-0b39-7dad-a89e-4b9f0de96915', '01a2ac65-0b39-7dd4-b310-a87505aed20f', '\xb002e3be7c6d4a427fbf53c4cfe2a747232e2848bd6e36f5442420835beebf5676890b75b11c2f5b73a75ddf2dac7f8c61e8c0b6f715ee50893f81685a02dcf1161d0b7ea70c1542cd9e7cb9445fdda0fa83a60792271187e59d67c13bbd09fd5f87e2236dd4a240b17c4a5d1798f9cb346d318910aee08b6e1d449f2d7a41e6bef88cf86093be64027605bf3e7545760df15bca01563da46b92dcbaf33f3a5a8231ea0e774ba93e234fcb1d6b60481525be2204421dd0b341ba3e6c732fde50efeec192e24575257c1db1feb64c69104c769e55d94acd477267cc3c73d9e040f9a8a8837effd97314600bc8317dc7a955646ad49ccabd2c593e9eb0df57598eb4c138d28badb24c3d54aa76d66cf1b84d34a3828c666e8beb290e03b33b094f20229ce2f8f442ab9ac05104bcdb740b32fab1cd086f3d39ea6ba1d894b1479b66586232e52787d2b97fb317111192bbb7aa396a286b24a0308a16bb97c735e697ed25abccac69532e76a6891fb19a7ebea9c99f4d916ee45d00676994f456e4400f9813ecdb5d12afe329b6f92187cb6af1e48d6cba9bc7e466107bb42b16eaa126fbc900deed974f9814d967f4b691851e845313658bc6162ec037ed2d6b8af4c504b419d2e5cfad858324a535666dd82f02a510c94ffa7a267312c76949bf562784ec74d0b1e1767244dce0c14eabb714207149d1ff0f03c52562ffdfd257424701d4521e4a0f5e86463ea98daaec7e50c928791a7bfd3356db23f9b6fe96c0d60f24ccc58ecf8abb229c7de1c2dc5c7e45ac3d0ea1775a2c392bea43d1028be7040b3463c35539b68770e8bdc42ca78e798ade6b4315680932c683656e0cf5390ff88e4e366c589ef8c058fb3412da30cbc566e9b2f65bb905a172d26066e6ad2e0aeeca31468a6f75d748efa0435eceecb57e0dc1bc5781cd282d9d712709fe3ec06cc1f04e376f577fc9a89bbd3ef1505562ad68fa1c8f9f308cfa0f566c11adedd1b285e4b147bcd70ea0c35daa1a482f436d6bd06e6fa64b220fd00c4ffe3ece1e269c93b2c563c11ac415a9e580435fe4ecf542422807519eaf65ab9a6fa147dfd232c999e0305ea04f2e60052e288e75391a91dcc7c5a6d926f5f8ef73815e69cec9f8aa9674ec5a2066e16e6777c68ac8bd62f839732e3b298c0874064c36f95b882ae80706e247c65c21ba184847a13eab94cd6ae31878dfdb4db545f8413497da26637dda44725dcc9964697f5bfee1bad04d2870ece36f618b6bd46a8cca18cce6221497d1acc982e7f5e2e9dcbcff243102c3af52bea8252989a3efbe07007900', '2026-12-25 08:50:32.890097+00');
INSERT INTO public.instance_types VALUES ('01a2ac65-0ade-7322-9906-7521bbcb65f3', 'small', '', '{"ncpus": 2, "memory": 4294967296, "cpu_arch": "x86_64"}', '{"disk": "20 GB"}', 1, '2026-12-25 08:50:32.798128+00', '2026-12-25 08:50:32.798128+00');
INSERT INTO public.instances VALUES ('01a2ac65-0aff-788f-bd4f-2ca49e0c9dfe', 'lab', 'c-hosts-5mpbwsdw', '', '{"node": {"cluster": "c", "node_set": "hosts", "cluster_id": "01a2ac65-0afb-731a-a154-976434690787", "host_class": "metal"}, "ncpus": 1, "memory": 1048576, "cpu_arch": ""}', false, false, NULL, 0, NULL, 1, '2026-12-25 08:50:32.838537+00', '2026-12-25 08:50:32.838537+00', '01a2ac65-0afb-731a-a154-976434690787');
INSERT INTO public.instances VALUES ('01a2ac65-0b15-7dee-ae38-9bddadcba980', 'lab', 'train', '', '{"nics": [{"mbps": 400, "type": "infiniband"}], "ncpus": 2, "memory": 4294967296, "prefer": [{"memory": "> 1 TiB"}], "cpu_arch": "x86_64", "hardware": {"cpu": {"flag": ["avx2"]}, "tpm": {"version": ">= 2"}}, "accelerators": [{"count": 1, "share": 0.5, "models": ["H100"]}], "instance_type": "small"}', true, false, NULL, 0, NULL, 1, '2026-12-25 08:50:32.854167+00', '2026-12-25 08:50:32.854167+00', NULL);
INSERT INTO public.instances VALUES ('01a2ac65-0b24-7dae-abf0-220f5922dfaf', 'default', 'lost', '', '{"ncpus": 1, "memory": 1073741824, "cpu_arch": "x86_64", "only_sleds": ["doomed"]}', true, true, NULL, 0, NULL, 1, '2026-12-25 08:50:32.870038+00', '2026-12-25 08:50:32.870038+00', NULL);
INSERT INTO public.instances VALUES ('01a2ac65-0b39-7dad-a89e-4b9f0de96915', 'default', 'mover', '', '{"ncpus": 2, "memory": 2147483648, "cpu_arch": "x86_64", "sled_labels": {"pool": "a"}}', true, false, NULL, 0, NULL, 1, '2026-12-25 08:50:32.890097+00', '2026-12-25 08:50:32.890097+00', NULL);
INSERT INTO public.instances VALUES ('01a2ac65-0b47-7e3d-b1b3-ac37cea5624b', 'default', 'refused', '', '{"ncpus": 1000, "memory": 1073741824000, "cpu_arch": "x86_64"}', true, false, NULL, 0, '{"code": "no_matching_hardware", "detail": "no sled could hold instance \"refused\" (1000 vCPUs, 1000 GiB) even if empty: 4 sleds are too small", "refused_at": "2026-12-25T08:50:32.917570535Z", "explanation": {"relax": [], "groups": [], "nearest": [{"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 133143986176, "hardware_threads": 30}, "sled": "gpu", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 68719476736, "hardware_threads": 24}, "sled": "s1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 0, "hardware_threads": 0}, "sled": "metal-1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "held_whole", "insufficient_threads", "insufficient_memory"]}], "reasons": [{"sleds": 4, "reason": "too_small"}], "fragmented": false, "capacity_without_spec": 0}}', 1, '2026-12-25 08:50:32.90399+00', '2026-12-25 08:50:32.90399+00', NULL);
INSERT INTO public.project_quotas VALUES ('lab', 64, NULL, 2500, NULL, 10, 38654705664, 500, 2);
INSERT INTO public.projects VALUES ('4c3b54a0-b0e8-4db7-9424-b6e2d01e0f87', 'default', '', 1, '2026-12-25 08:50:32.490908+00', '2026-12-25 08:50:32.490908+00');
INSERT INTO public.projects VALUES ('01a2ac65-0a7e-71c5-ac83-209ffd97c372', 'lab', 'Ünïcode, and ''quotes''', 1, '2026-12-25 08:50:32.699586+00', '2026-12-25 08:50:32.699586+00');
INSERT INTO public.sagas VALUES ('01a2ac65-0aff-7898-865e-e20dfa718460', '01a2ac65-0aff-788f-bd4f-2ca49e0c9dfe', 1, NULL, '2026-12-25 08:50:32.838537+00', '2026-12-25 08:50:32.838537+00', 0, 'start', 'done', 'reserve', '', '', 'lab', 'c-hosts-5mpbwsdw', '{"legs": [{"vmm": "01a2ac65-0b06-76df-a742-3c4415a811bf", "instance": "01a2ac65-0aff-788f-bd4f-2ca49e0c9dfe"}], "actor": "(scheduler)", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2ac65-0b15-7e28-937e-b6b140c6d8a0', '01a2ac65-0b15-7dee-ae38-9bddadcba980', 1, NULL, '2026-12-25 08:50:32.854167+00', '2026-12-25 08:50:32.854167+00', 0, 'start', 'done', 'reserve', '', '', 'lab', 'train', '{"legs": [{"vmm": "01a2ac65-0b15-7e27-9b28-d00b0fdd0c81", "instance": "01a2ac65-0b15-7dee-ae38-9bddadcba980"}], "actor": "first-admin", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2ac65-0b24-7dec-a64b-acbecc75538f', '01a2ac65-0b24-7dae-abf0-220f5922dfaf', 1, NULL, '2026-12-25 08:50:32.870038+00', '2026-12-25 08:50:32.870038+00', 0, 'start', 'done', 'reserve', '', '', 'default', 'lost', '{"legs": [{"vmm": "01a2ac65-0b24-7dea-aaf5-75edd21a6361", "instance": "01a2ac65-0b24-7dae-abf0-220f5922dfaf"}], "actor": "first-admin", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2ac65-0b39-7dd4-b310-a87505aed20f', '01a2ac65-0b39-7dad-a89e-4b9f0de96915', 1, NULL, '2026-12-25 08:50:32.890097+00', '2026-12-25 08:50:32.890097+00', 0, 'start', 'done', 'reserve', '', '', 'default', 'mover', '{"legs": [{"vmm": "01a2ac65-0b39-7dd1-be9c-a76f891eb3bf", "instance": "01a2ac65-0b39-7dad-a89e-4b9f0de96915"}], "actor": "first-admin", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2ac65-0b60-7598-86a9-835a4db8f104', '01a2ac65-0b39-7dad-a89e-4b9f0de96915', 1, 'infinity', '2026-12-25 08:50:32.92847+00', '2026-12-25 08:50:32.92847+00', 0, 'migrate', 'running', 'transfer', '', '', 'default', 'mover', '{"legs": [{"vmm": "01a2ac65-0b60-7593-ae9c-d00373fbc30d", "source": "01a2ac65-0b39-7dd1-be9c-a76f891eb3bf", "instance": "01a2ac65-0b39-7dad-a89e-4b9f0de96915"}], "actor": "first-admin"}', NULL);
INSERT INTO public.schema_migrations VALUES (7, false);
INSERT INTO public.sled_capacity VALUES (2027808452, 3, 1, 8, 8, 0, 34359738368, 0, 0, false, false, false, true, 'in_service', '{default/default/metal-1/,default/default/,default/}', '{}', '{}', '{}');
INSERT INTO public.sled_capacity VALUES (387276917, 4, 4, 32, 32, 30, 137438953472, 133143986176, 1500, false, false, false, false, 'in_service', '{z2/default/gpu/,z2/default/,z2/}', '{1,1,2}', '{1000,1000,1000}', '{500,1000,600}');
INSERT INTO public.sled_capacity VALUES (1520856339, 2, 1, 4, 4, 4, 17179869184, 17179869184, 0, false, false, false, false, 'expunged', '{default/default/doomed/,default/default/,default/}', '{}', '{}', '{}');
INSERT INTO public.sled_capacity VALUES (1013904226, 1, 1, 16, 16, 14, 68719476736, 66571993088, 0, false, false, false, false, 'cordoned', '{default/r2/s2/,default/r2/,default/}', '{}', '{}', '{}');
INSERT INTO public.sled_capacity VALUES (506952113, 1, 1, 16, 24, 22, 68719476736, 66571993088, 0, false, false, false, false, 'in_service', '{default/r1/s1/,default/r1/,default/}', '{}', '{}', '{}');
INSERT INTO public.sleds VALUES (506952113, '01a2ac65-0ae6-79f1-adad-475590e106ea', 's1', 'default', 'r1', DEFAULT, '', '{"pool": "a"}', '{"pool": "a"}', 1.5, '', '', '', 1, '2026-12-25 08:50:32.802235+00', '2026-12-25 08:50:32.802235+00');
INSERT INTO public.sleds VALUES (2027808452, '01a2ac65-0af2-7b11-bc65-e338aec329f3', 'metal-1', 'default', 'default', DEFAULT, 'metal', '{}', '{"=host_class": "metal"}', 1, '', '', '', 1, '2026-12-25 08:50:32.81749+00', '2026-12-25 08:50:32.81749+00');
INSERT INTO public.sleds VALUES (387276917, '01a2ac65-0af6-7723-8689-08233461bb48', 'gpu', 'z2', 'default', DEFAULT, '', '{}', '{}', 1, '', '', '', 1, '2026-12-25 08:50:32.820847+00', '2026-12-25 08:50:32.820847+00');
INSERT INTO public.sleds VALUES (1520856339, '01a2ac65-0aef-768b-9813-e2ea9afbdf8e', 'doomed', 'default', 'default', DEFAULT, '', '{}', '{}', 1, '', '', '', 2, '2026-12-25 08:50:32.814028+00', '2026-12-25 08:50:32.878469+00');
INSERT INTO public.sleds VALUES (1013904226, '01a2ac65-0aeb-7c44-8020-fa87b595e5cf', 's2', 'default', 'r2', DEFAULT, '', '{"pool": "a"}', '{"pool": "a"}', 1, '', '', '', 2, '2026-12-25 08:50:32.810997+00', '2026-12-25 08:50:32.919533+00');
INSERT INTO public.tokens VALUES ('01a2ac65-09f2-7403-a294-969acd783a96', 'first-admin', 'From SCHEDULERD_ADMIN_TOKEN.', '\xc88c3d85c7c4c885f1df1799a553a1153b46fa05e396857be57fbac86d1c39df', 'admin', NULL, NULL, NULL, NULL, 1, '2026-12-25 08:50:32.559983+00', '2026-12-25 08:50:32.559983+00');
INSERT INTO public.tokens VALUES ('01a2ac65-0ada-7187-9b73-09911a3f45d6', 'lab', '', '\xc3ec561dab0561aecf46d5737d6915fab959c686f1d8853badba6c049820f367', 'project', 'lab', NULL, '2999-01-01 00:00:00+00', NULL, 1, '2026-12-25 08:50:32.793985+00', '2026-12-25 08:50:32.793985+00');
INSERT INTO public.vmms VALUES ('01a2ac65-0aff-788f-bd4f-2ca49e0c9dfe', '01a2ac65-0b06-76df-a742-3c4415a811bf', NULL, '2026-12-25 08:50:32.838537+00', 34359738368, 0, 8, 0, 2027808452, false, true, 'running', NULL);
INSERT INTO public.vmms VALUES ('01a2ac65-0b15-7dee-ae38-9bddadcba980', '01a2ac65-0b15-7e27-9b28-d00b0fdd0c81', NULL, '2026-12-25 08:50:32.854167+00', 4294967296, 0, 2, 500, 387276917, false, false, 'running', '[{"kind": {"class": "accelerator", "model": "H100", "memory": 85899345920}, "slot": 1, "index": 0, "amount": 500, "ordinal": 0}, {"kind": {"type": "infiniband", "class": "nic"}, "slot": 3, "index": 0, "amount": 400, "ordinal": 0}]');
INSERT INTO public.vmms VALUES ('01a2ac65-0b39-7dad-a89e-4b9f0de96915', '01a2ac65-0b39-7dd1-be9c-a76f891eb3bf', '01a2ac65-0b60-7598-86a9-835a4db8f104', '2026-12-25 08:50:32.890097+00', 2147483648, 0, 2, 0, 1013904226, false, false, 'migrating', NULL);
INSERT INTO public.vmms VALUES ('01a2ac65-0b39-7dad-a89e-4b9f0de96915', '01a2ac65-0b60-7593-ae9c-d00373fbc30d', '01a2ac65-0b60-7598-86a9-835a4db8f104', '2026-12-25 08:50:32.92847+00', 2147483648, 0, 2, 0, 506952113, true, false, 'migrating', NULL);
SELECT pg_catalog.setval('public.device_kinds_id_seq', 2, true);
SELECT pg_catalog.setval('public.events_id_seq', 30, true);
SELECT pg_catalog.setval('public.room_changes', 8, true);
SELECT pg_catalog.setval('public.sled_numbers', 5, true);
ALTER TABLE ONLY public.cluster_templates
    ADD CONSTRAINT cluster_templates_name_unique UNIQUE (name);
ALTER TABLE ONLY public.cluster_templates
    ADD CONSTRAINT cluster_templates_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_name_unique UNIQUE (project, name);
ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.device_kinds
    ADD CONSTRAINT device_kinds_description_key UNIQUE (description);
ALTER TABLE ONLY public.device_kinds
    ADD CONSTRAINT device_kinds_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.drains
    ADD CONSTRAINT drains_pkey PRIMARY KEY (sled_key);
ALTER TABLE ONLY public.event_retention
    ADD CONSTRAINT event_retention_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.group_members
    ADD CONSTRAINT group_members_pkey PRIMARY KEY (group_id, instance_id);
ALTER TABLE ONLY public.groups
    ADD CONSTRAINT groups_name_unique UNIQUE (project, kind, name);
ALTER TABLE ONLY public.groups
    ADD CONSTRAINT groups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hardware_profiles
    ADD CONSTRAINT hardware_profiles_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.hardware_profiles
    ADD CONSTRAINT hardware_profiles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.heartbeat_watch
    ADD CONSTRAINT heartbeat_watch_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.host_classes
    ADD CONSTRAINT host_classes_name_unique UNIQUE (name);
ALTER TABLE ONLY public.host_classes
    ADD CONSTRAINT host_classes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.instance_types
    ADD CONSTRAINT instance_types_name_unique UNIQUE (name);
ALTER TABLE ONLY public.instance_types
    ADD CONSTRAINT instance_types_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_name_unique UNIQUE (project, name);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.project_quotas
    ADD CONSTRAINT project_quotas_pkey PRIMARY KEY (project);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_name_unique UNIQUE (name);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sagas
    ADD CONSTRAINT sagas_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schema_migrations
    ADD CONSTRAINT schema_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.sled_capacity
    ADD CONSTRAINT sled_capacity_pkey PRIMARY KEY (sled_key);
ALTER TABLE ONLY public.sled_heartbeats
    ADD CONSTRAINT sled_heartbeats_pkey PRIMARY KEY (sled_key);
ALTER TABLE ONLY public.sleds
    ADD CONSTRAINT sleds_id_key UNIQUE (id);
ALTER TABLE ONLY public.sleds
    ADD CONSTRAINT sleds_name_unique UNIQUE (name);
ALTER TABLE ONLY public.sleds
    ADD CONSTRAINT sleds_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_secret_unique UNIQUE (secret_hash);
ALTER TABLE ONLY public.vmms
    ADD CONSTRAINT vmms_pkey PRIMARY KEY (instance_id, incoming);
CREATE INDEX clusters_due ON public.clusters USING btree (next_pass_at);
CREATE INDEX drains_under_way ON public.drains USING btree (next_pass_at) WHERE (state = 'draining'::text);
CREATE INDEX events_by_project ON public.events USING btree (project, id);
CREATE INDEX events_with_errors ON public.events USING btree (id) WHERE (error IS NOT NULL);
CREATE INDEX group_members_by_instance ON public.group_members USING btree (instance_id);
CREATE INDEX groups_by_cluster ON public.groups USING btree (cluster_id) WHERE (cluster_id IS NOT NULL);
CREATE INDEX hardware_profiles_by_family ON public.hardware_profiles USING btree (family_digest);
CREATE INDEX idempotency_keys_by_age ON public.idempotency_keys USING btree (created_at);
CREATE INDEX idempotency_keys_by_saga ON public.idempotency_keys USING btree (saga_id) WHERE (reply IS NULL);
CREATE INDEX instances_by_cluster ON public.instances USING btree (cluster_id) WHERE (cluster_id IS NOT NULL);
CREATE INDEX instances_failed ON public.instances USING btree (restart_at) WHERE failed;
CREATE INDEX sagas_by_subject ON public.sagas USING btree (subject_id);
CREATE INDEX sagas_unfinished ON public.sagas USING btree (lease_until) WHERE (lease_until IS NOT NULL);
CREATE INDEX sled_capacity_by_accelerators ON public.sled_capacity USING btree (family_id, free_accelerators, free_threads, free_ram, sled_key) WHERE ((policy = 'in_service'::text) AND (NOT unreachable) AND (NOT overdrawn) AND (free_accelerators > 0));
CREATE INDEX sled_capacity_by_threads ON public.sled_capacity USING btree (family_id, free_threads, free_ram, sled_key) WHERE ((policy = 'in_service'::text) AND (NOT unreachable) AND (NOT overdrawn));
CREATE INDEX sleds_by_path ON public.sleds USING btree (path);
CREATE INDEX sleds_by_selector ON public.sleds USING gin (selectors jsonb_path_ops) WITH (fastupdate=off);
CREATE UNIQUE INDEX tokens_name_unique ON public.tokens USING btree (name) WHERE (revoked_at IS NULL);
CREATE INDEX vmms_by_saga ON public.vmms USING btree (saga_id) WHERE (saga_id IS NOT NULL);
CREATE INDEX vmms_by_sled ON public.vmms USING btree (sled_key);
CREATE TRIGGER strict_groups_hold AFTER INSERT ON public.group_members REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.check_strict_groups('joined');
CREATE TRIGGER strict_groups_hold AFTER UPDATE OF policy, failure_domain, max_per_domain ON public.groups FOR EACH ROW EXECUTE FUNCTION public.check_strict_groups('changed');
CREATE TRIGGER strict_groups_hold AFTER INSERT ON public.vmms REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.check_strict_groups('started');
CREATE CONSTRAINT TRIGGER strict_groups_hold_for_changes AFTER UPDATE OF sled_key ON public.vmms DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION public.check_strict_groups('moved');
CREATE CONSTRAINT TRIGGER strict_groups_hold_for_targets AFTER INSERT ON public.vmms DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (new.incoming) EXECUTE FUNCTION public.check_strict_groups('moved');
ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_project FOREIGN KEY (project) REFERENCES public.projects(name);
ALTER TABLE ONLY public.drains
    ADD CONSTRAINT drains_sled_key_fkey FOREIGN KEY (sled_key) REFERENCES public.sleds(key) ON DELETE CASCADE;
ALTER TABLE ONLY public.group_members
    ADD CONSTRAINT group_members_group_id_fkey FOREIGN KEY (group_id) REFERENCES public.groups(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.group_members
    ADD CONSTRAINT group_members_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.groups
    ADD CONSTRAINT groups_cluster_id_fkey FOREIGN KEY (cluster_id) REFERENCES public.clusters(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.groups
    ADD CONSTRAINT groups_project FOREIGN KEY (project) REFERENCES public.projects(name);
ALTER TABLE ONLY public.hardware_profiles
    ADD CONSTRAINT hardware_profiles_family_id_fkey FOREIGN KEY (family_id) REFERENCES public.hardware_profiles(id);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_cluster_id_fkey FOREIGN KEY (cluster_id) REFERENCES public.clusters(id);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_project FOREIGN KEY (project) REFERENCES public.projects(name);
ALTER TABLE ONLY public.project_quotas
    ADD CONSTRAINT project_quotas_project_fkey FOREIGN KEY (project) REFERENCES public.projects(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.sled_capacity
    ADD CONSTRAINT sled_capacity_sled_key_fkey FOREIGN KEY (sled_key) REFERENCES public.sleds(key) ON DELETE CASCADE;
ALTER TABLE ONLY public.sled_heartbeats
    ADD CONSTRAINT sled_heartbeats_sled_key_fkey FOREIGN KEY (sled_key) REFERENCES public.sleds(key) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_project FOREIGN KEY (project) REFERENCES public.projects(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.vmms
    ADD CONSTRAINT vmms_instance FOREIGN KEY (instance_id) REFERENCES public.instances(id);
ALTER TABLE ONLY public.vmms
    ADD CONSTRAINT vmms_sled FOREIGN KEY (sled_key) REFERENCES public.sled_capacity(sled_key);
