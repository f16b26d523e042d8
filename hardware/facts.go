package hardware

import (
	"github.com/sledsched/sledsched/hardware/internal/expr"
)

// Facts is what is known about one machine, with a field for each key of the
// language. A nil pointer, an empty string and a nil slice mean unknown, and an
// unknown fact satisfies no constraint, not even a negative one. An empty slice
// that is not nil means that the machine is known to have none.
type Facts struct {
	Arch     string
	Hostname string
	Memory   *int64 // bytes
	CPU      CPU

	GPUs    []Device // gpu
	Devices []Device // device
	Disks   []Disk   // disk
	NICs    []NIC    // network

	BeakerPools       []string // beaker.pool
	BootMethods       []string // boot.method: "bios", "uefi"
	CompatibleDistros []string // compatible.distro
	LabController     string   // location.lab-controller
	TPMVersion        string   // tpm.version, such as "2.0"

	IOMMU          IOMMU
	System         System
	Virtualization Virtualization
	ZCrypt         ZCrypt
}

// CPU describes a machine's processors.
type CPU struct {
	Processors     *int64 // logical CPUs that the operating system sees
	Sockets        *int64
	Cores          *int64 // physical cores in the whole machine
	Threads        *int64 // hardware threads in the whole machine
	CoresPerSocket *int64
	ThreadsPerCore *int64
	Family         *int64
	Model          *int64
	Stepping       *int64
	Vendor         *int64
	FamilyName     string
	ModelName      string
	VendorName     string
	Frequency      *int64 // hertz
	HyperThreading *bool
	Flags          []string
}

// Device describes a GPU or any other device.
type Device struct {
	Vendor     *int64 // usually a PCI vendor ID
	Device     *int64 // usually a PCI device ID
	VendorName string
	DeviceName string
	Driver     string // the kernel module
}

// Disk describes one disk. Sizes are in bytes.
type Disk struct {
	Size               *int64
	LogicalSectorSize  *int64
	PhysicalSectorSize *int64
	ModelName          string
	Driver             string
}

// NIC describes one network interface.
type NIC struct {
	Type       string // such as "eth"
	Vendor     *int64
	Device     *int64
	VendorName string
	DeviceName string
	Driver     string
}

// IOMMU describes a machine's I/O memory management unit.
type IOMMU struct {
	IsSupported *bool
	ModelName   string
}

// System describes a machine as a product.
type System struct {
	Vendor     *int64
	Model      *int64
	NUMANodes  *int64
	VendorName string
	ModelName  string
	Type       string

	ManagementController Device
	ManagementProtocol   string // system.management-controller.protocol
}

// Virtualization says whether a machine is a VM, and whether it can run them.
type Virtualization struct {
	IsVirtualized *bool // the machine is a VM
	IsSupported   *bool // it can run hardware-assisted VMs
	Confidential  *bool // it has SEV-SNP, TDX or the like
	Hypervisor    string
}

// ZCrypt describes an s390x machine's cryptographic card.
type ZCrypt struct {
	Adapter string
	Mode    string
}

// count returns how many devices of a group the machine has.
func (f *Facts) count(group string) (n int, known bool) {
	switch group {
	case "gpu":
		return len(f.GPUs), f.GPUs != nil
	case "device":
		return len(f.Devices), f.Devices != nil
	case "disk":
		return len(f.Disks), f.Disks != nil
	}
	return len(f.NICs), f.NICs != nil
}

// allocate gives the machine n devices of a group, with nothing known of them.
func (f *Facts) allocate(group string, n int) {
	switch group {
	case "gpu":
		f.GPUs = make([]Device, n)
	case "device":
		f.Devices = make([]Device, n)
	case "disk":
		f.Disks = make([]Disk, n)
	default:
		f.NICs = make([]NIC, n)
	}
}

// isPlural reports whether a machine can have several devices of a group.
func isPlural(group string) bool { return expr.IsList(group) || expr.IsDevice(group) }

// field returns the address of the fact for a key, of device i if the key's
// group is plural: a *string, *[]string, **int64 or **bool. It is nil for
// beaker.panic-watchdog, which is a job option. Reading, writing and matching
// facts all go through here.
func (f *Facts) field(key string, i int) any { return fields[key](f, i) }

