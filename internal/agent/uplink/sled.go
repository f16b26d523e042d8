package uplink

import (
	"slices"

	"github.com/sledsched/sledsched/internal/agent"
	"github.com/sledsched/sledsched/internal/agent/host"
)

// Sled is what an agent registers. For the fields from Rack on, a zero value
// keeps whatever the scheduler has.
type Sled struct {
	Threads      int
	ReservoirRAM int64
	CPU          host.CPU
	Accelerators []host.Accelerator
	NICs         []host.NIC

	Rack          string
	Zone          string
	HostClass     string
	Labels        map[string]string
	CPUOvercommit float64
}

// Simulated returns the hardware that a simulated sled has by default.
func Simulated() Sled {
	return Sled{Threads: 64, ReservoirRAM: 256 << 30, CPU: host.CPU{Arch: "x86_64"}}
}

type registration struct {
	Rack             string             `json:"rack,omitempty"`
	Zone             string             `json:"zone,omitempty"`
	HostClass        string             `json:"host_class,omitempty"`
	Labels           map[string]string  `json:"labels,omitempty"`
	CPUOvercommit    float64            `json:"cpu_overcommit,omitempty"`
	HardwareThreads  int                `json:"hardware_threads"`
	ReservoirRAM     int64              `json:"reservoir_ram"`
	CPU              host.CPU           `json:"cpu,omitzero"`
	Accelerators     []likeAccelerators `json:"accelerators,omitempty"`
	NICs             []likeNICs         `json:"nics,omitempty"`
	AgentURL         string             `json:"agent_url"`
	AgentSecret      string             `json:"agent_secret"`
	AgentCertificate string             `json:"agent_certificate,omitempty"`
}

type likeAccelerators struct {
	host.Kind
	Count int `json:"count"`
}

type likeNICs struct {
	host.NIC
	Count int `json:"count"`
}

func (s Sled) registration(self agent.Endpoint) registration {
	r := registration{
		Rack: s.Rack, Zone: s.Zone, HostClass: s.HostClass, Labels: s.Labels, CPUOvercommit: s.CPUOvercommit,
		HardwareThreads: s.Threads, ReservoirRAM: s.ReservoirRAM, CPU: s.CPU,
		AgentURL: self.URL, AgentSecret: self.Secret, AgentCertificate: self.Certificate,
	}
	for _, device := range s.Accelerators {
		if !slices.ContainsFunc(r.Accelerators, func(like likeAccelerators) bool { return like.Matches(device.Kind) }) {
			r.Accelerators = append(r.Accelerators, likeAccelerators{Kind: device.Kind, Count: len(host.OfKind(s.Accelerators, device.Kind))})
		}
	}
	for _, nic := range s.NICs {
		if i := slices.IndexFunc(r.NICs, func(like likeNICs) bool { return like.NIC == nic }); i >= 0 {
			r.NICs[i].Count++
		} else {
			r.NICs = append(r.NICs, likeNICs{NIC: nic, Count: 1})
		}
	}
	return r
}
