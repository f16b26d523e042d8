package engine

import "github.com/prometheus/client_golang/prometheus"

type metrics struct {
	finished  *prometheus.CounterVec
	failures  *prometheus.CounterVec
	takeovers prometheus.Counter
}

func newMetrics[P any](registry prometheus.Registerer, definitions map[string]Definition[P]) metrics {
	m := metrics{
		finished: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "schedulerd_sagas_finished_total",
			Help: "Sagas that this replica brought to an end, done or unwound.",
		}, []string{"kind", "state"}),
		failures: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "schedulerd_saga_step_failures_total",
			Help: "Steps and undos that failed, by what followed: retry, recover or unwind.",
		}, []string{"kind", "step", "result"}),
		takeovers: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "schedulerd_saga_takeovers_total",
			Help: "Sagas that this replica took over after their leases ran out.",
		}),
	}
	for kind, steps := range definitions {
		m.finished.WithLabelValues(kind, string(Done))
		m.finished.WithLabelValues(kind, string(Unwound))
		for _, step := range steps {
			m.failures.WithLabelValues(kind, step.Name, "retry")
		}
	}
	registry.MustRegister(m.finished, m.failures, m.takeovers)
	return m
}
