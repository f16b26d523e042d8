package hardware_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sledsched/sledsched/hardware"
)

const server = `
arch: amd64
memory: 8 GiB
cpu: {cores: 64, model-name: AMD EPYC, flag: [avx, avx2], frequency: 2300}
boot: {method: [bios, uefi]}
tpm: {version: '2.0'}
gpu: [{vendor: 0x1a03, driver: ast}, {vendor: 0x10de, driver: nvidia}]
device: []
disk: [{size: 2 TB, driver: nvme}, {size: 100 GB, driver: ahci}]
network: {type: eth}
`

func TestMatch(t *testing.T) {
	t.Parallel()
	machine := facts(t, server)
	for doc, want := range map[string]string{
		"":                               "",
		"arch: x86_64":                   "",
		"memory: '>= 8 GB'":              "",
		"memory: 8 GB":                   "memory == 8 GB (actual: 8 GiB)",
		"memory: '> 8589934591.5 B'":     "",
		"memory: '>= 8589934592.5 B'":    "memory >= 8589934592.5 B (actual: 8 GiB)",
		"cpu: {frequency: 2.3 GHz}":      "",
		"cpu: {model-name: ~ AMD}":       "",
		"cpu: {model-name: ~ x|EPYC}":    "cpu.model-name ~ x|EPYC (actual: AMD EPYC)",
		"cpu: {flag: [avx, avx512f]}":    "cpu.flag contains avx512f (actual: avx, avx2)",
		"boot: {method: '!= bios'}":      "",
		"tpm: {version: 2}":              "",
		"tpm: {version: < 10}":           "",
		"beaker: {panic-watchdog: true}": "",

		// An unknown fact satisfies nothing.
		"hostname: '!= a'":       "hostname != a (actual: unknown)",
		"hostname: '!~ a'":       "hostname !~ a (actual: unknown)",
		"beaker: {pool: '!= a'}": "beaker.pool does not contain a (actual: unknown)",

		// The children of one block describe one device.
		"gpu: {vendor: 0x10de, driver: nvidia}":                "",
		"gpu: {vendor: 0x10de, driver: ast}":                   "gpu.vendor == 0x10de (actual: 0x1a03)",
		"and: [{gpu: {vendor: 0x10de}}, {gpu: {driver: ast}}]": "",
		"device: {driver: '!= x'}":                             "device.driver != x (actual: none)",

		// Each entry needs a device of its own, in any order.
		"disk: [{size: '>= 1 GB'}, {size: '>= 1 TB'}]": "",
		"disk: [{size: '>= 1 TB'}, {size: '>= 1 TB'}]": "disk[1].size >= 1 TB (actual: 100 GB)",
		"disk: [{size: 2 TB, driver: ahci}]":           "disk[0].driver == ahci (actual: nvme)",
		"disk: [{}, {}, {}]":                           "disk[2] exists (actual: only 2 devices)",
		"network: [{type: eth}, {type: eth}]":          "network[1].type == eth (actual: only 1 device)",

		// A position means one device in every branch.
		"and: [{disk: [{size: 2 TB}]}, {or: [{disk: [{driver: x}]}, {disk: [{driver: nvme}]}]}]": "",
		"and: [{disk: [{size: 2 TB}]}, {or: [{disk: [{driver: ahci}]}, {memory: 1, arch: x}]}]":  "disk[0].driver == ahci (actual: nvme)",

		"or: [{arch: s390x, memory: 1}, {cpu: {cores: 128}}]": "cpu.cores == 128 (actual: 64)",
	} {
		result := parse(t, doc).Match(machine)
		var failed []string
		for _, f := range result.Failed {
			failed = append(failed, f.String())
			assert.True(t, strings.HasPrefix(f.Constraint, f.Key+" "), doc)
		}
		assert.Equal(t, want, strings.Join(failed, "; "), doc)
		assert.Equal(t, want == "", result.OK, doc)
	}
}

