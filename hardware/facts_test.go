package hardware_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
)

func facts(t require.TestingT, doc string) *hardware.Facts {
	f, err := hardware.ParseFacts([]byte(doc))
	require.NoError(t, err, doc)
	return &f
}

func TestParseFacts(t *testing.T) {
	t.Parallel()
	f := facts(t, `{"memory": 1024, "hostname": null, "tpm": {"version": 2.0}, "boot": {"method": []}, "device": [],
		"cpu": {"stepping": 0.0, "flag": "avx2", "frequency": "2.45 GHz"}, "gpu": {"vendor": "0x10de"},
		"disk": [{"size": "1 TB"}, {}], "virtualization": {"is_supported": false}}`)
	assert.Equal(t, &hardware.Facts{
		Memory:         new(int64(1 << 30)),
		TPMVersion:     "2.0",
		BootMethods:    []string{},
		Devices:        []hardware.Device{},
		CPU:            hardware.CPU{Stepping: new(int64(0)), Flags: []string{"avx2"}, Frequency: new(int64(2.45e9))},
		GPUs:           []hardware.Device{{Vendor: new(int64(0x10de))}},
		Disks:          []hardware.Disk{{Size: new(int64(1e12))}, {}},
		Virtualization: hardware.Virtualization{IsSupported: new(false)},
	}, f)

	out, err := json.Marshal(f)
	require.NoError(t, err)
	assert.JSONEq(t, `{"memory": "1 GiB", "tpm": {"version": "2.0"}, "boot": {"method": []}, "device": [],
		"cpu": {"stepping": 0, "flag": ["avx2"], "frequency": "2450 MHz"}, "gpu": [{"vendor": 4318}],
		"disk": [{"size": "1 TB"}, {}], "virtualization": {"is-supported": false}}`, string(out))

	var back hardware.Facts
	require.NoError(t, json.Unmarshal(out, &back))
	assert.Equal(t, f, &back)
}

func TestParseFactsRefuses(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string]string{
		`{"cpu": {"flags": []}}`:                  `line 1, column 10: cpu.flags: unknown key; did you mean "flag"?`,
		`{"colour": "red"}`:                       "the nearest is",
		`{"disk": [{}, {"size": ">= 1 TB"}]}`:     "disk[1].size: a fact has no operator",
		`{"cpu": {"cores": -1}}`:                  "negative",
		`{"cpu": {"cores": [1]}}`:                 "expected one value",
		`{"cpu": 4}`:                              "expected a mapping",
		`{"tpm": {"version": "two"}}`:             "not a version",
		`{"beaker": {"panic-watchdog": true}}`:    "not a fact",
		`{iommu: {model-name: a, model_name: b}}`: "hyphens and underscores",
	} {
		_, err := hardware.ParseFacts([]byte(doc))
		assert.ErrorContains(t, err, want, doc)
	}
}

func TestEveryKeyHasAFactOfItsOwn(t *testing.T) {
	t.Parallel()
	block := func(key string) string {
		switch {
		case key == "boot.method":
			return nested(key, `"uefi"`)
		case expr.Keys[key] == expr.Boolean:
			return nested(key, "true")
		}
		return nested(key, "7")
	}
	owners := map[string]string{}
	for _, key := range expr.KeyNames {
		if key == "beaker.panic-watchdog" {
			continue
		}
		r, f := parse(t, block(key)), facts(t, block(key))
		assert.True(t, r.Matches(f), key)
		if failed := r.Match(nil).Failed; assert.Len(t, failed, 1, key) {
			assert.Equal(t, "unknown", failed[0].Actual, key)
		}
		// Two keys that shared a field would both be written out.
		out, err := f.MarshalJSON()
		require.NoError(t, err)
		assert.Empty(t, owners[string(out)], key)
		owners[string(out)] = key
		assert.Equal(t, f, facts(t, string(out)), key)
	}
}

func TestFactsLimitTheirDevices(t *testing.T) {
	t.Parallel()
	f := &hardware.Facts{Disks: make([]hardware.Disk, 1025)}
	for i := range f.Disks {
		f.Disks[i].ModelName = fmt.Sprint("model ", i)
	}
	out, err := f.MarshalJSON()
	require.NoError(t, err)
	_, err = hardware.ParseFacts(out)
	assert.ErrorContains(t, err, "more than 1024 entries")

	f.Disks = f.Disks[:1024]
	out, err = f.MarshalJSON()
	require.NoError(t, err)
	assert.Equal(t, f, facts(t, string(out)))
}

func FuzzParseFacts(f *testing.F) {
	f.Add([]byte(server))
	f.Add([]byte(`{"cpu": {"frequency": 0.5, "flag": []}, "gpu": {"vendor_name": "<x>"}, "disk": [null]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := hardware.ParseFacts(data)
		if err != nil {
			return
		}
		first, err := parsed.MarshalJSON()
		require.NoError(t, err)
		second, err := facts(t, string(first)).MarshalJSON()
		require.NoError(t, err)
		require.Equal(t, string(first), string(second))
	})
}
