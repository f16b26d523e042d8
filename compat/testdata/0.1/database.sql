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
CREATE FUNCTION public.assert_group_holds(checked uuid) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    g groups;
    holds boolean;
BEGIN
    SELECT * INTO g FROM groups WHERE id = checked FOR NO KEY UPDATE;
    IF g.policy IS DISTINCT FROM 'fail' THEN
        RETURN;
    END IF;
    SELECT CASE g.kind
               WHEN 'anti_affinity' THEN max(members) <= g.max_per_domain
               -- A group that moves as a whole has one domain that it leaves, and one where it will be.
               ELSE count(*) FILTER (WHERE present) <= 1 AND count(*) FILTER (WHERE future) <= 1
           END
    INTO holds
    FROM (SELECT count(DISTINCT m.instance_id) AS members,
                 bool_or(NOT v.incoming) AS present,
                 bool_or(v.incoming OR v.state <> 'migrating') AS future
          FROM group_members m,
               LATERAL (SELECT * FROM vmms WHERE instance_id = m.instance_id OFFSET 0) v
          WHERE m.group_id = g.id
          GROUP BY (SELECT domains[g.level] FROM sled_capacity WHERE sled_key = v.sled_key)) domains;
    IF NOT holds THEN
        RAISE check_violation USING
            MESSAGE = format('%s group "%s" would be broken', g.kind, g.name), CONSTRAINT = 'strict_groups_hold';
    END IF;
