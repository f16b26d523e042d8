package deploy_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	flagName     = regexp.MustCompile(`(--[a-z][a-z-]*)`)
	variableName = regexp.MustCompile(`\b((?:SCHEDULERD|SLED_AGENT)_[A-Z_]+)`)
	// commandLine matches where a unit, a pod, a Compose service or an image gives its program's arguments.
	commandLine = regexp.MustCompile(`(?m)^\s*(?:ExecStart=|args: \[|command: |CMD |ENTRYPOINT ).*`)
)

func TestManifestsUseFlagsAndVariablesThatExist(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", bin, "../cmd/schedulerd", "../cmd/sled-agent").CombinedOutput()
	require.NoError(t, err, "%s", output)

	for command, files := range map[string][]string{
		"schedulerd serve": {"Dockerfile", "compose.yaml", "kubernetes/deployment.yaml", "systemd/schedulerd.service", "systemd/schedulerd.env"},
		"sled-agent":       {"systemd/sled-agent.service", "systemd/sled-agent.env"},
	} {
		words := strings.Fields(command + " --help")
		help, err := exec.CommandContext(t.Context(), filepath.Join(bin, words[0]), words[1:]...).Output()
		require.NoError(t, err)
		known := slices.Concat(captured(flagName, string(help)), captured(variableName, string(help)))

		var used []string
		for _, file := range files {
			text := read(t, file)
			used = slices.Concat(used, captured(variableName, text), captured(flagName, strings.Join(commandLine.FindAllString(text, -1), "\n")))
		}
		require.NotEmpty(t, used)
		assert.Subset(t, known, used, command)
	}
}

func TestAPodHasTimeToShutDown(t *testing.T) {
	t.Parallel()
	manifest := read(t, "kubernetes/deployment.yaml")
	seconds := func(pattern string) time.Duration {
		found := captured(regexp.MustCompile(pattern), manifest)
		require.Len(t, found, 1, pattern)
		duration, err := time.ParseDuration(found[0] + "s")
		require.NoError(t, err)
		return duration
	}
	pause, shutdown := seconds(`sleep:\s+seconds: (\d+)`), seconds(`--shutdown-timeout=(\d+)s`)
	assert.Greater(t, seconds(`terminationGracePeriodSeconds: (\d+)`), pause+shutdown)
}

func TestGuestsOutliveTheAgentsUnit(t *testing.T) {
	t.Parallel()
	assert.Subset(t, strings.Split(read(t, "systemd/sled-agent.service"), "\n"), []string{"KillMode=process", "OOMPolicy=continue"})
}

func TestComposeHasNoDefaultSecret(t *testing.T) {
	t.Parallel()
	type service struct{ Environment map[string]string }
	var secrets []string
	for _, s := range decode[struct{ Services map[string]service }](t, "compose.yaml").Services {
		for name, value := range s.Environment {
			if strings.HasSuffix(name, "PASSWORD") || strings.HasSuffix(name, "TOKEN") {
				secrets = append(secrets, name)
				assert.Regexp(t, `^\$\{\w+:\?[^}]*\}$`, value, "%s must come from a required variable", name)
			}
		}
	}
	assert.Subset(t, secrets, []string{"POSTGRES_PASSWORD", "SCHEDULERD_ADMIN_TOKEN", "GF_SECURITY_ADMIN_PASSWORD"})
}
