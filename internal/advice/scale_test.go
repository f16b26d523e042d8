package advice_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/internal/servertest"
)

// largeFleet copies a sled 10,000 times over 3 zones, and puts 10 instances of 7 sizes on each.
// Three in ten are in strict groups that have a member in each zone. Every sled has changed since.
const largeFleet = `
	SET LOCAL statement_timeout = 0;
	SET LOCAL session_replication_role = replica;
	INSERT INTO sleds (key, id, name, zone, rack, host_class, labels, selectors, cpu_overcommit, agent_url, agent_secret, agent_certificate, version)
	SELECT n, gen_random_uuid(), 's' || n, 'z' || n % 3, 'r' || n / 96, '', '{}', '{}', 1, '', '', '', 2 FROM generate_series(0, 9999) n;
	CREATE TEMPORARY TABLE made ON COMMIT DROP AS
	SELECT n, lpad(n::text, 32, '0')::uuid AS id, lpad((n / 3)::text, 32, '0')::uuid AS group_id, n % 10000 AS key, 1 + n % 7 AS size
	FROM generate_series(0, 99999) n;
	INSERT INTO instances (id, project, name, description, spec, auto_restart)
	SELECT id, 'default', 'i' || n, '', jsonb_build_object('ncpus', size, 'memory', size::bigint << 30, 'cpu_arch', 'x86_64'), true FROM made;
	INSERT INTO vmms (instance_id, id, ram, wishes, threads, accelerators, sled_key, incoming, whole, state)
	SELECT id, id, size::bigint << 30, 0, size, 0, key, false, false, 'running' FROM made;
	INSERT INTO sled_capacity (sled_key, profile_id, family_id, hardware_threads, threads, free_threads, ram, free_ram,
	                           free_accelerators, managed, policy, domains, device_kinds, device_sizes, device_free)
	SELECT key, profile_id, family_id, threads, threads, threads - used, ram, ram - (used << 30),
	       0, false, policy, ARRAY[path, zone || '/' || rack || '/', zone || '/'], '{}', '{}', '{}'
	FROM (SELECT key, sum(size) AS used FROM made GROUP BY key) held JOIN sleds USING (key), sled_capacity;
	INSERT INTO groups (id, project, kind, name, description, policy, failure_domain, max_per_domain)
	SELECT group_id, 'default', 'anti_affinity', 'g' || n, '', 'fail', 'zone', 1 FROM made
	WHERE n < 30000 AND n % 3 = 0 AND key < 9998;
	INSERT INTO group_members SELECT group_id, made.id FROM made JOIN groups ON groups.id = group_id;
	ANALYZE`

func BenchmarkQuestions(b *testing.B) {
	env := servertest.New(b)
	env.AddSled("original", 64)
	_, err := env.DB.ExecContext(b.Context(), largeFleet)
	require.NoError(b, err)
	setPolicy(env.Client, "original", "cordoned")
	env.Post("/v1/instance-types", `{"name": "small", "ncpus": 2, "memory": "4 GiB"}`).Want(http.StatusCreated)

	for _, q := range []struct{ name, path string }{
		{"fleet-map", "/v1/fleet-map"},
		{"capacity", "/v1/capacity?instance_type=small"},
		{"placement", "/v1/instances/i7/placement"},
		{"violations", "/v1/violations"},
		{"sleds", "/v1/risks?limit=1000"},
		{"racks", "/v1/risks?failure_domain=rack"},
		{"zones", "/v1/risks?failure_domain=zone"},
	} {
		b.Run(q.name, func(b *testing.B) {
			for b.Loop() {
				env.For(b).Get(q.path).Want(http.StatusOK)
			}
		})
	}
	b.Run("room-plan", func(b *testing.B) {
		for b.Loop() {
			require.Contains(b, string(env.For(b).Post("/v1/room-plans", `{"ncpus": 48, "memory": "48 GiB"}`).Body), "planned")
		}
	})
}
