package packing

import "slices"

// demand gathers the shapes that ask the same of devices, so that a sled's
// devices are examined once for all of them.
type demand struct {
	Request // only Kinds, Share and Count matter
	hosts   []hostDemand
}

// hostDemand is what one shape asks of the rest of the sled.
type hostDemand struct {
	threads, ram, weight int64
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
		demands[i].hosts = append(demands[i].hosts, hostDemand{threads: int64(s.Threads), ram: s.RAM, weight: s.weight})
	}
	return demands
}

// waste is the weighted sum, over the shapes, of the free accelerator that a
// shape cannot use at all and of what a sled full of that shape would leave.
func waste(m *room, demands []demand) int64 {
	var sum int64
	for i := range demands {
		d := &demands[i]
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
			continue
		}
		for _, h := range d.hosts {
			if h.threads > int64(m.threads) || h.ram > m.ram {
				continue
			}
			copies := shares / int64(d.Count)
			if copies*h.threads > int64(m.threads) {
				copies = int64(m.threads) / h.threads
			}
			if copies*h.ram > m.ram {
				copies = m.ram / h.ram
			}
			sum -= h.weight * (usable + copies*int64(d.Count)*int64(d.Share))
		}
	}
	return sum
}