var fields = map[string]func(f *Facts, i int) any{
	"beaker.panic-watchdog": func(*Facts, int) any { return nil },

	"arch":              func(f *Facts, _ int) any { return &f.Arch },
	"hostname":          func(f *Facts, _ int) any { return &f.Hostname },
	"memory":            func(f *Facts, _ int) any { return &f.Memory },
	"beaker.pool":       func(f *Facts, _ int) any { return &f.BeakerPools },
	"boot.method":       func(f *Facts, _ int) any { return &f.BootMethods },
	"compatible.distro": func(f *Facts, _ int) any { return &f.CompatibleDistros },

	"cpu.cores":            func(f *Facts, _ int) any { return &f.CPU.Cores },
	"cpu.cores-per-socket": func(f *Facts, _ int) any { return &f.CPU.CoresPerSocket },
	"cpu.family":           func(f *Facts, _ int) any { return &f.CPU.Family },
	"cpu.family-name":      func(f *Facts, _ int) any { return &f.CPU.FamilyName },
	"cpu.flag":             func(f *Facts, _ int) any { return &f.CPU.Flags },
	"cpu.frequency":        func(f *Facts, _ int) any { return &f.CPU.Frequency },
	"cpu.hyper-threading":  func(f *Facts, _ int) any { return &f.CPU.HyperThreading },
	"cpu.model":            func(f *Facts, _ int) any { return &f.CPU.Model },
	"cpu.model-name":       func(f *Facts, _ int) any { return &f.CPU.ModelName },
	"cpu.processors":       func(f *Facts, _ int) any { return &f.CPU.Processors },
	"cpu.sockets":          func(f *Facts, _ int) any { return &f.CPU.Sockets },
	"cpu.stepping":         func(f *Facts, _ int) any { return &f.CPU.Stepping },
	"cpu.threads":          func(f *Facts, _ int) any { return &f.CPU.Threads },
	"cpu.threads-per-core": func(f *Facts, _ int) any { return &f.CPU.ThreadsPerCore },
	"cpu.vendor":           func(f *Facts, _ int) any { return &f.CPU.Vendor },
	"cpu.vendor-name":      func(f *Facts, _ int) any { return &f.CPU.VendorName },

	"device.device":      func(f *Facts, i int) any { return &f.Devices[i].Device },
	"device.device-name": func(f *Facts, i int) any { return &f.Devices[i].DeviceName },
	"device.driver":      func(f *Facts, i int) any { return &f.Devices[i].Driver },
	"device.vendor":      func(f *Facts, i int) any { return &f.Devices[i].Vendor },
	"device.vendor-name": func(f *Facts, i int) any { return &f.Devices[i].VendorName },

	"disk.driver":               func(f *Facts, i int) any { return &f.Disks[i].Driver },
	"disk.logical-sector-size":  func(f *Facts, i int) any { return &f.Disks[i].LogicalSectorSize },
	"disk.model-name":           func(f *Facts, i int) any { return &f.Disks[i].ModelName },
	"disk.physical-sector-size": func(f *Facts, i int) any { return &f.Disks[i].PhysicalSectorSize },
	"disk.size":                 func(f *Facts, i int) any { return &f.Disks[i].Size },

	"gpu.device":      func(f *Facts, i int) any { return &f.GPUs[i].Device },
	"gpu.device-name": func(f *Facts, i int) any { return &f.GPUs[i].DeviceName },
	"gpu.driver":      func(f *Facts, i int) any { return &f.GPUs[i].Driver },
	"gpu.vendor":      func(f *Facts, i int) any { return &f.GPUs[i].Vendor },
	"gpu.vendor-name": func(f *Facts, i int) any { return &f.GPUs[i].VendorName },

	"iommu.is-supported": func(f *Facts, _ int) any { return &f.IOMMU.IsSupported },
	"iommu.model-name":   func(f *Facts, _ int) any { return &f.IOMMU.ModelName },

	"location.lab-controller": func(f *Facts, _ int) any { return &f.LabController },

	"network.device":      func(f *Facts, i int) any { return &f.NICs[i].Device },
	"network.device-name": func(f *Facts, i int) any { return &f.NICs[i].DeviceName },
	"network.driver":      func(f *Facts, i int) any { return &f.NICs[i].Driver },
	"network.type":        func(f *Facts, i int) any { return &f.NICs[i].Type },
	"network.vendor":      func(f *Facts, i int) any { return &f.NICs[i].Vendor },
	"network.vendor-name": func(f *Facts, i int) any { return &f.NICs[i].VendorName },

	"system.model":       func(f *Facts, _ int) any { return &f.System.Model },
	"system.model-name":  func(f *Facts, _ int) any { return &f.System.ModelName },
	"system.numa-nodes":  func(f *Facts, _ int) any { return &f.System.NUMANodes },
	"system.type":        func(f *Facts, _ int) any { return &f.System.Type },
	"system.vendor":      func(f *Facts, _ int) any { return &f.System.Vendor },
	"system.vendor-name": func(f *Facts, _ int) any { return &f.System.VendorName },

	"system.management-controller.device":      func(f *Facts, _ int) any { return &f.System.ManagementController.Device },
	"system.management-controller.device-name": func(f *Facts, _ int) any { return &f.System.ManagementController.DeviceName },
	"system.management-controller.driver":      func(f *Facts, _ int) any { return &f.System.ManagementController.Driver },
	"system.management-controller.protocol":    func(f *Facts, _ int) any { return &f.System.ManagementProtocol },
	"system.management-controller.vendor":      func(f *Facts, _ int) any { return &f.System.ManagementController.Vendor },
	"system.management-controller.vendor-name": func(f *Facts, _ int) any { return &f.System.ManagementController.VendorName },

	"tpm.version": func(f *Facts, _ int) any { return &f.TPMVersion },

	"virtualization.confidential":   func(f *Facts, _ int) any { return &f.Virtualization.Confidential },
	"virtualization.hypervisor":     func(f *Facts, _ int) any { return &f.Virtualization.Hypervisor },
	"virtualization.is-supported":   func(f *Facts, _ int) any { return &f.Virtualization.IsSupported },
	"virtualization.is-virtualized": func(f *Facts, _ int) any { return &f.Virtualization.IsVirtualized },

	"zcrypt.adapter": func(f *Facts, _ int) any { return &f.ZCrypt.Adapter },
	"zcrypt.mode":    func(f *Facts, _ int) any { return &f.ZCrypt.Mode },
}
