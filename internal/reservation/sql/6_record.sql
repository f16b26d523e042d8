-- The rows that a statement writes besides the counters, each for many instances at once.

-- Claims the members' idempotency keys, and returns the VMM ids of those whose keys were taken already.
CREATE FUNCTION claim_keys(requests request[]) RETURNS uuid[] LANGUAGE plpgsql AS $$
DECLARE
    repeated uuid[];
BEGIN
    WITH keyed AS (
        SELECT m.* FROM unnest(requests) r, unnest(r.members) m WHERE key_id IS NOT NULL
    ), claimed AS (
        INSERT INTO idempotency_keys (id, fingerprint, object_id, saga_id)
        SELECT key_id, key_fingerprint, instance_id, saga_id FROM keyed ORDER BY key_id
        ON CONFLICT DO NOTHING RETURNING saga_id
    )
    SELECT ARRAY(SELECT vmm_id FROM keyed WHERE saga_id NOT IN (TABLE claimed)) INTO repeated;
    RETURN repeated;
END $$;

-- Stores the new instances, and returns the VMM ids of those whose names were taken.
CREATE FUNCTION create_instances(requests request[], repeated uuid[]) RETURNS uuid[] LANGUAGE plpgsql AS $$
DECLARE
    taken uuid[];
BEGIN
    WITH wanted AS (
        SELECT m.instance_id, r.project, m.name, m.description, r.spec, m.auto_restart, r.cluster_id, m.vmm_id
        FROM unnest(requests) r, unnest(r.members) m WHERE r.purpose = 'create' AND m.vmm_id <> ALL (repeated)
    ), created AS (
        INSERT INTO instances (id, project, name, description, spec, auto_restart, cluster_id)
        SELECT instance_id, project, name, description, spec, auto_restart, cluster_id FROM wanted
        ORDER BY project COLLATE "C", name COLLATE "C"
        ON CONFLICT (project, name) DO NOTHING RETURNING id
    )
    SELECT ARRAY(SELECT vmm_id FROM wanted WHERE instance_id NOT IN (TABLE created)) INTO taken;
    RETURN taken;
END $$;

-- With no agent to call, a start is this one commit.
CREATE FUNCTION is_finished(purpose text, managed boolean) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT purpose NOT IN ('move', 'replace') AND NOT managed
$$;

-- Records the VMMs that were reserved, and makes new instances members of their groups.
CREATE FUNCTION record_vmms(outcomes outcome[], any_groups boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF any_groups THEN
        INSERT INTO group_members (group_id, instance_id)
        SELECT unnest(o.group_ids), m.instance_id FROM unnest(outcomes) o, unnest(o.members) m
        WHERE o.result = 'reserved' AND o.purpose = 'create';
    END IF;
    INSERT INTO vmms (instance_id, id, incoming, whole, sled_key, threads, ram, accelerators, devices, wishes, state, saga_id)
    SELECT m.instance_id, m.vmm_id, purpose IN ('move', 'replace'), whole, sled_key, threads, ram, accelerators, devices, wishes,
           CASE WHEN is_finished(purpose, managed) THEN 'running' WHEN purpose = 'move' THEN 'migrating' ELSE 'starting' END,
           CASE WHEN NOT is_finished(purpose, managed) THEN m.saga_id END
    FROM unnest(outcomes) o, unnest(o.members) m WHERE o.result = 'reserved';
END $$;

-- Deletes what was stored in hope of a reservation that was not made.
CREATE FUNCTION discard_unplaced(o outcome) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    m member;
BEGIN
    FOREACH m IN ARRAY o.members LOOP
        IF m.key_id IS NOT NULL AND o.result <> 'repeated' THEN
            DELETE FROM idempotency_keys WHERE id = m.key_id;
        END IF;
        IF o.purpose = 'create' AND o.result NOT IN ('repeated', 'exists') THEN
            DELETE FROM instances WHERE id = m.instance_id;
        END IF;
    END LOOP;
END $$;

-- Puts the VMMs for which targets were reserved under their saga.
CREATE FUNCTION mark_sources(o outcome) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    m member;
BEGIN
    FOREACH m IN ARRAY o.members LOOP
        UPDATE vmms SET state = 'migrating', saga_id = m.saga_id WHERE instance_id = m.instance_id AND id = m.current_vmm;
    END LOOP;
END $$;

-- Forgets the last refusals of the instances that were started. A failed one stays
-- marked until it runs, so that an unwound restart is tried again.
CREATE FUNCTION clear_refusals(outcomes outcome[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH started AS (
        SELECT m.instance_id, o.managed FROM unnest(outcomes) o, unnest(o.members) m
        WHERE o.result = 'reserved' AND o.purpose IN ('start', 'restart')
    )
    UPDATE instances SET last_refusal = NULL, failed = failed AND id IN (SELECT instance_id FROM started WHERE managed)
    WHERE id = ANY (ARRAY(SELECT instance_id FROM started)) AND (last_refusal IS NOT NULL OR failed);
END $$;

-- Records the starts' sagas, and who created and started what. If an agent has yet to run an
-- instance, or another that it is started together with, its saga tells of the start.
CREATE FUNCTION record_starts(outcomes outcome[], together boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH started AS (
        SELECT o.purpose, o.project, split_part(o.path, '/', 3) AS sled,
               m.instance_id, m.name, m.actor, m.saga_id, m.saga_params, m.saga_lease,
               o.managed OR together AND EXISTS (SELECT FROM unnest(outcomes) WHERE managed) AS under_way
        FROM unnest(outcomes) o, unnest(o.members) m WHERE o.result = 'reserved' AND o.purpose NOT IN ('move', 'replace')
    ), recorded AS (
        INSERT INTO sagas (id, kind, project, subject_id, subject_name, params, state, step, lease_until)
        SELECT saga_id, 'start', project, instance_id, name, saga_params,
               CASE WHEN under_way THEN 'running' ELSE 'done' END, CASE WHEN under_way THEN 'register' ELSE 'reserve' END,
               CASE WHEN under_way THEN clock_timestamp() + make_interval(secs => saga_lease) END
        FROM started WHERE saga_params IS NOT NULL
    )
    INSERT INTO events (type, actor, project, name, sled)
    SELECT 'instance.created', actor, project, name, '' FROM started WHERE purpose = 'create'
    UNION ALL
    SELECT CASE WHEN under_way THEN 'instance.starting' ELSE 'instance.started' END, actor, project, name, sled FROM started;
END $$;
