package translate_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/translate"
)

func parse(t require.TestingT, doc string) hardware.Requirement {
	r, err := hardware.Parse([]byte(doc))
	require.NoError(t, err, doc)
	return r
}

func fixture(t require.TestingT, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return data
}

// catalogFor returns nil for a target that takes no catalogue.
func catalogFor(t require.TestingT, target string) []byte {
	name := map[string]string{"openstack": "flavor-list.json", "aws": "ec2.json", "instance-type": "instance-types.json"}[target]
	if name == "" {
		return nil
	}
	return fixture(t, name)
}

func run(t *testing.T, target, doc string, opts translate.Options) (translate.Result, error) {
	t.Helper()
	return translate.Run(target, parse(t, doc), catalogFor(t, target), opts)
}

func droppedKeys(result translate.Result) string {
	var keys []string
	for _, d := range result.Dropped {
		keys = append(keys, d.Key)
	}
	return strings.Join(keys, " ")
}

func TestEveryTarget(t *testing.T) {
	t.Parallel()
	require.Len(t, translate.Targets(), 6)
	for _, target := range translate.Targets() {
		t.Run(target.Name, func(t *testing.T) {
			t.Parallel()
			_, err := run(t, target.Name, "", translate.Options{})
			require.NoError(t, err)

			plain, err := run(t, target.Name, "memory: '>= 2 GiB'", translate.Options{})
			require.NoError(t, err)
			assert.True(t, strings.HasSuffix(plain.Text, "\n"))

			const exotic = "{memory: '>= 2 GiB', system: {model: 7}}"
			_, err = run(t, target.Name, exotic, translate.Options{})
			var unsupported *translate.UnsupportedError
			require.ErrorAs(t, err, &unsupported)
			assert.ErrorContains(t, err, target.Name+" cannot express system.model == 7")

			lossy, err := run(t, target.Name, exotic, translate.Options{Lossy: true})
			require.NoError(t, err)
			assert.Equal(t, plain.Text, lossy.Text)
			assert.Equal(t, unsupported.Constraints, lossy.Dropped)

			_, err = run(t, target.Name, "and: [{memory: 1}, {memory: 2}]", translate.Options{Lossy: true})
			assert.ErrorContains(t, err, "no machine can meet")
		})
	}
}

func TestRunRefuses(t *testing.T) {
	t.Parallel()
	var anything hardware.Requirement
	_, err := translate.Run("azure", anything, nil, translate.Options{})
	assert.ErrorContains(t, err, "use one of aws, beaker")
	_, err = translate.Run("aws", anything, nil, translate.Options{})
	assert.ErrorContains(t, err, "describe-instance-types")
	_, err = translate.Run("podman", anything, []byte("[]"), translate.Options{})
	assert.ErrorContains(t, err, "takes no catalogue")
	_, err = translate.Run("openstack", anything, []byte("[]"), translate.Options{})
	assert.ErrorContains(t, err, "no usable entries")
	_, err = translate.Run("vagrant", anything, nil, translate.Options{Provider: "hyperv"})
	assert.ErrorContains(t, err, "libvirt or virtualbox")
}

func FuzzTranslate(f *testing.F) {
	for _, seed := range []string{
		`{hostname: "a'\"<&$(b)", cpu: {flag: ["x'/><y"], model-name: '~ (A|B).+_[0-3]$'}}`,
		"or: [{disk: [{size: '>= 1.5 TB'}, {}], arch: ~ a}, {gpu: {vendor-name: NVIDIA}, memory: '< 1 GB'}]",
		"{device: {vendor: 1, driver: '!~ a'}, network: [{type: eth}], compatible: {distro: [rhel-9]}, cpu: {sockets: 2}}",
	} {
		f.Add([]byte(seed))
	}
	catalogs := map[string][]byte{}
	for _, target := range translate.Targets() {
		catalogs[target.Name] = catalogFor(f, target.Name)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := hardware.Parse(data)
		if err != nil {
			return
		}
		for target, catalog := range catalogs {
			result, err := translate.Run(target, r, catalog, translate.Options{Lossy: true})
			_, unsupported := errors.AsType[*translate.UnsupportedError](err)
			require.False(t, unsupported, "%s: %v", target, err)
			switch {
			case err != nil:
			case target == "beaker":
				attributeValues(t, result.Text)
			case target == "podman":
				require.Regexp(t, `^[\w =./-]*\n$`, result.Text)
			case target == "vagrant":
				require.Regexp(t, `^([\w\s=.,:|()\[\]]|'[\w./-]*')*$`, result.Text)
			}
		}
	})
}
