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

-- Whether a need is packed by threads and memory alone.
CREATE FUNCTION packs_simply(need need) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT NOT need.spread AND NOT need.whole AND need.devices IS NULL AND need.hinted_sleds IS NULL
$$;

-- How many of so many members the project's quota allows.
CREATE FUNCTION affordable(need need, wanted integer) RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT least(wanted, need.allowed[1] / need.threads, need.allowed[2] / need.ram, need.allowed[4])::integer
$$;

-- How many of so many members fit on a sled. Packed simply, a sled only ranks higher as it
-- fills, so if no group tells the members apart, the choice for one is the choice for all these.
CREATE FUNCTION copies_on(sled sled_capacity, need need, wanted integer) RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT least(wanted, sled.free_threads / need.threads, sled.free_ram / need.ram)::integer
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

-- Whether the best sleds for a need are simply the next that fit, in the packing order of one family.
CREATE FUNCTION goes_in_order(need need) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT packs_simply(need) AND (need.scarcity[1] = need.scarcity[2]) IS NOT TRUE AND need.matches IS NULL
       AND need.selectors IS NULL AND need.only_sleds IS NULL AND need.avoid IS NULL AND need.managed IS NULL
$$;

-- The shortcut for most starts: for a need that goes in order, it does what lock_sled and debit do, in one pass
-- for all the members. It fills each sled that nobody else holds or, if they are kept one to a sled, gives it one.
-- It looks only a little way ahead, so placing none proves nothing.
CREATE FUNCTION take_next_sleds(
    req request, need need, rules rules, waiting member[], group_ids uuid[],
    OUT outcomes outcome[], OUT placed integer, OUT locked_any boolean
) LANGUAGE plpgsql AS $$
DECLARE
    wanted integer := greatest(affordable(need, cardinality(waiting)), 0);
    -- A cursor locks a sled only when it is fetched.
    next_sleds NO SCROLL CURSOR FOR
        SELECT locked.*
        FROM (SELECT sled_key, free_ram, hardware_threads FROM open_sleds
              WHERE family_id = need.families[1] AND (rules.banned ?| domains) IS NOT TRUE
                AND (free_threads, free_ram, sled_key) > (need.threads, need.ram, -1)
              ORDER BY free_threads, free_ram, sled_key LIMIT wanted + 16) next,
             LATERAL (SELECT * FROM sled_capacity WHERE sled_key = next.sled_key FOR NO KEY UPDATE SKIP LOCKED) locked
        WHERE next.free_ram >= need.ram AND next.hardware_threads >= need.threads;
    sled sled_capacity;
    copies integer;
    keys integer[];
    counts integer[];
BEGIN
    placed := 0;
    locked_any := false;
    OPEN next_sleds;
    WHILE placed < wanted LOOP
        FETCH next_sleds INTO sled;
        EXIT WHEN NOT FOUND;
        locked_any := true;
        CONTINUE WHEN admits(sled, need, rules) IS NOT TRUE; -- it changed before it was locked
        copies := CASE WHEN rules.one_a_sled THEN 1 ELSE copies_on(sled, need, wanted - placed) END;
        outcomes := outcomes || ('reserved', req.purpose, req.project, waiting[placed + 1 : placed + copies], group_ids, sled.sled_key,
                                 sled.domains[1], sled.managed, false, 0, need.threads, need.ram, 0, NULL)::outcome;
        keys := keys || sled.sled_key;
        counts := counts || copies;
        placed := placed + copies;
    END LOOP;
    CLOSE next_sleds;

    UPDATE sled_capacity
    SET free_threads = free_threads - counts[array_position(keys, sled_key)] * need.threads,
        free_ram = free_ram - counts[array_position(keys, sled_key)] * need.ram
    WHERE sled_key = ANY (keys);
    IF need.allowed IS NOT NULL AND placed > 0 THEN
        PERFORM charge(req.project, need.threads, need.ram, 0, placed);
    END IF;
END $$;

-- Places the members of a request whose instances, quota and groups are locked, and brings the rules up to date.
CREATE FUNCTION place(
    req request, group_ids uuid[], has_quota boolean, patient boolean,
    INOUT rules rules, INOUT holding_sled boolean, OUT outcomes outcome[]
) LANGUAGE plpgsql AS $$
DECLARE
    need need := req.need;
    waiting member[] := req.members;
    in_order boolean := goes_in_order(need) AND rules.one_a_sled IS NOT FALSE;
    taken record;
    locked record;
    latest outcome[];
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

        IF in_order THEN
            taken := take_next_sleds(req, need, rules, waiting, group_ids);
            holding_sled := holding_sled OR taken.locked_any;
            latest := taken.outcomes;
            copies := taken.placed;
            in_order := copies > 0;
        END IF;
        IF NOT in_order THEN
            locked := lock_sled(need, rules, NOT holding_sled, patient);
            holding_sled := holding_sled OR locked.locked_any;
            IF locked.result <> 'reserved' THEN
                outcomes := outcomes || unplaced(req, waiting, locked.result);
                RETURN;
            END IF;
            copies := CASE WHEN group_ids = '{}' AND packs_simply(need)
                           THEN copies_on(locked.sled, need, affordable(need, cardinality(waiting))) ELSE 1 END;
            latest := ARRAY[debit(req, need, waiting[:copies], group_ids, locked.sled, locked.chosen)];
        END IF;

        IF group_ids <> '{}' THEN
            rules := with_peers(rules, latest);
        END IF;
        outcomes := outcomes || latest;
        waiting := waiting[copies + 1:];
    END LOOP;
END $$;
