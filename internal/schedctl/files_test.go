package schedctl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/client"
)

func TestFiles(t *testing.T) {
	t.Parallel()
	s, env := newShell(t)
	run := func(name string, test func(shell)) {
		t.Run(name, func(t *testing.T) {
			s := s
			s.T = t
			test(s)
		})
	}

	run("a mistake anywhere in a manifest changes nothing", func(s shell) {
		const good = "sleds: [{name: ok, hardware_threads: 1, reservoir_ram: 1GiB}]\nprojects: [{name: ok}]\n---\n"
		for bad, want := range map[string]string{
			"instance_types: [{name: t, ncpus: 1}]":                              "line 4: instance type t: memory: is required",
			"instance_types: [{name: t, cpus: 1}]":                               "did you mean ncpus?",
			"affinity_groups: [{name: g, policy: fail, project: no}]":            "project no is neither",
			"anti_affinity_groups: [{name: g, policy: fail, max_per_domain: 0}]": "at least 1",
			"host_classes: [{name: c}, {name: c}]":                               "is also at",
			"cluster_templates: [{name: t, node_sets: {a: {host_class: c}}}]":    "needs a size",
			"sleds: [{name: bad, reservoir_ram: 1GiB}]":                          "line 4: sled bad: hardware_threads",
			"sleds: [{name: s, policy: cordoned}]":                               "line 4: policy: is reported by the scheduler",
			"sled: []":                                                           "did you mean sleds?",
		} {
			s.with(good+bad).exits(2, "apply -f -", want)
		}
		assert.Zero(s, env.Count("SELECT count(*) FROM sleds"))
		s.exits(4, "project show ok")
	})

	run("apply shows a diff and is idempotent", func(s shell) {
		s.ok("apply -f testdata/fleet.yaml --dry-run", "+ sled s1", "reservoir_ram: 32 GiB", "10 to create")
		s.ok("apply -f testdata/fleet.yaml", "10 created")
		s.ok("apply -f testdata/fleet.yaml", "0 created, 0 updated, 10 unchanged")
		s.ok("sled set g1 ram=64GiB")
		s.ok("instance-type set gpu accelerator.count=2 description=kept")
		s.ok("apply -f testdata/fleet.yaml", "~ sled g1 reservoir_ram: 64 GiB -> 16 GiB ~ instance type gpu", "2 updated, 8 unchanged")
		s.ok("instance-type show gpu", "kept", "1 x H100")
		s.with("instance_types: [{name: gpu, prefer: [{memory: '>= 1 TiB'}]}]").ok("apply -f - --dry-run", `">= 1 TiB"`)
	})

	run("an inventory is all or nothing", func(s shell) {
		s.with("name;threads;ram;gpus\nn1;4;8 GiB\n\nn2;4;8 GiB;2\n").exits(2, "sled import -", "line 4: sled n2: accelerators[0]")
		s.exits(4, "sled show n1")
		s.ok("sled import testdata/inventory.csv", "3 created")
		s.ok("sled import testdata/inventory.csv", "3 unchanged")
		s.ok("sled show i1", "192 of 192", "8 x H100", "infiniband 200 Gbit/s", "pool=ml")
	})

	run("catalogues", func(s shell) {
		const line = "instance-type import testdata/flavors.json --alias a100:vendor=NVIDIA,model=A100 --alias ib:nic.type=infiniband"
		s.ok(line, "3 created", "hypervisor=s== LXC: no equivalent", "--alias fpga:", "xpu_info:gcores=448", "net_info:MTU=8000")
		s.ok(line, "3 unchanged")
		s.ok("instance-type show cg1.4xlarge", "x86_64", "2 x fermi Tesla 2050", "ethernet 10 Gbit/s", "Nehalem", "xtpr")
		s.ok("instance-type show cg1.xlarge", "2 x fermi")
		s.ok("instance-type show g1-large", "2 x NVIDIA A100", "NICs: infiniband", "sse4_2", "Two A100s")
		s.ok("sled register xeon threads=1 ram=1GiB cpu.vendor-name=GenuineIntel cpu.model-name=Core-i7-(Nehalem)")
		s.with(`[{"name": "intel", "vcpus": 1, "ram": 512, "cpu_info": {"vendor": "Intel", "model": "Nehalem"}}]`).ok("instance-type import -")
		s.ok("preview type=intel", "would start on xeon")
		s.ok("instance-type import ../../hardware/translate/testdata/ec2.json", "instance storage")
		s.ok("instance-type list", "g6f.xlarge 4 16 GiB x86_64 1 x 0.125 of NVIDIA L4", "m6g.large 2 8 GiB aarch64")
	})

	run("a field that only replies have is not passed over in silence", func(s shell) {
		s.with("{name: i, ncpus: 1, memory: 1GiB, project: ml}").exits(2, "instance create -f -", "pass --project")
		s.with("[{name: i, ncpus: 1, memory: 1GiB, sled: s1}]").exits(2, "instance batch -f -", "instances[0].sled: is reported")
		s.exits(4, "instance show i")
	})

	run("attributes", func(s shell) {
		s.ok("instance-type create x1.huge ncpus=128 memory=1TiB cpu-arch=x86_64 accelerator.model=H100 accelerator.count=2")
		s.ok("instance-type set x1.huge accelerator.optional=true hardware.memory>=2TiB hardware.cpu.flag=avx2")
		got := decoded[client.InstanceType](s, "instance-type set x1.huge hardware.memory= hardware.cpu.flag=sse2")
		assert.Equal(s, client.TiB, got.Memory)
		assert.Equal(s, []client.AcceleratorRequest{{Models: []string{"H100"}, Count: 2, Share: 1, Optional: true}}, got.Accelerators)
		assert.JSONEq(s, `{"cpu": {"flag": ["avx2", "sse2"]}}`, string(got.Hardware))
		s.ok("instance-type set x1.huge accelerator[1].arch=turing nic.type=eth nic[1].type=ib", "(optional), 1 x turing", "ethernet, infiniband")
		s.ok("instance-type set x1.huge accelerator[1]= nic[0]=", "(optional) NICs: infiniband")
	})
}

