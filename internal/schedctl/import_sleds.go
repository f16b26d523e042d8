package schedctl

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl/inventory"
	"github.com/sledsched/sledsched/internal/schedctl/manifest"
)

func (a *app) importSledsCommand() *cobra.Command {
	var ignored []string
	var dryRun bool
	cmd := a.command("import FILE", "Register or update sleds from a spreadsheet, all or none", func(ctx context.Context, args []string) error {
		data, err := a.readFile(args[0])
		if err != nil {
			return err
		}
		rows, err := inventory.Read(data, ignored)
		if err != nil {
			return inFile(args[0], err)
		}
		var m manifest.Manifest
		for _, row := range rows {
			m.Sleds = append(m.Sleds, manifest.Item[client.SledSettings]{Source: fmt.Sprintf("%s: line %d", fileName(args[0]), row.Line), Settings: row.Sled})
		}
		return a.apply(ctx, &m, dryRun, nil)
	})
	cmd.Long = cmd.Short + `.

FILE is CSV with commas, semicolons or tabs. Its columns are the keys of "sled register":

  name,zone,rack,threads,RAM (GiB),accelerator.model,accelerator.count,label.pool
  s1,z1,r1,128,768,H100,8,ml`
	cmd.Flags().StringArrayVar(&ignored, "ignore-column", nil, "pass over the column with this `heading`; may be repeated")
	dryRunFlag(cmd, &dryRun)
	return takesFile(cmd)
}
