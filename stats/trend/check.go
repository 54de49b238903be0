package trend

import (
	"fmt"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/gate"
)

// nightsForACheck is the last night and a level to set it against.
const nightsForACheck = shortestLevel + 1

// Check gives the verdicts on the last night.
func (t *Trend) Check() (out []gate.Verdict) {
	for _, s := range t.Latest {
		detail := fmt.Sprintf("%.4g to %.4g on %s, in %s", s.From, s.To, s.At, s.Kind)
		out = append(out, gate.Verdict{Condition: s.Figure, Of: s.String(), Detail: detail})
	}
	if t.EmptyLastNight != "" {
		out = append(out, gate.Verdict{Condition: "--check", Detail: "the last folder, " + t.EmptyLastNight + ", holds no run to check"})
	}
	if t.gameIsNew {
		out = append(out, gate.Verdict{Condition: "--check", Detail: "the last night is of another app, " + *t.Game})
	}
	for _, p := range t.Phones {
		if s := p.stillFalling; s != nil && len(t.Latest) == 0 {
			detail := fmt.Sprintf("%.4g to %.4g little by little, with a new low on the last night, in %s", s.From, s.To, s.Kind)
			out = append(out, gate.Verdict{Condition: s.Figure, Of: s.String(), Detail: detail})
		}
	}
	out = append(out, t.silentPhones()...)
	failed := len(out) > 0

	// A history that has only begun is no fault, and must not keep a new job or a new phone red.
	anyJudged := false
	for _, p := range t.Phones {
		switch nights := p.nightsWithFigures(); {
		case p.Stopped:
		case p.missesLastFolder:
			detail := fmt.Sprintf("%s has no run since %s, but is not overdue yet", p.Kind, p.Points[len(p.Points)-1].Name)
			out = append(out, gate.Verdict{Condition: "--check", Skipped: true, Of: p.String(), Detail: detail})
			anyJudged = anyJudged || nights >= nightsForACheck
		case nights >= nightsForACheck:
			anyJudged = true
		case !failed:
			detail := fmt.Sprintf("%s has too few nights for any but a large change to show: %d, and it takes %d",
				p.Kind, nights, nightsForACheck)
			out = append(out, gate.Verdict{Condition: "--check", Skipped: true, Of: p.String(), Detail: detail})
		}
	}
	if anyJudged && !failed {
		out = append(out, gate.Verdict{Condition: "--check", Passed: true, Detail: "no figure is seen to be worse on the last night"})
	}
	return out
}

// silentPhones fails each phone that has stopped reporting. After two weeks it is taken to have left the rack.
func (t *Trend) silentPhones() (out []gate.Verdict) {
	for _, p := range t.Phones {
		otherVariantReports := slices.ContainsFunc(t.Phones, func(other Phone) bool { return other.Phone == p.Phone && !other.Stopped })
		if p.Stopped && !otherVariantReports && p.nightsMissed <= longestLevel {
			detail := fmt.Sprintf("%s has not reported since %s", p.Kind, p.Points[len(p.Points)-1].Name)
			out = append(out, gate.Verdict{Condition: "--check", Of: p.String(), Detail: detail})
		}
	}
	return out
}

func (p *Phone) nightsWithFigures() (most int) {
	for _, f := range p.Figures {
		most = max(most, len(coll.Without(f.Values, func(v *float64) bool { return v == nil })))
	}
	return most
}

// CanTellSteps reports whether any phone has had enough nights for a step to show.
func (t *Trend) CanTellSteps() bool {
	return slices.ContainsFunc(t.Phones, func(p Phone) bool { return p.nightsWithFigures() >= NightsForAStep })
}
