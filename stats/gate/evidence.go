package gate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/figure"
	"frametop/stats/summary"
	"frametop/stats/verdict"
)

// Requirements are all the conditions that the user named. Naming a figure takes over the judgement of it.
type Requirements []Requirement

func (rs Requirements) names(figure string) bool {
	return slices.ContainsFunc(rs, func(r Requirement) bool { return r.field.Name == figure })
}

// Allowances says how times without frames count, given what the user has allowed for.
func (rs Requirements) Allowances() figure.Allowances {
	return figure.Allowances{Pauses: rs.names("pauses"), MissingTime: rs.names("missing_percent"), OpenFrame: rs.names("open_frames")}
}

// implied are the conditions that make a run evidence at all. why says what broke one.
var implied = []struct {
	figure string
	atMost float64
	why    func(*summary.Summary) string
}{
	{"unfinished", 0, func(*summary.Summary) string { return "it was saved before its run had ended" }},
	{"failures", 0, func(s *summary.Summary) string { return strings.Join(s.Failures, "; ") }},
	{"crashes", 0, func(s *summary.Summary) string { return fmt.Sprint(s.FirstCrash()) }},
	{"missing_percent", summary.MaxMissingPercent, func(s *summary.Summary) string { worst, _ := s.WorstMissing(); return worst.String() }},
	{"unwatched", 0, func(s *summary.Summary) string { return "a crash may have gone unseen: " + *s.Unwatched }},
	{"app_changes", 0, func(s *summary.Summary) string { return "the figures are of another app than " + s.Handover.From }},
}

// Spoiled says why a run is no evidence, or is empty.
func (rs Requirements) Spoiled(s *summary.Summary) string {
	for _, c := range implied {
		_, broken := rs.breaks(s, c.figure, c.atMost)
		if c.figure == "missing_percent" && isMissingOnlyOutsidePlay(s) {
			continue
		}
		if broken {
			return c.why(s)
		}
	}
	if m, _ := s.Best(); m == nil {
		return cmp.Or(strings.Join(s.Failures, "; "), "it has no frames")
	}
	return ""
}

// isMissingOnlyOutsidePlay holds for a run that has all its play, however long its loads and its adverts were.
func isMissingOnlyOutsidePlay(s *summary.Summary) bool {
	return len(s.LeftOut()) > 0 && !slices.Contains(s.Diagnosis, verdict.Incomplete)
}

// breaks also returns the figure, at its worst.
func (rs Requirements) breaks(s *summary.Summary, name string, atMost float64) (float64, bool) {
	got, measured := figure.MustLookup(name).Check(figure.Best(s), rs.Allowances())
	return got.Worst, measured && got.Worst > atMost && !rs.names(name)
}

// Evidence returns a failure for each implied condition that the run breaks, unless the user named its figure.
// A file that cannot say, such as a saved dump, breaks none.
func (rs Requirements) Evidence(s *summary.Summary) (out []Verdict) {
	for _, c := range implied {
		if worst, broken := rs.breaks(s, c.figure, c.atMost); broken {
			failure := Verdict{
				Condition: c.figure + "<=" + number(c.atMost),
				Detail:    fmt.Sprintf("is %s: %s", number(worst), c.why(s)),
				AllowedBy: c.figure + "<=" + number(math.Ceil(worst)),
			}
			// A wider limit would also let the play go missing.
			if names := s.NotPlayButCounted(); c.figure == "missing_percent" && isMissingOnlyOutsidePlay(s) && len(names) > 0 {
				failure.Detail += `; that is not play, so ignore "` + strings.Join(names, `" and "`) + `"`
				failure.AllowedBy = ""
			}
			out = append(out, failure)
		}
	}
	return out
}
