package cause

import (
	"fmt"
	"sort"
	"strings"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/units"
)

// LookAhead is how far beyond a hitch the rules for its cause look.
const LookAhead = 4 * time.Second

// Stall is a long frame to explain.
type Stall struct {
	// From and To hold it. They are those of its poll if it has no timestamp.
	From, To             time.Duration
	Length, Pace, Period time.Duration
	Polled               bool
	Handoff              *sample.Handoff
}

// late is how much later than its pace the frame was ready, and work is a time that holds all that made it so.
// A frame is shown some refreshes after it is ready, so its stall begins before the one before it is shown.
func (s Stall) late() (late time.Duration, work span.Span) {
	if h := s.Handoff; h != nil {
		return s.Length + h.Before - h.Own - s.Pace, span.Of(s.From-h.Before-2*s.Period, s.To-h.Own)
	}
	return s.Length - s.Pace, span.Of(s.From-5*s.Period, s.To)
}

// Explain fills in a Hitch's cause, with all that goes with it.
func (r *Run) Explain(s Stall) Hitch {
	h, sampled := r.bySteps(s)
	if spike := s.Length > frames.SpikeOver(s.Pace); !sampled && !spike {
		h = Hitch{Cause: Unknown, TooShort: true, Evidence: "it is too short for readings of a second" + traceHint}
	} else if !sampled {
		h = r.byReadings(s)
	}
	if h.Cause != GPU && h.Cause != Starved {
		r.addWork(&h, s)
	}
	return h
}

// gpuStalled needs two witnesses: with frame pacing, a table's first column is not when the frame was queued.
func (r *Run) gpuStalled(s Stall, lateMs float64) (ms float64, stalled bool) {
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
func (r *Run) addWork(h *Hitch, s Stall) {
	late, during := s.late()
	works := r.Log.works
	works = works[sort.Search(len(works), func(i int) bool { return works[i].End >= during.From }):]
	sums, counts, longest := map[sample.WorkKind]time.Duration{}, map[sample.WorkKind]int{}, map[sample.WorkKind]sample.Work{}
	var best sample.WorkKind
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
	if _, known := workWords[best]; !known || took == 0 && h.Cause != Busy || took > 0 && (took < late/2 || took > 2*s.Length+100*time.Millisecond) {
		return
	}
	text := "The game logged " + workWords[best].what
	if name := longest[best].Name; name != "" {
		text += ", " + name + maybe.If(counts[best] > 1, fmt.Sprintf(" and %d more", counts[best]-1)) + maybe.If(took > 0, ",")
	}
	if took > 0 {
		text += fmt.Sprintf(" of %.0f ms", units.Millis(min(took, s.Length)))
	}
	if h.Work = &best; h.Cause == Unknown {
		h.Cause, h.Evidence, h.TooShort = Busy, "", false
	}
	h.Evidence = strings.TrimSpace(h.Evidence + " " + text + ".")
}

var workWords = map[sample.WorkKind]struct{ what, advice string }{
	sample.ShaderCompile:     {"a shader compile", "Warm shaders up before they are needed."},
	sample.GarbageCollection: {"a garbage collection", "Allocate less in each frame."},
	sample.AssetUnload:       {"an unloading of assets", "Unload assets behind a loading screen."},
	sample.LevelLoad:         {"a level load", "Load the level in the background."},
}
