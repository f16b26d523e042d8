-- No strict group is broken. A moving member counts on both sleds, and an affinity group moves only as a whole.
WITH places AS (
    SELECT g.id, g.project, g.name, g.kind, g.max_per_domain, v.instance_id, v.incoming, v.state,
           CASE g.failure_domain WHEN 'sled' THEN s.name WHEN 'rack' THEN s.zone || '/' || s.rack ELSE s.zone END AS domain
    FROM groups g JOIN group_members m ON m.group_id = g.id JOIN vmms v USING (instance_id) JOIN sleds s ON s.key = v.sled_key
    WHERE g.policy = 'fail'
)
SELECT format('anti-affinity group %s/%s has %s members in %s, and allows %s',
              project, name, count(DISTINCT instance_id), domain, max_per_domain)
FROM places WHERE kind = 'anti_affinity'
GROUP BY id, project, name, max_per_domain, domain HAVING count(DISTINCT instance_id) > max_per_domain
UNION ALL
SELECT format('affinity group %s/%s is split over %s', project, name, string_agg(DISTINCT domain, ', '))
FROM places WHERE kind = 'affinity'
GROUP BY id, project, name
HAVING count(DISTINCT domain) FILTER (WHERE NOT incoming) > 1
    OR count(DISTINCT domain) FILTER (WHERE incoming OR state <> 'migrating') > 1
