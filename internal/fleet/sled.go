// Package fleet keeps the sleds: where they are, what they are made of, what
// they have free, and whether their agents are heard from.
package fleet

import (
	"cmp"
	"context"
	"maps"

	"github.com/lib/pq"

	"github.com/sledsched/sledsched/internal/agent"
	"github.com/sledsched/sledsched/internal/postgres"
	"github.com/sledsched/sledsched/internal/problem"
	"github.com/sledsched/sledsched/internal/resource"
)

// Policy is the operator's word on whether a sled takes instances.
type Policy string

// The policies.
const (
	InService Policy = "in_service"
	Cordoned  Policy = "cordoned"
	Expunged  Policy = "expunged"
)

// Health says whether a sled's agent is heard from.
type Health string

// The states of health.
const (
	Healthy     Health = "healthy"
	Unreachable Health = "unreachable"
	Unmanaged   Health = "unmanaged"
)

const (
	defaultDomain  = "default"
	maxAgentSecret = 512
)

// Settings is what can be said about a sled. Empty values take their defaults.
type Settings struct {
	Zone, Rack, HostClass string
	Labels                resource.Labels
	CPUOvercommit         float64
	Hardware              Hardware
	// Agent has no URL on an unmanaged sled.
	Agent  agent.Endpoint
	Policy Policy
}

// Sled is a physical host.
type Sled struct {
	resource.Meta
	Settings
	Capacity    Capacity
	FreeDevices []DeviceShare
}

// HostClassSelector is the key under which Selectors holds the host class. No label can have it.
const HostClassSelector = "=host_class"

// Selectors joins labels and a host class into the one set that placement matches.
func Selectors(labels resource.Labels, hostClass string) resource.Labels {
	if hostClass == "" {
		return labels
	}
	selectors := resource.Labels{HostClassSelector: hostClass}
	maps.Copy(selectors, labels)
	return selectors
}

// Health derives the state of health.
func (c Capacity) Health() Health {
	switch {
	case !c.Managed:
		return Unmanaged
	case c.Unreachable:
		return Unreachable
	}
	return Healthy
}

func (s Settings) normalized() Settings {
	s.Zone, s.Rack = cmp.Or(s.Zone, defaultDomain), cmp.Or(s.Rack, defaultDomain)
	s.Policy = cmp.Or(s.Policy, InService)
	s.Hardware = s.Hardware.normalized()
	if s.Agent.URL == "" {
		s.Agent = agent.Endpoint{}
	}
	return s
}

func (s Settings) check() error {
	if s.Policy != InService && s.Policy != Cordoned && s.Policy != Expunged {
		return problem.Invalid("policy", "must be in_service, cordoned or expunged")
	}
	if s.Agent.URL != "" {
		if err := agent.CheckURL(s.Agent.URL); err != nil {
			return problem.Invalid("agent_url", "%v", err)
		}
	}
	if s.Agent.Certificate != "" {
		if err := agent.CheckCertificate(s.Agent.Certificate); err != nil {
			return problem.Invalid("agent_certificate", "%v", err)
		}
	}
	if len(s.Agent.Secret) > maxAgentSecret || !isPrintableASCII(s.Agent.Secret) {
		return problem.Invalid("agent_secret", "must be at most %d printable ASCII characters, with no spaces", maxAgentSecret)
	}
	return resource.First(
		s.Hardware.check(),
		resource.CheckName("zone", s.Zone, resource.MaxName),
		resource.CheckName("rack", s.Rack, resource.MaxName),
		resource.CheckName("host_class", cmp.Or(s.HostClass, "none"), resource.MaxName),
		s.Labels.Check("labels"),
		resource.CheckRange("cpu_overcommit", s.CPUOvercommit, 0.01, 100),
	)
}

func isPrintableASCII(text string) bool {
	for _, r := range text {
		if r <= ' ' || r > '~' {
			return false
		}
	}
	return true
}

const selectSleds = `
	SELECT s.id, s.name, s.version, s.created_at, s.updated_at, s.zone, s.rack, s.host_class, s.labels,
	       s.cpu_overcommit, s.agent_url, s.agent_secret, s.agent_certificate, p.hardware, ` + CapacityColumns + `,
	       (SELECT jsonb_object_agg(id, description) FROM device_kinds
	        WHERE id IN (SELECT abs(unnest(c.device_kinds)))) AS kinds
	FROM sleds s JOIN sled_capacity c ON c.sled_key = s.key JOIN hardware_profiles p ON p.id = c.profile_id`

type sledRow struct {
	resource.Meta
	Capacity
	agentRow
	Zone          string                              `db:"zone"`
	Rack          string                              `db:"rack"`
	HostClass     string                              `db:"host_class"`
	Labels        postgres.JSON[resource.Labels]      `db:"labels"`
	CPUOvercommit float64                             `db:"cpu_overcommit"`
	Hardware      postgres.JSON[Hardware]             `db:"hardware"`
	Kinds         postgres.JSON[map[int32]DeviceKind] `db:"kinds"`
}

type agentRow struct {
	URL         string `db:"agent_url"`
	Secret      string `db:"agent_secret"`
	Certificate string `db:"agent_certificate"`
}

func (r sledRow) sled() Sled {
	return Sled{
		Meta: r.Meta,
		Settings: Settings{
			Zone: r.Zone, Rack: r.Rack, HostClass: r.HostClass, Labels: r.Labels.V, CPUOvercommit: r.CPUOvercommit,
			Hardware: r.Hardware.V, Agent: agent.Endpoint(r.agentRow), Policy: r.Policy,
		},
		Capacity:    r.Capacity,
		FreeDevices: r.FreeDevices(r.Kinds.V),
	}
}

