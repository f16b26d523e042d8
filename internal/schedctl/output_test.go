package schedctl_test

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl"
)

const hostile = "a\x1b[2Jb\u009b1mc\u202ed\re\nf\tg\x7f"

func serveHostileText(w http.ResponseWriter, r *http.Request) {
	var body any = client.HostClass{Name: "true", Description: hostile}
	if strings.HasSuffix(r.URL.Path, "/denied") {
		w.WriteHeader(http.StatusForbidden)
		body = client.Cause{Status: http.StatusForbidden, Code: client.ErrorCodeForbidden, Detail: hostile}
	}
	_ = json.NewEncoder(w).Encode(body)
}

func TestTheServerCannotSendEscapes(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(serveHostileText))
	defer server.Close()
	s := shell{T: t, url: server.URL}
	for _, line := range []string{"x", "x -o json", "x -o yaml", "denied", "denied -o json"} {
		_, stdout, stderr := s.run(t.Context(), "host-class show "+line)
		assert.Contains(t, stdout+stderr, "[2Jb")
		assert.False(t, strings.ContainsAny(stdout+stderr, "\x1b\u009b\u202e\r\t\x7f"), "%q", stdout+stderr)
	}
	s.exits(6, "host-class show denied")
	assert.Equal(t, hostile, decoded[client.HostClass](s, "host-class show x").Description, "JSON loses nothing")
	var fields map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(s.ok("host-class show x -o yaml")), &fields))
	assert.Equal(t, hostile, fields["description"])
	assert.Equal(t, "true", fields["name"])
}

func TestConnectingAndUsage(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.HandlerFunc(serveHostileText))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // one handshake is meant to fail
	server.StartTLS()
	defer server.Close()
	s := shell{T: t, url: server.URL}
	ca := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	s.exits(5, "host-class show x", "--ca-file")
	s.ok("host-class show x --ca-file " + ca)

	s.exits(2, "sled lsit", "did you mean list?")
	s.exits(2, "sled show", "NAME is missing")
	s.exits(2, "sled list -o xml", "table, json, yaml")
	s.exits(2, "apply", `"file"`)
	s.exits(2, "apply -f testdata/absent.yaml", "absent.yaml")
	s.exits(2, "instance-type create t 4 16GiB", "key=value")
	s.ok("--version", "schedctl version")
}

func TestOnlyGlobalFlagsHaveVariables(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer secret", r.Header.Get("Authorization"))
		assert.Equal(t, "limit=1000&project=ml", r.URL.RawQuery)
		_, _ = w.Write([]byte("{}"))
	}))
	defer server.Close()
	for name, value := range map[string]string{"URL": server.URL, "TOKEN": "secret", "PROJECT": "ml", "OUTPUT": "json", "SLED": "s1"} {
		t.Setenv("SCHEDCTL_"+name, value)
	}
	var out strings.Builder
	assert.Zero(t, schedctl.Run(t.Context(), []string{"instance", "list"}, nil, &out, &out))
	assert.JSONEq(t, `{"items": []}`, out.String())
}
