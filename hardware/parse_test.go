package hardware_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
)

func parse(t require.TestingT, doc string) hardware.Requirement {
	r, err := hardware.Parse([]byte(doc))
	require.NoError(t, err, doc)
	return r
}

// nested returns the JSON block that gives one key a value.
func nested(key, value string) string {
	if expr.Keys[key] == expr.SetList {
		value = "[" + value + "]"
	}
	for _, name := range slices.Backward(strings.Split(key, ".")) {
		if expr.IsList(name) {
			value = "[" + value + "]"
		}
		value = fmt.Sprintf("{%q: %s}", name, value)
	}
	return value
}

func TestParseReads(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string]string{
		"memory: 2048":                          "memory == 2048 MiB",
		"memory: '>=8Gi'":                       "memory >= 8 GiB",
		"memory: < 8 gb":                        "memory < 8 GB",
		"memory: '>= 1.1 GiB'":                  "memory >= 1.1 GiB",
		"disk: [{size: '> 40'}]":                "disk[0].size > 40 B",
		"disk: [{}, {size: 1 GB}, {}]":          "disk[1].size == 1 GB and disk[2] exists",
		"cpu: {model: 0241, frequency: 2.3ghz}": "cpu.frequency == 2.3 GHz and cpu.model == 241",
		"gpu: {vendor: 0x10DE}":                 "gpu.vendor == 0x10de",
		"tpm: {version: 1.20}":                  "tpm.version == 1.20",
		"cpu: {hyper-threading: '!= True'}":     "cpu.hyper-threading == false",
		"cpu: {flag: [avx, '!= smep']}":         "cpu.flag contains avx and cpu.flag does not contain smep",
		"boot: {method: '!= BIOS'}":             "boot.method is not only bios",
		"hostname: =~ a.*":                      "hostname ~ a.*",
		"hostname: ~ a":                         "hostname ~ a",
		"hostname: '== ~a'":                     "hostname == ~a",
		"hostname:\u00a0a\u00a0b":               "hostname == a b",
		"arch: ARM64":                           "arch == aarch64",

		"or: [{memory: 1}, {and: [{memory: 2}, {arch: x}]}]":      "memory == 1 MiB or (memory == 2 MiB and arch == x)",
		"disk: [&big {size: 1 TB}, *big]":                         "disk[0].size == 1 TB and disk[1].size == 1 TB",
		"{\n\t\"hostname\"\n\t: \"a\\/\\ud83d\\ude00\"\n}":        "hostname == a/😀",
		"---\nmemory: 1\n---\n":                                   "memory == 1 MiB",
		"hardware: {memory: 1}":                                   "memory == 1 MiB",
		"how: virtual\narch: s390x\nhardware: {memory: 1}":        "arch == s390x and memory == 1 MiB",
		"summary: x\nprovision: {how: b, hardware: [memory=1]}":   "memory == 1 MiB",
		"provision: [{how: a}, {how: b, hardware: {memory: 1}}]":  "memory == 1 MiB",
		"- {how: b, hardware: {memory: 1}}":                       "memory == 1 MiB",
		"memory>=4GiB":                                            "memory >= 4 GiB",
		`"disk[1].size >= 200 GiB"`:                               "disk[1].size >= 200 GiB",
		`["cpu.flag!=avx", "cpu.flag=sse"]`:                       "cpu.flag does not contain avx and cpu.flag contains sse",
		"# big\nhostname = a # not b\n\nmemory>1\n":               "hostname == a and memory > 1 MiB",
		"[gpu.vendor=1, gpu.driver~nv, 'system.numa-nodes >= 2']": "(gpu.driver ~ nv and gpu.vendor == 1) and system.numa-nodes >= 2",
	} {
		r := parse(t, doc)
		assert.Equal(t, want, r.String(), doc)
		assert.False(t, r.IsZero(), doc)
	}
}

func TestParseEmptyConstrainsNothing(t *testing.T) {
	t.Parallel()
	for _, doc := range []string{"", "\n", "# nothing", "null", "{}", "[]", `""`, "hardware:", "hardware: {}", "provision:", "provision: {how: local}"} {
		assert.True(t, parse(t, doc).IsZero(), doc)
	}
}

func TestParseReadsFilesAsTheyAreSaved(t *testing.T) {
	t.Parallel()
	encode := func(order binary.AppendByteOrder, text string) (data []byte) {
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return data
	}
	for _, clean := range []string{"memory: 1\nhostname: é\n", "{\"memory\": 1,\n\"hostname\": \"é\"}", "memory=1\nhostname=é\n"} {
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		for _, data := range [][]byte{
			[]byte("\ufeff" + crlf), encode(binary.LittleEndian, "\ufeff"+crlf), encode(binary.BigEndian, "\ufeff"+clean), encode(binary.LittleEndian, clean),
		} {
			assert.Equal(t, "hostname == é and memory == 1 MiB", parse(t, string(data)).String())
		}
	}
}

