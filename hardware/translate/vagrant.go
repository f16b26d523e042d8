package translate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
	"github.com/sledsched/sledsched/hardware/internal/input"
)

var (
	vmMemory    = scale{unit: mebibyte, min: 4, max: 16 << 20, usual: 2048}
	vmRootDisk  = scale{unit: gibibyte, min: 1, max: 1 << 20, usual: 40}
	vmExtraDisk = scale{unit: gibibyte, min: 1, max: 1 << 20, usual: 10, asWritten: true}
)

const (
	usualCPUs       = 2
	maxVMDisks      = 26
	maxVMInterfaces = 8
)

// Vagrant returns a Vagrantfile snippet for [Options.Provider]. It sets only
// what r constrains, and leaves the box to the caller. Within the range that r
// allows, it stays as near as it can to 2 CPUs, 2 GiB and a 40 GiB root disk.
func Vagrant(r hardware.Requirement, opts Options) (Result, error) {
	provider := strings.ToLower(cmp.Or(opts.Provider, "libvirt"))
	if provider != "libvirt" && provider != "virtualbox" {
		return Result{}, fmt.Errorf("unknown Vagrant provider %q; use libvirt or virtualbox", input.Clip(opts.Provider))
	}
	return build("vagrant", r, opts, func(b *builder) Result {
		v := &vagrantfile{builder: b, provider: provider}
		v.common()
		if provider == "libvirt" {
			v.libvirt(opts.UEFILoader)
		} else {
			v.virtualBox()
		}
		return Result{Text: v.String()}
	})
}

// vagrantfile collects the lines of a snippet.
type vagrantfile struct {
	*builder
	provider         string
	config, settings []string // outside and inside the provider's block
}

func (v *vagrantfile) configure(format string, args ...any) {
	v.config = append(v.config, "  config.vm."+fmt.Sprintf(format, args...)+"\n")
}

func (v *vagrantfile) set(format string, args ...any) {
	v.settings = append(v.settings, "    "+v.provider+"."+fmt.Sprintf(format, args...)+"\n")
}

func (v *vagrantfile) String() string {
	return fmt.Sprintf("Vagrant.configure('2') do |config|\n%s  config.vm.provider :%s do |%[2]s|\n%s  end\nend\n",
		strings.Join(v.config, ""), v.provider, strings.Join(v.settings, ""))
}

var rubyEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// ruby quotes s. Between single quotes Ruby interpolates nothing.
func ruby(s string) string { return "'" + rubyEscapes.Replace(s) + "'" }

func (v *vagrantfile) common() {
	if name := v.hostname(); name != "" {
		v.configure("hostname = %s", ruby(name))
	}
	// Every Vagrant machine has one interface already.
	for range v.interfaces(maxVMInterfaces) - 1 {
		v.configure("network 'private_network', type: 'dhcp'")
	}
	if leaves := v.take("memory"); len(leaves) > 0 {
		v.set("memory = %d", v.amount(leaves, vmMemory))
	}
	v.choice("virtualization.is-virtualized", "true")
	v.choice("virtualization.confidential", "false")
}

// disks returns the size in GiB of the root disk, or 0 to leave it as the box
// has it, and of each further disk.
func (v *vagrantfile) disks() (root int64, extra []int64) {
	for i, sizes := range v.diskSizes(maxVMDisks) {
		switch {
		case i > 0:
			extra = append(extra, v.amount(sizes, vmExtraDisk))
		case len(sizes) > 0:
			root = v.amount(sizes, vmRootDisk)
			v.note("a root disk can grow but not shrink, so the box's own must be at most %d GiB", root)
		}
	}
	return root, extra
}

// topology is the shape of a VM's processors.
type topology struct{ sockets, coresPerSocket, threadsPerCore int64 }

func (t topology) cpus() int64 { return t.sockets * t.coresPerSocket * t.threadsPerCore }

func (t topology) meets(l *expr.Leaf) bool {
	switch l.Key {
	case "cpu.sockets":
		return l.HoldsNumber(t.sockets)
	case "cpu.cores":
		return l.HoldsNumber(t.sockets * t.coresPerSocket)
	case "cpu.cores-per-socket":
		return l.HoldsNumber(t.coresPerSocket)
	case "cpu.threads-per-core":
		return l.HoldsNumber(t.threadsPerCore)
	case "cpu.hyper-threading":
		return l.HoldsText(strconv.FormatBool(t.threadsPerCore > 1))
	}
	return l.HoldsNumber(t.cpus())
}

// processors returns a topology within the limits, and whether more than the
// count was asked for. The zero topology leaves the choice to the box.
func (v *vagrantfile) processors(maxCPUs, maxSockets, maxThreads int64) (t topology, shaped bool) {
	met := v.take("cpu.processors", "cpu.threads")
	if len(met) > 0 {
		t = topology{1, v.amount(met, scale{unit: 1, min: 1, max: maxCPUs, usual: usualCPUs}), 1}
	}
	for _, key := range []string{"cpu.cores", "cpu.sockets", "cpu.cores-per-socket", "cpu.threads-per-core", "cpu.hyper-threading"} {
		leaves := v.take(key)
		if len(leaves) == 0 {
			continue
		}
		all := slices.Concat(met, leaves)
		if better, found := smallestTopology(maxCPUs, maxSockets, maxThreads, all); found {
			t, shaped, met = better, true, all
		} else {
			v.drop("no possible arrangement of sockets, cores and threads allows it", leaves...)
		}
	}
	return t, shaped
}

