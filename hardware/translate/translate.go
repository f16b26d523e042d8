// Package translate turns a hardware requirement into what another provisioner
// understands: a Beaker filter, a cloud flavor, a Vagrantfile or podman options.
//
// Every translator is a pure function. It takes any catalogue as an argument,
// calls no cloud, and does not know whether a machine is available. A
// constraint that the target cannot express is an [*UnsupportedError], unless
// [Options.Lossy] is set. A catalogue in which nothing fits is a [*NoFitError].
// A requirement that contradicts itself is a [*hardware.Error].
//
// README.md in this directory says what each target makes of each key.
package translate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
	"github.com/sledsched/sledsched/hardware/internal/input"
)

// Options adjusts a translation. The zero value is ready to use, and a target
// ignores the options of other targets.
type Options struct {
	// Lossy asks for a result even if some constraints cannot be expressed.
	// They are listed in [Result.Dropped].
	Lossy bool

	// Arch is the architecture of OpenStack flavors that do not name theirs,
	// and the one for which Beaker is asked about compatible distributions when
	// the requirement names none.
	Arch string

	// Beaker describes the Beaker installation.
	Beaker BeakerSite

	// GPUAliases says which GPU each OpenStack PCI alias stands for. Flavors
	// name the aliases, but only the cloud's configuration defines them.
	GPUAliases map[string]hardware.Device

	// RootDevice is the root device name of the AWS image: /dev/sda1 if empty.
	RootDevice string

	// Provider is the Vagrant provider: "libvirt" (the default) or "virtualbox".
	Provider string

	// UEFILoader is the path of libvirt's UEFI firmware. It defaults to the
	// usual place of OVMF, or of AAVMF for aarch64.
	UEFILoader string
}

// Result is a translation.
type Result struct {
	Text    string        // what to print or save; it ends with a newline
	Dropped []Unsupported // what a lossy translation does not honour
	Notes   []string      // what the user should know before relying on Text

	Name          string   // openstack, aws, instance-type: the entry chosen
	Volumes       []int64  // aws: the size in bytes of each volume, root first
	Args          []string // podman: the options, not quoted for a shell
	PanicWatchdog bool     // beaker: the job should stop when the kernel panics
}

// Unsupported is a constraint that a target cannot express.
type Unsupported struct {
	Key        string `json:"key"`        // such as "disk[1].driver"
	Constraint string `json:"constraint"` // such as "disk[1].driver == nvme"
	Reason     string `json:"reason"`
}

func (u Unsupported) String() string { return u.Constraint + " (" + u.Reason + ")" }

// UnsupportedError lists what a lossy translation would drop.
type UnsupportedError struct {
	Target      string
	Constraints []Unsupported
}

func (e *UnsupportedError) Error() string {
	return e.Target + " cannot express " + join(e.Constraints)
}

// NoFitError says that no entry of a catalogue meets the requirement.
type NoFitError struct {
	Target  string
	Nearest string             // the entry that comes closest; empty if there are none
	Failed  []hardware.Failure // what that entry lacks
}

func (e *NoFitError) Error() string {
	if e.Nearest == "" {
		return "the " + e.Target + " catalogue has no usable entries"
	}
	return fmt.Sprintf("nothing in the %s catalogue fits; the nearest is %s, which fails %s", e.Target, e.Nearest, join(e.Failed))
}

func join[T fmt.Stringer](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(texts, ", ")
}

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
		switch names = append(names, t.Name); {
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

// open returns the tree of r, unless no machine could meet it.
func open(r hardware.Requirement) (*expr.Node, error) {
	if errs := r.Contradictions(); len(errs) > 0 {
		return nil, errs[0]
	}
	return expr.Tree(r).Root(), nil
}

func requirementOf(n *expr.Node) hardware.Requirement { return hardware.Requirement(expr.NewTree(n)) }

// remarks collects what a translation has to say beside its output.
type remarks struct {
	dropped []Unsupported
	seen    map[string]bool // the constraints in dropped
	notes   []string
}

func (r *remarks) drop(reason string, leaves ...*expr.Leaf) {
	if r.seen == nil {
		r.seen = map[string]bool{}
	}
	for _, l := range leaves {
		if text := l.String(); !r.seen[text] {
			r.seen[text] = true
			r.dropped = append(r.dropped, Unsupported{Key: l.Path(), Constraint: text, Reason: reason})
		}
	}
}

func (r *remarks) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
	}
}

// finish adds the remarks to a result, or refuses it if it is lossy unasked.
func (r *remarks) finish(target string, result Result, opts Options) (Result, error) {
	if len(r.dropped) > 0 && !opts.Lossy {
		return Result{}, &UnsupportedError{Target: target, Constraints: r.dropped}
	}
	result.Dropped, result.Notes = r.dropped, r.notes
	return result, nil
}

const (
	mebibyte int64 = 1 << 20
	gibibyte int64 = 1 << 30
)
