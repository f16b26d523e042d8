package packing

import "slices"

// wholeDeviceWorth is what a whole device is worth whatever has been learnt:
// half the most that the learnt shapes can give it. Without it a workload of
// small shares would open every device and leave none for a later one.
const wholeDeviceWorth = whole * totalWeight

// demand gathers the shapes that ask the same of devices, so that a sled's
// devices are examined once for all of them.
type demand struct {
	Request // only Kinds, Share and Count matter
	hosts   []hostDemand
}

// hostDemand is what one shape asks of the rest of the sled.
type hostDemand struct {
	threads int
	ram     int64
	weight  int64
	// The thousandths of a device that one thread and one byte can serve.
	perThread, perByte float64
}

func demandsOf(mix []shape) []demand {
	var demands []demand
	for _, s := range mix {
		i := slices.IndexFunc(demands, func(d demand) bool {
			return d.Share == s.Share && d.Count == s.Count && slices.Equal(d.Kinds, s.Kinds)
		})
		if i < 0 {
			i, demands = len(demands), append(demands, demand{Request: s.Request})
		}
		size := float64(s.Share) * float64(s.Count)
		demands[i].hosts = append(demands[i].hosts, hostDemand{
			threads:   s.Threads,
			ram:       s.RAM,
			weight:    s.weight,
			perThread: size / float64(s.Threads),
			perByte:   size / float64(s.RAM),
		})
	}
	return demands
}

// worth is the value of a room to the workload, in weighted thousandths of a device.
func worth(m *room, demands []demand) int64 {
	if len(demands) == 0 {
		return 0
	}
	var sum int64
	for _, d := range m.devices {
		if d.free == whole {
			sum += wholeDeviceWorth
		}
	}
	for i := range demands {
		sum += demands[i].worth(m)
	}
	return sum
}

func (d *demand) worth(m *room) int64 {
	var usable, shares int64
	suitable := 0
	for _, dev := range m.devices {
		if d.suits(dev) {
			suitable++
			usable += int64(dev.free)
			shares += int64(dev.free / d.Share)
		}
	}
	if suitable < d.Count {
		return 0
	}
	// Exact for one device and for whole devices; an upper bound for parts of several.
	fillable := float64((shares - shares%int64(d.Count)) * int64(d.Share))

	var sum int64
	for _, h := range d.hosts {
		if h.threads > m.threads || h.ram > m.ram {
			continue
		}
		// Threads and RAM are not rounded down to whole copies, because other
		// shapes can use the remainder.
		filled := fillable
		if served := float64(m.threads) * h.perThread; h.threads > 0 && served < filled {
			filled = served
		}
		if served := float64(m.ram) * h.perByte; h.ram > 0 && served < filled {
			filled = served
		}
		sum += h.weight * (usable + int64(filled+0.5))
	}
	return sum
}
