-- The reservation statement. Start reading at reserve, at the bottom.
--
-- It runs at READ COMMITTED, where each statement of a volatile function sees what has committed
-- before it began. So it locks first and reads after, always in this order, each set sorted:
-- idempotency keys, instances, quotas, groups, sleds, the names of new instances.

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
    INSERT INTO instances (id, project, name, description, spec, auto_restart, cluster_id)
    VALUES (req.instance_id, req.project, req.name, req.description, req.spec, req.auto_restart, req.cluster_id)
    ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
        RETURN false;
    ELSIF group_ids <> '{}' THEN
        INSERT INTO group_members (group_id, instance_id) SELECT unnest(group_ids), req.instance_id;
    END IF;
    RETURN true;
END $$;

-- Debits a locked sled and the project's quota, and records the VMM and a start's saga.
CREATE FUNCTION record_reservation(req request, need need, sled sled_capacity, chosen candidate)
RETURNS outcome LANGUAGE plpgsql AS $$
DECLARE
    incoming boolean := req.purpose IN ('move', 'replace');
    managed boolean := sled.managed AND NOT need.whole;
    finished boolean := NOT incoming AND NOT managed; -- with no agent to call, a start is this one commit
    accelerators integer := sled.free_accelerators;
    grants jsonb;
BEGIN
    IF need.whole THEN
        need.threads := sled.threads;
        need.ram := sled.ram;
        chosen.fit := all_devices(sled.device_sizes);
    END IF;
    IF (chosen.fit).slots <> '{}' THEN
        grants := describe_grants(sled.device_kinds, chosen.fit);
        sled := apply_grants(sled, grants, -1);
    END IF;
    accelerators := accelerators - sled.free_accelerators;
    UPDATE sled_capacity
    SET free_threads = free_threads - need.threads, free_ram = free_ram - need.ram, held_whole = need.whole,
        device_free = sled.device_free, free_accelerators = sled.free_accelerators
    WHERE sled_key = sled.sled_key;
    IF need.allowed IS NOT NULL AND NOT incoming THEN
        PERFORM charge(req.project, need.threads, need.ram, accelerators, +1);
    END IF;

    INSERT INTO vmms (instance_id, id, incoming, whole, sled_key, threads, ram, accelerators, devices, wishes, state, saga_id)
    VALUES (req.instance_id, req.vmm_id, incoming, need.whole, sled.sled_key, need.threads, need.ram, accelerators,
            grants, chosen.standing[2],
            CASE WHEN finished THEN 'running' WHEN req.purpose = 'move' THEN 'migrating' ELSE 'starting' END,
            CASE WHEN NOT finished THEN req.saga_id END);

    IF req.purpose = 'move' THEN
        UPDATE vmms SET state = 'migrating', saga_id = req.saga_id
        WHERE instance_id = req.instance_id AND id = req.current_vmm;
    ELSIF req.saga_params IS NOT NULL THEN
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
    RETURN ('reserved'::text, true, sled.sled_key, sled.domains[1], managed, chosen.standing[2], need.threads, need.ram, grants);
END $$;

-- Completes a need from the database. Null means that the project's quota rules it out.
CREATE FUNCTION resolve_need(req request, has_quota boolean) RETURNS need LANGUAGE plpgsql STABLE AS $$
DECLARE
    need need := req.need;
    allowed bigint[];
BEGIN
    IF need.only_sleds IS NOT NULL THEN
        need.only_keys := ARRAY(SELECT key FROM sleds WHERE name = ANY (need.only_sleds));
    END IF;
    IF has_quota AND req.purpose NOT IN ('move', 'replace') THEN
        SELECT ARRAY[max_threads - threads, max_ram - ram, max_accelerators - accelerators, max_instances - instances]
        INTO allowed FROM project_quotas WHERE project = req.project;
        -- An instance with no accelerators is not held back by a limit on them that has been passed.
        allowed[3] := CASE WHEN allowed[3] < 0 THEN 0 ELSE allowed[3] END;
        IF need.threads > allowed[1] OR need.ram > allowed[2] OR need.accelerators > allowed[3] OR 1 > allowed[4] THEN
            RETURN NULL;
        END IF;
        need.allowed := allowed;
    END IF;
    RETURN need;
END $$;

-- Places one request whose instance, quota and groups are locked. It writes nothing unless the result is 'reserved'.
CREATE FUNCTION place(req request, has_quota boolean, may_wait boolean, patient boolean)
RETURNS outcome LANGUAGE plpgsql AS $$
DECLARE
    need need := resolve_need(req, has_quota);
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

    answer.result := 'no_room';
    IF need.threads IS NOT NULL THEN
        locked := lock_sled(need, rules, may_wait, patient);
        answer.result := locked.result;
        answer.locked_sled := locked.locked_any;
    END IF;
    IF req.purpose = 'create' THEN
        IF answer.result = 'reserved' AND NOT create_instance(req, group_ids) THEN
            answer.result := 'exists';
        ELSIF answer.result = 'no_room' THEN
            PERFORM FROM instances WHERE project = req.project AND name = req.name;
            answer.result := CASE WHEN FOUND THEN 'exists' ELSE 'no_room' END;
        END IF;
    END IF;
    IF answer.result <> 'reserved' THEN
        RETURN answer;
    END IF;
    RETURN record_reservation(req, need, locked.sled, locked.chosen);
END $$;

-- Claims the requests' idempotency keys, and returns the sagas of those whose keys were new.
CREATE FUNCTION claim_keys(requests request[]) RETURNS uuid[] LANGUAGE plpgsql AS $$
DECLARE
    saga_ids uuid[];
