package main

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/sledsched/sledsched/chaos/internal/judge"
	"github.com/sledsched/sledsched/internal/api/wire"
)

// The fleet has two pools. The tight one is too small for what the clients want, and is drained now and then.
// The roomy one could take every instance that asks for it, so it has no excuse for a refusal.
const (
	tightSleds, roomySleds     = 6, 2
	tightThreads, roomyThreads = 48, 16384
	gibPerThread               = 2
	acceleratorsPerSled        = 2
	nicMbps                    = 100_000

	defaultProject, limitedProject = "default", "limited"
	quotaThreads                   = 12
)

var (
	projects = []string{defaultProject, limitedProject}
	clusters = []string{"alpha", "beta"}
	groups   = map[string]judge.Group{
		"apart":       {MaxPerDomain: 1},
		"racks-apart": {MaxPerDomain: 2, ByRack: true},
		"together":    {},
		"same-rack":   {ByRack: true},
	}
)

// shape is a kind of instance. Its name begins the names of its instances.
type shape struct {
	name string
	judge.Instance
	ncpus, gib int
	// devices is more of the JSON body.
	devices string
}

var (
	sharedShape = shape{name: "shared", ncpus: 1, gib: 1, Instance: judge.Instance{Project: defaultProject, Undrained: true, Shared: true}}
	roomyShape  = shape{name: "roomy", ncpus: 1, gib: 1, Instance: judge.Instance{Project: defaultProject, Undrained: true}}
	shapes      = []shape{
		roomyShape, roomyShape, roomyShape,
		{name: "wide", ncpus: 12, gib: 4, Instance: inGroup("")},
		{name: "deep", ncpus: 2, gib: 24, Instance: inGroup("")},
		{name: "gpu", ncpus: 2, gib: 2, Instance: inGroup(""), devices: `, "accelerators": [{"count": 1}]`},
		{name: "slice", ncpus: 1, gib: 2, Instance: inGroup(""), devices: `, "accelerators": [{"share": 0.4}], "nics": [{"type": "ethernet", "mbps": 30000}]`},
		{name: "apart", ncpus: 2, gib: 2, Instance: inGroup("apart")},
		{name: "racks-apart", ncpus: 2, gib: 2, Instance: inGroup("racks-apart")},
		{name: "together", ncpus: 1, gib: 1, Instance: inGroup("together")},
		{name: "same-rack", ncpus: 1, gib: 1, Instance: inGroup("same-rack")},
		{name: "limited", ncpus: 2, gib: 2, Instance: judge.Instance{Project: limitedProject}},
	}
)

func inGroup(group string) judge.Instance {
	return judge.Instance{Project: defaultProject, Group: group}
}

// body creates and starts an instance of this shape.
func (s shape) body(name string) string {
	pool, membership := "tight", ""
	if s.Undrained {
		pool = "roomy"
	}
	if s.Group != "" {
		membership = fmt.Sprintf(`, "%s_groups": [%q]`, groupKind(groups[s.Group], "_"), s.Group)
	}
	return fmt.Sprintf(`{"name": %q, "ncpus": %d, "memory": "%d GiB", "sled_labels": {"pool": %q}, "start": true%s%s}`,
		name, s.ncpus, s.gib, pool, s.devices, membership)
}

func groupKind(group judge.Group, hyphen string) string {
	if group.MaxPerDomain > 0 {
		return "anti" + hyphen + "affinity"
	}
	return "affinity"
}

func tightSled(i int) string { return "tight-" + strconv.Itoa(i) }

func device(class string, index int) string { return class + " " + strconv.Itoa(index) }

// describeSled returns a sled both as the judges and as its agent are told of it.
func describeSled(i int) (name string, sled judge.Sled, flags []string) {
	name, pool, threads := tightSled(i), "tight", tightThreads
	if i >= tightSleds {
		name, pool, threads = "roomy-"+strconv.Itoa(i-tightSleds), "roomy", roomyThreads
	}
	sled = judge.Sled{
		Rack:     "rack-" + strconv.Itoa(i/2),
		Capacity: judge.Amounts{judge.Threads: int64(threads), judge.Memory: int64(threads) * gibPerThread << 30},
	}
	flags = []string{
		"--rack", sled.Rack, "--label", "pool=" + pool, "--host-class", pool,
		"--threads", strconv.Itoa(threads), "--reservoir-ram", strconv.FormatInt(sled.Capacity[judge.Memory], 10),
	}
	if i < tightSleds {
		for index := range acceleratorsPerSled {
			sled.Capacity[device("accelerator", index)] = 1000
		}
		sled.Capacity[device("nic", 0)] = nicMbps
		flags = append(flags,
			"--accelerator", fmt.Sprintf("model=H100,vendor_name=NVIDIA,arch=hopper,memory=80GiB,count=%d", acceleratorsPerSled),
			"--nic", fmt.Sprintf("type=ethernet,mbps=%d", nicMbps))
	}
	return name, sled, flags
}

func newWorld() judge.World {
	world := judge.World{
		Sleds: map[string]judge.Sled{}, Groups: groups, Quotas: map[string]int64{limitedProject: quotaThreads}, Instances: map[string]judge.Instance{},
	}
	for i := range tightSleds + roomySleds {
		name, sled, _ := describeSled(i)
		world.Sleds[name] = sled
	}
	return world
}

// populate starts the agents, and creates all that the clients take for granted.
func (c *campaign) populate(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, setUpTimeout)
	defer cancel()
	post := func(path, body string) request { return request{method: http.MethodPost, path: path, body: body} }
	if err := c.admin.must(ctx, post("/v1/host-classes", `{"name": "tight"}`), post("/v1/host-classes", `{"name": "roomy"}`)); err != nil {
		return err
	}
	for i := range tightSleds + roomySleds {
		name, _, flags := describeSled(i)
		if err := c.lab.AddAgent(ctx, name, flags, c.recorder.callsTo(name), c.recorder.uplinkOf(name)); err != nil {
			return err
		}
	}
	for registered := 0; registered < len(c.lab.Agents); sleep(ctx, restPoll) {
		sleds, err := list[wire.Sled](ctx, c.admin, "/v1/sleds?health=healthy")
		registered = len(sleds)
		if err != nil {
			return fmt.Errorf("wait for the agents to register: %w", err)
		}
	}

	requests := []request{
		post("/v1/projects", fmt.Sprintf(`{"name": %q, "quota": {"threads": %d}}`, limitedProject, quotaThreads)),
		post("/v1/instance-types", `{"name": "worker", "ncpus": 2, "memory": "2 GiB"}`),
		post("/v1/cluster-templates", `{"name": "mixed", "node_sets": {
			"workers": {"instance_type": "worker", "size": 1, "spread": "rack"}, "metal": {"host_class": "tight", "size": 0}}}`),
	}
	for name, group := range groups {
		domain, limit := "sled", ""
		if group.ByRack {
			domain = "rack"
		}
		if group.MaxPerDomain > 0 {
			limit = fmt.Sprintf(`, "max_per_domain": %d`, group.MaxPerDomain)
		}
		requests = append(requests, post("/v1/"+groupKind(group, "-")+"-groups",
			fmt.Sprintf(`{"name": %q, "policy": "fail", "failure_domain": %q%s}`, name, domain, limit)))
	}
	for _, name := range clusters {
		requests = append(requests, post("/v1/clusters", fmt.Sprintf(`{"name": %q, "spec": {"template": "mixed"}}`, name)))
	}
	return c.admin.must(ctx, requests...)
}
