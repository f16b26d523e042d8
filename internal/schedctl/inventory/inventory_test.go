package inventory_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl/inventory"
)

func TestSpreadsheetsReadAlike(t *testing.T) {
	t.Parallel()
	want := client.SledSettings{
		Name: "s1", HardwareThreads: 64, ReservoirRAM: 1536 * client.GiB, CPUOvercommit: 1.5,
		NICs: []client.NIC{{Type: "ethernet", Mbps: 25000}}, Labels: client.Labels{"Pool": "é"},
	}
	const tabs = "Hostname\tThreads\tRAM\tOvercommit\tNIC\tNIC (Gbps)\tlabels\tOwner\ns1\t64.0\t1.5 TiB\t1.5\tethernet\t25\tPool=é\tx\n"
	utf16 := []byte{0xff, 0xfe}
	for _, r := range tabs {
		utf16 = append(utf16, byte(r), 0)
	}
	for _, text := range []string{
		tabs, string(utf16), strings.Replace(tabs, "Owner", "Remarks", 1) + "# spare\nTotal\t64\t1.5 TiB\n",
		"\ufeffname,hardware_threads,RAM (GiB),cpu_overcommit,nic.type,nic.mbps,label.Pool,,\r\n,,,\r\ns1,64,\"1,536\",1.5,ethernet,\"25,000\",é,,\r\n",
		"sep=;\nThe fleet, in May\n\nName;Threads;ram_gib;CPU overcommit;NIC type;NIC Mbps;Label: Pool\n s1 ;64;1.536,00;1,5;ethernet;25 000;\xe9\n",
	} {
		rows, err := inventory.Read([]byte(text), []string{"owner"})
		require.NoError(t, err, text)
		require.Len(t, rows, 1)
		assert.Equal(t, want, rows[0].Sled)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	t.Parallel()
	const header = "name;threads;ram\n"
	for text, want := range map[string]string{
		header + "a;1;1GiB\n\nb;many;1GiB\nc;1;":         "line 4: threads: must be a whole number, not \"many\"\nline 5: reservoir_ram: is required",
		header + "a;1;1GiB\na;1;1GiB":                    "line 3: sled a is also on line 2",
		header + "#REF!;1;1GiB":                          "line 2: name",
		header + "a;1;768":                               "with a unit",
		header + "a;1;1.536 GiB":                         "could mean 1536",
		header + "a;1;1GiB;x":                            "no heading",
		header + "\"a;1;1GiB\nb;1;1GiB":                  "line 2",
		header:                                           "no sleds",
		"name;threads;ram;memory\n":                      "both give reservoir_ram",
		"name;threads;ram;NIC speed\na;1;1GiB;25":        "Mbit/s or Gbit/s",
		"name;threads;ram;owner\n":                       `--ignore-column "owner"`,
		"PK\x03\x04":                                     "save the sheet as CSV",
		strings.Repeat("a;1;1GiB\n", inventory.MaxSleds): "no header",
	} {
		_, err := inventory.Read([]byte(text), nil)
		assert.ErrorContains(t, err, want)
	}
}
