package main

import (
	"net"
	"net/http"
	"net/url"
	"os"

	"github.com/sledsched/sledsched/internal/agent"
	"github.com/sledsched/sledsched/internal/agent/qemu"
	"github.com/sledsched/sledsched/internal/agent/sim"
	"github.com/sledsched/sledsched/internal/agent/uplink"
)

func (o *options) open(link uplink.Config, bound *net.TCPAddr) (*agent.Agent, http.Handler, error) {
	var driver agent.Driver
	var err error
	if o.driver == driverSim {
		driver, err = o.simDriver(link)
	} else {
		driver, err = o.qemuDriver(link, bound)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := o.checkDriver(); err != nil {
		return nil, nil, err
	}
	a, err := agent.Open(o.stateDir, driver, link.Log)
	if err != nil {
		return nil, nil, err
	}
	if simulated, ok := driver.(*sim.Driver); ok {
		return a, simulated.Handler(a), nil
	}
	return a, a.Handler(link.Self.Secret), nil
}

func (o *options) simDriver(link uplink.Config) (*sim.Driver, error) {
	faults := sim.NewFaults()
	for _, fault := range o.faults {
		if err := faults.Inject(fault); err != nil {
			return nil, err
		}
	}
	return sim.New(link.Self, faults)
}

func (o *options) qemuDriver(link uplink.Config, bound *net.TCPAddr) (*qemu.Driver, error) {
	self, err := url.Parse(link.Self.URL)
	if err != nil {
		return nil, err
	}
	config := o.qemu
	config.StateDir, config.Root, config.Log = o.stateDir, os.DirFS("/"), link.Log
	config.Arch, config.Accelerators = link.Sled.CPU.Arch, link.Sled.Accelerators
	config.MigrationBind, config.MigrationHost = bound.AddrPort().Addr().Unmap(), self.Hostname()
	if o.migrationAddress.IsValid() {
		config.MigrationBind, config.MigrationHost = o.migrationAddress, o.migrationAddress.String()
	}
	return qemu.New(config)
}