func TestParseRefusesWithPlaceAndFix(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ doc, place, key, fix string }{
		{"memory: >= 8 GB", "1:9", "memory", "'>= 8 GB'"},
		{"arch: x\ncpu:\n  cores: > 4\n", "3:10", "cores", "'> 4'"},
		{"cpu: {cores: >4}", "1:14", "cores", "'>4'"},
		{"memory: >8", "1:9", "memory", "quotes"},
		{"hostname: != a", "1:11", "hostname", "'!= a'"},
		{"hostname: !~ a", "1:11", "hostname", "'!~ a'"},
		{"hostname: ! a", "1:11", "hostname", "'!= a'"},
		{"hostname: ~", "1:11", "hostname", "remove the key"},
		{"hostname: '~'", "1:11", "hostname", "remove the key"},
		{"hostname: '~= a'", "1:11", "hostname", "'~ a'"},
		{"hostname: “~ a”", "1:11", "hostname", "straight quotes"},
		{"hostname: '> a'", "1:11", "hostname", "==, !=, ~, !~"},
		{`hostname: "a\nb"`, "1:11", "hostname", "one line"},
		{"hostname: '~ *.lab'", "1:11", "hostname", ".*"},
		{"hostname: '~ a)|(b'", "1:11", "hostname", "backslash"},
		{"hostname: '~ (?!a)'", "1:11", "hostname", "RE2"},
		{"hostname: '~ a{,3}'", "1:11", "hostname", "{0,n}"},
		{"hostname: '~ [[:alpha:]]'", "1:11", "hostname", "[A-Za-z]"},
		{"memory: ' >= 8 GB'", "1:9", "memory", "'>= 8 GB'"},
		{"memory: '=> 8 GB'", "1:9", "memory", "'>= 8 GB'"},
		{"memory: '> = 8 GB'", "1:9", "memory", "'>= 8 GB'"},
		{"memory: 8G", "1:9", "memory", "8 GiB or 8 GB"},
		{"memory: 1\nmemory: 2", "2:1", "memory", "and:"},
		{"{\n  \"memory\": 1,\n  \"cpu\": {\"cores\": 4.0}}", "3:20", "cpu.cores", "decimal digits"},
		{"cpu: {cores_per_socket: 4}", "1:7", "cpu.cores_per_socket", `"cores-per-socket"`},
		{"cpu: {flag: avx}", "1:13", "cpu.flag", "['avx']"},
		{"cpu: {flag: ['~ avx']}", "1:14", "cpu.flag", "==, !="},
		{"cpu: {frequency: 2 GB}", "1:18", "cpu.frequency", "GHz"},
		{"cpu: {hyper-threading: yes}", "1:24", "cpu.hyper-threading", "write true"},
		{"cpu: {or: [{cores: 1}]}", "1:7", "cpu.or", "whole blocks"},
		{"cpu: 4", "1:6", "cpu", "processors"},
		{"cpu: {}", "1:6", "cpu", "add a constraint"},
		{"cpu:\n\tcores: 4", "2:1", "", "spaces"},
		{"```yaml\nmemory: 1\n```", "1:1", "", "remove this line"},
		{"cpu.cores: 4", "1:1", "cpu.cores", "cpu: {cores: ...}"},
		{"compatible: {distro: ['!= rhel-7']}", "1:23", "compatible.distro", "use =="},
		{"boot: {method: efi}", "1:16", "boot.method", "uefi"},
		{"disk: {size: 1}", "1:7", "disk", "[{...}]"},
		{"disk: [{}, {space: 1}]", "1:13", "disk[1].space", `"size"`},
		{"disk: [{count: 2}]", "1:9", "disk[0].count", "repeat"},
		{"gpu: [{vendor: 1}]", "1:6", "gpu", "and:"},
		{"or: []", "1:5", "or", "add a block"},
		{"memory: 1\nor: [{arch: x}]", "2:1", "or", "and: [{memory: ...}, {or: ...}]"},
		{"preset: big", "1:1", "preset", "write the constraints"},
		{"- memory: 1", "1:3", "", `"and" or "or"`},
		{"memory: 1\n---\nmemory: 2", "3:1", "", "keep one"},
		{"hardware:\nmemory: 1", "2:1", "memory", "move it"},
		{"how: x\nhardwrae: {memory: 1}", "2:1", "hardwrae", `"hardware"`},
		{"how: x\nhardware+: {memory: 1}", "2:1", "hardware+", "merged"},
		{"provision: {how: x}\nhardware: {memory: 1}", "2:1", "hardware", "move it"},
		{"provision: [{hardware: arch=a}, {hardware: arch=b}]", "1:33", "provision", "one step"},
		{"memory 8GiB", "1:1", "", "an operator"},
		{"memory>1\nmemory<9", "2:1", "memory", `"and"`},
		{"disk.size>1", "1:1", "disk.size", "disk[0].size"},
		{"cpu[0].cores>1", "1:1", "cpu.cores", "write cpu.cores"},
		{"cpu>1", "1:1", "cpu", "cores"},
		{"hostname='a'", "1:1", "hostname", "remove"},
	} {
		_, err := hardware.Parse([]byte(c.doc))
		var e *hardware.Error
		if assert.ErrorAs(t, err, &e, c.doc) {
			assert.Equal(t, c.place, fmt.Sprintf("%d:%d", e.Line, e.Column), "%q: %v", c.doc, err)
			assert.Equal(t, c.key, e.Key, "%q: %v", c.doc, err)
			assert.Contains(t, e.Fix, c.fix, "%q: %v", c.doc, err)
		}
	}
}

