package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A row is a line of the results. One with no target is only for information.
type row struct {
	measure, result, detail, target string
	met                             bool
}

// A target is a bound on a figure. The zero value is no target.
type target struct {
	words string
	meets func(float64) bool
}

func atLeast(bound float64) target {
	return target{words: fmt.Sprint("at least ", bound), meets: func(value float64) bool { return value >= bound }}
}

func atMost(bound float64) target {
	return target{words: fmt.Sprint("at most ", bound), meets: func(value float64) bool { return value <= bound }}
}

func above(bound float64) target {
	return target{words: fmt.Sprint("above ", bound), meets: func(value float64) bool { return value > bound }}
}

func (t target) judge(measure string, value float64, unit, detail string) row {
	r := row{measure: measure, result: figure(value) + unit, detail: detail}
	if t.meets != nil {
		r.target, r.met = t.words+unit, t.meets(value)
	}
	return r
}

func table(rows []row) string {
	var out strings.Builder
	out.WriteString("| Measure | Result | Target | Met | Detail |\n|---|--:|---|---|---|\n")
	for _, r := range rows {
		verdict := ""
		switch {
		case r.met:
			verdict = "yes"
		case r.target != "":
			verdict = "**no**"
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %s |\n", r.measure, r.result, r.target, verdict, r.detail)
	}
	return out.String()
}

// figure keeps three or four digits, and all of those before the point.
func figure(value float64) string {
	switch {
	case value >= 100 && !math.IsInf(value, 0):
		return commas(int(math.Round(value)))
	case value >= 1:
		return strconv.FormatFloat(value, 'f', 2, 64)
	default:
		return strconv.FormatFloat(value, 'f', 3, 64)
	}
}

func commas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", commas(n/1000), n%1000)
}
