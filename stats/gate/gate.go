// Package gate checks a run's figures against requirements such as avg_fps>=58.
package gate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/summary"
)

var (
	syntax    = regexp.MustCompile(`^\s*([\w.]+)\s*(>=|<=|==|!=|>|<|=)\s*(\S+)\s*$`)
	operators = map[string]func(value, limit float64) bool{
		">=": func(v, l float64) bool { return v >= l },
		"<=": func(v, l float64) bool { return v <= l },
		">":  func(v, l float64) bool { return v > l },
		"<":  func(v, l float64) bool { return v < l },
		"==": func(v, l float64) bool { return v == l },
		"=":  func(v, l float64) bool { return v == l },
		"!=": func(v, l float64) bool { return v != l },
	}
)

// Requirement is one condition on one figure.
type Requirement struct {
	field *figure.Figure
	op    string
	limit float64
}

// Parse reads a comma-separated list of conditions.
func Parse(list string) ([]Requirement, error) {
	var out []Requirement
	for text := range strings.SplitSeq(list, ",") {
		m := syntax.FindStringSubmatch(text)
		if m == nil {
			return nil, fmt.Errorf("%q is not a condition like avg_fps>=58 (quote it, or the shell takes > and <)", text)
		}
		field, err := figure.Lookup(m[1])
		if err != nil {
			return nil, err
		}
		limit, err := strconv.ParseFloat(m[3], 64)
		if err != nil || math.IsNaN(limit) || math.IsInf(limit, 0) {
			return nil, fmt.Errorf("%q in %q is not a number", m[3], text)
		}
		out = append(out, Requirement{field: field, op: m[2], limit: limit})
	}
	return out, nil
}

// Verdict is the outcome of one condition.
type Verdict struct {
	Condition string `json:"condition"`
	Passed    bool   `json:"passed"`
	Unsure    bool   `json:"-"`      // it did not pass because the runs scatter too much, or the figure is in doubt
	Skipped   bool   `json:"-"`      // it could not be checked, and neither passes nor fails
	Detail    string `json:"detail"` // the value that decided it
	// AllowedBy is a condition that the user can name to accept what made this one fail.
	AllowedBy string `json:"allowed_by,omitempty"`
	// Of names the run, phone or segment that was judged, where there are several.
	Of    string `json:"of,omitempty"`
	Run   string `json:"-"` // the name of the run in Of, if it is about one
	Scene string `json:"-"` // the name of the segment in Of, if it is about one
	// Tolerated says that it is unsure, and that the user takes that for a warning.
	Tolerated bool `json:"tolerated,omitempty"`
	// InDoubt says that it is unsure for a reason that more runs would not change.
	InDoubt bool `json:"-"`

	vote vote
	unit string // of the number that ends the Condition, if that does not say
}

// Label is the Condition for a reader, with its unit. Scripts get the Condition alone.
func (v Verdict) Label() string { return strings.TrimSpace(v.Condition + " " + v.unit) }

// Outcome is a Verdict in a word.
type Outcome string

// The outcomes. Fail is red, and so is CannotTell unless it is tolerated.
const (
	Pass       Outcome = "pass"
	Fail       Outcome = "fail"
	CannotTell Outcome = "cannot tell"
	NotChecked Outcome = "not checked"
)

// Gravity is higher for an outcome that is further from a pass.
func (o Outcome) Gravity() int { return slices.Index([]Outcome{Pass, NotChecked, CannotTell, Fail}, o) }

// Outcome says how it came out.
func (v Verdict) Outcome() Outcome {
	switch {
	case v.Passed:
		return Pass
	case v.Unsure:
		return CannotTell
	case v.Skipped:
		return NotChecked
	}
	return Fail
}

// MarshalJSON adds the outcome.
func (v Verdict) MarshalJSON() ([]byte, error) {
	type fields Verdict
	var out bytes.Buffer
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	err := e.Encode(struct {
		fields
		Outcome Outcome `json:"outcome"`
	}{fields(v), v.Outcome()})
	return out.Bytes(), err
}

// In returns verdicts that say what they are of.
func In(place string, verdicts []Verdict) []Verdict {
	out := slices.Clone(verdicts)
	for i := range out {
		out[i].Detail += ", in " + place
		out[i].Of = strings.TrimSpace(place + " " + out[i].Of)
	}
	return out
}

// InRun is In for a run's name.
func InRun(name string, verdicts []Verdict) []Verdict {
	return coll.Map(In(name, verdicts), func(v Verdict) Verdict { v.Run = name; return v })
}

// InScene is In for a scene's name.
func InScene(name string, verdicts []Verdict) []Verdict {
	return coll.Map(In(Segment(name), verdicts), func(v Verdict) Verdict { v.Scene = name; return v })
}

func (v Verdict) String() string {
	return fmt.Sprintf("%s  %s  (%s)", strings.ToUpper(string(v.Outcome())), v.Label(), v.Detail)
}

func (r Requirement) String() string { return r.field.Name + r.op + number(r.limit) }

// check never passes a figure that was not measured. One that is only a bound must hold at both ends.
func (r Requirement) check(s *summary.Summary, allowances figure.Allowances) Verdict {
	v := Verdict{Condition: r.String(), Detail: "not measured"}
	subject := figure.Best(s)
	c, measured := r.field.Check(subject, allowances)
	if !measured {
		return v
	}
	holds := func(value float64) bool { return operators[r.op](value, r.limit) }
	v.Passed = holds(c.Value) && holds(c.Worst)
	v.Detail = "is " + number(c.Value)
	if c.AtLeast {
		v.Detail = "it did not happen in the run's " + number(c.Value) + " s"
		if r.field.Name == figure.Length {
			v.Detail = "the run ended " + number(c.Value) + " s into it"
			if _, startUnknown := s.LengthS(); startUnknown {
				v.Detail = "is at least " + number(c.Value) + ", and its start is not known"
			}
		}
		return v
	}
	if r.field.FromFrameTimes {
		v.Detail += ", " + string(subject.Basis)
	}
	if c.Hangs != (figure.Hangs{}) {
		v.Detail += ", with " + c.Hangs.String()
		if !v.Passed && holds(*r.field.Of(subject)) {
			v.AllowedBy = c.Hangs.AllowedBy()
		}
	}
	if holds(c.Value) && !v.Passed {
		v.Detail += ", but " + bound(c.Worst)
	}
	return r.withDoubts(v, subject)
}

// bound words the worse end of a figure that depends on frames of unknown length.
func bound(worst float64) string {
	if math.IsInf(worst, 0) || worst == 0 {
		return "the last bucket has no upper end"
	}
	return "the last bucket has no upper end, so it may be " + number(worst)
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