END $$;
CREATE FUNCTION public.check_strict_groups() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO '$user', 'public'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
    CASE TG_ARGV[0]
    WHEN 'started' THEN
        PERFORM assert_group_holds(group_id) FROM (
            SELECT DISTINCT m.group_id FROM added v, LATERAL (SELECT * FROM group_members WHERE instance_id = v.instance_id OFFSET 0) m
            WHERE NOT v.incoming ORDER BY 1) affected;
    WHEN 'moved' THEN
        PERFORM assert_group_holds(group_id) FROM group_members WHERE instance_id = NEW.instance_id ORDER BY group_id;
    WHEN 'joined' THEN
        PERFORM assert_group_holds(group_id) FROM (
            SELECT DISTINCT m.group_id FROM added m, LATERAL (SELECT FROM vmms WHERE instance_id = m.instance_id LIMIT 1) v
            ORDER BY 1) affected;
    ELSE
        PERFORM assert_group_holds(NEW.id);
    END CASE;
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
INSERT INTO public.cluster_templates VALUES ('01a2aba7-6528-74d3-81fe-a99366d95acd', 't', '', '{"vms": {"size": 0, "spread": "rack", "instance_type": "small"}, "hosts": {"size": 1, "host_class": "metal"}}', 1, '2026-12-25 05:23:24.071492+00', '2026-12-25 05:23:24.071492+00');
INSERT INTO public.clusters VALUES ('01a2aba7-652e-7d27-97cb-6cad203741d2', 'lab', 'c', '', 't', '{"vms": {"size": 0, "shape": {"ncpus": 2, "memory": 4294967296, "cpu_arch": "x86_64"}, "spread": "rack", "instance_type": "small"}, "hosts": {"size": 1, "host_class": "metal"}}', false, 1, '2026-12-25 05:23:24.078407+00', '2026-12-25 05:23:24.078407+00', '{"placed": true, "leaving": [], "failures": 0, "conditions": [{"type": "ready", "since": "2026-12-25T05:23:24.129448827Z", "reason": "ready", "status": true, "message": "every node set has its size"}, {"type": "progressing", "since": "2026-12-25T05:23:24.129448827Z", "reason": "ready", "status": false, "message": "every node set has its size"}, {"type": "degraded", "since": "2026-12-25T05:23:24.129448827Z", "reason": "ready", "status": false, "message": "every node set has its size"}], "generation": 1}', 1, '2026-12-25 05:23:24.129487+00', '2026-12-25 05:33:24.129487+00');
INSERT INTO public.device_kinds OVERRIDING SYSTEM VALUE VALUES (1, '{"class": "accelerator", "model": "H100", "memory": 85899345920}');
INSERT INTO public.device_kinds OVERRIDING SYSTEM VALUE VALUES (2, '{"type": "infiniband", "class": "nic"}');
INSERT INTO public.drains VALUES (1013904226, 'draining', '{"begun": [{"to": "s1", "from": "s2", "state": "moving", "project": "default", "saga_id": "01a2aba7-6615-7acd-9fcb-93f81126f23b", "instance": "mover", "instance_id": "01a2aba7-65d9-7edc-bb77-9cedbe875fbe"}], "stuck": [], "convoys": [], "setbacks": [], "replan_at": "2026-12-25T05:23:26.304620563Z", "concurrency": 0}', 9, '2026-12-25 05:23:25.685366+00');
INSERT INTO public.event_retention VALUES (true, 0);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-25 05:23:23.710812+00', 'token.created', '(scheduler)', '', 'first-admin', '', 'role admin', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (2, '2026-12-25 05:23:23.787162+00', 'project.created', 'first-admin', 'lab', 'lab', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (3, '2026-12-25 05:23:23.916359+00', 'token.created', 'first-admin', '', 'lab', '', 'role project', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (4, '2026-12-25 05:23:23.927528+00', 'instance_type.created', 'first-admin', '', 'small', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (5, '2026-12-25 05:23:23.940679+00', 'host_class.created', 'first-admin', '', 'metal', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (6, '2026-12-25 05:23:23.945282+00', 'sled.registered', 'first-admin', '', 's1', 's1', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (7, '2026-12-25 05:23:23.986264+00', 'sled.registered', 'first-admin', '', 's2', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (8, '2026-12-25 05:23:24.018757+00', 'sled.registered', 'first-admin', '', 'doomed', 'doomed', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (9, '2026-12-25 05:23:24.044013+00', 'sled.registered', 'first-admin', '', 'metal-1', 'metal-1', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (10, '2026-12-25 05:23:24.056852+00', 'sled.registered', 'first-admin', '', 'gpu', 'gpu', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (11, '2026-12-25 05:23:24.071492+00', 'cluster_template.created', 'first-admin', '', 't', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (12, '2026-12-25 05:23:24.078407+00', 'cluster.created', 'first-admin', 'lab', 'c', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (13, '2026-12-25 05:23:24.105306+00', 'instance.created', '(scheduler)', 'lab', 'c-hosts-c7dqr4fm', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (14, '2026-12-25 05:23:24.105306+00', 'instance.started', '(scheduler)', 'lab', 'c-hosts-c7dqr4fm', 'metal-1', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (15, '2026-12-25 05:23:24.129487+00', 'cluster.ready', '(scheduler)', 'lab', 'c', '', 'every node set has its size', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (16, '2026-12-25 05:23:24.138874+00', 'instance.created', 'first-admin', 'lab', 'train', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (17, '2026-12-25 05:23:24.138874+00', 'instance.started', 'first-admin', 'lab', 'train', 'gpu', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (18, '2026-12-25 05:23:24.151733+00', 'anti_affinity_group.created', 'first-admin', 'default', 'apart', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (19, '2026-12-25 05:23:24.161577+00', 'affinity_group.created', 'first-admin', 'default', 'together', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (20, '2026-12-25 05:23:24.165424+00', 'instance.created', 'first-admin', 'default', 'lost', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (21, '2026-12-25 05:23:24.165424+00', 'instance.started', 'first-admin', 'default', 'lost', 'doomed', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (22, '2026-12-25 05:23:24.211518+00', 'instance.failed', 'first-admin', 'default', 'lost', 'doomed', 'its sled was expunged', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (23, '2026-12-25 05:23:24.211518+00', 'sled.expunged', 'first-admin', '', 'doomed', 'doomed', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (24, '2026-12-25 05:23:24.25016+00', 'instance.created', 'first-admin', 'default', 'mover', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (25, '2026-12-25 05:23:24.25016+00', 'instance.started', 'first-admin', 'default', 'mover', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (26, '2026-12-25 05:23:24.273947+00', 'instance.created', 'first-admin', 'default', 'refused', '', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (27, '2026-12-25 05:23:24.28492+00', 'instance.refused', 'first-admin', 'default', 'refused', '', 'no sled could hold instance "refused" (1000 vCPUs, 1000 GiB) even if empty: 4 sleds are too small', '{"code": "no_matching_hardware", "detail": "no sled could hold instance \"refused\" (1000 vCPUs, 1000 GiB) even if empty: 4 sleds are too small", "explanation": {"relax": [], "groups": [], "nearest": [{"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 133143986176, "hardware_threads": 30}, "sled": "gpu", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 68719476736, "hardware_threads": 24}, "sled": "s1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 0, "hardware_threads": 0}, "sled": "metal-1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "held_whole", "insufficient_threads", "insufficient_memory"]}], "reasons": [{"sleds": 4, "reason": "too_small"}], "fragmented": false, "capacity_without_spec": 0}}');
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (28, '2026-12-25 05:23:24.290316+00', 'sled.cordoned', 'first-admin', '', 's2', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (29, '2026-12-25 05:23:24.290316+00', 'sled.draining', 'first-admin', '', 's2', 's2', '', NULL);
INSERT INTO public.events OVERRIDING SYSTEM VALUE VALUES (30, '2026-12-25 05:23:24.309753+00', 'instance.migrating', 'first-admin', 'default', 'mover', 's2', '', NULL);
INSERT INTO public.group_members VALUES ('01a2aba7-6581-7b38-a951-0612ca0bcb62', '01a2aba7-65d9-7edc-bb77-9cedbe875fbe');
INSERT INTO public.group_members VALUES ('01a2aba7-6577-7c9c-be58-a5e0f12e6a88', '01a2aba7-65d9-7edc-bb77-9cedbe875fbe');
INSERT INTO public.groups VALUES ('01a2aba7-6532-769c-960f-2f902aad45e9', 'lab', 'anti_affinity', 'c:vms', 'Spreads a node set.', 'allow', 'rack', DEFAULT, 1000000, 1, '2026-12-25 05:23:24.078407+00', '2026-12-25 05:23:24.078407+00', '01a2aba7-652e-7d27-97cb-6cad203741d2');
INSERT INTO public.groups VALUES ('01a2aba7-6577-7c9c-be58-a5e0f12e6a88', 'default', 'anti_affinity', 'apart', '', 'fail', 'rack', DEFAULT, 1, 1, '2026-12-25 05:23:24.151733+00', '2026-12-25 05:23:24.151733+00', NULL);
INSERT INTO public.groups VALUES ('01a2aba7-6581-7b38-a951-0612ca0bcb62', 'default', 'affinity', 'together', '', 'allow', 'sled', DEFAULT, 1, 1, '2026-12-25 05:23:24.161577+00', '2026-12-25 05:23:24.161577+00', NULL);
INSERT INTO public.hardware_profiles VALUES (1, '\xe97e3a57cdc5ffb3f109e3fda52239eeb39be6f1cefe768c42aff570d0dbe2a9', 1, '\x62a4bf4ed9dcb20df9b071c4cc6c2dbbdd000eeabc34deedfdf2697d6e8a83a0', '{"cpu": {"arch": "x86_64"}, "nics": [], "facts": {}, "accelerators": [], "reservoir_ram": 68719476736, "hardware_threads": 16}');
INSERT INTO public.hardware_profiles VALUES (2, '\xcccb52c705963c383f25e65e32e1606c0b37c05689c5b643f5215979296d6b78', 1, '\x62a4bf4ed9dcb20df9b071c4cc6c2dbbdd000eeabc34deedfdf2697d6e8a83a0', '{"cpu": {"arch": "x86_64"}, "nics": [], "facts": {}, "accelerators": [], "reservoir_ram": 17179869184, "hardware_threads": 4}');
INSERT INTO public.hardware_profiles VALUES (3, '\x8806dd3504ce8991c2f6abb6d7e1f6d750fd1b68d0ff02ce35e818a0a07f0c4f', 1, '\x62a4bf4ed9dcb20df9b071c4cc6c2dbbdd000eeabc34deedfdf2697d6e8a83a0', '{"cpu": {"arch": "x86_64"}, "nics": [], "facts": {}, "accelerators": [], "reservoir_ram": 34359738368, "hardware_threads": 8}');
INSERT INTO public.hardware_profiles VALUES (4, '\x2a99812d48c7934398e7a368f4dedd267d95b0f3896f3d41316d452dabf93462', 4, '\x0944b121c5d6c47118f6b8fde6dccd53f96abd75c4db72347ea8895a730a60ae', '{"cpu": {"arch": "x86_64", "flags": ["avx2"]}, "nics": [{"mbps": 1000, "type": "infiniband", "count": 1}], "facts": {"tpm": {"version": "2.0"}}, "accelerators": [{"count": 2, "model": "H100", "memory": 85899345920}], "reservoir_ram": 137438953472, "hardware_threads": 32}');
INSERT INTO public.heartbeat_watch VALUES (true, '2026-12-25 05:23:23.624944+00', '2026-12-25 05:23:23.850656+00');
INSERT INTO public.host_classes VALUES ('01a2aba7-64a6-7b02-9352-7383985040de', 'metal', '', 1, '2026-12-25 05:23:23.940679+00', '2026-12-25 05:23:23.940679+00');
INSERT INTO public.idempotency_keys VALUES ('3aaca222-1bf4-eadf-f660-3ff0a100b0ad', '680b883f-a6ab-539e-4468-6563856d2dce', '01a2aba7-65d9-7edc-bb77-9cedbe875fbe', '01a2aba7-65d9-7f05-841a-c05d616ad054', '\xf526868681fc9f084a69668aae12e2118f51735ad03d46262944386b21eb67bb24cc863dfafed09439d90dc1900ca8b77402d66bc18e0a7f028b65d0938be103cf1bec153023b1a73c5134088f7e312c6a9ee0cf9cb7da6491b1d2e6aa7c287d5156fae8bace63fd2e9c298780fb04bdbac1297ec76ce5efa04b6089e6cf103bf90638016688ff94552c6df5be4b6f8c2a1fc7d63e6c1e76b238101e2bcc84c210aed1b9cf5ce0d1623ce0b7466b13fdfb28425cbd02d7f87cc1918f860cafcd1b239d9c37a4cec58f567b62b7703d9e5780ae3c11f20eb49ad7eaabcc493ba0c2633ab9a0ad611086f7e1a5c3e5f7e99f3698e4c912e8aa39ad612dc25e5516ef8b2e409ed90c948fddc3d331b103aaa0de218e19e5051c88c469a7dbdfdb60e486d2dd80f33adb20f09e735273a88b4f61188f6b6a34b85b2829bf8ac2384f703c92b79e1c05f9e387817451631e657fe6d054a3c7ab3b8d5f18057c7197f66380f0f2048a3f388e8d1388ffff75d242cb7df9a797a947df20b99380df7158126d784aa8b8da5047b2ed6caf61905000ea24954f93c06e9fe22472190e33731e78a3c910ced12a4b0f6d24749e3f54d268c8e066019741c4fdc79140714b465e5f842bde8bec7f863a6f81a4a4f6efb7d7ee2e2962e9b9ce7df7d76026d1f275c66bd3b3f680958cbd8924404de8c48788f21b934955e9f862441882ec53a4e81027d2552052db2e3cdff10f87333141a188b281f5f47ea4c6c35886076655f63083eee12a6e0d929211f27e18673c41c86ff2fb786c1b37e032d422e8ddf0a2ab4f4296631fda3c7cce9bc0d71d56897d2436c528901f12866e0ebd329c1080f58f74b035e5742e5e9be988f85dd191a1d1004937ef79ed9a673af7d6f1e885253c1052e42d3990905010ff7bd56625e679b93b6add54386e836bf84553b2ae3145c4e0e0c4c038bf189ae4ad0b405874823a6107e73e83da53b122b419b6a7aa732777eb3599c52c06f9d75e9736b9e5272586239d9f2d5175a33eb58f116f591c00dd4a7d034a971b8784891480af6228fde1d444ebd2e104dcea5a62324fbb20b661da1f87e788298dc1521e8af4da3d85a9f67e32be10c1e1a4242b59d85ff8922d47d3a432e1acbb8e52c05c823b36678063ea829756b191df69a0add38b511f1dda9dee5e0501d1a943a5726f5b5d27e22085a4d03f56ec027b76af651886b0f965404ba4c1036eadb2d6dfceeba8b1db07b6c2f016fbdb23be50377222297ff7ef798460242c995d3a60e2a51aaf62fc7cea2a68a67d92690cb523a16b320c', '2026-12-25 05:23:24.25016+00');
INSERT INTO public.instance_types VALUES ('01a2aba7-6497-78eb-9dc9-8ae9734fcf6a', 'small', '', '{"ncpus": 2, "memory": 4294967296, "cpu_arch": "x86_64"}', '{"disk": "20 GB"}', 1, '2026-12-25 05:23:23.927528+00', '2026-12-25 05:23:23.927528+00');
INSERT INTO public.instances VALUES ('01a2aba7-6538-75c7-93c5-bcc9ad19711d', 'lab', 'c-hosts-c7dqr4fm', '', '{"node": {"cluster": "c", "node_set": "hosts", "cluster_id": "01a2aba7-652e-7d27-97cb-6cad203741d2", "host_class": "metal"}, "ncpus": 1, "memory": 1048576, "cpu_arch": ""}', false, false, NULL, 0, NULL, 1, '2026-12-25 05:23:24.105306+00', '2026-12-25 05:23:24.105306+00', '01a2aba7-652e-7d27-97cb-6cad203741d2');
INSERT INTO public.instances VALUES ('01a2aba7-6569-7d2a-8238-2b9ddf4bcbc9', 'lab', 'train', '', '{"nics": [{"mbps": 400, "type": "infiniband"}], "ncpus": 2, "memory": 4294967296, "prefer": [{"memory": "> 1 TiB"}], "cpu_arch": "x86_64", "hardware": {"cpu": {"flag": ["avx2"]}, "tpm": {"version": ">= 2"}}, "accelerators": [{"count": 1, "share": 0.5, "models": ["H100"]}], "instance_type": "small"}', true, false, NULL, 0, NULL, 1, '2026-12-25 05:23:24.138874+00', '2026-12-25 05:23:24.138874+00', NULL);
INSERT INTO public.instances VALUES ('01a2aba7-6585-735f-9b5f-6aed0dbb0e7a', 'default', 'lost', '', '{"ncpus": 1, "memory": 1073741824, "cpu_arch": "x86_64", "only_sleds": ["doomed"]}', true, true, NULL, 0, NULL, 1, '2026-12-25 05:23:24.165424+00', '2026-12-25 05:23:24.165424+00', NULL);
INSERT INTO public.instances VALUES ('01a2aba7-65d9-7edc-bb77-9cedbe875fbe', 'default', 'mover', '', '{"ncpus": 2, "memory": 2147483648, "cpu_arch": "x86_64", "sled_labels": {"pool": "a"}}', true, false, NULL, 0, NULL, 1, '2026-12-25 05:23:24.25016+00', '2026-12-25 05:23:24.25016+00', NULL);
INSERT INTO public.instances VALUES ('01a2aba7-65f1-7e04-9fac-671a82ceea9c', 'default', 'refused', '', '{"ncpus": 1000, "memory": 1073741824000, "cpu_arch": "x86_64"}', true, false, NULL, 0, '{"code": "no_matching_hardware", "detail": "no sled could hold instance \"refused\" (1000 vCPUs, 1000 GiB) even if empty: 4 sleds are too small", "refused_at": "2026-12-25T05:23:24.285851561Z", "explanation": {"relax": [], "groups": [], "nearest": [{"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 133143986176, "hardware_threads": 30}, "sled": "gpu", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 68719476736, "hardware_threads": 24}, "sled": "s1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "insufficient_threads", "insufficient_memory"]}, {"free": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 0, "hardware_threads": 0}, "sled": "metal-1", "asked": {"nic_mbps": 0, "accelerators": 0, "reservoir_ram": 1073741824000, "hardware_threads": 1000}, "reasons": ["too_small", "held_whole", "insufficient_threads", "insufficient_memory"]}], "reasons": [{"sleds": 4, "reason": "too_small"}], "fragmented": false, "capacity_without_spec": 0}}', 1, '2026-12-25 05:23:24.273947+00', '2026-12-25 05:23:24.273947+00', NULL);
INSERT INTO public.project_quotas VALUES ('lab', 64, NULL, 2500, NULL, 10, 38654705664, 500, 2);
INSERT INTO public.projects VALUES ('94a2b207-0dfa-435a-8492-deff1361c9b9', 'default', '', 1, '2026-12-25 05:23:23.612211+00', '2026-12-25 05:23:23.612211+00');
INSERT INTO public.projects VALUES ('01a2aba7-6410-74c5-8361-9746b741ed86', 'lab', 'Ünïcode, and ''quotes''', 1, '2026-12-25 05:23:23.787162+00', '2026-12-25 05:23:23.787162+00');
INSERT INTO public.sagas VALUES ('01a2aba7-6538-75cf-928d-2a01c5c34632', '01a2aba7-6538-75c7-93c5-bcc9ad19711d', 1, NULL, '2026-12-25 05:23:24.105306+00', '2026-12-25 05:23:24.105306+00', 0, 'start', 'done', 'reserve', '', '', 'lab', 'c-hosts-c7dqr4fm', '{"legs": [{"vmm": "c86bacc3-b572-4cb4-b530-7b92fdc7c3b9", "instance": "01a2aba7-6538-75c7-93c5-bcc9ad19711d"}], "actor": "(scheduler)", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2aba7-6569-7d76-a788-f06089196030', '01a2aba7-6569-7d2a-8238-2b9ddf4bcbc9', 1, NULL, '2026-12-25 05:23:24.138874+00', '2026-12-25 05:23:24.138874+00', 0, 'start', 'done', 'reserve', '', '', 'lab', 'train', '{"legs": [{"vmm": "149a7784-7b55-4a8a-9924-b84875317105", "instance": "01a2aba7-6569-7d2a-8238-2b9ddf4bcbc9"}], "actor": "first-admin", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2aba7-6585-739e-b6e5-b575f3addde7', '01a2aba7-6585-735f-9b5f-6aed0dbb0e7a', 1, NULL, '2026-12-25 05:23:24.165424+00', '2026-12-25 05:23:24.165424+00', 0, 'start', 'done', 'reserve', '', '', 'default', 'lost', '{"legs": [{"vmm": "af02c316-cc5f-4314-8c2a-3585207472c7", "instance": "01a2aba7-6585-735f-9b5f-6aed0dbb0e7a"}], "actor": "first-admin", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2aba7-65d9-7f05-841a-c05d616ad054', '01a2aba7-65d9-7edc-bb77-9cedbe875fbe', 1, NULL, '2026-12-25 05:23:24.25016+00', '2026-12-25 05:23:24.25016+00', 0, 'start', 'done', 'reserve', '', '', 'default', 'mover', '{"legs": [{"vmm": "8ddfde93-869c-435f-b466-564db57e500f", "instance": "01a2aba7-65d9-7edc-bb77-9cedbe875fbe"}], "actor": "first-admin", "created": true}', NULL);
INSERT INTO public.sagas VALUES ('01a2aba7-6615-7acd-9fcb-93f81126f23b', '01a2aba7-65d9-7edc-bb77-9cedbe875fbe', 1, 'infinity', '2026-12-25 05:23:24.309753+00', '2026-12-25 05:23:24.309753+00', 0, 'migrate', 'running', 'transfer', '', '', 'default', 'mover', '{"legs": [{"vmm": "609ff744-20f1-4f7a-b869-848ce71256c5", "source": "8ddfde93-869c-435f-b466-564db57e500f", "instance": "01a2aba7-65d9-7edc-bb77-9cedbe875fbe"}], "actor": "first-admin"}', NULL);
INSERT INTO public.schema_migrations VALUES (7, false);
INSERT INTO public.sled_capacity VALUES (2027808452, 3, 1, 8, 8, 0, 34359738368, 0, 0, false, false, false, true, 'in_service', '{default/default/metal-1/,default/default/,default/}', '{}', '{}', '{}');
INSERT INTO public.sled_capacity VALUES (387276917, 4, 4, 32, 32, 30, 137438953472, 133143986176, 1500, false, false, false, false, 'in_service', '{z2/default/gpu/,z2/default/,z2/}', '{1,1,2}', '{1000,1000,1000}', '{500,1000,600}');
INSERT INTO public.sled_capacity VALUES (1520856339, 2, 1, 4, 4, 4, 17179869184, 17179869184, 0, false, false, false, false, 'expunged', '{default/default/doomed/,default/default/,default/}', '{}', '{}', '{}');
INSERT INTO public.sled_capacity VALUES (1013904226, 1, 1, 16, 16, 14, 68719476736, 66571993088, 0, false, false, false, false, 'cordoned', '{default/r2/s2/,default/r2/,default/}', '{}', '{}', '{}');
INSERT INTO public.sled_capacity VALUES (506952113, 1, 1, 16, 24, 22, 68719476736, 66571993088, 0, false, false, false, false, 'in_service', '{default/r1/s1/,default/r1/,default/}', '{}', '{}', '{}');
INSERT INTO public.sleds VALUES (506952113, '01a2aba7-64b1-7590-95a1-a7c7e4688d3e', 's1', 'default', 'r1', DEFAULT, '', '{"pool": "a"}', '{"pool": "a"}', 1.5, '', '', '', 1, '2026-12-25 05:23:23.945282+00', '2026-12-25 05:23:23.945282+00');
INSERT INTO public.sleds VALUES (2027808452, '01a2aba7-650f-74d0-ae4a-32dbff5db721', 'metal-1', 'default', 'default', DEFAULT, 'metal', '{}', '{"=host_class": "metal"}', 1, '', '', '', 1, '2026-12-25 05:23:24.044013+00', '2026-12-25 05:23:24.044013+00');
INSERT INTO public.sleds VALUES (387276917, '01a2aba7-6522-74e3-9875-89fb53e15418', 'gpu', 'z2', 'default', DEFAULT, '', '{}', '{}', 1, '', '', '', 1, '2026-12-25 05:23:24.056852+00', '2026-12-25 05:23:24.056852+00');
INSERT INTO public.sleds VALUES (1520856339, '01a2aba7-64fe-722d-b2d2-5ca5d47e37da', 'doomed', 'default', 'default', DEFAULT, '', '{}', '{}', 1, '', '', '', 2, '2026-12-25 05:23:24.018757+00', '2026-12-25 05:23:24.211518+00');
INSERT INTO public.sleds VALUES (1013904226, '01a2aba7-64d3-7960-94ed-5ffd29d3e0d1', 's2', 'default', 'r2', DEFAULT, '', '{"pool": "a"}', '{"pool": "a"}', 1, '', '', '', 2, '2026-12-25 05:23:23.986264+00', '2026-12-25 05:23:24.290316+00');
INSERT INTO public.tokens VALUES ('01a2aba7-63ce-7443-a5f7-a628691e0914', 'first-admin', 'From SCHEDULERD_ADMIN_TOKEN.', '\xc88c3d85c7c4c885f1df1799a553a1153b46fa05e396857be57fbac86d1c39df', 'admin', NULL, NULL, NULL, NULL, 1, '2026-12-25 05:23:23.710812+00', '2026-12-25 05:23:23.710812+00');
INSERT INTO public.tokens VALUES ('01a2aba7-648f-77d5-aca9-8fadb93b2056', 'lab', '', '\x6eba3fd381f665db63a869d04053ee2ddddeb5a1d31d33aee89dd5fdcaeaf807', 'project', 'lab', NULL, '2999-01-01 00:00:00+00', NULL, 1, '2026-12-25 05:23:23.916359+00', '2026-12-25 05:23:23.916359+00');
INSERT INTO public.vmms VALUES ('01a2aba7-6538-75c7-93c5-bcc9ad19711d', 'c86bacc3-b572-4cb4-b530-7b92fdc7c3b9', NULL, '2026-12-25 05:23:24.105306+00', 34359738368, 0, 8, 0, 2027808452, false, true, 'running', NULL);
INSERT INTO public.vmms VALUES ('01a2aba7-6569-7d2a-8238-2b9ddf4bcbc9', '149a7784-7b55-4a8a-9924-b84875317105', NULL, '2026-12-25 05:23:24.138874+00', 4294967296, 0, 2, 500, 387276917, false, false, 'running', '[{"kind": {"class": "accelerator", "model": "H100", "memory": 85899345920}, "slot": 1, "index": 0, "amount": 500, "ordinal": 0}, {"kind": {"type": "infiniband", "class": "nic"}, "slot": 3, "index": 0, "amount": 400, "ordinal": 0}]');
INSERT INTO public.vmms VALUES ('01a2aba7-65d9-7edc-bb77-9cedbe875fbe', '8ddfde93-869c-435f-b466-564db57e500f', '01a2aba7-6615-7acd-9fcb-93f81126f23b', '2026-12-25 05:23:24.25016+00', 2147483648, 0, 2, 0, 1013904226, false, false, 'migrating', NULL);
INSERT INTO public.vmms VALUES ('01a2aba7-65d9-7edc-bb77-9cedbe875fbe', '609ff744-20f1-4f7a-b869-848ce71256c5', '01a2aba7-6615-7acd-9fcb-93f81126f23b', '2026-12-25 05:23:24.309753+00', 2147483648, 0, 2, 0, 506952113, true, false, 'migrating', NULL);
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
