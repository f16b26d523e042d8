package schedctl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
)

func (a *app) risksCommand() *cobra.Command {
	params := client.ListRisksParams{FailureDomain: client.FailureDomainSled}
	cmd := a.command("risks [DOMAIN]", "Which sled, rack or zone can we not afford to lose?", func(ctx context.Context, args []string) error {
		params.Domain = strings.Join(args, "")
		risks, err := client.Collect(a.api.AllRisks(ctx, &params))
		if err != nil {
			return err
		}
		slices.SortStableFunc(risks, func(x, y client.Risk) int { return cmp.Compare(y.StrandedCount, x.StrandedCount) })
		return a.print(items[client.Risk]{risks}, func(v *view) { v.risks(risks, params) })
	})
	cmd.Long = cmd.Short + "\n\nDOMAIN is one sled, zone, or rack written ZONE/RACK, whose stranded instances are then all named."
	cmd.Example = "  schedctl risks --failure-domain rack"
	choiceFlag(cmd, &params.FailureDomain, "failure-domain", "what to lose", "sled", "rack", "zone")
	return cmd
}

func (v *view) risks(risks []client.Risk, params client.ListRisksParams) {
	name := func(s client.StrandedInstance) string { return s.Project + "/" + s.Instance }
	safe := 0
	for i, risk := range risks {
		if risk.StrandedCount == 0 {
			safe++
			continue
		}
		if i == 0 {
			v.header(strings.ToUpper(string(params.FailureDomain)) + ",INSTANCES,STRANDED,WHICH")
		}
		var stranded []string
		for _, s := range risk.Stranded {
			stranded = append(stranded, name(s))
		}
		v.row(risk.Domain, risk.Instances, risk.StrandedCount, few(stranded))
		if params.Domain != "" {
			list(v, "Stranded:", risk.Stranded, func(s client.StrandedInstance) { v.row("  "+name(s), s.Code) })
		}
	}
	if safe == len(risks) {
		v.linef("Losing %s would strand no instance.", cmp.Or(params.Domain, "any one "+string(params.FailureDomain)))
	} else if safe > 0 {
		v.linef("Losing any other one %s would strand no instance.", params.FailureDomain)
	}
}
