-- A quota's usage is what the project's instances hold, with one that is moving counted once.
SELECT format('project %s: its quota counts %s %s, but its instances hold %s', q.project, stored, counter, expected)
FROM project_quotas q,
LATERAL (SELECT sum(v.threads) AS threads, sum(v.ram) AS ram, sum(v.accelerators) AS accelerators, count(*) AS instances
         FROM instances i JOIN vmms v ON v.instance_id = i.id AND NOT v.incoming WHERE i.project = q.project) held,
LATERAL (VALUES ('threads', q.threads, coalesce(held.threads, 0)), ('bytes', q.ram, coalesce(held.ram, 0)),
                ('thousandths of accelerators', q.accelerators, coalesce(held.accelerators, 0)),
                ('instances', q.instances, held.instances)) compared (counter, stored, expected)
WHERE stored <> expected
