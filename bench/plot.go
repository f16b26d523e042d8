package main

import (
	"fmt"
	"html"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	plotWidth = 640
	ink       = "#24292f"
	muted     = "#6e7781"
	grid      = "#e4e7eb"
	accent    = "#0969da"
)

func (l *lab) savePlot(name, svg string) error {
	if l.svgDir == "" {
		return nil
	}
	path := filepath.Join(l.svgDir, name)
	l.log("writing %s", path)
	return os.WriteFile(path, []byte(svg), 0o644)
}

// churnPlot draws the rate in each minute, against that of an empty fleet.
func churnPlot(minutes []float64, empty float64) string {
	const left, right, top, bottom = 60, plotWidth - 30, 50, 240
	c := newCanvas("Stop and start cycles a second, at 95% full", bottom+50)
	highest := max(slices.Max(minutes), empty)
	step := tickStep(highest)
	ticks := int(highest/step) + 1
	x, y := axis(0.5, float64(len(minutes))+0.5, left, right), axis(0, float64(ticks)*step, bottom, top)

	for tick := range ticks + 1 {
		rate := float64(tick) * step
		c.line(left, y(rate), right, y(rate), grid, 1)
		c.text(left-8, y(rate)+4, "end", muted, commas(int(rate)))
	}
	c.line(left, y(empty), right, y(empty), muted, 1)
	c.text(right, y(empty)-6, "end", muted, "empty fleet")
	labelEvery := int(tickStep(float64(len(minutes)) / 2))
	for i, rate := range minutes {
		minute := float64(i + 1)
		if i > 0 {
			c.line(x(minute-1), y(minutes[i-1]), x(minute), y(rate), accent, 2)
		}
		c.dot(x(minute), y(rate), accent)
		if (i+1)%labelEvery == 0 {
			c.text(x(minute), bottom+18, "middle", muted, commas(i+1))
		}
	}
	c.text((left+right)/2, bottom+38, "middle", muted, "minute")
	return c.finish()
}

// packingPlot uses dots, since bars would mislead on an axis that does not begin at zero.
func packingPlot(workloads []packingScores) string {
	const left, right, top, lineHeight, linesEach, step = 170, plotWidth - 60, 44, 22, 5, 5
	bottom := float64(top + lineHeight*linesEach*len(workloads) + lineHeight/2)
	c := newCanvas("GPU capacity allocated on the Alibaba trace", bottom+34)
	lowest := 100.0
	for _, w := range workloads {
		lowest = min(lowest, w.random, w.ours)
	}
	lowest = step * math.Floor(lowest/step)
	x := axis(lowest, 100, left, right)
	for percent := lowest; percent <= 100; percent += step {
		c.line(x(percent), top, x(percent), bottom, grid, 1)
		c.text(x(percent), bottom+18, "middle", muted, fmt.Sprint(percent, "%"))
	}

	y := float64(top)
	score := func(policy string, percent float64, colour string) {
		y += lineHeight
		c.text(left-14, y, "end", colour, policy)
		c.dot(x(percent), y-4, colour)
		c.text(x(percent)+9, y, "start", colour, fmt.Sprintf("%.2f", percent))
	}
	for _, w := range workloads {
		y += lineHeight
		c.text(16, y, "start", ink, "Workload "+w.workload)
		score("sledsched", w.ours, accent)
		score("FGD (published)", w.fgd, muted)
		score("Best fit (published)", w.bestFit, muted)
		score("Random (published)", w.random, muted)
	}
	return c.finish()
}

// axis maps values from low to high onto coordinates.
func axis(low, high, from, to float64) func(float64) float64 {
	return func(value float64) float64 { return from + (value-low)/(high-low)*(to-from) }
}

// tickStep is the least of 1, 2, 5, 10, 20 and so on that covers the span in five steps.
func tickStep(span float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 5 * power} {
			if 5*step >= span {
				return step
			}
		}
	}
}

type canvas struct{ strings.Builder }

// newCanvas paints its own background, so that the plot can be read on a dark page.
func newCanvas(title string, height float64) *canvas {
	c := new(canvas)
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%.0[2]f" viewBox="0 0 %[1]d %.0[2]f" role="img" font-family="sans-serif" font-size="12">
<title>%[3]s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="26" font-size="14" font-weight="bold" fill="%[4]s">%[3]s</text>
`, plotWidth, height, html.EscapeString(title), ink)
	return c
}

func (c *canvas) line(x1, y1, x2, y2 float64, colour string, width int) {
	fmt.Fprintf(c, `<line x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f" stroke="%s" stroke-width="%d"/>`+"\n", x1, y1, x2, y2, colour, width)
}

func (c *canvas) dot(x, y float64, colour string) {
	fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" r="4" fill="%s"/>`+"\n", x, y, colour)
}

func (c *canvas) text(x, y float64, anchor, colour, words string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, colour, html.EscapeString(words))
}

func (c *canvas) finish() string { return c.String() + "</svg>\n" }
