-- Finds the best sled, taking no locks. planner/judge.go states the same rules in Go.

CREATE FUNCTION is_selected(sled_key integer, wanted jsonb) RETURNS boolean LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT selectors @> wanted FROM sleds WHERE key = sled_key);
END $$;

-- The wishes that a sled's hardware meets, or null if it fails the requirement.
CREATE FUNCTION profile_wishes(matches jsonb, profile_id integer, sled_key integer)
RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN matches IS NULL THEN 0
                ELSE coalesce(matches ->> profile_id::text, matches ->> (profile_id::text || '/' || sled_key::text))::bigint
           END
$$;

-- Everything that makes a sled eligible, apart from fitting its devices, for which it has only a quick test.
CREATE FUNCTION admits(sled sled_capacity, need need, rules rules) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT sled.policy = 'in_service' AND NOT sled.unreachable AND NOT sled.overdrawn AND NOT sled.held_whole
       AND sled.free_threads >= need.threads AND sled.hardware_threads >= need.threads
       AND sled.free_ram >= need.ram AND sled.free_accelerators >= need.accelerators
       AND (need.largest_share IS NULL OR need.largest_share <= ANY (sled.device_free))
       AND (NOT need.whole OR sled.free_ram = sled.ram AND (sled.threads > need.allowed[1] OR sled.ram > need.allowed[2]
                                                            OR sled.free_accelerators > need.allowed[3]) IS NOT TRUE)
       AND sled.family_id = ANY (need.families) AND sled.profile_id <= need.newest_profile
       AND profile_wishes(need.matches, sled.profile_id, sled.sled_key) IS NOT NULL
       AND (need.managed IS NULL OR sled.managed = need.managed)
       AND (need.avoid IS NULL OR sled.sled_key <> ALL (need.avoid))
       AND (need.only_keys IS NULL OR sled.sled_key = ANY (need.only_keys))
       AND (rules.required IS NULL OR sled.domains @> rules.required)
       AND (rules.banned IS NULL OR NOT rules.banned ?| sled.domains)
       AND (need.selectors IS NULL OR is_selected(sled.sled_key, need.selectors))
$$;

CREATE FUNCTION packing(sled sled_capacity, need need) RETURNS bigint[] LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN need.spread
        THEN ARRAY[least(need.accelerators, 1) * sled.free_accelerators, sled.free_threads, sled.free_ram, sled.sled_key]
        ELSE ARRAY[least(need.accelerators, 1) * -sled.free_accelerators, -sled.free_threads, -sled.free_ram, -sled.sled_key]
    END
$$;

-- The one judge of a sled: null if it cannot take the instance, else how good it would be.
CREATE FUNCTION appraise(sled sled_capacity, need need, rules rules) RETURNS candidate LANGUAGE plpgsql STABLE AS $$
DECLARE
    fit device_fit;
    slot integer;
BEGIN
    IF admits(sled, need, rules) IS NOT TRUE THEN
        RETURN NULL;
    ELSIF need.devices IS NOT NULL THEN
        fit := fit_devices(sled.device_kinds, sled.device_free, need.devices, need.allowed[3]);
        IF fit.slots IS NULL THEN
            RETURN NULL;
        END IF;
        -- A slot is hinted only where the first ask is the one accelerator wanted.
        slot := need.hinted_slots[array_position(need.hinted_sleds, sled.sled_key)];
        IF sled.device_kinds[slot] = ANY (need.devices[1].asks[1].kinds) AND sled.device_free[slot] >= fit.amounts[1] THEN
            fit.slots[1] := slot;
        END IF;
    END IF;
    RETURN (sled.sled_key,
            ARRAY[soft_score(sled.domains, rules.scores),
                  profile_wishes(need.matches, sled.profile_id, sled.sled_key) + coalesce(fit.wishes, 0),
                  -need.scarcity[array_position(need.families, sled.family_id)]],
            packing(sled, need),
            fit);
END $$;

-- The sleds that take new instances, spelt as the partial indexes spell it.
CREATE VIEW open_sleds AS
    SELECT sled, family_id, free_accelerators, free_threads, free_ram, hardware_threads, sled_key, domains FROM sled_capacity sled
    WHERE policy = 'in_service' AND NOT unreachable AND NOT overdrawn;

