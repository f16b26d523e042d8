-- What an instance's groups demand of a sled. The affinity package says the same in Go.

-- An instance that exists and is in groups has a request to itself.
CREATE FUNCTION groups_of(req request) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF req.affinity_groups IS NULL AND req.anti_affinity_groups IS NULL THEN
        RETURN '{}'; -- joining one raises the instance's version, which is checked
    ELSIF req.purpose <> 'create' THEN
        RETURN ARRAY(SELECT group_id FROM group_members WHERE instance_id = req.members[1].instance_id);
    END IF;
    -- A name that matches no group yields a null.
    RETURN ARRAY(
        SELECT (SELECT id FROM groups g WHERE g.project = req.project AND g.kind = named.kind AND g.name = named.name)
        FROM (SELECT 'affinity', unnest(req.affinity_groups)
              UNION ALL
              SELECT 'anti_affinity', unnest(req.anti_affinity_groups)) named (kind, name));
END $$;

-- The same for two requests only if they have the same groups and see the same peers in them.
CREATE FUNCTION membership(req request) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE req.purpose WHEN 'create' THEN (req.project, req.affinity_groups, req.anti_affinity_groups)::text
                            ELSE req.members[1].vmm_id::text END
$$;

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
CREATE FUNCTION peers_of(req request, group_ids uuid[]) RETURNS peers[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT (g.id, g.kind, g.policy, g.level, g.max_per_domain, counted.domain, counted.count)::peers
        FROM unnest(group_ids) AS wanted (id),
             LATERAL (SELECT * FROM groups WHERE id = wanted.id OFFSET 0) g,
             LATERAL (
                 SELECT NULL AS domain, 0 AS count
                 UNION ALL
                 -- A moving peer counts on both of its sleds, but only once in a domain that holds both.
                 SELECT (SELECT domains[g.level] FROM sled_capacity WHERE sled_key = v.sled_key), count(DISTINCT m.instance_id)
                 FROM group_members m, LATERAL (SELECT * FROM vmms WHERE instance_id = m.instance_id OFFSET 0) v
                 WHERE m.group_id = g.id AND m.instance_id <> req.members[1].instance_id
                   -- Affinity peers that move along are followed to their targets.
                   AND (g.kind = 'affinity' AND NOT v.incoming AND m.instance_id = ANY (req.moving_with)) IS NOT TRUE
                 GROUP BY 1) counted);
END $$;

CREATE FUNCTION rules_from(known peers[]) RETURNS rules LANGUAGE plpgsql STABLE AS $$
DECLARE
    result rules;
BEGIN
    IF known = '{}' THEN
        result.elsewhere := 0;
        RETURN result;
    END IF;

    -- The commonest groups need no counting: every sled with a peer is banned.
    SELECT bool_and(kind = 'anti_affinity' AND policy = 'fail' AND level = 1 AND max_per_domain = 1),
           coalesce(jsonb_object_agg(domain, true) FILTER (WHERE domain IS NOT NULL), '{}'), 0, count(domain)
    INTO result.one_a_sled, result.banned, result.elsewhere, result.occupied FROM unnest(known);
    IF result.one_a_sled THEN
        RETURN result;
    END IF;

    SELECT array_agg(domain) FILTER (WHERE policy = 'fail' AND kind = 'affinity'),
           jsonb_object_agg(domain, true) FILTER (WHERE policy = 'fail' AND kind = 'anti_affinity' AND count >= max_per_domain),
           jsonb_object_agg(domain, score) FILTER (WHERE score <> 0),
           max(domain COLLATE "C") FILTER (WHERE policy = 'fail' AND kind = 'affinity' AND level < 3),
           array_agg(domain) FILTER (WHERE score > 0 AND level < 3),
           0, count(*), false, known
    INTO result
    FROM (SELECT domain, level, kind, policy, max_per_domain, sum(count) AS count,
                 sum(sum(CASE WHEN policy = 'fail' THEN 0 WHEN kind = 'affinity' THEN count ELSE -count END))
                     OVER (PARTITION BY domain COLLATE "C") AS score
          FROM unnest(known) WHERE domain IS NOT NULL
          GROUP BY group_id, domain, level, kind, policy, max_per_domain) counted;

    IF result.scores IS NOT NULL THEN
        result.elsewhere := (SELECT max(coalesce((result.scores ->> zone)::integer, 0)) FROM zones() zone);
    END IF;
    RETURN result;
END $$;

-- The rules once every group has one more member on each of these sleds. An outcome in a group is for one member.
CREATE FUNCTION with_peers(rules rules, placed outcome[]) RETURNS rules LANGUAGE plpgsql STABLE AS $$
DECLARE
    known peers[] := rules.peers;
    entry peers;
    o outcome;
BEGIN
    IF rules.one_a_sled THEN
        FOREACH o IN ARRAY placed LOOP
            rules.banned := rules.banned || jsonb_build_object(o.path, true);
        END LOOP;
        rules.occupied := rules.occupied + cardinality(placed);
        RETURN rules;
    END IF;

    FOREACH entry IN ARRAY rules.peers LOOP
        CONTINUE WHEN entry.domain IS NOT NULL;
        entry.count := 1;
        FOREACH o IN ARRAY placed LOOP
            entry.domain := array_to_string((string_to_array(o.path, '/'))[:4 - entry.level], '/') || '/';
            known := known || entry;
        END LOOP;
    END LOOP;
    RETURN rules_from(known);
END $$;

CREATE FUNCTION soft_score(domains text[], scores jsonb) RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce((scores ->> domains[1])::integer, 0)
         + coalesce((scores ->> domains[2])::integer, 0)
         + coalesce((scores ->> domains[3])::integer, 0)
$$;
