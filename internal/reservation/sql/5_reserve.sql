-- The reservation statement. Start reading at reserve, at the bottom.
--
-- It runs at READ COMMITTED, where each statement of a volatile function sees what has committed
-- before it began. So it locks first and reads after, always in this order, each set sorted:
-- idempotency keys, instances, groups, sleds, the names of new instances.

-- Locks the best sled that it can get without lowering the instance's standing. Result is
-- 'reserved', 'no_room', or 'contended' when it would have to wait and may not.
CREATE FUNCTION lock_sled(
    need need, rules rules, may_wait boolean, patient boolean,
    OUT result text, OUT locked_any boolean, OUT sled sled_capacity, OUT chosen candidate
) LANGUAGE plpgsql AS $$
DECLARE
    busy integer[] := '{}'; -- sleds that other transactions hold
    first_choice candidate;
    best candidate;
BEGIN
    locked_any := false;
    LOOP
        best := choose_sled(need, rules, busy);
        IF busy <> '{}' AND (best.standing >= first_choice.standing) IS NOT TRUE THEN
            -- Waiting for one sled while holding another could deadlock.
            IF NOT patient AND (locked_any OR NOT may_wait) THEN
                result := 'contended';
                RETURN;
            END IF;
            best := first_choice;
            SELECT * INTO sled FROM sled_capacity WHERE sled_key = best.sled_key FOR NO KEY UPDATE;
        ELSIF best.sled_key IS NULL THEN
            result := 'no_room';
            RETURN;
        ELSE
            SELECT * INTO sled FROM sled_capacity WHERE sled_key = best.sled_key FOR NO KEY UPDATE SKIP LOCKED;
            IF NOT FOUND THEN
                IF busy = '{}' THEN
                    first_choice := best;
                END IF;
                busy := busy || best.sled_key;
                CONTINUE;
            END IF;
        END IF;

        -- The sled may have changed between choosing it and locking it.
        locked_any := true;
        chosen := appraise(sled, need, rules);
        IF chosen.standing >= best.standing THEN
            result := 'reserved';
            RETURN;
        END IF;
        busy := '{}';
    END LOOP;
END $$;

-- Whether a locked instance is still as Go saw it.
CREATE FUNCTION is_as_prepared(req request) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM instances i
        WHERE i.id = req.instance_id AND i.version = req.version
          AND (req.purpose <> 'restart' OR (i.failed AND i.auto_restart))
          AND ARRAY(SELECT id::text || state FROM vmms WHERE instance_id = i.id) = CASE req.purpose
                  WHEN 'move' THEN ARRAY[req.current_vmm::text || 'running']
                  WHEN 'replace' THEN ARRAY[req.current_vmm::text || 'starting']
                  ELSE '{}' END);
END $$;

