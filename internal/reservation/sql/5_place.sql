-- Chooses, locks and debits sleds for the members of one request.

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
        -- Each look passes all the busy sleds again, so when very many are, waiting is cheaper.
        IF busy <> '{}' AND (best.standing >= first_choice.standing AND cardinality(busy) < 32) IS NOT TRUE THEN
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

-- How many of the members still wanted go on a sled that was chosen for the first. Under pack a sled only
-- ranks higher as it fills, so if nothing else tells the members apart, it is the choice for all that fit.
CREATE FUNCTION copies_on(sled sled_capacity, need need, wanted integer) RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN need.spread OR need.whole OR need.devices IS NOT NULL OR need.hinted_sleds IS NOT NULL THEN 1
                ELSE least(wanted, sled.free_threads / need.threads, sled.free_ram / need.ram,
                           need.allowed[1] / need.threads, need.allowed[2] / need.ram, need.allowed[4])::integer END
$$;

-- Takes what these members need from a locked sled and from their project's quota.
CREATE FUNCTION debit(req request, need need, members member[], group_ids uuid[], sled sled_capacity, chosen candidate)
RETURNS outcome LANGUAGE plpgsql AS $$
DECLARE
    copies integer := cardinality(members);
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
    SET free_threads = free_threads - copies * need.threads, free_ram = free_ram - copies * need.ram,
        held_whole = need.whole, device_free = sled.device_free, free_accelerators = sled.free_accelerators
    WHERE sled_key = sled.sled_key;
    IF need.allowed IS NOT NULL AND req.purpose <> 'move' THEN -- a target is charged when it takes over
        PERFORM charge(req.project, need.threads, need.ram, accelerators, copies);
    END IF;
    RETURN ('reserved'::text, req.purpose, req.project, members, group_ids, sled.sled_key, sled.domains[1],
            sled.managed AND NOT need.whole, need.whole, chosen.standing[2], need.threads, need.ram, accelerators, grants);
END $$;

CREATE FUNCTION unplaced(req request, members member[], result text) RETURNS outcome LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    answer outcome;
BEGIN
    answer.result := result;
    answer.purpose := req.purpose;
    answer.members := members;
    RETURN answer;
END $$;

-- Places the members of a request whose instances, quota and groups are locked, and adds them to the peers known.
CREATE FUNCTION place(
    req request, group_ids uuid[], has_quota boolean, patient boolean,
    INOUT known peers[], INOUT holding_sled boolean, OUT outcomes outcome[]
) LANGUAGE plpgsql AS $$
DECLARE
    need need := req.need;
    waiting member[] := req.members;
    locked record;
    copies integer;
BEGIN
    outcomes := '{}';
    need.only_keys := sleds_named(need.only_sleds);
    WHILE cardinality(waiting) > 0 LOOP
        IF has_quota AND req.purpose NOT IN ('move', 'replace') THEN
            need.allowed := allowance(req.project);
        ELSIF has_quota AND need.whole THEN
            need.allowed := allowance_to_move(req.project, waiting[1].instance_id);
        END IF;
        locked := lock_sled(need, rules_from(known), NOT holding_sled, patient);
        holding_sled := holding_sled OR locked.locked_any;
        IF locked.result <> 'reserved' THEN
            outcomes := outcomes || unplaced(req, waiting, locked.result);
            RETURN;
        END IF;

        IF group_ids = '{}' THEN
            copies := copies_on(locked.sled, need, cardinality(waiting));
        ELSE
            copies := 1;
            known := with_peer(known, (locked.sled).domains);
        END IF;
        outcomes := outcomes || debit(req, need, waiting[:copies], group_ids, locked.sled, locked.chosen);
        waiting := waiting[copies + 1:];
    END LOOP;
END $$;