func TestBranchesAreEvaluatedNotExpanded(t *testing.T) {
	t.Parallel()
	r := parse(t, "and: ["+strings.Repeat("{or: [{arch: s390x}, {memory: '> 1'}]},", 400)+"{disk: [{}]}, {hostname: a}]")
	assert.Len(t, r.Match(facts(t, server)).Failed, 1)
	assert.Empty(t, r.Contradictions())
}

func TestContradictions(t *testing.T) {
	t.Parallel()
	for blocks, want := range map[string]string{
		"{memory: '> 8 GB'}, {memory: '> 1 GB'}, {memory: < 4 GB}":           "memory > 8 GB and memory < 4 GB",
		"{cpu: {cores: '> 3'}}, {cpu: {cores: < 5}}, {cpu: {cores: '!= 4'}}": "cpu.cores > 3 and cpu.cores < 5 and cpu.cores != 4",
		"{memory: 0.1 KiB}":                                                        "memory == 0.1 KiB",
		"{gpu: {vendor: < 0}}":                                                     "gpu.vendor < 0",
		"{arch: amd64}, {arch: '!= x86_64'}":                                       "arch == x86_64 and arch != x86_64",
		"{hostname: a}, {hostname: ~ b}":                                           "hostname == a and hostname ~ b",
		"{hostname: ~ a}, {hostname: '!~ a'}":                                      "hostname ~ a and hostname !~ a",
		"{cpu: {flag: [avx, sse, '!= avx']}}":                                      "cpu.flag contains avx and cpu.flag does not contain avx",
		"{iommu: {is-supported: true}}, {iommu: {is-supported: false}}":            "iommu.is-supported == true and iommu.is-supported == false",
		"{tpm: {version: 2}}, {tpm: {version: '!= 2.0'}}":                          "tpm.version == 2 and tpm.version != 2.0",
		"{disk: [{size: 1}]}, {disk: [{size: 2}]}":                                 "disk[0].size == 1 B and disk[0].size == 2 B",
		"{arch: a}, {or: [{arch: b}, {memory: < 0}]}":                              "arch == a and arch == b; memory < 0 MiB",
		"{or: [{arch: a}, {memory: < 0}]}, {or: [{arch: b}, {cpu: {cores: < 0}}]}": "arch == a and arch == b; cpu.cores < 0; memory < 0 MiB",

		"{memory: '>= 4 GiB'}, {memory: <= 4096}":                          "",
		"{or: [{and: [{arch: a}, {arch: b}]}, {memory: 1}]}":               "",
		"{gpu: {vendor: 1}}, {gpu: {vendor: 2}}":                           "",
		"{disk: [{size: 1}, {size: 2}]}":                                   "",
		"{boot: {method: bios}}, {boot: {method: '!= bios'}}":              "",
		"{tpm: {version: '> 1.2'}}, {tpm: {version: < 1.3}}":               "",
		"{hostname: ~ a}, {hostname: '!= a'}":                              "",
		"{cpu: {cores: '> -5'}}, {cpu: {cores: '<= 9223372036854775807'}}": "",
	} {
		var got []string
		for _, e := range parse(t, "and: ["+blocks+"]").Contradictions() {
			got = append(got, strings.TrimPrefix(e.Message, "no machine can meet "))
			assert.Equal(t, 1, e.Line, blocks)
		}
		assert.Equal(t, want, strings.Join(got, "; "), blocks)
	}
}

func TestNormalizeArch(t *testing.T) {
	t.Parallel()
	for arch, want := range map[string]string{"AMD64": "x86_64", "arm64": "aarch64", "S390X": "s390x", "ppc64el": "ppc64le", "": ""} {
		assert.Equal(t, want, hardware.NormalizeArch(arch))
	}
}

func BenchmarkMatches(b *testing.B) {
	machine := facts(b, server)
	for name, doc := range map[string]string{
		"plain": "{arch: x86_64, memory: '>= 4 GiB', cpu: {flag: [avx2], model-name: ~ AMD}, gpu: {vendor: 0x10de}}",
		"disks": "disk: [{size: '>= 1 GB'}, {size: '>= 1 TB'}]",
	} {
		r := parse(b, doc)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				r.Matches(machine)
			}
		})
	}
}