func TestParseLimits(t *testing.T) {
	t.Parallel()
	and := func(block string, n int) string { return "and: [" + strings.Repeat(block+",", n) + "]" }
	laughs := "and:\n- &a0 {memory: 1}\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("- &a%d {or: [*a%d, *a%[2]d, *a%[2]d]}\n", i, i-1)
	}
	for _, c := range []struct{ doc, want string }{
		{strings.Repeat(" ", 1<<20+1), "limit of 1 MiB"},
		{strings.Repeat("{and: [", 33) + "{memory: 1}" + strings.Repeat("]}", 33), "more than 32 deep"},
		{strings.Repeat("[", 200) + strings.Repeat("]", 200), "more than 100 deep"},
		{"&a {and: [*a]}", "more than 32 deep"},
		{laughs, "more than 1000 constraints"},
		{"hostname: " + strings.Repeat("a", 1025), "longer than 1024 bytes"},
		{and("{hostname: "+strings.Repeat("a", 1000)+"}", 70), "more than 64 KiB"},
		{and("{hostname: '~ a{1000}'}", 21), "too large"},
		{"{" + strings.Repeat("a: 1,", 257) + "}", "more than 256 keys"},
		{"disk[64].size > 1", "more than 64 entries"},
		{and("{or: [{disk: [{size: 1}]}, {memory: 1}]}", 9), "more than 256 ways"},
		{and("{or: [{disk: [{size: 1}]}, {cpu: {flag: ["+strings.Repeat("a,", 99)+"]}}]}", 5), "more than 20 ways"},
		{"hostname: \xe9", "line 1 is not UTF-8"},
	} {
		_, err := hardware.Parse([]byte(c.doc))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestRequirementAsAJSONField(t *testing.T) {
	t.Parallel()
	var body struct {
		Hardware hardware.Requirement   `json:"hardware,omitzero"`
		Prefer   []hardware.Requirement `json:"prefer"`
	}
	require.NoError(t, json.Unmarshal([]byte(`{"hardware": null, "prefer": ["memory=8Gi", ["cpu.flag=avx", "arch=amd64"], {"and": [{"tpm": {"version": 2}}, {"memory": 1}]}]}`), &body))
	out, err := json.Marshal(body)
	require.NoError(t, err)
	assert.JSONEq(t, `{"prefer": [{"memory": "8 GiB"}, {"arch": "x86_64", "cpu": {"flag": ["avx"]}}, {"memory": "1 MiB", "tpm": {"version": "2"}}]}`, string(out))

	var e *hardware.Error
	assert.ErrorAs(t, json.Unmarshal([]byte(`{"hardware": {"memroy": 1}}`), &body), &e)
}

func TestMentions(t *testing.T) {
	t.Parallel()
	r := parse(t, "or: [{hostname: a}, {cpu: {cores-per-socket: 1}, disk: [{}, {size: 1}]}]")
	for key, want := range map[string]bool{
		"hostname": true, "cpu": true, "disk": true, "disk.size": true, "disk[1]": true, "disk[1].size": true,
		"host": false, "cpu.cores": false, "disk[0].size": false, "memory": false, "": false,
	} {
		assert.Equal(t, want, r.Mentions(key), key)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"memory: '>= 8 GB'\ncpu:\n  flag: [avx, '!= smep']\n  model-name: ~ AMD.*\n",
		`{"or": [{"disk": [{}, {"size": "> 1.5 TiB"}]}, {"gpu": {"vendor": "0x10de"}}]}`,
		"provision:\n  - how: x\n    arch: arm64\n    hardware: &a {tpm: {version: 2}}\n",
		"disk[1].size >= 2Gi\nboot.method != bios\nhostname =~ =a", "hostname: ! a", "\xff\xfea\x00",
		"and: [{cpu: {frequency: '< 2 GHz'}}, {network: [{type: eth}, {}]}]",
	} {
		f.Add([]byte(seed))
	}
	machine := facts(f, server)
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := hardware.Parse(data)
		if err != nil {
			var e *hardware.Error
			require.ErrorAs(t, err, &e)
			return
		}
		checkLaws(t, r, machine)
	})
}
