package host_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/internal/agent/host"
)

const gib = 1 << 30

// tree is a /proc and /sys written in the kernel's formats. None of these was
// captured from a real machine.
type tree fstest.MapFS

// add writes files, each given as NAME=CONTENT or NAME->TARGET, into dir.
func (t tree) add(dir string, files ...string) {
	for _, file := range files {
		if name, target, link := strings.Cut(file, "->"); link {
			t[dir+"/"+name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		} else {
			name, content, _ := strings.Cut(file, "=")
			t[dir+"/"+name] = &fstest.MapFile{Data: []byte(content + "\n")}
		}
	}
}

func (t tree) pci(address, class, vendor, device string, more ...string) {
	t.add("sys/bus/pci/devices", address+"->../../../devices/pci0000:00/"+address)
	t.add("sys/devices/pci0000:00/"+address, append(more, "class=0x"+class, "vendor=0x"+vendor, "device=0x"+device)...)
}

func gpuServer() tree {
	var cpuinfo strings.Builder
	for i, flags := range []string{"sse2 avx2 fpu amx", "fpu sse2 avx2", "fpu sse2 avx2 amx", "fpu sse2 avx2"} {
		fmt.Fprintf(&cpuinfo, "processor\t: %d\nvendor_id\t: AuthenticAMD\nmodel\t\t: 1\nmodel name\t: AMD EPYC 7713P  64-Core Processor  \n"+
			"flags\t\t: %s\nvmx flags\t: ept\npower management:\n\n", i, flags)
	}
	t := tree{}
	t.add("proc", "cpuinfo="+cpuinfo.String(), "meminfo=MemTotal:       1056478208 kB\nMemFree:        1000 kB")
	t.add("usr/share/misc", "pci.ids=# list\n\n1000  Other\n\t2684  Not this\n10de  NVIDIA Corporation\n# note\n\t2684  AD102 [GeForce RTX 4090]")

	t.pci("0000:03:00.0", "030000", "1a03", "2000") // the management console
	t.pci("0000:04:00.0", "030000", "1002", "515e", "boot_vga=1")
	t.pci("0000:17:00.0", "030200", "10de", "2330", "driver->../../../bus/pci/drivers/vfio-pci")
	t.pci("0000:17:00.4", "030200", "10de", "2330", "physfn->../0000:17:00.0")
	t.pci("0000:2a:00.0", "030000", "10de", "2684", "boot_vga=0")
	t.pci("0000:2a:00.1", "040300", "10de", "22ba") // its audio function
	t.pci("0000:3d:00.0", "030200", "10de", "2330")
	t.pci("0000:50:00.0", "120000", "abcd", "0001")

	t.add("sys/class/net", "bonding_masters=bond0")
	t.add("sys/class/net/lo", "type=772")
	t.add("sys/class/net/bond0", "type=1", "speed=50000")
	t.add("sys/class/net/eth0", "type=1", "speed=25000", "operstate=up", "device/vendor=", "phys_port_name=p0")
	t.add("sys/class/net/eth0r0", "type=1", "speed=25000", "operstate=up", "device/vendor=", "phys_port_name=pf0vf0")
	t.add("sys/class/net/eth0v0", "type=1", "speed=25000", "operstate=up", "device/physfn->../pf")
	t.add("sys/class/net/eth1", "type=1", "speed=10000", "operstate=down", "device/vendor=")
	t.add("sys/class/net/eth2", "type=1", "speed=-1", "operstate=up", "device/vendor=")
	t.add("sys/class/net/eth3", "type=1", "speed=4294967295", "operstate=up", "device/vendor=")
	t.add("sys/class/net/ib0", "type=32", "speed=200000", "operstate=up", "device/vendor=")
	t.add("sys/class/infiniband/mlx5_0", "device/vendor=")
	t.add("sys/class/infiniband/mlx5_0/ports/1", "link_layer=InfiniBand", "state=4: ACTIVE", "rate=200 Gb/sec (4X HDR)")
	t.add("sys/class/infiniband/mlx5_0/ports/2", "link_layer=InfiniBand", "state=1: DOWN", "rate=10 Gb/sec (4X SDR)")
	t.add("sys/class/infiniband/mlx5_0/ports/3", "link_layer=Ethernet", "state=4: ACTIVE", "rate=25 Gb/sec (1X EDR)")
	return t
}

var h100 = host.Kind{Arch: "hopper", VendorName: "NVIDIA", Model: "H100", Memory: 80 * gib}

func TestDiscoverAGPUServer(t *testing.T) {
	t.Parallel()
	found, err := host.Discover(fstest.MapFS(gpuServer()), "amd64")
	require.NoError(t, err)
	assert.Equal(t, host.Inventory{
		Threads: 4,
		Memory:  1056478208 << 10,
		CPU:     host.CPU{Arch: "x86_64", VendorName: "AuthenticAMD", ModelName: "AMD EPYC 7713P 64-Core Processor", Flags: []string{"avx2", "fpu", "sse2"}},
		Accelerators: []host.Accelerator{
			{Kind: h100, PCIAddress: "0000:17:00.0"},
			{Kind: host.Kind{VendorName: "NVIDIA", Model: "GeForce RTX 4090"}, PCIAddress: "0000:2a:00.0"},
			{Kind: h100, PCIAddress: "0000:3d:00.0"},
			{Kind: host.Kind{VendorName: "abcd", Model: "abcd:0001"}, PCIAddress: "0000:50:00.0"},
		},
		NICs: []host.NIC{{Type: host.Ethernet, Mbps: 25000}, {Type: host.InfiniBand, Mbps: 200000}},
	}, found)
}

func TestDiscoverAnArmServerWithNoDevices(t *testing.T) {
	t.Parallel()
	root := tree{}
	root.add("proc", "meminfo=MemTotal: 1024 kB",
		"cpuinfo="+strings.Repeat("processor\t: 0\nFeatures\t: fp asimd\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n\n", 2))
	found, err := host.Discover(fstest.MapFS(root), "arm64")
	require.NoError(t, err)
	assert.Equal(t, host.Inventory{
		Threads: 2, Memory: 1 << 20,
		CPU: host.CPU{Arch: "aarch64", VendorName: "ARM", ModelName: "Neoverse-N1", Flags: []string{"asimd", "fp"}},
	}, found)
}

func TestDiscoverNamesWhatItCannotRead(t *testing.T) {
	t.Parallel()
	garbled := tree{}
	garbled.add("proc", "cpuinfo=", "meminfo=MemTotal: -1 kB")
	for _, root := range []tree{{}, garbled} {
		_, err := host.Discover(fstest.MapFS(root), "amd64")
		require.ErrorContains(t, err, "proc/cpuinfo")
		require.ErrorContains(t, err, "proc/meminfo")
	}
}

func TestBoundDriver(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{"0000:17:00.0": "vfio-pci true", "0000:3d:00.0": " true", "0000:99:00.0": " false"} {
		driver, present := host.BoundDriver(fstest.MapFS(gpuServer()), address)
		assert.Equal(t, want, fmt.Sprintf("%s %t", driver, present))
	}
}

func TestReservoir(t *testing.T) {
	t.Parallel()
	for total, want := range map[int64]int64{
		1000*gib + 12345: 950 * gib, // a twentieth is held back
		16*gib - 1:       13 * gib,  // 2 GiB is, and the rest rounds down
		5*gib - 1:        3*gib - 1<<20,
		gib:              gib / 2,
	} {
		got, err := host.Reservoir(total, host.DefaultHoldBack(total))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := host.Reservoir(gib, 2*gib)
	require.ErrorContains(t, err, "leaves no memory")
}

func TestKeepIndexes(t *testing.T) {
	t.Parallel()
	// A letter is a card's address, and capitals are cards of another kind.
	cards := func(addresses string) (all []host.Accelerator) {
		for _, address := range addresses {
			card := host.Accelerator{Kind: h100, PCIAddress: string(address)}
			if address < 'a' {
				card.Model = "T4"
			}
			all = append(all, card)
		}
		return all
	}
	for _, test := range []struct{ name, previous, current, want string }{
		{name: "first run", current: "aXb", want: "abX"},
		{name: "unchanged", previous: "cab", current: "abc", want: "cab"},
		{name: "added at a lower address", previous: "bc", current: "abc", want: "bca"},
		{name: "one lost", previous: "abcd", current: "acd", want: "adc"},
		{name: "one replaced", previous: "abcXY", current: "acdXY", want: "adcXY"},
		{name: "all lost", previous: "ab"},
	} {
		assert.Equal(t, cards(test.want), host.KeepIndexes(cards(test.previous), cards(test.current)), test.name)
	}
}
