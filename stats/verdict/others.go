package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/render"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

func (e *Evidence) exits() (out []episode) {
	for _, x := range e.Exits {
		if x.Reason.IsCrash() {
			out = append(out, episode{means: []summary.Diagnosis{Crashed}, Episode: summary.Episode{
				Kind: summary.ExitEpisode, StartS: &x.AtS, Segment: x.Segment, Count: 1, Text: "The game " + x.Reason.Phrase() + ".", Brief: "the game " + x.Reason.Phrase(),
			}})
		}
	}
	return out
}

func (e *Evidence) incomplete() bool {
	return maybe.Value(e.MissingPercent) > summary.MaxMissingPercent
}

func (e *Evidence) missing() []episode {
	worst, found := e.WorstMissing()
	if !e.incomplete() || !found {
		return nil
	}
	brief := fmt.Sprintf("%.0f%% of the run has no frames", *e.MissingPercent)
	text := brief + "; " + worst.String() + "."
	if worst.Kind == summary.MissingPause { // a freeze or an exit tells of it
		text = brief + "."
	}
	return []episode{{means: []summary.Diagnosis{Incomplete}, Episode: summary.Episode{
		Kind: summary.MissingEpisode, StartS: &e.Missing[0].StartS, DurationS: tenths(e.MissingS()), Count: len(e.Missing), Text: text, Brief: brief,
	}}}
}

// leak takes a rise that is large in all, and that most of the run has a part in.
func (e *Evidence) leak() []episode {
	const leastMB, leastPerMinute = 80, 1
	g := e.Memory
	if g == nil || !g.Steady || g.PerMinute < leastPerMinute || g.PerMinute*g.Over.Minutes() < leastMB {
		return nil
	}
	brief := fmt.Sprintf("memory rises by %.0f MB a minute", g.PerMinute)
	return []episode{{means: []summary.Diagnosis{Leak}, Episode: summary.Episode{
		Kind: summary.LeakEpisode, StartS: tenths(g.From.Seconds()), DurationS: tenths(g.Over.Seconds()), Count: 1, Brief: brief,
		Text: fmt.Sprintf("Memory keeps rising, by %.0f MB a minute. Look for a leak.", g.PerMinute),
	}}}
}

// deadlines is how many frames a gfxinfo dump has, and how many of them were late. It has no times of presentation.
func (e *Evidence) deadlines() (all, late int) {
	switch s := e.Stages; {
	case s == nil || e.m != nil:
	case s.DeviceTotals != nil && s.DeviceTotals.Janky != nil && s.DeviceTotals.Rendered >= s.Frames:
		return s.DeviceTotals.Rendered, *s.DeviceTotals.Janky
	case s.OverDeadline != nil:
		return s.Frames, *s.OverDeadline
	}
	return 0, 0
}

func (e *Evidence) rendered() int {
	all, _ := e.deadlines()
	return all
}

func (e *Evidence) missedDeadlines() []episode {
	all, late := e.deadlines()
	if late == 0 {
		return nil
	}
	ep := episode{felt: 100*late >= frames.StutterPercent*all, Episode: summary.Episode{
		Kind: summary.HitchesEpisode, Count: late, Cause: new(cause.Unknown), Text: words.Plural(late, "late frame") + ". Cause not known.",
	}}
	const fewest = 10 // late frames: an app's first few always are
	if 100*late >= unevenPercent*all && late >= fewest {
		ep.means = []summary.Diagnosis{Stutter}
	}
	if stages := e.Stages.Stages; len(stages) > 0 {
		if worst := slices.MaxFunc(stages, func(a, b render.StageFigures) int { return cmp.Compare(a.BlamedFrames, b.BlamedFrames) }); worst.BlamedFrames > 0 {
			ep.Text = fmt.Sprintf("The dump lists %s; in %d the longest stage is %q.", words.Plural(maybe.Value(e.Stages.OverDeadline), "late frame"), worst.BlamedFrames, worst.Name)
		}
	}
	return []episode{ep}
}

func (e *Evidence) time(seconds float64) *float64 {
	if !e.timed {
		return nil
	}
	return new(units.Round(seconds, 3))
}

func (e *Evidence) place(ep *episode, fromS, toS float64) {
	ep.StartS, ep.DurationS, ep.Segment = e.time(fromS), e.time(toS-fromS), e.SegmentOf(fromS, toS)
}

func tenths(seconds float64) *float64 { return new(units.Round(seconds, 1)) }
func lost(seconds float64) *float64   { return new(units.Round(max(seconds, 0), 3)) }