-- The next sled of a family in packing order, after the position (a, t, r, k), and outside the banned domains.
CREATE FUNCTION next_sled(need need, banned jsonb, family integer, a integer, t integer, r bigint, k integer)
RETURNS sled_capacity LANGUAGE plpgsql STABLE AS $$
DECLARE
    next record;
BEGIN
    IF need.accelerators = 0 AND NOT need.spread THEN
        SELECT sled INTO next FROM open_sleds
        WHERE family_id = family AND (banned ?| domains) IS NOT TRUE AND (free_threads, free_ram, sled_key) > (t, r, k)
        ORDER BY free_threads, free_ram, sled_key LIMIT 1;
    ELSIF need.accelerators = 0 THEN
        SELECT sled INTO next FROM open_sleds
        WHERE family_id = family AND (banned ?| domains) IS NOT TRUE AND (free_threads, free_ram, sled_key) < (t, r, k)
        ORDER BY free_threads DESC, free_ram DESC, sled_key DESC LIMIT 1;
    ELSIF NOT need.spread THEN
        SELECT sled INTO next FROM open_sleds
        WHERE family_id = family AND (banned ?| domains) IS NOT TRUE AND free_accelerators > 0
          AND (free_accelerators, free_threads, free_ram, sled_key) > (a, t, r, k)
        ORDER BY free_accelerators, free_threads, free_ram, sled_key LIMIT 1;
    ELSE
        SELECT sled INTO next FROM open_sleds
        WHERE family_id = family AND (banned ?| domains) IS NOT TRUE AND free_accelerators > 0
          AND (free_accelerators, free_threads, free_ram, sled_key) < (a, t, r, k)
        ORDER BY free_accelerators DESC, free_threads DESC, free_ram DESC, sled_key DESC LIMIT 1;
    END IF;
    RETURN next.sled;
END $$;

-- The ordinary way: walks each family in packing order to its first ideal sled, one with the highest soft
-- score and the most wishes possible. Null proves nothing, since it gives up after a few misses.
CREATE FUNCTION find_ideal(need need, rules rules, busy integer[]) RETURNS candidate LANGUAGE plpgsql STABLE AS $$
DECLARE
    top CONSTANT integer := 2147483647;
    misses_left integer := 64 + coalesce(rules.occupied, 0); -- packing tends to put the peers first in the way
    family integer;
    sled sled_capacity;
    seen candidate;
    best candidate;
BEGIN
    FOREACH family IN ARRAY need.best_families LOOP
        EXIT WHEN -need.scarcity[array_position(need.families, family)] < best.standing[3];

        sled := CASE WHEN need.spread THEN next_sled(need, rules.banned, family, top, top, 0, 0)
                     ELSE next_sled(need, rules.banned, family, need.accelerators, need.threads, need.ram, -1) END;
        WHILE sled.sled_key IS NOT NULL AND sled.free_accelerators >= need.accelerators LOOP
            -- One probe passes all the sleds that tie so far and are short of the same thing.
            IF sled.free_threads < need.threads THEN
                EXIT WHEN need.spread AND need.accelerators = 0;
                sled.free_threads := CASE WHEN need.spread THEN -1 ELSE need.threads END;
                sled.free_ram := need.ram - 1;
                sled.sled_key := top;
            ELSIF sled.free_ram < need.ram THEN
                sled.free_ram := CASE WHEN need.spread THEN -1 ELSE need.ram - 1 END;
                sled.sled_key := top;
            ELSIF sled.sled_key <> ALL (busy) THEN
                seen := appraise(sled, need, rules);
                IF seen.standing[1] >= rules.elsewhere AND seen.standing[2] >= need.best_wishes THEN
                    IF best.sled_key IS NULL OR seen.packing > best.packing THEN
                        best := seen;
                    END IF;
                    EXIT;
                END IF;
                misses_left := misses_left - 1;
                IF misses_left = 0 THEN
                    RETURN NULL;
                END IF;
            END IF;
            sled := next_sled(need, rules.banned, family, sled.free_accelerators, sled.free_threads, sled.free_ram, sled.sled_key);
        END LOOP;
    END LOOP;
    RETURN best;
END $$;

