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
INSERT INTO public.cluster_templates VALUES ('01a2acc7-4809-7161-ac58-1860ade36a80', 't', '', '{"vms": {"size": 0, "spread": "rack", "instance_type": "small"}, "hosts": {"size": 1, "host_class": "metal"}}', 1, '2026-12-25 10:37:50.984547+00', '2026-12-25 10:37:50.984547+00');
INSERT INTO public.clusters VALUES ('01a2acc7-480a-7e1d-9e2a-49e11a80badf', 'lab', 'c', '', 't', '{"vms": {"size": 0, "shape": {"ncpus": 2, "memory": 4294967296, "cpu_arch": "x86_64"}, "spread": "rack", "instance_type": "small"}, "hosts": {"size": 1, "host_class": "metal"}}', false, 1, '2026-12-25 10:37:50.986876+00', '2026-12-25 10:37:50.986876+00', '{"placed": true, "leaving": [], "failures": 0, "conditions": [{"type": "ready", "since": "2026-12-25T10:37:51.009841505Z", "reason": "ready", "status": true, "message": "every node set has its size"}, {"type": "progressing", "since": "2026-12-25T10:37:51.009841505Z", "reason": "ready", "status": false, "message": "every node set has its size"}, {"type": "degraded", "since": "2026-12-25T10:37:51.009841505Z", "reason": "ready", "status": false, "message": "every node set has its size"}], "generation": 1}', 1, '2026-12-25 10:37:51.0099+00', '2026-12-25 10:47:51.0099+00');
INSERT INTO public.device_kinds OVERRIDING SYSTEM VALUE VALUES (1, '{"class": "accelerator", "model": "H100", "memory": 85899345920}');
INSERT INTO public.device_kinds OVERRIDING SYSTEM VALUE VALUES (2, '{"type": "infiniband", "class": "nic"}');
INSERT INTO public.drains VALUES (1013904226, 'draining', '{"begun": [{"to": "s1", "from": "s2", "state": "moving", "project": "default", "saga_id": "01a2acc7-486f-7f12-a96d-bd5f16bd01ce", "instance": "mover", "instance_id": "01a2acc7-483c-7eab-8a1c-0cf4e8847484"}], "stuck": [], "convoys": [], "setbacks": [], "replan_at": "2026-12-25T10:37:53.084592883Z", "concurrency": 0}', 6, '2026-12-25 10:37:51.780216+00');
INSERT INTO public.event_retention VALUES (true, 0);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-25 10:37:50.749103+00', 'token.created', '(scheduler)', '', 'first-admin', '', 'role admin', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (2, '2026-12-25 10:37:50.880155+00', 'project.created', 'first-admin', 'lab', 'lab', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (3, '2026-12-25 10:37:50.952351+00', 'token.created', 'first-admin', '', 'lab', '', 'role project', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (4, '2026-12-25 10:37:50.955317+00', 'instance_type.created', 'first-admin', '', 'small', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (5, '2026-12-25 10:37:50.957697+00', 'host_class.created', 'first-admin', '', 'metal', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (6, '2026-12-25 10:37:50.959717+00', 'sled.registered', 'first-admin', '', 's1', 's1', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (7, '2026-12-25 10:37:50.968751+00', 'sled.registered', 'first-admin', '', 's2', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (8, '2026-12-25 10:37:50.972117+00', 'sled.registered', 'first-admin', '', 'doomed', 'doomed', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (9, '2026-12-25 10:37:50.975776+00', 'sled.registered', 'first-admin', '', 'metal-1', 'metal-1', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (10, '2026-12-25 10:37:50.980437+00', 'sled.registered', 'first-admin', '', 'gpu', 'gpu', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (11, '2026-12-25 10:37:50.984547+00', 'cluster_template.created', 'first-admin', '', 't', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (12, '2026-12-25 10:37:50.986876+00', 'cluster.created', 'first-admin', 'lab', 'c', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (13, '2026-12-25 10:37:50.998527+00', 'instance.created', '(scheduler)', 'lab', 'c-hosts-3eb5m7oj', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (14, '2026-12-25 10:37:50.998527+00', 'instance.started', '(scheduler)', 'lab', 'c-hosts-3eb5m7oj', 'metal-1', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (15, '2026-12-25 10:37:51.0099+00', 'cluster.ready', '(scheduler)', 'lab', 'c', '', 'every node set has its size', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (16, '2026-12-25 10:37:51.013388+00', 'instance.created', 'first-admin', 'lab', 'train', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (17, '2026-12-25 10:37:51.013388+00', 'instance.started', 'first-admin', 'lab', 'train', 'gpu', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (18, '2026-12-25 10:37:51.019272+00', 'anti_affinity_group.created', 'first-admin', 'default', 'apart', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (19, '2026-12-25 10:37:51.021135+00', 'affinity_group.created', 'first-admin', 'default', 'together', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (20, '2026-12-25 10:37:51.02243+00', 'instance.created', 'first-admin', 'default', 'lost', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (21, '2026-12-25 10:37:51.02243+00', 'instance.started', 'first-admin', 'default', 'lost', 'doomed', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (22, '2026-12-25 10:37:51.028019+00', 'instance.failed', 'first-admin', 'default', 'lost', 'doomed', 'its sled was expunged', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (23, '2026-12-25 10:37:51.028019+00', 'sled.expunged', 'first-admin', '', 'doomed', 'doomed', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (24, '2026-12-25 10:37:51.037535+00', 'instance.created', 'first-admin', 'default', 'mover', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (25, '2026-12-25 10:37:51.037535+00', 'instance.started', 'first-admin', 'default', 'mover', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (26, '2026-12-25 10:37:51.060824+00', 'instance.created', 'first-admin', 'default', 'refused', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (27, '2026-12-25 10:37:51.072293+00', 'instance.refused', 'first-admin', 'default', 'refused', '', 'no sled could hold instance "refused" (1000 vCPUs, 1000 GiB) even if empty: 4 sleds are too small', '{"code": "no_matching_hardware", "detail": "no sled could hold instance \"refused\" (1000 vCPUs, 1000 GiB) even if empty: 4 sleds are too small", "explanation": {"relax": [], "groups": [], "nearest": [{"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 133143986176, "hardware_threads": 30}, "sled": "gpu", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 68719476736, "hardware_threads": 24}, "sled": "s1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 0, "hardware_threads": 0}, "sled": "metal-1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "held_whole", "insufficient_threads", "insufficient_memory"]}], "reasons": [{"sleds": 4, "reason": "too_small"}], "fragmented": false, "capacity_without_spec": 0}}');
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (28, '2026-12-25 10:37:51.075081+00', 'sled.cordoned', 'first-admin', '', 's2', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (29, '2026-12-25 10:37:51.075081+00', 'sled.draining', 'first-admin', '', 's2', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (30, '2026-12-25 10:37:51.088052+00', 'instance.migrating', 'first-admin', 'default', 'mover', 's2', '', NULL);
INSERT INTO public.group_members VALUES ('01a2acc7-482d-7334-8f56-3253b2d4d3b8', '01a2acc7-483c-7eab-8a1c-0cf4e8847484');
INSERT INTO public.group_members VALUES ('01a2acc7-482b-7801-ba61-af661559e0b2', '01a2acc7-483c-7eab-8a1c-0cf4e8847484');
INSERT INTO public.groups VALUES ('01a2acc7-480c-7110-aecc-9e0391438f90', 'lab', 'anti_affinity', 'c:vms', 'Spreads a node set.', 'allow', 'rack', DEFAULT, 1000000, 1, '2026-12-25 10:37:50.986876+00', '2026-12-25 10:37:50.986876+00', '01a2acc7-480a-7e1d-9e2a-49e11a80badf');
INSERT INTO public.groups VALUES ('01a2acc7-482b-7801-ba61-af661559e0b2', 'default', 'anti_affinity', 'apart', '', 'fail', 'rack', DEFAULT, 1, 1, '2026-12-25 10:37:51.019272+00', '2026-12-25 10:37:51.019272+00', NULL);
INSERT INTO public.groups VALUES ('01a2acc7-482d-7334-8f56-3253b2d4d3b8', 'default', 'affinity', 'together', '', 'allow', 'sled', DEFAULT, 1, 1, '2026-12-25 10:37:51.021135+00', '2026-12-25 10:37:51.021135+00', NULL);
INSERT INTO public.hardware_profiles VALUES (1, '\xe97e3a57cdc5ffb3f109e3fda52239eeb39be6f1cefe768c42aff570d0dbe2a9', 1, '\x62a4bf4ed9dcb20df9b071c4cc6c2dbbdd000eeabc34deedfdf2697d6e8a83a0', '{"cpu": {"arch": "x86_64"}, "nics": [], "facts": {}, "accelerators": [], "reservoir_ram": 68719476736, "hardware_threads": 16}');
INSERT INTO public.hardware_profiles VALUES (2, '\xcccb52c705963c383f25e65e32e1606c0b37c05689c5b643f5215979296d6b78', 1, '\x62a4bf4ed9dcb20df9b071c4cc6c2dbbdd000eeabc34deedfdf2697d6e8a83a0', '{"cpu": {"arch": "x86_64"}, "nics": [], "facts": {}, "accelerators": [], "reservoir_ram": 17179869184, "hardware_threads": 4}');
INSERT INTO public.hardware_profiles VALUES (3, '\x8806dd3504ce8991c2f6abb6d7e1f6d750fd1b68d0ff02ce35e818a0a07f0c4f', 1, '\x62a4bf4ed9dcb20df9b071c4cc6c2dbbdd000eeabc34deedfdf2697d6e8a83a0', '{"cpu": {"arch": "x86_64"}, "nics": [], "facts": {}, "accelerators": [], "reservoir_ram": 34359738368, "hardware_threads": 8}');
INSERT INTO public.hardware_profiles VALUES (4, '\x2a99812d48c7934398e7a368f4dedd267d95b0f3896f3d41316d452dabf93462', 4, '\x0944b121c5d6c47118f6b8fde6dccd53f96abd75c4db72347ea8895a730a60ae', '{"cpu": {"arch": "x86_64", "flags": ["avx2"]}, "nics": [{"mbps": 1000, "type": "infiniband", "count": 1}], "facts": {"tpm": {"version": "2.0"}}, "accelerators": [{"count": 2, "model": "H100", "memory": 85899345920}], "reservoir_ram": 137438953472, "hardware_threads": 32}');
INSERT INTO public.heartbeat_watch VALUES (true, '2026-12-25 10:37:50.68463+00', '2026-12-25 10:37:50.911966+00');
INSERT INTO public.host_classes VALUES ('01a2acc7-47ed-7dfb-bee3-67f7d3cd288d', 'metal', '', 1, '2026-12-25 10:37:50.957697+00', '2026-12-25 10:37:50.957697+00');
INSERT INTO public.idempotency_keys VALUES ('3aaca222-1bf4-eadf-f660-3ff0a100b0ad', '680b883f-a6ab-539e-4468-6563856d2dce', '01a2acc7-483c-7eab-8a1c-0cf4e8847484', '01a2acc7-483c-7ef4-9ecd-f8e6fe4947e4', '\xb55548610dc05652fb010eeffc8e4cb0bc39ea369c99a3372330936b98239f0ba202aa90995491af2c8073f086f7430ff91a2b8f2e54a7faac6aed21d17ec20f683b820ea2de25607fa02eb5763df169f686529151e15f5ad5190ab897510842b6e02721709b106af6628b0e29847693f19e358f0e5d51e4ccc6acda2ea92caf3aa3bda2ad2f5c412bee5911743fc5abe4a68c6afc8ef44b7f3d3a1085cb85933439b08c92a9af0d64bcba246f6f1c5879ea2475fb8b68f02e0d79accc5ca4c092cda3720da78582b42d2f675996e1dd9461770dd6311b6a4f67199aaccd6c17cef338a78422070121f959905fdc5427089de556c7de6f10170ef75dce9be4a673fea9ebf0170f4e38734f550b42fc90eba2fd813e923f73e5a03f18a15d1b09cee03930207442c8671e34a83b9fec9ebaf2d8c8480a0324b7cddb38074a7bbae8fd38d082526a26e7c85c463eb62fd36f1bd50514322d263e7086b204dbf04800ec6b862aa6fbe6f7cf1105e1df790e8352fa003a17cff9552254609826c6e346599eaa6aa5d257c7c182405daa992ae99fdd89868beb7dfacc57d7bcef438c2f3ab52376ff36431de1fc306d952fc9ba9fd92a3ccaeca2a77b50f31c801a4dd543c671c28a7cce061ee46dd12dbff365d1155e4b7bbae391964a7700547d5582e411fd50450f29a7777b9ebf7ca2b735b3ccb1f42956caf57534a50f699c4ae3380022766ca98c09188656fd0e356afaec0af9b16ecdd71614e6c23ef8dad7d11ed37e0b74b7eed543271dbd987d67cb82402916f6981d00584a63ab10dbdfdb2a397cf2ada807b937de5fb833d6b204ad0962bf2919271cb9d8aadee5e67c5444bb95799ba5a8d5d4e42d98a1b52d4fb1b51a01e95f888c9e057091cf04a75b915e131b782cbb4f1531ab5ff6a729f533d14088564416b5dffa7a900c7410786891964b76822f8568f76f525e714482c1d58ee4ca38f4f7b78e27882359524cb7e4891a2f3656e4743afcd707d879232955ac948a44e53fb85ed1e6d099053fa287d50e666d82b4e6d26f606924ca402241fa502e5727d8a17352dd47a1a981d517502d85fe36ae563bd5799a7f0ec7de0ebd8108dc0feddba7dfdc45ab1335e28834878ada42cd56b36cf2ba9603821f7626b46b4e641359cfea320392ed7ffdbd240f756d7a3373a70e7eeacea58a11c36b9b72021b7596c5c72b37b8d3b04e851d8b8a3e7414002bc50704aa831e32cea217cf23b5de87c239a9538252840b9513cfb38d5411eeae4f2248efbdfff72315e870d98d66ba6d5e307c9180af960d868cbf6cf6', '2026-12-25 10:37:51.037535+00');
INSERT INTO public.instance_types VALUES ('01a2acc7-47eb-7615-8303-5180f6e923d3', 'small', '', '{"ncpus": 2, "memory": 4294967296, "cpu_arch": "x86_64"}', '{"disk": "20 GB"}', 1, '2026-12-25 10:37:50.955317+00', '2026-12-25 10:37:50.955317+00');
INSERT INTO public.instances VALUES ('01a2acc7-480f-7183-ab8e-42f7e5a59b0f', 'lab', 'c-hosts-3eb5m7oj', '', '{"node": {"cluster": "c", "node_set": "hosts", "cluster_id": "01a2acc7-480a-7e1d-9e2a-49e11a80badf", "host_class": "metal"}, "ncpus": 1, "memory": 1048576, "cpu_arch": ""}', false, false, NULL, 0, NULL, 1, '2026-12-25 10:37:50.998527+00', '2026-12-25 10:37:50.998527+00', '01a2acc7-480a-7e1d-9e2a-49e11a80badf');
INSERT INTO public.instances VALUES ('01a2acc7-4825-70cd-bd06-0d3d9b604c8c', 'lab', 'train', '', '{"nics": [{"mbps": 400, "type": "infiniband"}], "ncpus": 2, "memory": 4294967296, "prefer": [{"memory": "> 1 TiB"}], "cpu_arch": "x86_64", "hardware": {"cpu": {"flag": ["avx2"]}, "tpm": {"version": ">= 2"}}, "accelerators": [{"count": 1, "share": 0.5, "models": ["H100"]}], "instance_type": "small"}', true, false, NULL, 0, NULL, 1, '2026-12-25 10:37:51.013388+00', '2026-12-25 10:37:51.013388+00', NULL);
INSERT INTO public.instances VALUES ('01a2acc7-482e-7204-a2fa-d2f34ba73817', 'default', 'lost', '', '{"ncpus": 1, "memory": 1073741824, "cpu_arch": "x86_64", "only_sleds": ["doomed"]}', true, true, NULL, 0, NULL, 1, '2026-12-25 10:37:51.02243+00', '2026-12-25 10:37:51.02243+00', NULL);
INSERT INTO public.instances VALUES ('01a2acc7-483c-7eab-8a1c-0cf4e8847484', 'default', 'mover', '', '{"ncpus": 2, "memory": 2147483648, "cpu_arch": "x86_64", "sled_labels": {"pool": "a"}}', true, false, NULL, 0, NULL, 1, '2026-12-25 10:37:51.037535+00', '2026-12-25 10:37:51.037535+00', NULL);
INSERT INTO public.instances VALUES ('01a2acc7-4854-7b5e-9941-be43649954dc', 'default', 'refused', '', '{"ncpus": 1000, "memory": 1073741824000, "cpu_arch": "x86_64"}', true, false, NULL, 0, '{"code": "no_matching_hardware", "detail": "no sled could hold instance \"refused\" (1000 vCPUs, 1000 GiB) even if empty: 4 sleds are too small", "refused_at": "2026-12-25T10:37:51.073240807Z", "explanation": {"relax": [], "groups": [], "nearest": [{"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 133143986176, "hardware_threads": 30}, "sled": "gpu", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 68719476736, "hardware_threads": 24}, "sled": "s1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 0, "hardware_threads": 0}, "sled": "metal-1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "held_whole", "insufficient_threads", "insufficient_memory"]}], "reasons": [{"sleds": 4, "reason": "too_small"}], "fragmented": false, "capacity_without_spec": 0}}', 1, '2026-12-25 10:37:51.060824+00', '2026-12-25 10:37:51.060824+00', NULL);
INSERT INTO public.project_quotas VALUES ('lab', 64, NULL, 2500, NULL, 10, 38654705664, 500, 2);
INSERT INTO public.projects VALUES ('5cae703d-5279-40d1-ad8d-148150421a80', 'default', '', 1, '2026-12-25 10:37:50.669057+00', '2026-12-25 10:37:50.669057+00');
INSERT INTO public.projects VALUES ('01a2acc7-47a0-735a-a4c6-1e7e53974539', 'lab', 'Ünïcode, and ''quotes''', 1, '2026-12-25 10:37:50.880155+00', '2026-12-25 10:37:50.880155+00');
INSERT INTO public.sagas VALUES ('01a2acc7-480f-718c-9024-35c903c48ed4', '01a2acc7-480f-7183-ab8e-42f7e5a59b0f', 1, NULL, '2026-12-25 10:37:50.998527+00', '2026-12-25 10:37:50.998527+00', 0, 'start', 'done', 'reserve', '', '', 'lab', 'c-hosts-3eb5m7oj', '{"legs": [{"vmm": "01a2acc7-4816-76cc-838f-f5c722a827ba", "instance": "01a2acc7-480f-7183-ab8e-42f7e5a59b0f"}], "actor": "(scheduler)", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2acc7-4825-7110-a12c-80d9fb97b8fe', '01a2acc7-4825-70cd-bd06-0d3d9b604c8c', 1, NULL, '2026-12-25 10:37:51.013388+00', '2026-12-25 10:37:51.013388+00', 0, 'start', 'done', 'reserve', '', '', 'lab', 'train', '{"legs": [{"vmm": "01a2acc7-4825-710e-9337-d490019fff3e", "instance": "01a2acc7-4825-70cd-bd06-0d3d9b604c8c"}], "actor": "first-admin", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2acc7-482e-721d-9eee-c769c7b7c1c4', '01a2acc7-482e-7204-a2fa-d2f34ba73817', 1, NULL, '2026-12-25 10:37:51.02243+00', '2026-12-25 10:37:51.02243+00', 0, 'start', 'done', 'reserve', '', '', 'default', 'lost', '{"legs": [{"vmm": "01a2acc7-482e-721c-a153-437e5c30a6dd", "instance": "01a2acc7-482e-7204-a2fa-d2f34ba73817"}], "actor": "first-admin", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2acc7-483c-7ef4-9ecd-f8e6fe4947e4', '01a2acc7-483c-7eab-8a1c-0cf4e8847484', 1, NULL, '2026-12-25 10:37:51.037535+00', '2026-12-25 10:37:51.037535+00', 0, 'start', 'done', 'reserve', '', '', 'default', 'mover', '{"legs": [{"vmm": "01a2acc7-483c-7ef1-bab3-2f89241e8718", "instance": "01a2acc7-483c-7eab-8a1c-0cf4e8847484"}], "actor": "first-admin", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2acc7-486f-7f12-a96d-bd5f16bd01ce', '01a2acc7-483c-7eab-8a1c-0cf4e8847484', 1, 'infinity', '2026-12-25 10:37:51.088052+00', '2026-12-25 10:37:51.088052+00', 0, 'migrate', 'running', 'transfer', '', '', 'default', 'mover', '{"legs": [{"vmm": "01a2acc7-486f-7f06-9763-1f6bc96c54cd", "source": "01a2acc7-483c-7ef1-bab3-2f89241e8718", "instance": "01a2acc7-483c-7eab-8a1c-0cf4e8847484"}], "actor": "first-admin"}', NULL);
INSERT INTO public.schema_migrations VALUES (7, false);
INSERT INTO public.sled_capacity VALUES (2027808452, 3, 1, 8, 8, 0, 34359738368, 0, 0, false, false, false, true, 'in_service', '{default/default/metal-1/,default/default/,default/}', '{}', '{}', '{}');
INSERT INTO public.sled_capacity VALUES (387276917, 4, 4, 32, 32, 30, 137438953472, 133143986176, 1500, false, false, false, false, 'in_service', '{z2/default/gpu/,z2/default/,z2/}', '{1,1,2}', '{1000,1000,1000}', '{500,1000,600}');
INSERT INTO public.sled_capacity VALUES (1520856339, 2, 1, 4, 4, 4, 17179869184, 17179869184, 0, false, false, false, false, 'expunged', '{default/default/doomed/,default/default/,default/}', '{}', '{}', '{}');
INSERT INTO public.sled_capacity VALUES (1013904226, 1, 1, 16, 16, 14, 68719476736, 66571993088, 0, false, false, false, false, 'cordoned', '{default/r2/s2/,default/r2/,default/}', '{}', '{}', '{}');
INSERT INTO public.sled_capacity VALUES (506952113, 1, 1, 16, 24, 22, 68719476736, 66571993088, 0, false, false, false, false, 'in_service', '{default/r1/s1/,default/r1/,default/}', '{}', '{}', '{}');
INSERT INTO public.sleds VALUES (506952113, '01a2acc7-47f4-7209-b35c-568f24a937f7', 's1', 'default', 'r1', DEFAULT, '', '{"pool": "a"}', '{"pool": "a"}', 1.5, '', '', '', 1, '2026-12-25 10:37:50.959717+00', '2026-12-25 10:37:50.959717+00');
INSERT INTO public.sleds VALUES (2027808452, '01a2acc7-4801-7260-a2c9-eacba0bc7c87', 'metal-1', 'default', 'default', DEFAULT, 'metal', '{}', '{"=host_class": "metal"}', 1, '', '', '', 1, '2026-12-25 10:37:50.975776+00', '2026-12-25 10:37:50.975776+00');
INSERT INTO public.sleds VALUES (387276917, '01a2acc7-4806-72f2-b0be-60dea3a8fb9d', 'gpu', 'z2', 'default', DEFAULT, '', '{}', '{}', 1, '', '', '', 1, '2026-12-25 10:37:50.980437+00', '2026-12-25 10:37:50.980437+00');
INSERT INTO public.sleds VALUES (1520856339, '01a2acc7-47fd-79f6-96d7-6b3c8f6e74e9', 'doomed', 'default', 'default', DEFAULT, '', '{}', '{}', 1, '', '', '', 2, '2026-12-25 10:37:50.972117+00', '2026-12-25 10:37:51.028019+00');
INSERT INTO public.sleds VALUES (1013904226, '01a2acc7-47f9-785c-88c1-909a4ce8059c', 's2', 'default', 'r2', DEFAULT, '', '{"pool": "a"}', '{"pool": "a"}', 1, '', '', '', 2, '2026-12-25 10:37:50.968751+00', '2026-12-25 10:37:51.075081+00');
INSERT INTO public.tokens VALUES ('01a2acc7-471f-7e3d-a0b7-1a7784c9fe40', 'first-admin', 'From SCHEDULERD_ADMIN_TOKEN.', '\xc88c3d85c7c4c885f1df1799a553a1153b46fa05e396857be57fbac86d1c39df', 'admin', NULL, NULL, NULL, NULL, 1, '2026-12-25 10:37:50.749103+00', '2026-12-25 10:37:50.749103+00');
INSERT INTO public.tokens VALUES ('01a2acc7-47e8-76a9-9a8a-b57b9821419b', 'lab', '', '\x0278cb34f90b8383616ba6a4ceb25d6790cdd6fa2857a83fb82bf4c0aa5772d4', 'project', 'lab', NULL, '2999-01-01 00:00:00+00', NULL, 1, '2026-12-25 10:37:50.952351+00', '2026-12-25 10:37:50.952351+00');
INSERT INTO public.vmms VALUES ('01a2acc7-480f-7183-ab8e-42f7e5a59b0f', '01a2acc7-4816-76cc-838f-f5c722a827ba', NULL, '2026-12-25 10:37:50.998527+00', 34359738368, 0, 8, 0, 2027808452, false, true, 'running', NULL);
INSERT INTO public.vmms VALUES ('01a2acc7-4825-70cd-bd06-0d3d9b604c8c', '01a2acc7-4825-710e-9337-d490019fff3e', NULL, '2026-12-25 10:37:51.013388+00', 4294967296, 0, 2, 500, 387276917, false, false, 'running', '[{"kind": {"class": "accelerator", "model": "H100", "memory": 85899345920}, "slot": 1, "index": 0, "amount": 500, "ordinal": 0}, {"kind": {"type": "infiniband", "class": "nic"}, "slot": 3, "index": 0, "amount": 400, "ordinal": 0}]');
INSERT INTO public.vmms VALUES ('01a2acc7-483c-7eab-8a1c-0cf4e8847484', '01a2acc7-483c-7ef1-bab3-2f89241e8718', '01a2acc7-486f-7f12-a96d-bd5f16bd01ce', '2026-12-25 10:37:51.037535+00', 2147483648, 0, 2, 0, 1013904226, false, false, 'migrating', NULL);
INSERT INTO public.vmms VALUES ('01a2acc7-483c-7eab-8a1c-0cf4e8847484', '01a2acc7-486f-7f06-9763-1f6bc96c54cd', '01a2acc7-486f-7f12-a96d-bd5f16bd01ce', '2026-12-25 10:37:51.088052+00', 2147483648, 0, 2, 0, 506952113, true, false, 'migrating', NULL);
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
