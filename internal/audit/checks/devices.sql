-- The same for each device, and for the sum over a sled's accelerators.
WITH slots AS (
    SELECT c.sled_key, d.*, k.description ->> 'class' AS class
    FROM sled_capacity c, unnest(c.device_kinds, c.device_sizes, c.device_free) WITH ORDINALITY AS d (kind, size, free, slot)
    LEFT JOIN device_kinds k ON k.id = abs(d.kind)
), held AS (
    SELECT v.sled_key, (g ->> 'slot')::bigint AS slot, sum((g ->> 'amount')::bigint) AS amount
    FROM vmms v, jsonb_array_elements(v.devices) g GROUP BY 1, 2
), sums AS (
    SELECT sled_key, sum(size) FILTER (WHERE class = 'accelerator') AS accelerators,
           sum(free) FILTER (WHERE class = 'accelerator') AS free_accelerators, sum(size) FILTER (WHERE class = 'nic') AS mbps
    FROM slots GROUP BY sled_key
), described AS (
    SELECT id, (SELECT sum(1000 * (a ->> 'count')::bigint) FROM jsonb_array_elements(hardware -> 'accelerators') a) AS accelerators,
           (SELECT sum((n ->> 'mbps')::bigint * (n ->> 'count')::bigint) FROM jsonb_array_elements(hardware -> 'nics') n) AS mbps
    FROM hardware_profiles
)
SELECT format('sled %s: device slot %s has %s free of %s, but VMMs hold %s', s.name, slot, free, size, coalesce(amount, 0))
FROM slots FULL JOIN held USING (sled_key, slot) JOIN sleds s ON s.key = sled_key
WHERE free IS NULL OR free <> size - coalesce(amount, 0)
UNION ALL
SELECT format('sled %s: %s is %s, but should be %s', s.name, counter, stored, expected)
FROM sled_capacity c JOIN sleds s ON s.key = c.sled_key JOIN described d ON d.id = c.profile_id LEFT JOIN sums USING (sled_key),
LATERAL (VALUES
    ('free_accelerators', c.free_accelerators::numeric, coalesce(sums.free_accelerators, 0)::numeric),
    ('the size of its accelerators', coalesce(sums.accelerators, 0), coalesce(d.accelerators, 0)),
    ('the speed of its NICs', coalesce(sums.mbps, 0), coalesce(d.mbps, 0))
) compared (counter, stored, expected)
WHERE stored <> expected
