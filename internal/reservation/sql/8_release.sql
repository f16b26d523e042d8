-- Locks instances and then their projects' quotas, and reports whether there are any of those.
CREATE FUNCTION lock_owners(instance_ids uuid[]) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    projects text[] := ARRAY(SELECT project FROM instances WHERE id = ANY (instance_ids) ORDER BY id FOR NO KEY UPDATE);
BEGIN
    RETURN lock_quotas(projects) <> '{}';
END $$;

CREATE FUNCTION charge_for(vmm vmms, direction integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM charge(project, vmm.threads, vmm.ram, vmm.accelerators, direction) FROM instances WHERE id = vmm.instance_id;
END $$;

-- Deletes these VMMs of these instances, and credits their sleds. A VMM that is gone already is passed over.
CREATE FUNCTION release(instance_ids uuid[], vmm_ids uuid[]) RETURNS void LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    has_quota boolean := lock_owners(instance_ids);
    vmm vmms;
    sled sled_capacity;
BEGIN
    FOR vmm IN
        WITH gone AS (DELETE FROM vmms WHERE instance_id = ANY (instance_ids) AND id = ANY (vmm_ids) RETURNING *)
        SELECT * FROM gone ORDER BY sled_key
    LOOP
        SELECT * INTO sled FROM sled_capacity WHERE sled_key = vmm.sled_key FOR NO KEY UPDATE;
        IF vmm.devices IS NOT NULL THEN
            sled := apply_grants(sled, vmm.devices, +1);
        END IF;
        UPDATE sled_capacity
        SET free_threads = free_threads + vmm.threads, free_ram = free_ram + vmm.ram, held_whole = false,
            device_free = sled.device_free, free_accelerators = sled.free_accelerators,
            overdrawn = free_threads + vmm.threads < 0 OR free_ram + vmm.ram < 0 OR 0 > ANY (sled.device_free)
        WHERE sled_key = vmm.sled_key;
        IF has_quota AND NOT vmm.incoming THEN
            PERFORM charge_for(vmm, -1);
        END IF;
    END LOOP;
    PERFORM nextval('room_changes');
END $$;

-- Makes these VMMs their instances' own, in the given state, and returns how many still exist.
-- An instance whose VMM runs is no longer failed.
CREATE FUNCTION settle(instance_ids uuid[], vmm_ids uuid[], new_state text) RETURNS integer LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    has_quota boolean := lock_owners(instance_ids);
    settled uuid[];
BEGIN
    IF has_quota THEN
        PERFORM charge_for(v, +1) FROM vmms v WHERE instance_id = ANY (instance_ids) AND id = ANY (vmm_ids) AND incoming IS TRUE;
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
BEGIN
    PERFORM lock_owners(ARRAY(SELECT instance_id FROM unnest(members)));
    members := ARRAY(
        SELECT DISTINCT ON (instance_id) m FROM unnest(members) m
        WHERE (SELECT state FROM vmms WHERE instance_id = m.instance_id AND id = m.current_vmm) = 'running');
    PERFORM release(array_agg(instance_id), array_agg(current_vmm)) FROM unnest(members);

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