BEGIN
    WITH claimed AS (
        INSERT INTO idempotency_keys (id, fingerprint, object_id, saga_id)
        SELECT key_id, key_fingerprint, instance_id, saga_id FROM unnest(requests)
        WHERE key_id IS NOT NULL ORDER BY key_id
        ON CONFLICT DO NOTHING RETURNING saga_id
    )
    SELECT ARRAY(SELECT saga_id FROM claimed) INTO saga_ids;
    RETURN saga_ids;
END $$;

-- Takes every lock that comes before a sled's, and returns the projects that have quotas.
CREATE FUNCTION lock_requests(requests request[]) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    req request;
    instance_ids uuid[] := '{}';
    projects text[] := '{}';
    group_ids uuid[] := '{}';
BEGIN
    FOREACH req IN ARRAY requests LOOP
        IF req.purpose <> 'create' THEN
            instance_ids := instance_ids || req.instance_id;
        END IF;
        IF req.project <> ALL (projects) THEN
            projects := projects || req.project;
        END IF;
    END LOOP;
    IF instance_ids <> '{}' THEN
        PERFORM FROM instances WHERE id = ANY (instance_ids) ORDER BY id FOR NO KEY UPDATE;
    END IF;
    projects := lock_quotas(projects);
    FOREACH req IN ARRAY requests LOOP
        group_ids := group_ids || groups_of(req);
    END LOOP;
    IF group_ids <> '{}' THEN
        PERFORM FROM groups WHERE id = ANY (group_ids) ORDER BY id FOR NO KEY UPDATE;
    END IF;
    RETURN projects;
END $$;

-- Records who created and started what. If an agent has yet to run an instance, its saga tells of the start.
CREATE FUNCTION record_events(requests request[], answers outcome[], together boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO events (type, actor, project, name, sled)
    SELECT happened.type, r.actor, r.project, r.name, split_part(r.path, '/', 3)
    FROM (SELECT actor, project, name, purpose, result, path, managed,
                 together AND bool_or(managed) OVER () AS with_a_managed_one
          FROM ROWS FROM (unnest(requests), unnest(answers))) r,
         LATERAL (VALUES ('instance.created', r.purpose = 'create'),
                         (CASE WHEN r.managed OR r.with_a_managed_one THEN 'instance.starting' ELSE 'instance.started' END,
                          r.purpose IN ('create', 'start', 'restart'))) happened (type, applies)
    WHERE r.result = 'reserved' AND happened.applies;
END $$;

-- Places each request, in the order given, and returns one outcome for each. The manner is one of:
--
--   shared    The requests are unrelated, and come sorted by project and name.
--   together  The caller wants all or none, so it stops at the first that is not placed, to be rolled back.
--   patient   The same, but it waits for a sled even while it holds others. Only one such runs at a time.
--
-- The settings reach every function below it. They keep plans that were made while the tables were
-- small from scanning them once they are large.
CREATE FUNCTION reserve(batch jsonb, manner text) RETURNS SETOF outcome LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    requests request[] := ARRAY(SELECT r FROM jsonb_populate_recordset(NULL::request, batch) r);
    req request;
    claimed_by uuid[];
    with_quotas text[];
    newest_profile integer;
    holding_sled boolean := false;
    answer outcome;
    answers outcome[] := '{}';
BEGIN
    IF cardinality(requests) > 1 AND manner = 'patient' THEN
        PERFORM pg_advisory_xact_lock(hashtext('sledsched patience'));
    ELSIF cardinality(requests) > 1 AND manner = 'shared' THEN
        -- Rather than hold up the others, fail: each then runs alone.
        PERFORM set_config('lock_timeout', '250ms', true);
    END IF;
    IF batch @? '$[*].key_id' THEN
        claimed_by := claim_keys(requests);
    END IF;
    with_quotas := lock_requests(requests);

    SELECT coalesce(max(id), 0) INTO newest_profile FROM hardware_profiles;
    FOREACH req IN ARRAY requests LOOP
        answer := NULL;
        IF req.key_id IS NOT NULL AND req.saga_id <> ALL (claimed_by) THEN
            answer.result := 'repeated';
        ELSE
            IF (req.need).newest_profile <> newest_profile THEN
                answer.result := 'stale_profiles';
            ELSE
                answer := place(req, req.project = ANY (with_quotas), NOT holding_sled, manner = 'patient');
                holding_sled := holding_sled OR answer.locked_sled IS TRUE;
            END IF;
            IF req.key_id IS NOT NULL AND answer.result <> 'reserved' THEN
                DELETE FROM idempotency_keys WHERE id = req.key_id;
            END IF;
        END IF;
        answers := answers || answer;
        RETURN NEXT answer;
        IF manner <> 'shared' AND answer.result <> 'reserved' THEN
            RETURN;
        END IF;
    END LOOP;
    IF holding_sled THEN
        PERFORM record_events(requests, answers, manner <> 'shared');
    END IF;
END $$;

-- Where a request would be placed now. It locks and writes nothing.
CREATE FUNCTION preview(wanted jsonb) RETURNS outcome LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    req request := jsonb_populate_record(NULL::request, wanted);
    need need := resolve_need(req, true);
    best candidate;
    answer outcome;
BEGIN
    IF (req.need).newest_profile <> (SELECT coalesce(max(id), 0) FROM hardware_profiles) THEN
        answer.result := 'stale_profiles';
        RETURN answer;
    ELSIF need.threads IS NOT NULL THEN
        best := choose_sled(need, rules_for(req, groups_of(req)), '{}');
    END IF;
    answer.result := CASE WHEN best.sled_key IS NULL THEN 'no_room' ELSE 'reserved' END;
    answer.wishes := best.standing[2];
    answer.path := (SELECT domains[1] FROM sled_capacity WHERE sled_key = best.sled_key);
    RETURN answer;
END $$;
