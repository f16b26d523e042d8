package translate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
)

var (
	// Container runtimes refuse a limit below 6 MiB, and read 0 as no limit.
	containerMemory = scale{unit: 1, min: 6 * mebibyte, max: math.MaxInt64, usual: 2 * gibibyte, asWritten: true}
	containerCPUs   = scale{unit: 1, min: 1, max: 8192, usual: 2, asWritten: true}

	imageArchitectures = map[string]string{"x86_64": "amd64", "aarch64": "arm64"}

	containerGPUs = []struct {
		gpu  hardware.Device
		args []string
	}{
		{hardware.Device{Vendor: gpuVendors["NVIDIA"], VendorName: "NVIDIA", Driver: "nvidia"}, []string{"--device=nvidia.com/gpu=all"}},
		{hardware.Device{Vendor: gpuVendors["AMD"], VendorName: "AMD", Driver: "amdgpu"}, []string{"--device=/dev/kfd", "--device=/dev/dri"}},
	}
)

// Podman returns options for "podman run". Memory and CPUs become limits: a
// container can be held to an amount, but is not promised it. The options hold
// no character that a shell treats specially.
func Podman(r hardware.Requirement, opts Options) (Result, error) {
	return build("podman", r, opts, func(b *builder) Result {
		const limits = "--cpus and --memory are limits; the host has to have that much"
		var args []string
		if arch := b.choice("arch", architectures...); arch != "" {
			args = append(args, "--arch="+cmp.Or(imageArchitectures[arch], arch))
		}
		if name := b.hostname(); name != "" {
			args = append(args, "--hostname="+name)
		}
		if leaves := b.take("cpu.processors"); len(leaves) > 0 {
			args = append(args, fmt.Sprintf("--cpus=%d", b.amount(leaves, containerCPUs)))
			b.note(limits)
		}
		if leaves := b.take("memory"); len(leaves) > 0 {
			args = append(args, "--memory="+podmanSize(b.amount(leaves, containerMemory)))
			b.note(limits)
		}
		args = append(args, podmanGPUs(b)...)
		if b.choice("virtualization.is-supported", "false", "true") == "true" {
			args = append(args, "--device=/dev/kvm")
		}
		b.interfaces(1)
		return Result{Text: strings.Join(args, " ") + "\n", Args: args}
	})
}

// podmanSize writes bytes in the largest of podman's binary units that is exact.
func podmanSize(n int64) string {
	units := "bkmg"
	for len(units) > 1 && n%1024 == 0 {
		n, units = n/1024, units[1:]
	}
	return fmt.Sprintf("%d%c", n, units[0])
}

// podmanGPUs passes through every GPU of each vendor that is asked for.
func podmanGPUs(b *builder) []string {
	var args []string
	for _, block := range b.takeIf(func(n *expr.Node) bool {
		return n.Kind == expr.OneDevice && expr.Group(n.Children[0].Leaf.Key) == "gpu"
	}) {
		leaves := block.Leaves()
		unmet, devices := leaves, []string(nil)
		for _, known := range containerGPUs {
			facts := &hardware.Facts{GPUs: []hardware.Device{known.gpu}}
			failed := slices.DeleteFunc(slices.Clone(leaves), func(l *expr.Leaf) bool {
				return requirementOf(expr.Combine(expr.OneDevice, expr.NewLeaf(l))).Matches(facts)
			})
			if len(failed) < len(unmet) {
				unmet, devices = failed, known.args
			}
		}
		b.drop("a GPU can be chosen only by its vendor, NVIDIA or AMD", unmet...)
		if len(devices) > 0 && !slices.Contains(args, devices[0]) {
			args = append(args, devices...)
		}
	}
	return args
}
