package main

import (
	"context"
	"fmt"
	"slices"
)

const (
	perSecond    = "/s"
	milliseconds = " ms"
)

// A trial takes one measurement, after its own warm-up. Trials of the same name are the same trial.
type trial struct {
	name, unit string
	measure    func(context.Context) (float64, error)
}

func (t trial) format(value float64) string { return figure(value) + t.unit }

// A comparison is the ratio of subject to base.
type comparison struct {
	measure       string
	subject, base trial
	target        target
}

// rounds runs the trials in turn, --runs times over, so that a slow spell of the machine falls on all of them alike.
// It returns the measurements by the trials' names.
func (l *lab) rounds(ctx context.Context, trials ...trial) (map[string][]float64, error) {
	samples := map[string][]float64{}
	for round := range l.runs {
		for _, t := range trials {
			if len(samples[t.name]) > round {
				continue
			}
			value, err := t.measure(ctx)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", t.name, err)
			}
			l.log("round %d of %d: %s: %s", round+1, l.runs, t.name, t.format(value))
			samples[t.name] = append(samples[t.name], value)
		}
	}
	return samples, nil
}

func (l *lab) compare(ctx context.Context, comparisons ...comparison) ([]row, error) {
	var trials []trial
	for _, c := range comparisons {
		trials = append(trials, c.base, c.subject)
	}
	samples, err := l.rounds(ctx, trials...)
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, c := range comparisons {
		rows = append(rows, c.row(samples[c.subject.name], samples[c.base.name]))
	}
	return rows, nil
}

func (c comparison) row(subject, base []float64) row {
	byRound := ratios(subject, base)
	return c.target.judge(c.measure, median(byRound), "", fmt.Sprintf("%s against %s; rounds from %s to %s",
		c.subject.format(median(subject)), c.base.format(median(base)), figure(slices.Min(byRound)), figure(slices.Max(byRound))))
}
