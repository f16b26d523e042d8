package translate

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/input"
)

// Target describes one translator, for a command line's help.
type Target struct {
	Name    string // what [Run] takes
	Summary string // what it produces
	Catalog string // where its catalogue comes from; empty if it takes none
}

type translator struct {
	Target
	run func(r hardware.Requirement, catalog []byte, opts Options) (Result, error)
}

var translators = []translator{
	{Target{"aws", "the smallest fitting EC2 instance type and its volumes", "aws ec2 describe-instance-types --output json"},
		withCatalog(ReadEC2Types, AWS)},
	{Target{"beaker", "hostRequires XML", ""}, withoutCatalog(Beaker)},
	{Target{"instance-type", "the smallest fitting instance type of the scheduler", "GET /v1/instance-types"},
		withCatalog(ReadSchedulerTypes, InstanceType)},
	{Target{"openstack", "the smallest fitting flavor", "openstack flavor list --long -f json"},
		withCatalog(ReadFlavors, OpenStack)},
	{Target{"podman", "options for podman run", ""}, withoutCatalog(Podman)},
	{Target{"vagrant", "a Vagrantfile snippet for libvirt or VirtualBox", ""}, withoutCatalog(Vagrant)},
}

// Targets lists the translators, by name.
func Targets() []Target {
	targets := make([]Target, len(translators))
	for i, t := range translators {
		targets[i] = t.Target
	}
	return targets
}

// Run translates r for the named target. The catalogue is the content of the
// file that [Target.Catalog] describes, or nil for a target that takes none.
func Run(target string, r hardware.Requirement, catalog []byte, opts Options) (Result, error) {
	var names []string
	for _, t := range translators {
		names = append(names, t.Name)
		switch {
		case !strings.EqualFold(t.Name, target):
		case t.Catalog != "" && len(catalog) == 0:
			return Result{}, fmt.Errorf("%s needs a catalogue: the output of %s", t.Name, t.Catalog)
		case t.Catalog == "" && len(catalog) != 0:
			return Result{}, fmt.Errorf("%s takes no catalogue", t.Name)
		default:
			return t.run(r, catalog, opts)
		}
	}
	return Result{}, fmt.Errorf("unknown target %q; use one of %s", input.Clip(target), strings.Join(names, ", "))
}

type runFunc = func(hardware.Requirement, []byte, Options) (Result, error)

func withoutCatalog(translate func(hardware.Requirement, Options) (Result, error)) runFunc {
	return func(r hardware.Requirement, _ []byte, opts Options) (Result, error) { return translate(r, opts) }
}

func withCatalog[T any](read func([]byte) (Catalog[T], error), translate func(hardware.Requirement, []T, Options) (Result, error)) runFunc {
	const partial = "the catalogue is one page of a longer listing, and a later page may hold a better fit"
	return func(r hardware.Requirement, data []byte, opts Options) (Result, error) {
		catalog, err := read(data)
		if err != nil {
			return Result{}, err
		}
		result, err := translate(r, catalog.Entries, opts)
		if _, noFit := errors.AsType[*NoFitError](err); noFit && catalog.Partial {
			return Result{}, fmt.Errorf("%w; %s", err, partial)
		}
		if err == nil && catalog.Partial {
			result.Notes = append(result.Notes, partial)
		}
		return result, err
	}
}
