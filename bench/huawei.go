package main

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/sledsched/sledsched/bench/internal/load"
	"github.com/sledsched/sledsched/bench/internal/trace"
)

const huaweiDir = "huawei-topology"

// huawei sends the requests from all clients at once, so that the members of a group race each other.
func (l *lab) huawei(ctx context.Context) ([]row, error) {
	dir := filepath.Join(l.traces, huaweiDir)
	hosts, err := trace.ReadHosts(filepath.Join(dir, "PM_res.csv"), filepath.Join(dir, "topology_provider.csv"))
	if err != nil {
		return nil, err
	}
	requests, err := trace.ReadRequests(filepath.Join(dir, "VM_data_C1.csv"))
	if err != nil {
		return nil, err
	}
	requests = limited(l.options, requests)
	sleds := make([]sledBody, len(hosts))
	for i, host := range hosts {
		sleds[i] = sledBody{Rack: host.Rack, Threads: host.Threads, Memory: gib(host.MemoryGiB)}
	}

	return withSite(ctx, l, blank, func(s *site) ([]row, error) {
		if err := s.register(ctx, sleds); err != nil {
			return nil, err
		}
		placement, rate, err := s.placeRequests(ctx, requests)
		if err != nil {
			return nil, err
		}
		refused := map[trace.Rule]int{}
		for i, request := range requests {
			if _, placed := placement[i]; !placed {
				refused[request.Group.Rule]++
			}
		}
		broken := trace.BrokenRules(hosts, requests, placement)
		if len(broken) > 0 {
			err = fmt.Errorf("rules are broken:\n%s", strings.Join(broken, "\n"))
		}
		return []row{{
			measure: "Huawei: broken rules, checked against the trace", result: commas(len(broken)), target: "0", met: len(broken) == 0,
			detail: fmt.Sprintf("%s of %s placed at %s requests/s; refused: %d with affinity, %d with anti-affinity, %d others",
				commas(len(placement)), commas(len(requests)), figure(rate),
				refused[trace.Affinity], refused[trace.AntiAffinity], refused[trace.NoRule]+refused[trace.FaultDomain]),
		}}, err
	})
}

// placeRequests maps the index of each request that was placed to the index of its host.
func (s *site) placeRequests(ctx context.Context, requests []trace.Request) (placement map[int]int, rate float64, err error) {
	instances, err := s.createGroups(ctx, requests)
	if err != nil {
		return nil, 0, err
	}
	var mu sync.Mutex
	answered := map[string]string{}
	result, err := s.Run(ctx, load.Plan{Clients: s.lab.clients, Limit: len(instances)}, func(conn *load.Conn, _, n int) error {
		sled, err := launch(conn, n, instances[n])
		if sled != "" {
			mu.Lock()
			defer mu.Unlock()
			answered[instanceName(n)] = sled
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	listed, err := s.listPlacements(ctx)
	if err != nil {
		return nil, 0, err
	}
	if !maps.Equal(answered, listed) {
		return nil, 0, fmt.Errorf("the list of %d instances disagrees with the replies to the %d starts", len(listed), len(answered))
	}
	placement = map[int]int{}
	for instance, sled := range listed {
		var request, host int
		if _, err := fmt.Sscanf(instance+" "+sled, "vm-%d sled-%d", &request, &host); err != nil {
			return nil, 0, fmt.Errorf("%s is on %s: %w", instance, sled, err)
		}
		placement[request] = host
	}
	return placement, result.Rate(), nil
}

// createGroups creates the strict groups that the requests name, and returns the requests as instances.
func (s *site) createGroups(ctx context.Context, requests []trace.Request) ([]instanceBody, error) {
	instances := make([]instanceBody, len(requests))
	created := map[trace.Group]bool{}
	for i, request := range requests {
		instances[i] = instanceBody{Threads: request.Threads, Memory: gib(request.MemoryGiB)}
		name := fmt.Sprint("group-", request.Group.Number)
		var path, domain string
		switch request.Group.Rule {
		case trace.Affinity:
			path, domain, instances[i].AffinityGroups = "/v1/affinity-groups", "rack", []string{name}
		case trace.AntiAffinity:
			path, domain, instances[i].AntiAffinityGroups = "/v1/anti-affinity-groups", "sled", []string{name}
		default:
			continue
		}
		if !created[request.Group] {
			created[request.Group] = true
			body := fmt.Appendf(nil, `{"name":%q,"policy":"fail","failure_domain":%q}`, name, domain)
			if _, err := s.Do(ctx, http.MethodPost, path, body, http.StatusCreated); err != nil {
				return nil, err
			}
		}
	}
	return instances, nil
}

// listPlacements maps the name of every instance to the name of its sled.
func (s *site) listPlacements(ctx context.Context) (map[string]string, error) {
	placements := map[string]string{}
	for query := (url.Values{"limit": {"1000"}}); ; {
		reply, err := s.Do(ctx, http.MethodGet, "/v1/instances?"+query.Encode(), nil, http.StatusOK)
		if err != nil {
			return nil, err
		}
		var page struct {
			Items []struct {
				Name string `json:"name"`
				Sled string `json:"sled"`
			} `json:"items"`
			Next string `json:"next_page"`
		}
		if err := json.Unmarshal(reply.Body, &page); err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			placements[item.Name] = item.Sled
		}
		if page.Next == "" {
			return placements, nil
		}
		query.Set("page_token", page.Next)
	}
}