func TestTranslate(t *testing.T) {
	t.Parallel()
	s := shell{T: t, url: "needs no server"}
	const openstack = "translate --to openstack --catalog ../../hardware/translate/testdata/flavor-list.json -"
	assert.Equal(t, "m1.small\n", s.with("memory >= 2 GiB").ok(openstack))
	assert.Equal(t, "g1.large\n", s.with("gpu.device-name = A100").ok(openstack+" --alias a100=A100"))
	s.with("").ok("translate --to beaker -", "has no constraints")
	s.with("memory >= 2 TiB").exits(3, openstack, "a1.xlarge")
	s.with("memroy: 2 GiB").exits(2, openstack, "standard input", "memory")
	s.with("").exits(2, "translate --to aws -", "--catalog")
	s.with("tpm.version = 2.0").exits(3, "translate --to podman -", "--lossy")
	assert.Empty(t, strings.TrimSpace(s.with("tpm.version = 2.0").ok("translate --to podman --lossy -", "Dropped: tpm.version")))
}

func TestTranslateAndImportAgreeOnAFlavorsArchitecture(t *testing.T) {
	t.Parallel()
	s, _ := newShell(t)
	requirement := filepath.Join(t.TempDir(), "requirement")
	require.NoError(t, os.WriteFile(requirement, []byte("arch = aarch64"), 0o600))
	for _, field := range []string{
		`"cpu_arch": "arm64"`, `"extra_specs": {"capabilities:cpu_arch": "s== aarch64"}`, `"extra_specs": {"hw_architecture": "aarch64"}`,
	} {
		catalog := s.with(`[{"name": "arm", "vcpus": 1, "ram": 512, ` + field + `}]`)
		catalog.ok("instance-type import - --dry-run", "cpu_arch: aarch64")
		assert.Equal(t, "arm\n", catalog.ok("translate --to openstack --arch x86_64 --catalog - "+requirement))
	}
}
