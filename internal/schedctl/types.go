package schedctl

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl/catalog"
	"github.com/sledsched/sledsched/internal/schedctl/document"
	"github.com/sledsched/sledsched/internal/schedctl/manifest"
)

func (a *app) types() resource[client.InstanceType, client.InstanceTypeSettings] {
	return resource[client.InstanceType, client.InstanceTypeSettings]{
		app: a, noun: "instance type", plural: "instance types",
		all:    lister(a, (*client.Client).AllInstanceTypes, &client.ListInstanceTypesParams{Limit: pageSize}),
		get:    getter(a, (*client.Client).GetInstanceType),
		create: creator(a, (*client.Client).CreateInstanceType),
		remove: remover(a, (*client.Client).DeleteInstanceType),
		update: func(ctx context.Context, name string, s client.InstanceTypeSettings, mask, etag string) (*client.InstanceType, error) {
			return a.api.UpdateInstanceType(ctx, name, s, &client.UpdateInstanceTypeParams{UpdateMask: mask, IfMatch: etag})
		},
		name:    func(t client.InstanceType) string { return t.Name },
		columns: "NAME,VCPUS,MEMORY,ARCH,ACCELERATORS,DESCRIPTION",
		row: func(t client.InstanceType) []any {
			return []any{t.Name, t.NCPUs, t.Memory, t.CPUArch, each(t.Accelerators, acceleratorRequest), brief(t.Description)}
		},
		describe: func(v *view, t client.InstanceType) {
			v.field("Name", t.Name)
			v.field("Description", t.Description)
			v.shape(t)
			v.field("Attributes", pairs(t.Attributes))
			v.record(t.ID, t.CreatedAt, t.UpdatedAt)
		},
	}
}

// brief cuts a description down for a table.
func brief(text string) string {
	const limit = 60
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-3]) + "..."
	}
	return text
}

func (v *view) shape(t client.InstanceType) {
	v.field("vCPUs", t.NCPUs)
	v.field("Memory", t.Memory)
	v.field("Architecture", t.CPUArch)
	v.field("Accelerators", each(t.Accelerators, acceleratorRequest))
	v.field("NICs", each(t.NICs, nicRequest))
	v.field("Hardware", requirement(t.Hardware))
	for _, wish := range t.Prefer {
		v.field("Prefers", requirement(wish))
	}
}

func (a *app) typeCommand() *cobra.Command {
	r := a.types()
	filtered, filter := r, &client.ListInstanceTypesParams{Limit: pageSize}
	filtered.all = lister(a, (*client.Client).AllInstanceTypes, filter)
	list := filtered.listCommand()
	list.Flags().StringVar(&filter.CPUArch, "cpu-arch", "", "only those of this architecture")
	return r.parentCommand("Name sizes and hardware needs", list, r.showCommand(), r.deleteCommand(), a.importTypesCommand(),
		r.createCommand("  schedctl instance-type create x1.huge ncpus=128 memory=1TiB cpu-arch=x86_64 accelerator.model=H100 accelerator.count=2"),
		r.setCommand("  schedctl instance-type set x1.huge hardware.cpu.flag=avx512f 'hardware.memory>=2TiB' attribute.price=12.50"))
}

func (a *app) importTypesCommand() *cobra.Command {
	var options catalog.Options
	var aliases []string
	var dryRun bool
	cmd := a.command("import FILE", "Create or update types from a Nova or EC2 catalogue", func(ctx context.Context, args []string) (err error) {
		if options.Aliases, err = readAliases(aliases); err != nil {
			return err
		}
		data, err := a.readFile(args[0])
		if err != nil {
			return err
		}
		result, err := catalog.Read(data, options)
		if err != nil {
			return inFile(args[0], err)
		}
		var m manifest.Manifest
		for _, t := range result.Types {
			fields := []string{"name", "ncpus", "memory", "cpu_arch", "accelerators", "nics", "hardware", "attributes"}
			if t.Description != "" {
				fields = append(fields, "description")
			}
			m.InstanceTypes = append(m.InstanceTypes, manifest.Item[client.InstanceTypeSettings]{Source: fileName(args[0]), Settings: t, Fields: fields})
		}
		return a.apply(ctx, &m, dryRun, result.Losses)
	})
	cmd.Long = cmd.Short + `, and list what could not be carried over.

FILE is the output of "openstack flavor list --long -f json", Nova's /flavors/detail,
or "aws ec2 describe-instance-types".`
	cmd.Example = "  schedctl instance-type import flavors.json --alias a100:vendor=NVIDIA,model=A100 --alias ib:nic.type=infiniband"
	choiceFlag(cmd, &options.Format, "format", "by default the content decides", "nova", "ec2")
	cmd.Flags().StringVar(&options.Arch, "arch", "", "the architecture of flavors that name none (default x86_64)")
	cmd.Flags().StringArrayVar(&aliases, "alias", nil, "what one device of a PCI alias or resource class is, as `NAME:KEY=VALUE,...`")
	dryRunFlag(cmd, &dryRun)
	return takesFile(cmd)
}

// readAliases reads "a100:vendor=NVIDIA,model=A100", or for short "a100=A100".
func readAliases(definitions []string) (map[string]catalog.Alias, error) {
	aliases := map[string]catalog.Alias{}
	for _, definition := range definitions {
		at := strings.IndexAny(definition, ":=")
		if at <= 0 || at == len(definition)-1 {
			return nil, usagef("--alias %q must have the form NAME:KEY=VALUE,... or NAME=MODEL", definition)
		}
		var device struct {
			client.AcceleratorRequest
			NIC client.NICRequest `json:"nic"`
		}
		attributes := strings.Split(definition[at+1:], ",")
		if definition[at] == '=' {
			attributes = []string{"model" + definition[at:]}
		}
		fields, err := document.SetAll(&device, attributes)
		if err != nil {
			return nil, usagef("--alias %s: %w", definition[:at], err)
		}
		if slices.Contains(fields, "nic") && (device.NIC.Type == "" || len(fields) > 1) {
			return nil, usagef("--alias %s: a NIC needs nic.type, and takes only nic keys", definition[:at])
		}
		aliases[definition[:at]] = catalog.Alias{Accelerator: device.AcceleratorRequest, NIC: device.NIC}
	}
	return aliases, nil
}

// losses lists each kind of loss once, with the types that it befell.
func (v *view) losses(losses []catalog.Loss) {
	var kinds []catalog.Loss
	types := map[catalog.Loss][]string{}
	for _, loss := range losses {
		kind := catalog.Loss{What: loss.What, Reason: loss.Reason}
		if types[kind] == nil {
			kinds = append(kinds, kind)
		}
		types[kind] = append(types[kind], loss.Type)
	}
	list(v, "Not carried over:", kinds, func(kind catalog.Loss) {
		v.linef("  %s: %s", kind.What, kind.Reason)
		if names := few(types[kind]); names != "" {
			v.linef("    in %s", names)
		}
	})
}

// few names the first of a long list. The JSON output has them all.
func few(names []string) string {
	const limit = 8
	if len(names) > limit {
		return strings.Join(names[:limit], ", ") + " and " + count(len(names)-limit, "other")
	}
	return strings.Join(names, ", ")
}
