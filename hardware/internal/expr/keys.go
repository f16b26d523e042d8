package expr

import (
	"maps"
	"slices"
	"strings"
)

// Type says which values and operators a key takes.
type Type uint8

// The types of key.
const (
	Text Type = iota
	Integer
	Size
	Frequency
	Boolean
	Version
	Set     // the machine has several values, and the constraint names one
	SetList // as Set, but constraints are written as a list
	Entry   // an empty disk or network entry, which asks only for a device
)

// Keys maps every key of the language, without list positions, to its type.
var Keys = map[string]Type{
	"arch":     Text,
	"hostname": Text,
	"memory":   Size,

	"beaker.panic-watchdog": Boolean,
	"beaker.pool":           Set,
	"boot.method":           Set,
	"compatible.distro":     SetList,

	"cpu.cores":            Integer,
	"cpu.cores-per-socket": Integer,
	"cpu.family":           Integer,
	"cpu.family-name":      Text,
	"cpu.flag":             SetList,
	"cpu.frequency":        Frequency,
	"cpu.hyper-threading":  Boolean,
	"cpu.model":            Integer,
	"cpu.model-name":       Text,
	"cpu.processors":       Integer,
	"cpu.sockets":          Integer,
	"cpu.stepping":         Integer,
	"cpu.threads":          Integer,
	"cpu.threads-per-core": Integer,
	"cpu.vendor":           Integer,
	"cpu.vendor-name":      Text,

	"device.device":      Integer,
	"device.device-name": Text,
	"device.driver":      Text,
	"device.vendor":      Integer,
	"device.vendor-name": Text,

	"disk.driver":               Text,
	"disk.logical-sector-size":  Size,
	"disk.model-name":           Text,
	"disk.physical-sector-size": Size,
	"disk.size":                 Size,

	"gpu.device":      Integer,
	"gpu.device-name": Text,
	"gpu.driver":      Text,
	"gpu.vendor":      Integer,
	"gpu.vendor-name": Text,

	"iommu.is-supported":      Boolean,
	"iommu.model-name":        Text,
	"location.lab-controller": Text,

	"network.device":      Integer,
	"network.device-name": Text,
	"network.driver":      Text,
	"network.type":        Text,
	"network.vendor":      Integer,
	"network.vendor-name": Text,

	"system.model":       Integer,
	"system.model-name":  Text,
	"system.numa-nodes":  Integer,
	"system.type":        Text,
	"system.vendor":      Integer,
	"system.vendor-name": Text,

	"system.management-controller.device":      Integer,
	"system.management-controller.device-name": Text,
	"system.management-controller.driver":      Text,
	"system.management-controller.protocol":    Text,
	"system.management-controller.vendor":      Integer,
	"system.management-controller.vendor-name": Text,

	"tpm.version": Version,

	"virtualization.confidential":   Boolean,
	"virtualization.hypervisor":     Text,
	"virtualization.is-supported":   Boolean,
	"virtualization.is-virtualized": Boolean,

	"zcrypt.adapter": Text,
	"zcrypt.mode":    Text,
}

// KeyNames lists the keys in alphabetical order.
var KeyNames = slices.Sorted(maps.Keys(Keys))

// Children lists the names directly below a group, or the top-level names for
// "". It is empty for anything that is not a group.
func Children(group string) []string { return children[group] }

var children = func() map[string][]string {
	below := map[string][]string{}
	for _, key := range KeyNames {
		group := ""
		for name := range strings.SplitSeq(key, ".") {
			if !slices.Contains(below[group], name) {
				below[group] = append(below[group], name)
			}
			group = Join(group, name)
		}
	}
	return below
}()

// Join names a child of a group, which is "" at the top level.
func Join(group, name string) string {
	if group == "" {
		return name
	}
	return group + "." + name
}

// Group returns the first part of a key: "cpu" for "cpu.cores".
func Group(key string) string {
	group, _, _ := strings.Cut(key, ".")
	return group
}

// IsList reports whether a group is written as a list of entries, each of
// which needs a device of its own.
func IsList(group string) bool { return group == "disk" || group == "network" }

// IsDevice reports whether a group describes any one of a machine's devices.
func IsDevice(group string) bool { return group == "gpu" || group == "device" }

// Operators lists what may be written before a value of the key.
func Operators(key string) []Op {
	switch t := Keys[key]; {
	case key == "compatible.distro":
		return []Op{Eq}
	case t == Text:
		return []Op{Eq, Ne, Match, NotMatch}
	case t == Boolean, t == Set, t == SetList:
		return []Op{Eq, Ne}
	}
	return []Op{Eq, Ne, Lt, Le, Gt, Ge}
}