CREATE FUNCTION create_instance(req request, group_ids uuid[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO instances (id, project, name, description, spec, auto_restart)
    VALUES (req.instance_id, req.project, req.name, req.description, req.spec, req.auto_restart)
    ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
        RETURN false;
    ELSIF group_ids <> '{}' THEN
        INSERT INTO group_members (group_id, instance_id) SELECT unnest(group_ids), req.instance_id;
    END IF;
    RETURN true;
END $$;

-- Debits a locked sled, and records the VMM and a start's saga. Returns the devices granted.
CREATE FUNCTION record_reservation(req request, sled sled_capacity, chosen candidate)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    need need := req.need;
    incoming boolean := req.purpose IN ('move', 'replace');
    finished boolean := NOT incoming AND NOT sled.managed; -- with no agent to call, a start is this one commit
    grants jsonb;
BEGIN
    IF (chosen.fit).slots <> '{}' THEN
        grants := describe_grants(sled.device_kinds, chosen.fit);
        sled := apply_grants(sled, grants, -1);
    END IF;
    UPDATE sled_capacity
    SET free_threads = free_threads - need.threads, free_ram = free_ram - need.ram,
        device_free = sled.device_free, free_accelerators = sled.free_accelerators
    WHERE sled_key = sled.sled_key;

    INSERT INTO vmms (instance_id, id, incoming, sled_key, threads, ram, devices, wishes, state, saga_id)
    VALUES (req.instance_id, req.vmm_id, incoming, sled.sled_key, need.threads, need.ram, grants, chosen.standing[2],
            CASE WHEN finished THEN 'running' WHEN req.purpose = 'move' THEN 'migrating' ELSE 'starting' END,
            CASE WHEN NOT finished THEN req.saga_id END);

    IF req.purpose = 'move' THEN
        UPDATE vmms SET state = 'migrating', saga_id = req.saga_id
        WHERE instance_id = req.instance_id AND id = req.current_vmm;
    ELSIF NOT incoming THEN
        INSERT INTO sagas (id, kind, project, subject_id, subject_name, params, state, step, lease_until)
        VALUES (req.saga_id, 'start', req.project, req.instance_id, req.name, req.saga_params,
                CASE WHEN finished THEN 'done' ELSE 'running' END,
                CASE WHEN finished THEN 'reserve' ELSE 'register' END,
                CASE WHEN NOT finished THEN clock_timestamp() + make_interval(secs => req.saga_lease) END);
    END IF;

    IF req.purpose IN ('start', 'restart') THEN
        -- A failed instance stays marked until it runs, so that an unwound restart is tried again.
        UPDATE instances SET last_refusal = NULL, failed = failed AND NOT finished
        WHERE id = req.instance_id AND (last_refusal IS NOT NULL OR failed);
    END IF;
    RETURN grants;
END $$;

-- Places one request whose instance and groups are locked. It writes nothing unless the result is 'reserved'.
CREATE FUNCTION place(req request, may_wait boolean, patient boolean) RETURNS outcome LANGUAGE plpgsql AS $$
DECLARE
    need need := req.need;
    group_ids uuid[] := groups_of(req);
    rules rules;
    locked record;
    answer outcome;
BEGIN
    IF req.purpose <> 'create' AND NOT is_as_prepared(req) THEN
        answer.result := 'changed';
        RETURN answer;
    END IF;

    rules.elsewhere := 0;
    IF group_ids <> '{}' THEN
        -- Held already, unless a group was made or deleted a moment ago.
        IF cardinality(group_ids) > (
            SELECT count(*) FROM (SELECT FROM groups WHERE id = ANY (group_ids) ORDER BY id FOR NO KEY UPDATE) held)
        THEN
            answer.result := 'changed';
            RETURN answer;
        END IF;
        rules := rules_for(req, group_ids);
    END IF;
    IF need.only_sleds IS NOT NULL THEN
        need.only_keys := ARRAY(SELECT key FROM sleds WHERE name = ANY (need.only_sleds));
    END IF;

    locked := lock_sled(need, rules, may_wait, patient);
    answer.result := locked.result;
    answer.locked_sled := locked.locked_any;
    IF req.purpose = 'create' THEN
        IF locked.result = 'reserved' AND NOT create_instance(req, group_ids) THEN
            answer.result := 'exists';
        ELSIF locked.result = 'no_room' THEN
            PERFORM FROM instances WHERE project = req.project AND name = req.name;
            answer.result := CASE WHEN FOUND THEN 'exists' ELSE 'no_room' END;
        END IF;
    END IF;
    IF answer.result <> 'reserved' THEN
        RETURN answer;
    END IF;

    RETURN ('reserved'::text, true, (locked.sled).sled_key, (locked.sled).domains[1],
            (locked.sled).managed, (locked.chosen).standing[2],
            record_reservation(req, locked.sled, locked.chosen));
END $$;

-- Places each request, in the order given, and returns one outcome for each. Requests that share a
-- statement must come sorted by project and name. A patient statement waits for a sled even while it holds
-- another, and its caller retries a deadlock.
--
-- The settings reach every function below it. They keep plans that were made while the tables were
-- small from scanning them once they are large.
CREATE FUNCTION reserve(batch jsonb, patient boolean) RETURNS SETOF outcome LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    requests request[] := ARRAY(SELECT r FROM jsonb_populate_recordset(NULL::request, batch) r);
    req request;
    newest_profile integer;
    keyed boolean := false;
    claimed_by uuid[]; -- the sagas of the requests whose keys are new
    instance_ids uuid[] := '{}';
    group_ids uuid[] := '{}';
    holding_sled boolean := false;
    answer outcome;
BEGIN
    IF cardinality(requests) > 1 AND NOT patient THEN
        -- Rather than hold up the others, fail: each then runs alone.
        PERFORM set_config('lock_timeout', '250ms', true);
    END IF;

    FOREACH req IN ARRAY requests LOOP
        keyed := keyed OR req.key_id IS NOT NULL;
        IF req.purpose <> 'create' THEN
            instance_ids := instance_ids || req.instance_id;
        END IF;
    END LOOP;
    IF keyed THEN
        WITH claimed AS (
            INSERT INTO idempotency_keys (id, fingerprint, instance_id, saga_id)
            SELECT key_id, key_fingerprint, instance_id, saga_id FROM unnest(requests)
            WHERE key_id IS NOT NULL ORDER BY key_id
            ON CONFLICT DO NOTHING RETURNING saga_id
        )
        SELECT ARRAY(SELECT saga_id FROM claimed) INTO claimed_by;
    END IF;
    IF instance_ids <> '{}' THEN
        PERFORM FROM instances WHERE id = ANY (instance_ids) ORDER BY id FOR NO KEY UPDATE;
    END IF;
    FOREACH req IN ARRAY requests LOOP
        group_ids := group_ids || groups_of(req);
    END LOOP;
    IF group_ids <> '{}' THEN
        PERFORM FROM groups WHERE id = ANY (group_ids) ORDER BY id FOR NO KEY UPDATE;
    END IF;

    SELECT coalesce(max(id), 0) INTO newest_profile FROM hardware_profiles;
    FOREACH req IN ARRAY requests LOOP
        answer := NULL;
        IF req.key_id IS NOT NULL AND req.saga_id <> ALL (claimed_by) THEN
            answer.result := 'repeated';
        ELSE
            IF (req.need).newest_profile <> newest_profile THEN
                answer.result := 'stale_profiles';
            ELSE
                answer := place(req, NOT holding_sled, patient);
                holding_sled := holding_sled OR answer.locked_sled IS TRUE;
            END IF;
            IF req.key_id IS NOT NULL AND answer.result <> 'reserved' THEN
                DELETE FROM idempotency_keys WHERE id = req.key_id;
            END IF;
        END IF;
        RETURN NEXT answer;
    END LOOP;
END $$;
