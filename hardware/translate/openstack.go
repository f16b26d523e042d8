package translate

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
)

// OpenStack names the smallest flavor that meets r: the one with the fewest
// vCPUs, then the least memory, the fewest accelerators and the least disk.
// Disabled flavors are passed over.
func OpenStack(r hardware.Requirement, flavors []Flavor, opts Options) (Result, error) {
	c := chooser[Flavor]{target: "openstack", keys: []string{
		"cpu.processors", "memory", "disk", "disk.size", "network", "network.type", "virtualization.is-virtualized",
	}}
	if len(opts.GPUAliases) > 0 {
		c.keys = append(c.keys, "gpu.vendor", "gpu.vendor-name", "gpu.device", "gpu.device-name", "gpu.driver")
	}
	var notes []string
	if !slices.ContainsFunc(flavors, func(f Flavor) bool { return f.ExtraSpecs != nil }) {
		notes = append(notes, "the catalogue has no extra specs, so flavors with GPUs look like any other; list them with --long")
	}
	for _, f := range flavors {
		if !f.Disabled {
			c.offers = append(c.offers, f.offer(opts))
		}
	}
	unmarked := func(o offer[Flavor]) bool { return o.machines[0].Arch == "" }
	if slices.ContainsFunc(c.offers, unmarked) {
		// Dropping arch must not let in a flavor that is known to be of another.
		arch := expr.Tree(r).Root().Without(func(l *expr.Leaf) bool { return l.Key != "arch" })
		c.offers = slices.DeleteFunc(c.offers, func(o offer[Flavor]) bool { return !unmarked(o) && !o.fits(arch) })
	} else {
		c.keys = append(c.keys, "arch")
	}
	return c.chooseName(r, opts, notes...)
}

func (f Flavor) offer(opts Options) offer[Flavor] {
	facts := &hardware.Facts{
		Arch:           hardware.NormalizeArch(cmp.Or(f.arch(), opts.Arch)),
		Memory:         &f.Memory,
		CPU:            hardware.CPU{Processors: &f.VCPUs},
		GPUs:           []hardware.Device{},
		Disks:          []hardware.Disk{{}},
		NICs:           ethernet(1),
		Virtualization: hardware.Virtualization{IsVirtualized: new(true)},
	}
	if f.Disk > 0 {
		facts.Disks[0].Size = &f.Disk
	}
	if f.Ephemeral > 0 {
		facts.Disks = append(facts.Disks, hardware.Disk{Size: &f.Ephemeral})
	}
	accelerators := count(f.ExtraSpecs["resources:VGPU"]) + rank(f.ExtraSpecs["accel:device_profile"] != "")
	for request := range strings.SplitSeq(f.ExtraSpecs["pci_passthrough:alias"], ",") {
		alias, n, _ := strings.Cut(request, ":")
		accelerators += count(n)
		if gpu, ok := opts.GPUAliases[strings.TrimSpace(alias)]; ok && count(n) > 0 {
			facts.GPUs = append(facts.GPUs, gpu)
		}
	}
	return offer[Flavor]{
		entry: f, name: f.Name, machines: []*hardware.Facts{facts}, promised: f.cpuFlags(),
		size: []int64{f.VCPUs, f.Memory, accelerators, f.Disk, f.Ephemeral, rank(!f.Public)},
	}
}

// count reads a number in an extra spec, where anything else asks for nothing.
func count(s string) int64 {
	n, err := strconv.ParseUint(strings.TrimSpace(s), 10, 16)
	if err != nil {
		return 0
	}
	return int64(n)
}

// archSpecs are the names that an extra spec for the architecture has had, with or without "capabilities:".
var archSpecs = []string{"cpu_arch", "cpu_info:arch", "hw_architecture"}

// arch returns the one architecture that the flavor insists on, if any.
func (f Flavor) arch() string {
	for _, key := range slices.Sorted(maps.Keys(f.ExtraSpecs)) {
		value := strings.TrimSpace(f.ExtraSpecs[key])
		if arch, ok := strings.CutPrefix(key, "trait:HW_ARCH_"); ok && fold(value) == "required" {
			return arch
		}
		if slices.Contains(archSpecs, strings.TrimPrefix(key, "capabilities:")) {
			if words := strings.Fields(strings.TrimPrefix(value, "s==")); len(words) == 1 {
				return words[0]
			}
		}
	}
	return scalar(f.Other["cpu_arch"])
}

// cpuFlags returns what the flavor's traits require or forbid.
func (f Flavor) cpuFlags() *expr.Node {
	var flags []*expr.Node
	for key, value := range f.ExtraSpecs {
		trait, isTrait := strings.CutPrefix(key, "trait:")
		flag, isFlag := CPUFlagOfTrait(trait)
		op := map[string]expr.Op{"required": expr.Eq, "forbidden": expr.Ne}[fold(value)]
		if isTrait && isFlag && op != "" {
			flags = append(flags, expr.NewLeaf(&expr.Leaf{Key: "cpu.flag", Type: expr.SetList, Op: op, Value: flag}))
		}
	}
	return expr.Combine(expr.And, flags...)
}
