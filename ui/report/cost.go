package report

import (
	"fmt"

	"frametop/stats/cost"
	"frametop/stats/summary"
	"frametop/ui/plain"
)

// costSection says what each part needs for a frame of the play, and what is left.
func costSection(s *summary.Summary) section {
	f := s.FrameCost
	out := section{title: "Cost of a frame"}
	largest, measured := f.Largest()
	if !measured {
		return out
	}
	for _, part := range cost.Parts {
		if f.Ms(part) != nil {
			out.table.add(f.Title(part), partMs(f, part))
		}
	}
	if f.HeadroomPercent != nil {
		text := fmt.Sprintf("%s at %.4g FPS", headroom(f), f.TargetFPS)
		if assumed := s.VerdictTarget(); assumed < f.TargetFPS {
			text += fmt.Sprintf(", and %s at the assumed %.4g", headroom(f.Against(assumed)), assumed)
		}
		out.table.add("Headroom", text)
	}
	for _, d := range f.Doubts {
		movesHeadroom := d.Part == largest
		if d.Why == cost.UnknownThread {
			movesHeadroom = d.MostMs > *f.Ms(largest)
		}
		if movesHeadroom || !d.Why.HasEstimate() {
			out.notes = append(out.notes, f.Sentence(d))
		}
	}
	return out
}

// partMs marks a time that is only an upper bound.
func partMs(f *cost.Frame, part cost.Part) string {
	text := plain.Or("%.1f ms", f.Ms(part))
	if f.Ms(part) != nil && f.IsUpperBound(part) {
		return "≤" + text
	}
	return text
}

func headroom(f *cost.Frame) string { return plain.Or("%.0f%%", f.Headroom()) }