// smallestTopology takes fewer than usualCPUs only as a last resort.
func smallestTopology(maxCPUs, maxSockets, maxThreads int64, leaves []*expr.Leaf) (topology, bool) {
	for n := int64(usualCPUs); n <= maxCPUs; n++ {
		if t, found := arrange(n, maxSockets, maxThreads, leaves); found {
			return t, true
		}
	}
	return arrange(1, maxSockets, maxThreads, leaves)
}

// arrange lays out n CPUs with as few threads per core, and then as few
// sockets, as the constraints allow.
func arrange(n, maxSockets, maxThreads int64, leaves []*expr.Leaf) (topology, bool) {
	for threads := int64(1); threads <= maxThreads; threads *= 2 {
		for sockets := int64(1); sockets <= maxSockets && sockets*threads <= n; sockets++ {
			t := topology{sockets, n / (sockets * threads), threads}
			if t.cpus() == n && !slices.ContainsFunc(leaves, func(l *expr.Leaf) bool { return !t.meets(l) }) {
				return t, true
			}
		}
	}
	return topology{}, false
}

func (v *vagrantfile) libvirt(loader string) {
	arch := v.choice("arch", architectures...)
	if arch != "" {
		v.set("machine_arch = %s", ruby(arch))
		v.note("the box and the libvirt host have to be %s too", arch)
	}
	if t, shaped := v.processors(1024, 64, 8); t.cpus() > 0 {
		v.set("cpus = %d", t.cpus())
		if shaped {
			v.set("cputopology sockets: '%d', cores: '%d', threads: '%d'", t.sockets, t.coresPerSocket, t.threadsPerCore)
		}
	}
	if arch == "" || arch == "x86_64" {
		v.libvirtFlags()
	}
	if nested := v.choice("virtualization.is-supported", "false", "true"); nested != "" {
		v.set("nested = %s", nested)
	}
	v.choice("virtualization.hypervisor", "kvm")
	v.libvirtFirmware(arch, loader)
	if version := v.choice("tpm.version", "2.0", "1.2"); version != "" {
		v.set("tpm_type = 'emulator'")
		v.set("tpm_version = %s", ruby(version))
	}
	root, extra := v.disks()
	if root > 0 {
		v.set("machine_virtual_size = %d", root)
	}
	for _, size := range extra {
		v.set("storage :file, size: '%dG'", size)
	}
}

var (
	// vagrant-libvirt pastes a feature's name into XML without escaping it.
	featureSyntax = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]*$`)
	// libvirtFeatures lists the flags that libvirt knows by another name than Linux.
	libvirtFeatures = map[string]string{
		"sse4_1": "sse4.1", "sse4_2": "sse4.2", "pclmulqdq": "pclmuldq", "sha_ni": "sha-ni", "avx512_vnni": "avx512vnni",
	}
)

func (v *vagrantfile) libvirtFlags() {
	modelled := false
	for _, l := range v.take("cpu.flag") {
		if !featureSyntax.MatchString(l.Value) {
			v.drop("that is not the name of a CPU feature", l)
			continue
		}
		if !modelled {
			// vagrant-libvirt takes features only on top of a named model. This
			// one is the x86-64-v2 baseline, which Intel and AMD hosts both run.
			v.set("cpu_mode = 'custom'")
			v.set("cpu_model = 'Nehalem'")
			v.note("the guest's CPU is a Nehalem with the listed features; name a newer cpu_model if the box needs one")
			modelled = true
		}
		policy := "require"
		if l.Op == expr.Ne {
			policy = "disable"
		}
		v.set("cpu_feature name: %s, policy: '%s'", ruby(cmp.Or(libvirtFeatures[l.Value], l.Value)), policy)
	}
}

func (v *vagrantfile) libvirtFirmware(arch, loader string) {
	var method string
	switch arch {
	case "", "x86_64":
		method, loader = v.choice("boot.method", "bios", "uefi"), cmp.Or(loader, "/usr/share/OVMF/OVMF_CODE.fd")
	case "aarch64":
		v.choice("boot.method", "uefi")
		method, loader = "uefi", cmp.Or(loader, "/usr/share/AAVMF/AAVMF_CODE.fd")
	default:
		v.drop(arch+" has neither BIOS nor UEFI", v.take("boot.method")...)
	}
	if method == "uefi" {
		v.set("loader = %s", ruby(loader))
	}
}

func (v *vagrantfile) virtualBox() {
	modify := func(option, value string) {
		if value != "" {
			v.set("customize ['modifyvm', :id, '%s', %s]", option, ruby(value))
		}
	}
	v.drop("VirtualBox runs only its host's architecture", v.take("arch")...)
	if t, _ := v.processors(64, 1, 1); t.cpus() > 0 {
		v.set("cpus = %d", t.cpus())
	}
	nested := v.choice("virtualization.is-supported", "false", "true")
	modify("--nested-hw-virt", map[string]string{"true": "on", "false": "off"}[nested])
	modify("--firmware", map[string]string{"bios": "bios", "uefi": "efi"}[v.choice("boot.method", "bios", "uefi")])
	modify("--tpm-type", v.choice("tpm.version", "2.0", "1.2"))
	v.choice("virtualization.hypervisor", "virtualbox")
	// Vagrant's GB is 2^30 bytes.
	root, extra := v.disks()
	if root > 0 {
		v.configure("disk :disk, size: '%dGB', primary: true", root)
	}
	for i, size := range extra {
		v.configure("disk :disk, size: '%dGB', name: 'disk%d'", size, i+1)
	}
}
