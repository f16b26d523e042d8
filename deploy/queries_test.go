package deploy_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type rule struct {
	Record, Alert, Expr string
	Labels, Annotations map[string]string
}

func rules(t *testing.T, file string) (all []rule) {
	t.Helper()
	for _, group := range decode[struct{ Groups []struct{ Rules []rule } }](t, "prometheus/"+file).Groups {
		all = append(all, group.Rules...)
	}
	require.NotEmpty(t, all)
	return all
}

// query is a PromQL expression, and the title of the panel or rule that has it.
type query struct{ owner, expr string }

func panelQueries(t *testing.T) (all []query) {
	t.Helper()
	type panel struct {
		Title, Type string
		Targets     []struct{ Expr string }
	}
	for _, p := range decode[struct{ Panels []panel }](t, "grafana/sledsched.json").Panels {
		assert.Equal(t, p.Type == "row", len(p.Targets) == 0, "panel %q", p.Title)
		for _, target := range p.Targets {
			all = append(all, query{owner: p.Title, expr: target.Expr})
		}
	}
	require.NotEmpty(t, all)
	return all
}

var metricName = regexp.MustCompile(`[\w:]*\b(?:schedulerd|process|go)_[\w:]+`)

// metrics lists the metrics and recorded series that a query reads.
func (q query) metrics() []string { return metricName.FindAllString(q.expr, -1) }

func TestEveryAlertHasItsRunbookEntry(t *testing.T) {
	t.Parallel()
	page := read(t, "../docs/alerts.md")
	var alerts, entries []string
	for _, r := range rules(t, "alerts.yml") {
		alerts = append(alerts, r.Alert)
		assert.Equal(t, "docs/alerts.md#"+strings.ToLower(r.Alert), r.Annotations["runbook"])
		assert.Contains(t, page, "### "+r.Alert+"\n\n**"+r.Labels["severity"]+"**", "the entry opens with the severity")
	}
	for _, heading := range regexp.MustCompile(`(?m)^### (.*)`).FindAllStringSubmatch(page, -1) {
		entries = append(entries, heading[1])
	}
	assert.ElementsMatch(t, alerts, entries)
}

func TestEveryAlertHasAFiringAndAQuietCase(t *testing.T) {
	t.Parallel()
	type check struct {
		Alert    string     `yaml:"alertname"`
		Expected []struct{} `yaml:"exp_alerts"`
	}
	type scenario struct {
		Checks []check `yaml:"alert_rule_test"`
	}
	firing, quiet := map[string]bool{}, map[string]bool{}
	for _, s := range decode[struct{ Tests []scenario }](t, "prometheus/rules_test.yml").Tests {
		for _, c := range s.Checks {
			if len(c.Expected) > 0 {
				firing[c.Alert] = true
			} else {
				quiet[c.Alert] = true
			}
		}
	}
	for _, r := range rules(t, "alerts.yml") {
		assert.True(t, firing[r.Alert], "%s has no firing case", r.Alert)
		assert.True(t, quiet[r.Alert], "%s has no quiet case", r.Alert)
	}
}

func TestEveryPanelKeepsToTheChosenFleet(t *testing.T) {
	t.Parallel()
	for _, q := range panelQueries(t) {
		for _, name := range q.metrics() {
			assert.Equal(t, strings.Count(q.expr, name+"{"), strings.Count(q.expr, name+`{job="$job"`), "panel %q", q.owner)
			assert.Contains(t, q.expr, name+"{", "panel %q", q.owner)
		}
	}
}
