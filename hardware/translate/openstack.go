package translate

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
	"github.com/sledsched/sledsched/hardware/internal/input"
)

// Flavor is an OpenStack Nova flavor. Its sizes are in bytes.
type Flavor struct {
	ID          string
	Name        string
	Description string
	VCPUs       int64
	Memory      int64
	Disk        int64 // 0 if the image or a volume decides
	Ephemeral   int64
	Swap        int64
	Public      bool
	Disabled    bool

	// ExtraSpecs is nil if the listing leaves them out, as it does without --long.
	ExtraSpecs map[string]string
	// Other holds the entry's remaining fields, as they were written.
	Other map[string]json.RawMessage
}

// ReadFlavors reads the output of "openstack flavor list --long -f json" or
// "openstack flavor show -f json", from old and new clients, or the body of
// Nova's GET /flavors/detail.
func ReadFlavors(data []byte) (Catalog[Flavor], error) {
	return readCatalog(data, format[Flavor]{
		noun: "flavor", wrappers: []string{"flavors", "flavor"}, marker: "vcpus", read: readFlavor,
		hasMore: func(page *record) bool {
			return slices.ContainsFunc(page.list("flavors_links"), func(link *record) bool { return fold(link.text("rel")) == "next" })
		},
	})
}

func readFlavor(r *record) Flavor {
	f := Flavor{
		Name:        r.name("name"),
		ID:          r.text("id"),
		Description: r.text("description"),
		VCPUs:       r.positive("vcpus"),
		Memory:      r.positive("ram") * mebibyte,
		Disk:        r.integer("disk") * gibibyte,
		Ephemeral:   r.integer("ephemeral", "OS-FLV-EXT-DATA:ephemeral") * gibibyte,
		Swap:        r.integer("swap") * mebibyte,
		Public:      r.boolean(true, "is_public", "os-flavor-access:is_public"),
		Disabled:    r.boolean(false, "OS-FLV-DISABLED:disabled", "is_disabled"),
		ExtraSpecs:  readExtraSpecs(r),
	}
	r.take("links") // where the flavor was read from, not part of it
	f.Other = r.rest()
	return f
}

// oldProperty is the first of "a='1', b='2'". Old clients escape nothing, so a
// value ends only where the next key, or the end, follows its quote.
var oldProperty = regexp.MustCompile(`(?s)^([^=']+)='(.*?)'(?:$|,[\s\p{Zs}]*([^=',]+='))`)

func readExtraSpecs(r *record) map[string]string {
	name, raw := r.take("properties", "extra_specs")
	if raw == nil {
		return nil
	}
	specs := map[string]string{}
	if raw[0] != '"' {
		for key, value := range newRecord(raw, name+".", r.err).fields {
			specs[key] = scalar(value)
		}
		return specs
	}
	for text := strings.TrimSpace(scalar(raw)); text != ""; {
		m := oldProperty.FindStringSubmatch(text)
		if m == nil {
			r.fail(name, "expected key='value', found %q", input.Clip(text))
			break
		}
		specs[m[1]], text = m[2], text[len(m[0])-len(m[3]):]
	}
	return specs
}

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

// arch returns the one architecture that the extra specs insist on, if any.
func (f Flavor) arch() string {
	for _, key := range slices.Sorted(maps.Keys(f.ExtraSpecs)) {
		value := strings.TrimSpace(f.ExtraSpecs[key])
		if arch, ok := strings.CutPrefix(key, "trait:HW_ARCH_"); ok && fold(value) == "required" {
			return arch
		}
		if key == "capabilities:cpu_info:arch" || key == "cpu_arch" {
			if words := strings.Fields(strings.TrimPrefix(value, "s==")); len(words) == 1 {
				return words[0]
			}
		}
	}
	return ""
}

var (
	cpuTrait = regexp.MustCompile(`^trait:HW_CPU_(?:X86|AARCH64)_(?:INTEL_|AMD_)?(\w+)$`)
	// traitFlags lists the traits that Linux knows by another name.
	traitFlags = map[string]string{
		"sse3": "pni", "sse41": "sse4_1", "sse42": "sse4_2", "aesni": "aes", "fma3": "fma",
		"clmul": "pclmulqdq", "bmi": "bmi1", "avx512vnni": "avx512_vnni",
	}
)

// cpuFlags returns what the flavor's traits require or forbid.
func (f Flavor) cpuFlags() *expr.Node {
	var flags []*expr.Node
	for key, value := range f.ExtraSpecs {
		m := cpuTrait.FindStringSubmatch(key)
		op := map[string]expr.Op{"required": expr.Eq, "forbidden": expr.Ne}[fold(value)]
		if m != nil && op != "" {
			flag := strings.ToLower(m[1])
			flags = append(flags, expr.NewLeaf(&expr.Leaf{Key: "cpu.flag", Type: expr.SetList, Op: op, Value: cmp.Or(traitFlags[flag], flag)}))
		}
	}
	return expr.Combine(expr.And, flags...)
}
