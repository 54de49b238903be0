// Package gate checks a run's figures against requirements such as avg_fps>=58.
package gate

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"frametop/stats"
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
	field stats.Field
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
		field, err := stats.FieldNamed(m[1])
		if err != nil {
			return nil, err
		}
		limit, err := strconv.ParseFloat(m[3], 64)
		if err != nil || math.IsNaN(limit) || math.IsInf(limit, 0) {
			return nil, fmt.Errorf("%q in %q is not a number", m[3], text)
		}
		out = append(out, Requirement{field, m[2], limit})
	}
	return out, nil
}

// Verdict is the outcome of one condition.
type Verdict struct {
	Condition string `json:"condition"`
	Passed    bool   `json:"passed"`
	Detail    string `json:"detail"` // the value that decided it
}

func (v Verdict) String() string {
	word := "FAIL"
	if v.Passed {
		word = "PASS"
	}
	return fmt.Sprintf("%s  %s  (%s)", word, v.Condition, v.Detail)
}

// Check judges the figures that the run goes by. One that was not measured never passes.
func (r Requirement) Check(f stats.Figures) Verdict {
	v := Verdict{Condition: r.field.Name + r.op + number(r.limit), Detail: "not measured"}
	m, basis := f.Best()
	if value := r.field.Of(m); value != nil {
		v.Passed = operators[r.op](*value, r.limit)
		v.Detail = fmt.Sprintf("is %s, %s", number(*value), basis)
	}
	return v
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
