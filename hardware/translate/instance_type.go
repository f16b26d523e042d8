package translate

import (
	"cmp"
	"slices"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
)

// SchedulerType is the part of one of the scheduler's instance types that
// decides whether it meets a requirement.
type SchedulerType struct {
	Name         string
	NCPUs        int64
	Memory       int64  // bytes
	Arch         string // x86_64 if empty
	Accelerators []SchedulerAccelerator
	NICTypes     []string             // of the NICs that are not optional
	Hardware     hardware.Requirement // on the host
}

// SchedulerAccelerator is a number of accelerators that an instance always gets.
type SchedulerAccelerator struct {
	VendorName string
	Models     []string // it may be any one of these
	Amount     float64  // the count times the share of each
}

// ReadSchedulerTypes reads the body of GET /v1/instance-types, or just its list
// of items. It leaves out optional accelerators and NICs, which an instance may
// not get, and ignores fields that it does not know.
func ReadSchedulerTypes(data []byte) (Catalog[SchedulerType], error) {
	return readCatalog(data, format[SchedulerType]{
		noun: "instance type", wrappers: []string{"items"}, marker: "ncpus", read: readSchedulerType,
		hasMore: func(page *record) bool { return page.text("next_page") != "" },
	})
}

func readSchedulerType(r *record) SchedulerType {
	t := SchedulerType{Name: r.name("name"), NCPUs: r.positive("ncpus"), Arch: r.text("cpu_arch")}
	r.require("memory")
	var err error
	if t.Memory, err = hardware.ParseSize(r.text("memory")); err != nil {
		r.fail("memory", "%w", err)
	}
	_, host := r.take("hardware")
	if t.Hardware, err = hardware.Parse(host); err != nil {
		r.fail("hardware", "%w", err)
	}
	for _, a := range r.list("accelerators") {
		if !a.boolean(false, "optional") {
			t.Accelerators = append(t.Accelerators, SchedulerAccelerator{
				VendorName: a.text("vendor_name"),
				Models:     a.texts("models"),
				Amount:     cmp.Or(a.number("count"), 1) * cmp.Or(a.number("share"), 1),
			})
		}
	}
	for _, nic := range r.list("nics") {
		if !nic.boolean(false, "optional") {
			t.NICTypes = append(t.NICTypes, nic.text("type"))
		}
	}
	return t
}

// InstanceType names the smallest of the scheduler's instance types whose every
// instance would meet r: the one with the fewest CPUs, then the least memory,
// the fewest accelerators and the fewest demands on its host.
func InstanceType(r hardware.Requirement, types []SchedulerType, opts Options) (Result, error) {
	c := chooser[SchedulerType]{target: "instance-type", keys: []string{
		"arch", "cpu.processors", "memory", "gpu.vendor", "gpu.vendor-name", "gpu.device-name",
		"network", "network.type", "virtualization.is-virtualized",
	}}
	// The language says "eth" where fleets say "ethernet". Speak as the requirement does.
	ethernet := "eth"
	if slices.ContainsFunc(expr.Tree(r).Root().Leaves(), func(l *expr.Leaf) bool {
		return l.Key == "network.type" && l.Value == "ethernet"
	}) {
		ethernet = "ethernet"
	}
	for _, t := range types {
		c.offers = append(c.offers, t.offer(ethernet))
	}
	return c.chooseName(r, opts)
}

// seenByGuest lists the keys on which a guest is like its host.
var seenByGuest = []string{
	"cpu.flag", "cpu.vendor", "cpu.vendor-name", "cpu.family", "cpu.family-name",
	"cpu.model", "cpu.model-name", "cpu.stepping", "cpu.frequency",
}

// maxModelMixes caps the combinations of accelerator models that are tried.
// Beyond it a model counts as unknown.
const maxModelMixes = 64

func (t SchedulerType) offer(ethernet string) offer[SchedulerType] {
	base := &hardware.Facts{
		Arch: cmp.Or(t.Arch, "x86_64"), Memory: &t.Memory, CPU: hardware.CPU{Processors: &t.NCPUs},
		GPUs: []hardware.Device{}, NICs: []hardware.NIC{},
		Virtualization: hardware.Virtualization{IsVirtualized: new(true)},
	}
	for _, kind := range t.NICTypes {
		if kind == "eth" || kind == "ethernet" {
			kind = ethernet
		}
		base.NICs = append(base.NICs, hardware.NIC{Type: kind})
	}
	machines, accelerators := []*hardware.Facts{base}, 0.0
	for _, a := range t.Accelerators {
		accelerators += a.Amount
		models := a.Models
		if len(models) == 0 || len(models)*len(machines) > maxModelMixes {
			models = []string{""}
		}
		var mixes []*hardware.Facts
		for _, machine := range machines {
			for _, model := range models {
				mix := *machine
				mix.GPUs = append(slices.Clip(mix.GPUs), hardware.Device{Vendor: gpuVendors[a.VendorName], VendorName: a.VendorName, DeviceName: model})
				mixes = append(mixes, &mix)
			}
		}
		machines = mixes
	}
	host := expr.Tree(t.Hardware).Root()
	return offer[SchedulerType]{
		entry: t, name: t.Name, machines: machines,
		promised: host.Without(func(l *expr.Leaf) bool { return !slices.Contains(seenByGuest, l.Key) }),
		size: []int64{
			t.NCPUs, t.Memory, thousands(accelerators), int64(len(t.NICTypes)), int64(len(host.Leaves())),
			rank(hardware.NormalizeArch(base.Arch) != "x86_64"),
		},
	}
}
