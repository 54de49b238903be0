package explain

import (
	"fmt"
	"sort"
	"strings"
	"time"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/units"
)

// LookAhead is how far beyond a hitch the rules for its cause look.
const LookAhead = 4 * time.Second

// LongFrame is a long frame to explain.
type LongFrame struct {
	// From and To hold it. They are those of its poll if it has no timestamp.
	From, To             time.Duration
	Length, Pace, Period time.Duration
	Polled               bool
	Handoff              *sample.Handoff
}

// late is how much later than its pace the frame was ready, and work is a time that holds all that made it so.
// A frame is shown some refreshes after it is ready, so its stall begins before the one before it is shown.
func (s LongFrame) late() (late time.Duration, work span.Span) {
	if h := s.Handoff; h != nil {
		return s.Length + h.Before - h.Own - s.Pace, span.Of(s.From-h.Before-2*s.Period, s.To-h.Own)
	}
	return s.Length - s.Pace, span.Of(s.From-5*s.Period, s.To)
}

// Explain fills in a Hitch's cause, with all that goes with it.
func (r *Inputs) Explain(s LongFrame) cause.Hitch {
	h, sampled := r.bySteps(s)
	if spike := frames.IsSpike(s.Length, s.Pace); !sampled && !spike {
		h = cause.Hitch{Cause: cause.Unknown, TooShort: true, Evidence: "it is too short for readings of a second" + traceHint}
	} else if !sampled {
		h = r.byReadings(s)
	}
	if h.Cause != cause.GPU && h.Cause != cause.Starved {
		r.addWork(&h, s)
	}
	return h
}

// gpuStalled needs two witnesses: with frame pacing, a table's first column is not when the frame was queued.
func (r *Inputs) gpuStalled(s LongFrame, lateMs float64) (ms float64, stalled bool) {
	const pollDoubt = 600 * time.Millisecond
	if s.Handoff == nil {
		return 0, false
	}
	own := r.Fences(s.From-pollDoubt, s.To+pollDoubt, 0)
	if s.Handoff.GPU <= 0 || own == nil {
		return r.longFence(s)
	}
	ms = units.Millis(s.Handoff.GPU)
	usual := min(own.MeanMs, units.Millis(s.Pace))
	return ms, ms-usual >= max(lateMs/2, 4) && own.WorstMs >= 0.7*ms
}

// addWork names what the game logged at the time, if that took long enough to matter. A line is written when the work ends.
func (r *Inputs) addWork(h *cause.Hitch, s LongFrame) {
	late, during := s.late()
	works := r.Log.works
	works = works[sort.Search(len(works), func(i int) bool { return works[i].End >= during.From }):]
	sums, counts, longest := map[engine.WorkKind]time.Duration{}, map[engine.WorkKind]int{}, map[engine.WorkKind]sample.Work{}
	var best engine.WorkKind
	for _, w := range works {
		if w.End > s.To+3*s.Period {
			break
		}
		if sums[w.Kind], counts[w.Kind] = sums[w.Kind]+w.Length, counts[w.Kind]+1; w.Length >= longest[w.Kind].Length {
			longest[w.Kind] = w
		}
		if sums[w.Kind] >= sums[best] {
			best = w.Kind
		}
	}
	took := sums[best]
	if best.Words().What == "" || took == 0 && h.Cause != cause.Busy || took > 0 && (took < late/2 || took > 2*s.Length+100*time.Millisecond) {
		return
	}
	text := "The game logged " + best.Words().What
	if name := longest[best].Name; name != "" {
		text += ", " + name + maybe.If(counts[best] > 1, fmt.Sprintf(" and %d more", counts[best]-1)) + maybe.If(took > 0, ",")
	}
	if took > 0 {
		text += fmt.Sprintf(" of %.0f ms", units.Millis(min(took, s.Length)))
	}
	if h.Work = &best; h.Cause == cause.Unknown {
		h.Cause, h.Evidence, h.TooShort = cause.Busy, "", false
	}
	h.Evidence = strings.TrimSpace(h.Evidence + " " + text + ".")
}
