-- Locks instances and then their projects' quotas, and reports whether there are any of those.
CREATE FUNCTION lock_owners(instance_ids uuid[]) RETURNS boolean LANGUAGE plpgsql
SET search_path FROM CURRENT SET enable_seqscan = off AS $$
DECLARE
    projects text[] := ARRAY(SELECT project FROM instances WHERE id = ANY (instance_ids) ORDER BY id FOR NO KEY UPDATE);
BEGIN
    RETURN lock_quotas(projects) <> '{}';
END $$;

CREATE FUNCTION charge_for(vmm vmms, direction integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM charge(project, vmm.threads, vmm.ram, vmm.accelerators, direction) FROM instances WHERE id = vmm.instance_id;
END $$;

-- Deletes these VMMs of locked instances, and credits their sleds. A VMM that is gone already is passed over.
CREATE FUNCTION give_back(instance_ids uuid[], vmm_ids uuid[], has_quota boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    gone vmms[];
    keys integer[];
    vmm vmms;
    sled sled_capacity;
BEGIN
    WITH deleted AS (DELETE FROM vmms v WHERE instance_id = ANY (instance_ids) AND id = ANY (vmm_ids) RETURNING v, sled_key)
    SELECT coalesce(array_agg(v), '{}'), array_agg(sled_key) INTO gone, keys FROM deleted;
    PERFORM FROM sled_capacity WHERE sled_key = ANY (keys) ORDER BY sled_key FOR NO KEY UPDATE;

    FOREACH vmm IN ARRAY gone LOOP
        IF vmm.devices IS NOT NULL THEN
            sled := apply_grants((SELECT c FROM sled_capacity c WHERE sled_key = vmm.sled_key), vmm.devices, +1);
            UPDATE sled_capacity SET device_free = sled.device_free, free_accelerators = sled.free_accelerators
            WHERE sled_key = vmm.sled_key;
        END IF;
        IF has_quota AND NOT vmm.incoming THEN
            PERFORM charge_for(vmm, -1);
        END IF;
    END LOOP;

    UPDATE sled_capacity c
    SET free_threads = free_threads + freed.threads, free_ram = free_ram + freed.ram, held_whole = false,
        overdrawn = free_threads + freed.threads < 0 OR free_ram + freed.ram < 0 OR 0 > ANY (device_free)
    FROM (SELECT sled_key, sum(threads) AS threads, sum(ram)::bigint AS ram FROM unnest(gone) GROUP BY sled_key) freed
    WHERE c.sled_key = ANY (keys) AND c.sled_key = freed.sled_key;
    PERFORM nextval('room_changes');
END $$;

CREATE FUNCTION release(instance_ids uuid[], vmm_ids uuid[]) RETURNS void LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
    PERFORM give_back(instance_ids, vmm_ids, lock_owners(instance_ids));
END $$;

-- Makes these VMMs their instances' own, in the given state, and returns how many still exist.
-- An instance whose VMM runs is no longer failed.
CREATE FUNCTION settle(instance_ids uuid[], vmm_ids uuid[], new_state text) RETURNS integer LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    targets vmms[];
    settled uuid[];
BEGIN
    PERFORM FROM instances WHERE id = ANY (instance_ids) ORDER BY id FOR NO KEY UPDATE;
    -- Only a target has yet to be charged, so the end of a start waits for no quota.
    targets := ARRAY(SELECT v FROM vmms v WHERE instance_id = ANY (instance_ids) AND id = ANY (vmm_ids) AND incoming IS TRUE);
    IF targets <> '{}' THEN
        PERFORM lock_owners(instance_ids);
        PERFORM charge_for(v, +1) FROM unnest(targets) v;
    END IF;
    WITH found AS (
        UPDATE vmms SET incoming = false, state = new_state, saga_id = CASE WHEN new_state <> 'running' THEN saga_id END
        WHERE instance_id = ANY (instance_ids) AND id = ANY (vmm_ids) RETURNING instance_id
    )
    SELECT ARRAY(SELECT instance_id FROM found) INTO settled;
    IF new_state = 'running' THEN
        UPDATE instances SET failed = false WHERE id = ANY (settled) AND failed IS TRUE;
    END IF;
    RETURN cardinality(settled);
END $$;

-- Stops instances on unmanaged sleds: releases each VMM that still simply runs, records its
-- saga as done, and returns that saga's id. The members are unrelated.
CREATE FUNCTION stop_unmanaged(batch jsonb) RETURNS SETOF uuid LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
SET lock_timeout = '250ms' AS $$
DECLARE
    members member[] := ARRAY(SELECT m FROM jsonb_populate_recordset(NULL::member, batch) m);
    has_quota boolean := lock_owners(ARRAY(SELECT instance_id FROM unnest(members)));
BEGIN
    members := ARRAY(
        SELECT DISTINCT ON (instance_id) m FROM unnest(members) m
        WHERE (SELECT state FROM vmms WHERE instance_id = m.instance_id AND id = m.current_vmm) = 'running');
    PERFORM give_back(array_agg(instance_id), array_agg(current_vmm), has_quota) FROM unnest(members);

    RETURN QUERY
    WITH stopped AS (
        SELECT m.*, (SELECT project FROM instances WHERE id = m.instance_id) FROM unnest(members) m
    ), told AS (
        INSERT INTO events (type, actor, project, name) SELECT 'instance.stopped', actor, project, name FROM stopped
    )
    INSERT INTO sagas (id, kind, project, subject_id, subject_name, params, state, step)
    SELECT saga_id, 'stop', project, instance_id, name, saga_params, 'done', 'release' FROM stopped
    RETURNING id;
END $$;
