-- What an instance's groups demand of a sled. The affinity package says the same in Go.

CREATE FUNCTION groups_of(req request) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF req.purpose <> 'create' THEN
        RETURN ARRAY(SELECT group_id FROM group_members WHERE instance_id = req.instance_id);
    ELSIF req.affinity_groups IS NULL AND req.anti_affinity_groups IS NULL THEN
        RETURN '{}';
    END IF;
    -- A name that matches no group yields a null.
    RETURN ARRAY(
        SELECT (SELECT id FROM groups g WHERE g.project = req.project AND g.kind = named.kind AND g.name = named.name)
        FROM (SELECT 'affinity', unnest(req.affinity_groups)
              UNION ALL
              SELECT 'anti_affinity', unnest(req.anti_affinity_groups)) named (kind, name));
END $$;

-- Hops along the path index, one probe a zone.
CREATE FUNCTION zones() RETURNS SETOF text LANGUAGE plpgsql STABLE AS $$
DECLARE
    last_zone text := '';
BEGIN
    LOOP
        SELECT zone || '/' INTO last_zone FROM sleds
        WHERE path > CASE last_zone WHEN '' THEN '' ELSE last_zone || '~' END ORDER BY path LIMIT 1;
        EXIT WHEN NOT FOUND;
        RETURN NEXT last_zone;
    END LOOP;
END $$;

-- The caller must hold the groups' locks, and have taken them in an earlier statement:
-- waiting for a lock does not refresh a statement's view of other rows.
CREATE FUNCTION rules_for(req request, group_ids uuid[]) RETURNS rules LANGUAGE plpgsql STABLE AS $$
DECLARE
    result rules;
BEGIN
    WITH peers AS (
        -- A moving peer counts on both of its sleds, but only once in a domain that holds both.
        SELECT g.kind, g.policy, g.level, g.max_per_domain, count(DISTINCT m.instance_id) AS count,
               (SELECT domains[g.level] FROM sled_capacity WHERE sled_key = v.sled_key) AS domain
        FROM unnest(group_ids) AS wanted (id),
             LATERAL (SELECT * FROM groups WHERE id = wanted.id OFFSET 0) g,
             LATERAL (SELECT instance_id FROM group_members WHERE group_id = g.id OFFSET 0) m,
             LATERAL (SELECT * FROM vmms WHERE instance_id = m.instance_id OFFSET 0) v
        WHERE m.instance_id <> req.instance_id
          -- Affinity peers that move along are followed to their targets.
          AND (g.kind = 'affinity' AND NOT v.incoming AND m.instance_id = ANY (req.moving_with)) IS NOT TRUE
        GROUP BY g.id, g.kind, g.policy, g.level, g.max_per_domain, domain
    ), domains AS (
        SELECT domain, level,
               bool_or(policy = 'fail' AND kind = 'affinity') AS required,
               bool_or(policy = 'fail' AND kind = 'anti_affinity' AND count >= max_per_domain) AS banned,
               sum(CASE kind WHEN 'affinity' THEN count ELSE -count END) FILTER (WHERE policy = 'allow') AS score
        FROM peers GROUP BY domain, level
    )
    SELECT array_agg(domain) FILTER (WHERE required),
           jsonb_object_agg(domain, true) FILTER (WHERE banned),
           jsonb_object_agg(domain, score) FILTER (WHERE score <> 0),
           max(domain COLLATE "C") FILTER (WHERE required AND level < 3),
           array_agg(domain) FILTER (WHERE score > 0 AND level < 3),
           0, count(*)
    INTO result FROM domains;

    IF result.scores IS NOT NULL THEN
        result.elsewhere := (SELECT max(coalesce((result.scores ->> zone)::integer, 0)) FROM zones() zone);
    END IF;
    RETURN result;
END $$;

CREATE FUNCTION soft_score(domains text[], scores jsonb) RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce((scores ->> domains[1])::integer, 0)
         + coalesce((scores ->> domains[2])::integer, 0)
         + coalesce((scores ->> domains[3])::integer, 0)
$$;
