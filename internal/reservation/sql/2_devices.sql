-- Which devices of one sled an instance would get. planner/devices.go does the same in Go.

CREATE TYPE device_search AS (slots integer[], steps integer);

-- A quick test that spares the search most dead ends: for each ask, the devices have room for as many
-- pieces of its size as there are pieces that large or larger, among the asks that can use no other kinds.
CREATE FUNCTION may_hold(kinds integer[], free integer[], asks device_ask[]) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT NOT EXISTS (
        SELECT FROM unnest(asks) a
        WHERE a.amount > 0
          AND (SELECT sum(b.count) FROM unnest(asks) b WHERE b.amount >= a.amount AND b.kinds <@ a.kinds)
            > (SELECT coalesce(sum(d.free / a.amount), 0) FROM unnest($1, $2) AS d (kind, free) WHERE d.kind = ANY (a.kinds)))
$$;

-- Gives a slot to each device of each ask, fullest first, and backtracks, because taking the
-- fullest may starve a later ask. Slots is null if there is no way, or none within 10,000 steps.
CREATE FUNCTION assign_devices(
    kinds integer[], free integer[], asks device_ask[], steps integer DEFAULT 0,
    wanted integer DEFAULT NULL, options integer[] DEFAULT NULL -- what is left of the first ask
) RETURNS device_search LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    ask device_ask := asks[1];
    slot integer;
    left_over integer[];
    rest device_search := (NULL::integer[], steps + 1);
BEGIN
    IF cardinality(asks) = 0 THEN
        RETURN ('{}'::integer[], steps);
    ELSIF steps > 10000 THEN
        RETURN rest;
    ELSIF options IS NULL THEN
        wanted := ask.count;
        IF cardinality(asks) > 1 AND NOT may_hold(kinds, free, asks) THEN
            RETURN rest;
        END IF;
        options := ARRAY(SELECT s FROM generate_subscripts(free, 1) s
                         WHERE kinds[s] = ANY (ask.kinds) AND free[s] >= ask.amount
                         ORDER BY free[s], kinds[s], s);
    END IF;

    FOR i IN 1 .. cardinality(options) - wanted + 1 LOOP
        slot := options[i];
        CONTINUE WHEN i > 1 AND kinds[slot] = kinds[options[i - 1]] AND free[slot] = free[options[i - 1]];
        left_over := free;
        left_over[slot] := free[slot] - ask.amount;
        rest := CASE WHEN wanted > 1
                     THEN assign_devices(kinds, left_over, asks, rest.steps, wanted - 1, options[i + 1:])
                     ELSE assign_devices(kinds, left_over, asks[2:], rest.steps) END;
        IF rest.slots IS NOT NULL THEN
            RETURN (slot || rest.slots, rest.steps);
        END IF;
    END LOOP;
    RETURN rest;
END $$;

-- Meets the required asks and the best choice of optional ones that a quota allows, or returns null.
CREATE FUNCTION fit_devices(kinds integer[], free integer[], demands device_demand[], allowed bigint)
RETURNS device_fit LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    fit device_fit := (0::bigint, '{}'::integer[], '{}'::integer[]);
    demand device_demand;
    wishes bigint;
    ask device_ask;
    asks device_ask[];
    amounts integer[];
    slots integer[];
BEGIN
    <<each_class>>
    FOREACH demand IN ARRAY demands LOOP
        FOR choice IN 1 .. cardinality(demand.wish_sets) LOOP
            CONTINUE WHEN demand.charges[choice] > allowed;
            wishes := demand.wish_sets[choice];
            asks := '{}';
            amounts := '{}';
            FOREACH ask IN ARRAY demand.asks LOOP
                CONTINUE WHEN ask.wish & wishes <> ask.wish;
                asks := asks || ask;
                amounts := amounts || array_fill(ask.amount, ARRAY[ask.count]);
            END LOOP;

            slots := (assign_devices(kinds, free, asks)).slots;
            IF slots IS NOT NULL THEN
                fit := (fit.wishes + wishes, fit.slots || slots, fit.amounts || amounts);
                CONTINUE each_class;
            END IF;
        END LOOP;
        RETURN NULL;
    END LOOP;
    RETURN fit;
END $$;

CREATE FUNCTION all_devices(sizes integer[]) RETURNS device_fit LANGUAGE sql IMMUTABLE AS $$
    SELECT 0::bigint, array_agg(slot::integer), array_agg(size) FROM unnest(sizes) WITH ORDINALITY AS d (size, slot) WHERE size > 0
$$;

-- The record of a fit that a VMM keeps: enough to release it, show it, and hand it to an agent.
CREATE FUNCTION describe_grants(kinds integer[], fit device_fit) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT jsonb_agg(to_jsonb(device) || jsonb_build_object('amount', granted.amount) ORDER BY slot)
        FROM (SELECT slot, kind,
                     row_number() OVER (PARTITION BY kind ->> 'class' ORDER BY slot) - 1 AS index,
                     row_number() OVER (PARTITION BY abs(kind_id) ORDER BY slot) - 1 AS ordinal
              FROM unnest(kinds) WITH ORDINALITY AS slots (kind_id, slot),
                   LATERAL (SELECT description AS kind FROM device_kinds WHERE id = abs(kind_id) OFFSET 0) k) device
        JOIN unnest(fit.slots, fit.amounts) AS granted (slot, amount) USING (slot));
END $$;

-- Takes the grants from a sled's counters (direction -1), or gives them back (+1).
CREATE FUNCTION apply_grants(sled sled_capacity, grants jsonb, direction integer)
RETURNS sled_capacity LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    slot integer;
    change integer;
BEGIN
    FOR i IN 0 .. jsonb_array_length(grants) - 1 LOOP
        slot := grants -> i ->> 'slot';
        change := direction * (grants -> i ->> 'amount')::integer;
        sled.device_free[slot] := sled.device_free[slot] + change;
        IF grants -> i -> 'kind' ->> 'class' = 'accelerator' THEN
            sled.free_accelerators := sled.free_accelerators + change;
        END IF;
    END LOOP;
    RETURN sled;
END $$;
