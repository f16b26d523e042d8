-- A project's quota counts each instance's own VMM, and not the target of a move.

-- Locks the quotas of those projects that have one, and returns them.
CREATE FUNCTION lock_quotas(projects text[]) RETURNS text[] LANGUAGE plpgsql AS $$
BEGIN
    RETURN ARRAY(SELECT project FROM project_quotas WHERE project = ANY (projects) ORDER BY project FOR NO KEY UPDATE);
END $$;

-- Adds one VMM to a locked quota's usage (direction +1), or takes it off (-1).
CREATE FUNCTION charge(charged text, vmm_threads integer, vmm_ram bigint, vmm_accelerators integer, direction integer)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE project_quotas
    SET threads = threads + direction * vmm_threads, ram = ram + direction * vmm_ram,
        accelerators = accelerators + direction * vmm_accelerators, instances = instances + direction
    WHERE project = charged;
END $$;
