package trace

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Host is a host in the Huawei trace, from github.com/mdl1104/Dataset-for-topology-aware-VM-placement.
type Host struct {
	Threads, MemoryGiB int
	Rack               string
}

// Rule is what a request in the Huawei trace asks of its group.
type Rule string

// The publisher does not say what the rules mean. Some affinity groups outgrow any host, so we read affinity as one
// rack, and anti-affinity as different hosts. FaultDomain is not enforced.
const (
	NoRule       Rule = ""
	Affinity     Rule = "affinity"
	AntiAffinity Rule = "anti-affinity"
	FaultDomain  Rule = "fault_domain"
)

// Group identifies a group. Each rule numbers its own.
type Group struct {
	Rule   Rule
	Number int
}

// Request is a virtual machine in the Huawei trace.
type Request struct {
	Threads, MemoryGiB int
	Group              Group
}

// ReadHosts adds up each host's two NUMA nodes, and gives it the rack in the same row of the topology.
func ReadHosts(resourcesPath, topologyPath string) ([]Host, error) {
	hosts, err := readTable(resourcesPath, []string{"cpu1", "ram1", "cpu2", "ram2"}, func(r *row) Host {
		host := Host{Threads: r.amount("cpu1") + r.amount("cpu2"), MemoryGiB: r.amount("ram1") + r.amount("ram2")}
		r.require(host.Threads > 0, "cpu2", "above 0 when cpu1 is 0")
		r.require(host.MemoryGiB > 0, "ram2", "above 0 when ram1 is 0")
		return host
	})
	if err != nil {
		return nil, err
	}
	racks, err := readTable(topologyPath, []string{"rack_id"}, func(r *row) string { return fmt.Sprint("r", r.amount("rack_id")) })
	if err != nil {
		return nil, err
	}
	if len(racks) < len(hosts) {
		return nil, fmt.Errorf("%s gives racks to %d hosts, but %s has %d", topologyPath, len(racks), resourcesPath, len(hosts))
	}
	for i := range hosts {
		hosts[i].Rack = racks[i]
	}
	return hosts, nil
}

// ReadRequests reads a list of virtual machines.
func ReadRequests(path string) ([]Request, error) {
	return readTable(path, []string{"flavor_vcpus", "flavor_ram", "strategy", "group"}, func(r *row) Request {
		request := Request{Threads: r.whole("flavor_vcpus", 1, maxAmount), MemoryGiB: r.whole("flavor_ram", 1, maxAmount)}
		switch rule := Rule(strings.ToLower(r.text("strategy"))); rule {
		case NoRule:
		case Affinity, AntiAffinity, FaultDomain:
			request.Group = Group{Rule: rule, Number: r.amount("group")}
		default:
			r.require(false, "strategy", "affinity, anti-affinity, fault_domain or empty")
		}
		return request
	})
}

// BrokenRules judges a placement by the trace alone, and describes each overfull host and broken group. The
// placement maps the index of a request to the index of its host.
func BrokenRules(hosts []Host, requests []Request, placement map[int]int) (broken []string) {
	type seat struct {
		group Group
		host  int
	}
	free, taken, homes := slices.Clone(hosts), map[seat]bool{}, map[Group]string{}
	for _, i := range slices.Sorted(maps.Keys(placement)) {
		request, host := requests[i], placement[i]
		free[host].Threads -= request.Threads
		free[host].MemoryGiB -= request.MemoryGiB

		switch group, rack := request.Group, hosts[host].Rack; {
		case group.Rule == AntiAffinity && taken[seat{group, host}]:
			broken = append(broken, fmt.Sprintf("anti-affinity group %d has two members on host %d", group.Number, host))
		case group.Rule == Affinity && homes[group] != "" && homes[group] != rack:
			broken = append(broken, fmt.Sprintf("affinity group %d is in racks %s and %s", group.Number, homes[group], rack))
		default:
			taken[seat{group, host}], homes[group] = true, rack
		}
	}
	for i, host := range free {
		if host.Threads < 0 || host.MemoryGiB < 0 {
			broken = append(broken, fmt.Sprintf("host %d is left with %d threads and %d GiB", i, host.Threads, host.MemoryGiB))
		}
	}
	return broken
}
