-- The reservation statement. Start reading at reserve.
--
-- It runs at READ COMMITTED, where each statement of a volatile function sees what has committed
-- before it began. So it locks first and reads after, always in this order, each set sorted:
-- idempotency keys, the names of new instances, instances, quotas, groups, sleds.

-- Takes the locks between those of names and those of sleds.
-- It says whether any instance existed already, and which quotas and groups it found.
CREATE FUNCTION lock_requests(requests request[], OUT any_stored boolean, OUT quotas text[], OUT groups uuid[]) LANGUAGE plpgsql AS $$
DECLARE
    req request;
    projects text[] := '{}';
    in_groups boolean := false;
BEGIN
    any_stored := false;
    FOREACH req IN ARRAY requests LOOP
        any_stored := any_stored OR req.purpose <> 'create';
        in_groups := in_groups OR req.affinity_groups IS NOT NULL OR req.anti_affinity_groups IS NOT NULL;
        projects := projects || req.project;
    END LOOP;
    IF any_stored THEN
        PERFORM FROM instances
        WHERE id = ANY (ARRAY(SELECT m.instance_id FROM unnest(requests) r, unnest(r.members) m WHERE r.purpose <> 'create'))
        ORDER BY id FOR NO KEY UPDATE;
    END IF;
    quotas := lock_quotas(projects);
    IF in_groups THEN
        groups := ARRAY(
            SELECT id FROM groups WHERE id = ANY (ARRAY(
                SELECT unnest(groups_of(r)) FROM (SELECT DISTINCT ON (membership(r)) r FROM unnest(requests) r) unlike))
            ORDER BY id FOR NO KEY UPDATE);
    END IF;
END $$;

