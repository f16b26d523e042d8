package expr

import (
	"math"
	"slices"
)

// Span is a set of whole numbers: those from Min to Max, less a few.
type Span struct {
	Min, Max int64
	Except   []int64
}

// SpanOf returns the counts n for which n*unit meets every leaf. The leaves
// constrain one numeric key, and no machine has a negative amount of anything.
func SpanOf(leaves []*Leaf, unit int64) Span {
	s := Span{Max: math.MaxInt64 / unit}
	for _, l := range leaves {
		floor := l.Number / unit
		exact := !l.Fraction && l.Number%unit == 0
		switch {
		case l.Op == Eq && !exact, l.Op == Gt && floor == math.MaxInt64:
			s.Max = -1
		case l.Op == Eq:
			s.Min, s.Max = max(s.Min, floor), min(s.Max, floor)
		case l.Op == Ne && exact:
			s.Except = append(s.Except, floor)
		case l.Op == Ge && exact:
			s.Min = max(s.Min, floor)
		case l.Op == Ge, l.Op == Gt:
			s.Min = max(s.Min, floor+1)
		case l.Op == Lt && exact:
			s.Max = min(s.Max, max(floor, 0)-1)
		case l.Op == Lt, l.Op == Le:
			s.Max = min(s.Max, floor)
		}
	}
	return s
}

// Within narrows the span to the numbers from low to high.
func (s Span) Within(low, high int64) Span {
	s.Min, s.Max = max(s.Min, low), min(s.Max, high)
	return s
}

// Nearest returns the member closest to want, the larger one on a tie. It
// returns false if the span is empty.
func (s Span) Nearest(want int64) (int64, bool) {
	if s.Min > s.Max {
		return 0, false
	}
	want = min(max(want, s.Min), s.Max)
	for d := range int64(len(s.Except)) + 1 {
		if d <= s.Max-want && !slices.Contains(s.Except, want+d) {
			return want + d, true
		}
		if d <= want-s.Min && !slices.Contains(s.Except, want-d) {
			return want - d, true
		}
	}
	return 0, false
}
