CREATE TABLE groups (
    id             uuid PRIMARY KEY,
    project        text COLLATE "C" NOT NULL CONSTRAINT groups_project REFERENCES projects (name),
    kind           text NOT NULL CHECK (kind IN ('affinity', 'anti_affinity')),
    name           text COLLATE "C" NOT NULL,
    description    text NOT NULL,
    policy         text NOT NULL CHECK (policy IN ('allow', 'fail')),
    failure_domain text NOT NULL CHECK (failure_domain IN ('sled', 'rack', 'zone')),
    -- Which of sled_capacity.domains the rule is about.
    level          integer GENERATED ALWAYS AS (
                       CASE failure_domain WHEN 'sled' THEN 1 WHEN 'rack' THEN 2 ELSE 3 END) STORED,
    max_per_domain integer NOT NULL CHECK (max_per_domain >= 1),
    version        bigint NOT NULL DEFAULT 1,
    created_at     timestamptz NOT NULL DEFAULT now(),
    updated_at     timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT groups_name_unique UNIQUE (project, kind, name)
);

CREATE TABLE group_members (
    group_id    uuid NOT NULL REFERENCES groups ON DELETE CASCADE,
    instance_id uuid NOT NULL REFERENCES instances ON DELETE CASCADE,
    PRIMARY KEY (group_id, instance_id)
);

CREATE INDEX group_members_by_instance ON group_members (instance_id);

-- No declarative constraint can span these tables, so triggers stand in for one. The service checks
-- every rule itself first; these take their own lock and count again, so that a bug fails a transaction.
CREATE FUNCTION assert_groups_hold(checked uuid[]) RETURNS void LANGUAGE plpgsql AS $$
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

CREATE FUNCTION check_strict_groups() RETURNS trigger LANGUAGE plpgsql
SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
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

CREATE TRIGGER strict_groups_hold AFTER INSERT ON vmms
    REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION check_strict_groups('started');
-- Deferred, because the targets of a group that moves together are inserted one by one.
CREATE CONSTRAINT TRIGGER strict_groups_hold_for_targets AFTER INSERT ON vmms
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.incoming) EXECUTE FUNCTION check_strict_groups('moved');
CREATE CONSTRAINT TRIGGER strict_groups_hold_for_changes AFTER UPDATE OF sled_key ON vmms
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION check_strict_groups('moved');
CREATE TRIGGER strict_groups_hold AFTER INSERT ON group_members
    REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION check_strict_groups('joined');
CREATE TRIGGER strict_groups_hold AFTER UPDATE OF policy, failure_domain, max_per_domain ON groups
    FOR EACH ROW EXECUTE FUNCTION check_strict_groups('changed');

UPDATE schema_migrations SET dirty = false;
