package gate

import (
	"fmt"
	"math"
	"slices"

	"frametop/stats"
)

// Requirements are all the conditions that the user named. Naming a figure takes over the judgement of it.
type Requirements []Requirement

func (rs Requirements) names(figure string) bool {
	return slices.ContainsFunc(rs, func(r Requirement) bool { return r.field.Name == figure })
}

// Doubts says how pauses count, given what the user has allowed for.
func (rs Requirements) Doubts() stats.Doubts {
	switch {
	case rs.names("pauses"):
		return stats.PausesAreMeant
	case rs.names("missing_percent"):
		return stats.PausesAreFreezes
	}
	return stats.PausesAreFrames
}

// Check judges each condition that was named.
func (rs Requirements) Check(s *stats.Summary) (out []Verdict) {
	for _, r := range rs {
		out = append(out, r.check(s, rs.Doubts()))
	}
	return out
}

// implied are the conditions that make a run evidence at all. why says what broke one.
var implied = []struct {
	figure string
	atMost float64
	why    func(*stats.Summary) string
}{
	{"missing_percent", stats.MaxMissingPercent, func(s *stats.Summary) string {
		if worst, found := s.WorstMissing(); found {
			return worst.String()
		}
		return "the run's frames do not account for that much of its time"
	}},
	{"crashes", 0, func(s *stats.Summary) string { return s.FirstCrash() }},
	{"app_changes", 0, func(s *stats.Summary) string { return "the figures are of another app than " + s.Handover.From }},
}

// Evidence returns a failure for each implied condition that the run breaks, unless the user named its figure.
// A file that cannot say, such as a saved dump, breaks none.
func (rs Requirements) Evidence(s *stats.Summary) (out []Verdict) {
	m, _ := s.Best()
	for _, c := range implied {
		field, err := stats.FieldNamed(c.figure)
		if err != nil {
			panic(err) // the table above is wrong
		}
		got, measured := field.Check(s, m, rs.Doubts())
		if !measured || got.Worst <= c.atMost || rs.names(c.figure) {
			continue
		}
		out = append(out, Verdict{
			Condition: Requirement{field, "<=", c.atMost}.String(),
			Detail:    fmt.Sprintf("is %s: %s", number(got.Worst), c.why(s)),
			AllowedBy: Requirement{field, "<=", math.Ceil(got.Worst)}.String(),
		})
	}
	return out
}