// Get returns a sled, or NotFound.
func Get(ctx context.Context, q postgres.Querier, ref resource.Ref) (Sled, error) {
	var row sledRow
	err := q.GetContext(ctx, &row, selectSleds+` WHERE s.`+ref.Column()+` = $1`, ref)
	return row.sled(), postgres.OrMissing(err, ref.NotFound("sled"))
}

// Agents says how to call the agents of those sleds that have one, by key.
func Agents(ctx context.Context, q postgres.Querier, keys ...int) (map[int]agent.Endpoint, error) {
	among, arg := postgres.OneOf(keys)
	rows, err := postgres.Select[struct {
		agentRow
		Key int `db:"key"`
	}](ctx, q, `SELECT key, agent_url, agent_secret, agent_certificate FROM sleds WHERE key `+among+` AND agent_url <> ''`, arg)
	endpoints := make(map[int]agent.Endpoint, len(rows))
	for _, row := range rows {
		endpoints[row.Key] = agent.Endpoint(row.agentRow)
	}
	return endpoints, err
}

// OutOfService returns those of the sleds that are cordoned or unreachable.
func OutOfService(ctx context.Context, q postgres.Querier, keys []int) ([]int, error) {
	return postgres.Select[int](ctx, q, `SELECT sled_key FROM sled_capacity WHERE sled_key = ANY ($1) AND (policy <> 'in_service' OR unreachable)`, pq.Array(keys))
}

// Filter selects sleds. Empty fields select all.
type Filter struct {
	Zone, Rack, HostClass string
	Policy                Policy
	Health                Health
	Labels                resource.Labels
}

const healthOfRow = `CASE WHEN NOT c.managed THEN 'unmanaged' WHEN c.unreachable THEN 'unreachable' ELSE 'healthy' END`

// List returns sleds by name.
func List(ctx context.Context, q postgres.Querier, filter Filter, page resource.Page) ([]Sled, error) {
	var where postgres.Filter
	where.AddIfSet("s.zone = ?", filter.Zone)
	where.AddIfSet("s.rack = ?", filter.Rack)
	where.AddIfSet("s.host_class = ?", filter.HostClass)
	where.AddIfSet("c.policy = ?", string(filter.Policy))
	where.AddIfSet(healthOfRow+" = ?", string(filter.Health))
	if len(filter.Labels) > 0 {
		where.Add("s.selectors @> ?", postgres.AsJSON(filter.Labels))
	}
	where.AddIfSet("s.name > ?", page.After)

	return postgres.SelectAs(ctx, q, sledRow.sled, selectSleds+where.Page("s.name", page.Limit), where.Args...)
}

// Totals sums the sleds that have one policy and one state of health.
type Totals struct {
	Policy       Policy `db:"policy"`
	Health       Health `db:"health"`
	Sleds        int    `db:"sleds"`
	OverCapacity int    `db:"over_capacity"`
	Threads      int64  `db:"threads"`
	FreeThreads  int64  `db:"free_threads"`
	// RAM is in bytes, summed as floats because a fleet's total can overflow.
	RAM     float64 `db:"ram"`
	FreeRAM float64 `db:"free_ram"`
	// The most that any one sled has free.
	MostFreeThreads int   `db:"most_free_threads"`
	MostFreeRAM     int64 `db:"most_free_ram"`
}

// Sum totals the fleet, in one pass over it.
func Sum(ctx context.Context, q postgres.Querier) ([]Totals, error) {
	return postgres.Select[Totals](ctx, q, `
		SELECT policy, `+healthOfRow+` AS health, count(*) AS sleds, count(*) FILTER (WHERE overdrawn) AS over_capacity,
		       sum(threads) AS threads, sum(free_threads) AS free_threads,
		       sum(ram::float8) AS ram, sum(free_ram::float8) AS free_ram,
		       max(free_threads) AS most_free_threads, max(free_ram) AS most_free_ram
		FROM sled_capacity c GROUP BY 1, 2`)
}

// DeviceTotals sums the devices of one kind, in thousandths of an accelerator or in Mbit/s.
type DeviceTotals struct {
	Kind DeviceKind `json:"kind"`
	Size int64      `json:"size"`
	Free int64      `json:"free"`
}

// SumDevices totals the devices of the sleds that are not expunged, largest first.
func SumDevices(ctx context.Context, q postgres.Querier) ([]DeviceTotals, error) {
	var totals postgres.JSON[[]DeviceTotals]
	err := q.GetContext(ctx, &totals, `
		SELECT jsonb_agg(jsonb_build_object('kind', description, 'size', size, 'free', free) ORDER BY size DESC, id)
		FROM (SELECT d.kind AS id, sum(d.size * sleds)::bigint AS size, sum(d.free * sleds)::bigint AS free
		      FROM (SELECT device_kinds, device_sizes, device_free, count(*) AS sleds FROM sled_capacity
		            WHERE policy <> 'expunged' AND device_kinds <> '{}' GROUP BY 1, 2, 3) alike,
		           unnest(alike.device_kinds, alike.device_sizes, alike.device_free) AS d (kind, size, free)
		      GROUP BY d.kind) sums
		JOIN device_kinds USING (id)`)
	return totals.V, err
}