-- Locks groups of which one may have been made a moment ago, and reports whether they all exist.
CREATE FUNCTION hold_groups(group_ids uuid[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    RETURN cardinality(group_ids) = (
        SELECT count(*) FROM (SELECT FROM groups WHERE id = ANY (group_ids) ORDER BY id FOR NO KEY UPDATE) held);
END $$;

-- The VMM ids of the members whose locked instances are no longer as Go saw them.
CREATE FUNCTION find_changed(requests request[]) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT m.vmm_id FROM unnest(requests) r, unnest(r.members) m
        WHERE r.purpose <> 'create' AND NOT EXISTS (
            SELECT FROM instances i
            WHERE i.id = m.instance_id AND i.version = m.version
              AND (r.purpose <> 'restart' OR (i.failed AND i.auto_restart))
              AND ARRAY(SELECT id::text || state FROM vmms WHERE instance_id = i.id) = CASE r.purpose
                      WHEN 'move' THEN ARRAY[m.current_vmm::text || 'running']
                      WHEN 'replace' THEN ARRAY[m.current_vmm::text || 'starting']
                      ELSE '{}' END
            OFFSET 0));
END $$;

-- Sorts a request's members into those to place and those to turn away. Seen holds the instances
-- that this statement has dealt with, whose VMMs it may not have written yet.
CREATE FUNCTION admit(
    req request, repeated uuid[], taken uuid[], changed uuid[],
    INOUT seen uuid[], OUT members member[], OUT turned_away outcome[]
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    m member;
    result text;
BEGIN
    members := '{}';
    turned_away := '{}';
    FOREACH m IN ARRAY req.members LOOP
        result := CASE WHEN m.vmm_id = ANY (repeated) THEN 'repeated'
                       WHEN m.vmm_id = ANY (taken) THEN 'exists'
                       WHEN req.purpose = 'create' THEN NULL
                       WHEN m.instance_id = ANY (seen) OR m.vmm_id = ANY (changed) THEN 'changed' END;
        IF result IS NULL THEN
            members := members || m;
            seen := seen || m.instance_id;
        ELSE
            turned_away := turned_away || unplaced(req, ARRAY[m], result);
        END IF;
    END LOOP;
END $$;

-- Places the requests in the order given, and returns an outcome for every member. The manner is one of:
--
--   shared    The members are unrelated.
--   together  The caller wants all or none, so it stops at the first that is not placed, to be rolled back.
--   patient   The same, but it waits for a sled even while it holds others. Only one such runs at a time.
--
-- The settings reach every function below it. They keep plans that were made while the tables were
-- small from scanning them once they are large.
CREATE FUNCTION reserve(batch jsonb, manner text) RETURNS SETOF outcome LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    requests request[] := ARRAY(SELECT r FROM jsonb_populate_recordset(NULL::request, batch) r);
    several boolean := cardinality(requests) > 1 OR cardinality(requests[1].members) > 1;
    repeated uuid[] := '{}';
    taken uuid[] := '{}';
    changed uuid[] := '{}';
    seen uuid[] := '{}';
    held record;
    newest_profile integer;
    holding_sled boolean := false;

    req request;
    last_membership text := '';
    group_ids uuid[];
    rules rules; -- null if a group does not exist
    admitted record;
    placed record;
    answer outcome;
    latest outcome[];
    -- VMMs are written at the end, unless a later request has to count them.
    unrecorded outcome[] := '{}';
    unrecorded_groups uuid[] := '{}';
    outcomes outcome[] := '{}';
BEGIN
    IF several AND manner = 'patient' THEN
        PERFORM pg_advisory_xact_lock(hashtext('sledsched patience'));
    ELSIF several AND manner = 'shared' THEN
        -- Rather than hold up the others, fail: each then runs alone.
        PERFORM set_config('lock_timeout', '250ms', true);
    END IF;
    IF batch @? '$[*].members[*].key_id' THEN
        repeated := claim_keys(requests);
    END IF;
    IF batch @? '$[*].spec' THEN
        taken := create_instances(requests, repeated);
    END IF;
    held := lock_requests(requests);
    IF held.any_stored THEN
        changed := find_changed(requests);
    END IF;
    SELECT coalesce(max(id), 0) INTO newest_profile FROM hardware_profiles;

    FOREACH req IN ARRAY requests LOOP
        latest := '{}';
        IF req.purpose <> 'create' OR repeated || taken <> '{}' THEN
            admitted := admit(req, repeated, taken, changed, seen);
            seen := admitted.seen;
            req.members := admitted.members;
            latest := admitted.turned_away;
        END IF;

        IF cardinality(req.members) > 0 AND (req.need).newest_profile <> newest_profile THEN
            latest := latest || unplaced(req, req.members, 'stale_profiles');
        ELSIF cardinality(req.members) > 0 THEN
            -- New instances of the same groups as the last request go on from the rules that it left.
            IF last_membership <> membership(req) THEN
                last_membership := membership(req);
                group_ids := groups_of(req);
                IF group_ids && unrecorded_groups THEN
                    PERFORM record_vmms(unrecorded, true);
                    unrecorded := '{}';
                    unrecorded_groups := '{}';
                END IF;
                rules := CASE WHEN group_ids = '{}' THEN rules_from('{}')
                              WHEN group_ids <@ held.groups OR hold_groups(group_ids) THEN rules_from(peers_of(req, group_ids)) END;
            END IF;
            IF rules IS NULL THEN
                latest := latest || unplaced(req, req.members, 'changed');
            ELSE
                placed := place(req, group_ids, req.project = ANY (held.quotas), manner = 'patient', rules, holding_sled);
                rules := placed.rules;
                holding_sled := placed.holding_sled;
                latest := latest || placed.outcomes;
                unrecorded := unrecorded || placed.outcomes;
                unrecorded_groups := unrecorded_groups || group_ids;
            END IF;
        END IF;

        FOREACH answer IN ARRAY latest LOOP
            RETURN NEXT answer;
            IF answer.result <> 'reserved' AND manner <> 'shared' THEN
                RETURN;
            ELSIF answer.result <> 'reserved' THEN
                PERFORM discard_unplaced(answer);
            ELSIF answer.purpose = 'move' THEN
                PERFORM mark_sources(answer);
            END IF;
        END LOOP;
        outcomes := outcomes || latest;
    END LOOP;

    IF holding_sled THEN
        PERFORM record_vmms(unrecorded, unrecorded_groups <> '{}');
        IF held.any_stored THEN
            PERFORM clear_refusals(outcomes);
        END IF;
        PERFORM record_starts(outcomes, manner <> 'shared');
    END IF;
END $$;

-- How to call a sled's agent. A subquery beside the call of reserve would see the sled as it was before any wait for a lock.
CREATE FUNCTION agent_of(sled_key integer) RETURNS json LANGUAGE plpgsql VOLATILE SET search_path FROM CURRENT SET enable_seqscan = off AS $$
BEGIN
    RETURN (SELECT json_build_object('URL', agent_url, 'Secret', agent_secret, 'Certificate', agent_certificate)
            FROM sleds WHERE key = sled_key);
END $$;

-- Where a request's one member would be placed now. It locks and writes nothing.
CREATE FUNCTION preview(wanted jsonb) RETURNS outcome LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    req request := jsonb_populate_record(NULL::request, wanted);
    need need := req.need;
    best candidate;
    answer outcome;
BEGIN
    IF need.newest_profile <> (SELECT coalesce(max(id), 0) FROM hardware_profiles) THEN
        RETURN unplaced(req, req.members, 'stale_profiles');
    END IF;
    need.only_keys := sleds_named(need.only_sleds);
    need.allowed := allowance(req.project);
    best := choose_sled(need, rules_from(peers_of(req, groups_of(req))), '{}');
    answer := unplaced(req, req.members, CASE WHEN best.sled_key IS NULL THEN 'no_room' ELSE 'reserved' END);
    answer.wishes := best.standing[2];
    answer.path := (SELECT domains[1] FROM sled_capacity WHERE sled_key = best.sled_key);
    RETURN answer;
END $$;
