package translate

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sledsched/sledsched/hardware/internal/expr"
)

// disks writes one <disk> for each entry, so that one disk meets all its
// children, and a count, because one disk could meet every <disk>.
func (b *beaker) disks(entries [][]*expr.Leaf) *element {
	var parts []*element
	described := 0
	for i, leaves := range entries {
		var tests []*element
		for _, l := range leaves {
			switch {
			case l.Type == expr.Entry:
			case l.Key != "disk.driver":
				tests = append(tests, b.compare(l, comparison(beakerElements[l.Key].name)))
			case i == 0 && b.site.Keys[l.Key] != "":
				parts = append(parts, b.compare(l, b.keyValue(l.Key)))
			default:
				b.drop("at most the boot disk's driver is recorded", l)
			}
		}
		if disk := wrap("disk", allOf(tests...)); disk != nil {
			parts = append(parts, disk)
			described++
		}
	}
	if described > 1 {
		b.note("Beaker counts the disks and finds one for each entry, but cannot check that those are different disks")
	}
	if len(entries) > min(described, 1) {
		parts = append(parts, comparison("diskcount")(">=", strconv.Itoa(len(entries))))
	}
	return allOf(parts...)
}

// network counts Ethernet interfaces, which is all that Beaker knows of them.
func (b *beaker) network(entries [][]*expr.Leaf) *element {
	if b.site.Keys["network"] == "" {
		b.drop("the site names no key that counts interfaces", slices.Concat(entries...)...)
		return nil
	}
	wanted := 0
	for _, leaves := range entries {
		ethernet := true
		for _, l := range leaves {
			if l.Type == expr.Entry || l.Key == "network.type" && l.HoldsText("eth") {
				continue
			}
			b.drop("Beaker only counts Ethernet interfaces", l)
			ethernet = ethernet && l.Key != "network.type"
		}
		if ethernet {
			wanted++
		}
	}
	if wanted == 0 {
		return nil
	}
	return b.keyValue("network")(">=", strconv.Itoa(wanted))
}

var deviceAttributes = map[string]string{
	"device.vendor": "vendor_id", "device.device": "device_id", "device.device-name": "description", "device.driver": "driver",
}

// device translates the constraints of one gpu or device block.
func (b *beaker) device(leaves []*expr.Leaf) *element {
	var parts []*element
	var wanted, unwanted []*expr.Leaf
	alternatives := 1
	for _, l := range leaves {
		if l.Pattern != nil {
			alternatives *= max(len(likePatterns(l.Value)), 1)
		}
		switch isID := l.Type == expr.Integer; {
		case b.site.Keys[l.Key] != "" && (len(leaves) == 1 || deviceAttributes[l.Key] == ""):
			parts = append(parts, b.compare(l, b.keyValue(l.Key)))
		case expr.Group(l.Key) == "gpu":
			b.drop("Beaker has no filter for GPUs; give its PCI IDs under device", l)
		case deviceAttributes[l.Key] == "":
			b.drop("Beaker knows a device's vendor only by its ID", l)
		case isID && (l.Op != expr.Eq && l.Op != expr.Ne || l.Number < 0 || l.Number > 0xffff):
			b.drop("Beaker holds IDs as four hex digits, and cannot order them", l)
		case l.Pattern != nil && (likePatterns(l.Value) == nil || alternatives > maxLikePatterns):
			b.drop(noLikePattern, l)
		case l.Op.Negative():
			unwanted = append(unwanted, l)
		default:
			wanted = append(wanted, l)
		}
	}
	parts = append(parts, someDevice(wanted))
	// Beaker can negate only a whole <device>, which then means "has none such".
	for _, l := range unwanted {
		parts = append(parts, wrap("not", someDevice(append(slices.Clip(wanted), l))))
		b.note("Beaker rules out every system that has a device like the one that %s excludes", l)
	}
	return allOf(parts...)
}

// someDevice matches a system in which one device has the value, or matches the
// pattern, of every leaf. One operator covers all the attributes of a <device>.
func someDevice(leaves []*expr.Leaf) *element {
	if len(leaves) == 0 {
		return nil
	}
	op := "=="
	if slices.ContainsFunc(leaves, func(l *expr.Leaf) bool { return l.Pattern != nil }) {
		op = "like"
	}
	devices := []*element{empty("device", "op", op)}
	for _, l := range leaves {
		values := []string{l.Value}
		switch {
		case l.Type == expr.Integer:
			values[0] = fmt.Sprintf("%04x", l.Number)
		case l.Pattern != nil:
			values = likePatterns(l.Value)
		case op == "like":
			values[0] = likeEscapes.Replace(l.Value)
		}
		var longer []*element
		for _, device := range devices {
			for _, value := range values {
				longer = append(longer, empty("device", append(slices.Clip(device.attrs), deviceAttributes[l.Key], value)...))
			}
		}
		devices = longer
	}
	return anyOf(devices...)
}
