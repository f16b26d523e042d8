-- Which devices of one sled an instance would get. planner/devices.go does the same in Go.

CREATE TYPE device_search AS (slots integer[], steps integer);

-- Gives a slot to each device of each ask, fullest first, and backtracks, because taking the
-- fullest may starve a later ask. Slots is null if there is no way.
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
        RAISE program_limit_exceeded USING MESSAGE = 'too many ways to combine the devices asked for';
    ELSIF options IS NULL THEN
        wanted := ask.count;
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

-- Meets the required asks and the best choice of optional ones, or returns null.
CREATE FUNCTION fit_devices(kinds integer[], free integer[], demands device_demand[])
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
        FOREACH wishes IN ARRAY demand.wish_sets LOOP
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
