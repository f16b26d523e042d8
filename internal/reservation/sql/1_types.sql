-- The values that the other files pass around. Go sends a request as JSON with these field names.

-- So many separate devices, each of one of these kinds and with this amount free.
CREATE TYPE device_ask AS (
    kinds  integer[],
    amount integer,
    count  integer,
    wish   bigint -- 0 if required, else the bit that stands for it in a sum of wishes
);

-- Asks that compete for one class of device: all the accelerators, or all the NICs.
CREATE TYPE device_demand AS (
    asks      device_ask[],
    wish_sets bigint[], -- each choice among the optional asks, best first, ending with 0
    charges   bigint[]  -- for accelerators, the thousandths that each choice takes in all
);

-- What a sled must offer. Go works out which hardware matches, and never what is free.
CREATE TYPE need AS (
    threads        integer,
    ram            bigint,
    devices        device_demand[],
    whole          boolean,   -- an empty sled, and all that it has
    selectors      jsonb,
    only_sleds     text[],    -- null allows any
    only_keys      integer[], -- the same, looked up by the statement
    avoid          integer[],
    managed        boolean,   -- null allows either
    spread         boolean,
    allowed        bigint[],  -- what is left of a quota, looked up by the statement
    accelerators   integer,   -- the thousandths required; if any, they lead the packing order
    largest_share  integer,   -- the most of those that must come from one device

    newest_profile integer,   -- the rest describes the profiles up to this one
    families       integer[], -- those that match, least scarce first
    scarcity       integer[], -- for each of them, what the instance would leave unused
    -- Null if every profile of those families matches, with no wishes met. Otherwise the wishes met by each
    -- match, keyed by "profile", or by "profile/sled" where the requirement is about the sled's name.
    matches        jsonb,

    best_wishes    bigint,    -- the most that any empty sled could meet
    best_families  integer[], -- the families that might meet them, least scarce first

    -- Sleds in the order that the packer would take them, and for each the slot to share, or 0. Only advice.
    hinted_sleds   integer[],
    hinted_slots   integer[]
);

-- So many members of a group in one domain. Each group also has a row with no domain.
CREATE TYPE peers AS (
    group_id       uuid,
    kind           text,
    policy         text,
    level          integer,
    max_per_domain integer,
    domain         text,
    count          bigint
);

-- What an instance's groups demand, given where its peers are. Domains are paths such as 'z1/r1/'.
CREATE TYPE rules AS (
    required   text[],  -- a sled must be in all of these
    banned     jsonb,   -- and in none of these keys
    scores     jsonb,   -- soft peers by domain: affinity counts up, anti-affinity down
    home       text,    -- a required sled or rack
    favoured   text[],  -- the sleds and racks with a positive score
    elsewhere  integer, -- the highest score possible outside those
    occupied   integer, -- how many domains hold peers
    one_a_sled boolean, -- all that the groups ask is a sled for each member; null with no groups
    peers      peers[]  -- otherwise, what the rest was worked out from
);

CREATE TYPE device_fit AS (wishes bigint, slots integer[], amounts integer[]);

-- A sled that could take the instance. In both arrays, greater is better.
CREATE TYPE candidate AS (
    sled_key integer,
    standing bigint[], -- soft score, wishes, scarcity: contention never lowers it
    packing  bigint[],
    fit      device_fit
);

-- One instance that is to be placed.
CREATE TYPE member AS (
    instance_id     uuid,
    name            text,
    vmm_id          uuid,
    saga_id         uuid,
    actor           text,
    -- To create it:
    description     text,
    auto_restart    boolean,
    -- If it exists, what Go saw when it prepared the need:
    version         bigint,
    current_vmm     uuid,
    -- To record a start's saga, unless Go records one for the whole statement, and the caller's idempotency key:
    saga_params     jsonb,
    saga_lease      double precision,
    key_id          uuid,
    key_fingerprint uuid
);

-- Instances that are alike in everything that bears on placement. They share the search for a sled.
CREATE TYPE request AS (
    purpose              text, -- create, start, restart, move or replace
    project              text,
    need                 need,
    moving_with          uuid[], -- the instances that move in the same transaction
    affinity_groups      text[],
    anti_affinity_groups text[],
    -- To create them:
    spec                 jsonb,
    cluster_id           uuid,

    members              member[]
);

-- What came of some members of a request. If they were reserved, each has this much of this sled.
CREATE TYPE outcome AS (
    result       text,
    purpose      text,
    project      text,
    members      member[],
    group_ids    uuid[],
    sled_key     integer,
    path         text,
    managed      boolean, -- an agent is to run them
    whole        boolean,
    wishes       bigint,
    threads      integer,
    ram          bigint,
    accelerators integer,
    devices      jsonb
);
