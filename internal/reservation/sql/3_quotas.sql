-- A project's quota counts each instance's own VMM, and not the target of a move.

-- Locks the quotas of those projects that have one, and returns them.
CREATE FUNCTION lock_quotas(projects text[]) RETURNS text[] LANGUAGE plpgsql AS $$
BEGIN
    RETURN ARRAY(SELECT project FROM project_quotas WHERE project = ANY (projects) ORDER BY project FOR NO KEY UPDATE);
END $$;

-- Adds so many like VMMs to a locked quota's usage, or takes them off if that is negative.
CREATE FUNCTION charge(charged text, vmm_threads integer, vmm_ram bigint, vmm_accelerators integer, vmms integer)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE project_quotas
    SET threads = threads + vmms * vmm_threads, ram = ram + vmms * vmm_ram,
        accelerators = accelerators + vmms * vmm_accelerators, instances = instances + vmms
    WHERE project = charged;
END $$;

-- The threads, RAM, accelerators and instances that a project has left. Null is no limit.
CREATE FUNCTION allowance(charged text) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT ARRAY[max_threads - threads, max_ram - ram,
                         -- A limit on accelerators that has been passed does not hold back an instance with none.
                         CASE WHEN accelerators > max_accelerators THEN 0 ELSE max_accelerators - accelerators END,
                         max_instances - instances]
            FROM project_quotas WHERE project = charged);
END $$;

-- The same for a node that gives up one whole sled for another, which may be larger.
CREATE FUNCTION allowance_to_move(charged text, node uuid) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(SELECT held + CASE WHEN spare < 0 THEN 0 ELSE spare END
                 FROM vmms, unnest(allowance(charged), ARRAY[threads, ram, accelerators, 1]) AS amounts (spare, held)
                 WHERE instance_id = node);
END $$;

CREATE FUNCTION over_quota(need need) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT (need.threads > need.allowed[1] OR need.ram > need.allowed[2]
            OR need.accelerators > need.allowed[3] OR 1 > need.allowed[4]) IS TRUE
$$;