-- The first hinted sled that no other could outrank, or null.
CREATE FUNCTION find_hinted(need need, rules rules, busy integer[]) RETURNS candidate LANGUAGE plpgsql STABLE AS $$
DECLARE
    ideal bigint[] := ARRAY[rules.elsewhere, need.best_wishes, -need.scarcity[array_position(need.families, need.best_families[1])]];
    key integer;
    seen candidate;
BEGIN
    FOREACH key IN ARRAY need.hinted_sleds LOOP
        CONTINUE WHEN key = ANY (busy);
        seen := appraise((SELECT sled FROM sled_capacity sled WHERE sled_key = key), need, rules);
        IF seen.standing >= ideal THEN
            RETURN seen;
        END IF;
    END LOOP;
    RETURN NULL;
END $$;

-- The exhaustive way: the best of these sleds, or of the whole fleet if keys is null.
CREATE FUNCTION find_best(need need, rules rules, busy integer[], keys integer[])
RETURNS candidate LANGUAGE plpgsql STABLE AS $$
DECLARE
    best record;
BEGIN
    SELECT seen INTO best
    FROM (
        -- Of sleds in the same state, only the best packed can win, so only it has its devices fitted.
        SELECT DISTINCT ON (score, wishes, (sled).family_id, devices) sled
        FROM (SELECT sled, soft_score((sled).domains, rules.scores) AS score,
                     profile_wishes(need.matches, (sled).profile_id, (sled).sled_key) AS wishes,
                     CASE WHEN need.devices IS NOT NULL THEN (sled).device_kinds || (sled).device_free END AS devices
              FROM (SELECT sled FROM open_sleds
                    WHERE keys IS NULL AND family_id = ANY (need.families)
                      AND free_threads >= need.threads AND free_ram >= need.ram
                    UNION ALL
                    SELECT (SELECT sled FROM sled_capacity sled WHERE sled_key = key) FROM unnest(keys) key
                    OFFSET 0) considered
              WHERE admits(sled, need, rules) AND (sled).sled_key <> ALL (busy)) eligible
        ORDER BY score, wishes, (sled).family_id, devices, packing(sled, need) DESC
    ) finalists, LATERAL appraise(sled, need, rules) seen
    WHERE seen.sled_key IS NOT NULL
    ORDER BY seen.standing DESC, seen.packing DESC LIMIT 1;
    RETURN best.seen;
END $$;

CREATE FUNCTION sleds_named(names text[]) RETURNS integer[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT key FROM sleds WHERE name = ANY (names));
END $$;

CREATE FUNCTION sleds_in(domains text[]) RETURNS integer[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(SELECT DISTINCT key FROM unnest(domains) domain,
                 LATERAL (SELECT key FROM sleds WHERE path >= domain AND path < domain || '~' OFFSET 0) inside);
END $$;

-- The best sled that is not busy, or null if there is none. Each shortcut is taken only where it is sure.
CREATE FUNCTION choose_sled(need need, rules rules, busy integer[]) RETURNS candidate LANGUAGE plpgsql STABLE AS $$
DECLARE
    best candidate;
BEGIN
    IF over_quota(need) THEN
        RETURN NULL;
    ELSIF need.only_keys IS NOT NULL THEN
        RETURN find_best(need, rules, busy, need.only_keys);
    ELSIF rules.home IS NOT NULL THEN
        RETURN find_best(need, rules, busy, sleds_in(ARRAY[rules.home]));
    ELSIF rules.favoured IS NOT NULL THEN
        best := find_best(need, rules, busy, sleds_in(rules.favoured));
        IF best.standing[1] > rules.elsewhere THEN
            RETURN best;
        END IF;
    END IF;

    IF need.hinted_sleds IS NOT NULL THEN
        best := find_hinted(need, rules, busy);
        IF best.sled_key IS NOT NULL THEN
            RETURN best;
        END IF;
    END IF;
    best := find_ideal(need, rules, busy);
    IF best.sled_key IS NOT NULL THEN
        RETURN best;
    ELSIF need.selectors IS NOT NULL THEN
        RETURN find_best(need, rules, busy, ARRAY(SELECT key FROM sleds WHERE selectors @> need.selectors));
    END IF;
    RETURN find_best(need, rules, busy, NULL);
END $$;
