package planner

// total is a sum over items or sleds, in floats because a fleet's memory can overflow. Accelerators are in thousandths.
type total struct{ threads, ram, accelerators float64 }

func (t total) plus(other total) total {
	return total{threads: t.threads + other.threads, ram: t.ram + other.ram, accelerators: t.accelerators + other.accelerators}
}

func (t total) covers(other total) bool {
	return t.threads >= other.threads && t.ram >= other.ram && t.accelerators >= other.accelerators
}

func totalOf(items []Item) (sum total) {
	for _, it := range items {
		sum = sum.plus(total{threads: float64(it.Spec.NCPUs), ram: float64(it.Spec.Memory), accelerators: float64(it.Accelerators.Required())})
	}
	return sum
}
