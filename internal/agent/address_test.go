package agent

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Nothing in this file opens a connection.

func TestCheckURLAccepts(t *testing.T) {
	t.Parallel()
	for _, raw := range []string{
		"https://s1.example:7443", "https://S1.Example./agents/s1/", "https://10.0.0.7", "https://[fd12::1]:7443",
		"https://[64:ff9b::10.0.0.7]", "https://7up", "http://127.0.0.1:7443", "http://[::1]:1", "http://localhost:7443",
	} {
		assert.NoError(t, CheckURL(raw), raw)
	}
}

func TestCheckURLRefuses(t *testing.T) {
	t.Parallel()
	for reason, urls := range map[string][]string{
		"form https":      {"", "s1.example", "ftp://s1.example", "https://", "https://:7443", "https:s1"},
		"not a valid URL": {"https://s1.example:port", "https://a b", "https://s1\x00"},
		"must use https":  {"http://s1.example", "http://10.0.0.7", "http://localhost.example"},
		"password":        {"https://me:hunter2@s1.example"},
		"query":           {"https://s1.example?a", "https://s1.example/?", "https://s1.example#"},
		"port":            {"https://s1.example:0", "https://s1.example:65536"},
		"longer":          {"https://s1.example/" + strings.Repeat("a", maxURL)},
		"unspecified":     {"https://0.0.0.0", "https://[::]", "https://0.1.2.3", "https://[::ffff:0.0.0.0]"},
		"multicast":       {"https://224.0.0.1", "https://[ff02::1]", "https://255.255.255.255"},
		"zoned":           {"https://[fe80::1%25eth0]", "https://[fd00:ec2::254%25eth0]"},
		"metadata":        {"https://100.100.100.200", "https://[fd00:ec2::254]", "https://[::ffff:168.63.129.16]"},
		"link-local": {
			"https://169.254.169.254", "https://[fe80::1]", "https://[::ffff:169.254.169.254]", "https://[::FFFF:a9fe:a9fe]",
			"https://[::169.254.0.1]", "https://[64:ff9b::a9fe:a9fe]", "https://[2002:a9fe:a9fe::]",
		},
		"standard form": {
			"https://2852039166", "https://0xA9FEA9FE", "https://0251.0376.0251.0376", "https://169.254.43518",
			"https://169.254.169.254.", "https://１６９.２５４.０.１", "https://169。254。0。1", "http://127.1",
		},
	} {
		for _, raw := range urls {
			if err := CheckURL(raw); assert.ErrorContains(t, err, reason, raw) {
				assert.NotContains(t, err.Error(), "hunter2")
			}
		}
	}
}

func TestDialerChecksResolvedAddresses(t *testing.T) {
	t.Parallel()
	check := NewDialer().Control
	assert.NoError(t, check("tcp4", "10.0.0.7:7443", nil))
	assert.ErrorContains(t, check("tcp4", "169.254.169.254:443", nil), "link-local")
	assert.ErrorContains(t, check("tcp6", "[fe80::1%eth0]:443", nil), "zoned")
	assert.Error(t, CheckAddr(netip.Addr{}))
}
