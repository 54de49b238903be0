package verdict

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// RestAdvice is for long intervals on a screen that may be at rest.
const RestAdvice = "If this screen draws only when touched, these are rests: pass --idle-over 300ms."

const unwatched = "Crashes were not watched for."

// Heading is the word that a diagnosis's sentence begins with.
func Heading(d summary.Diagnosis) string {
	if d == "" {
		return ""
	}
	return strings.ToUpper(string(d[:1])) + string(d[1:]) + ":"
}

func (f Finding) String() string {
	fact, advice := f.Words()
	return strings.TrimSpace(fact + " " + advice)
}

// Words gives what was seen, and what to look at, which may be empty. What was measured takes the place of general advice.
func (f Finding) Words() (fact, advice string) {
	if f.carried() {
		return f.of.Throttling, ""
	}
	fact, advice = f.of.general(f.Diagnosis)
	if f.vague {
		advice = ""
	}
	if s := f.stretch; s != nil {
		fact, advice = fact+" "+f.held(), s.Bound.Account(s.Thread).Advice
		if s.Throttled {
			advice = "Lower the sustained load or cap the frame rate, so that the clock limit stays up."
		}
	}
	if h := f.hitch; h != nil {
		fact += fmt.Sprintf(" In the worst hitch, %.0f ms at %s, %s", h.Ms, words.At(h.AtS), h.Evidence)
		switch {
		case f.stretch != nil:
		case h.Stack != nil: // it says better where to look
			advice = ""
		case h.Cause == cause.Busy:
			advice = h.Cause.Account(h.Thread).Advice
		default:
			advice = f.of.orRest("", true)
		}
	}
	return strings.TrimSpace(Heading(f.Diagnosis) + " " + fact), advice
}

func (f Finding) held() string {
	s := f.stretch
	when := fmt.Sprintf(" for %s at %s", words.Lasting(s.DurationS), words.At(s.StartS))
	if f.heldS > s.DurationS {
		when = fmt.Sprintf(" for %s in all, longest at %s", words.Lasting(f.heldS), words.At(s.StartS))
	}
	if s.Segment != nil {
		when += ` in "` + *s.Segment + `"`
	}
	if !f.of.Source.Knows().Times {
		when = ""
	}
	return s.Bound.Account(nil).Heading + when + ": " + s.Evidence
}

// orRest allows for a screen at rest where long intervals are all that speaks against a run.
func (e *Evidence) orRest(advice string, applies bool) string {
	if e.MayRest && applies {
		return strings.TrimSpace(advice + " " + RestAdvice)
	}
	return advice
}

func (e *Evidence) general(d summary.Diagnosis) (fact, advice string) {
	m, target := e.m, e.Pacing.Target.FPS
	switch d {
	case Incomplete:
		worst, _ := e.WorstMissing()
		fact = fmt.Sprintf("%.0f%% of the run has no frames; %s", *e.MissingPercent, worst)
		if others := len(e.Missing) - 1; others > 0 {
			fact += fmt.Sprintf(" (and %.1f s in %s)", e.MissingS()-worst.DurationS, words.Plural(others, "other place"))
		}
		return fact + ".", e.orRest("The figures are of the rest.", worst.Kind == summary.MissingPause)
	case Crashed:
		return fmt.Sprint(e.FirstCrash(), "."), ""
	case Throttling:
		return fmt.Sprintf("the rate fell from %.0f to %.0f FPS as %s.", 1000/e.Heat.FirstMs, 1000/e.Heat.LastMs, e.Heat.Warming),
			"Lower the sustained load or cap the frame rate."
	case Stutter:
		return e.stutter()
	case Uneven:
		return fmt.Sprintf("%.0f%% of frames are late.", m.JankyPercent), "Use frame pacing, or cap the rate at a divisor of the refresh rate."
	case Locked:
		return fmt.Sprintf("a steady %.0f FPS against a target of %.4g.", units.Hertz(e.lock()), target), "Look for a frame rate cap, or for frames that just miss a refresh."
	case LoadBound:
		fact, advice = fmt.Sprintf("%.0f FPS against a target of %.4g", 1000/m.UsualMs, target), "The CPU or GPU cannot keep up: lower the settings or resolution."
		if math.Round(1000/m.UsualMs) != math.Round(m.AvgFPS) {
			fact += ", spikes aside"
		}
		if !frames.FallsShort(units.Hertz(e.Frames.All.At(900).Time), target) {
			advice = "Most frames are on time, so fix the long ones before you lower the settings."
		}
		return fact + ".", advice
	case Freezes:
		var facts []string
		if m.FrozenFrames > 0 {
			facts = append(facts, words.Plural(m.FrozenFrames, "frame")+" over 700 ms")
		}
		if open := e.OpenFrame; open != nil {
			facts = append(facts, fmt.Sprintf("no frame for the last %.1f s, from %s: the game hung, or left the screen", open.DurationS, words.At(open.StartS)))
		}
		return strings.Join(facts, ", and ") + ".", e.orRest("Look for loading or blocking I/O on the game thread.", true)
	case Smooth:
		return e.smooth(), map[bool]string{true: unwatched}[e.Unwatched()]
	}
	return "Too few frames for a diagnosis: it takes 100 to tell smooth from stutter.", ""
}

func (w Warming) String() string {
	if w.Sign == series.ThermalStatus {
		return "the thermal status rose to " + summary.ThermalName(int(w.Value))
	}
	return fmt.Sprintf("the %s warmed by %.0f °C", map[series.Name]string{series.SkinC: "phone's skin", series.BatteryC: "battery"}[w.Sign], w.Value)
}

func (e *Evidence) stutter() (fact, advice string) {
	const look = "Look at shader compilation, asset streaming and CPU spikes."
	if !e.longTail() {
		n, msPerS := e.spikes()
		return fmt.Sprintf("%s over 100 ms took %.0f ms of each second.", words.Plural(n, "spike"), msPerS), e.orRest(look, e.m.FrozenFrames == 0)
	}
	tail := e.Frames.All.At(990)
	atLeast := tail.Time
	if e.Resolution == frames.Timestats {
		atLeast, _ = frames.BucketOf(tail.Label).Range()
	}
	return fmt.Sprintf("1 frame in 100 takes %.0f ms or more, where %.0f ms is usual.", units.Millis(atLeast), e.m.UsualMs),
		e.orRest(look, tail.Time > frames.SpikeLimit && e.m.FrozenFrames == 0)
}

// smooth names whatever was not, however little.
func (e *Evidence) smooth() string {
	var but []string
	if n, longest := e.m.SpikeFrames, e.Resolution.FrameTime(e.m.MaxMs, 0); n == 1 {
		but = append(but, "1 spike of "+longest)
	} else if n > 1 {
		but = append(but, fmt.Sprintf("%d spikes, the longest of %s", n, longest))
	}
	if n := len(e.SlowStretches); n > 0 {
		but = append(but, words.Plural(n, "slow stretch"))
	}
	if worst, found := e.WorstMissing(); found {
		but = append(but, fmt.Sprintf("%.1f s without frames (%s)", e.MissingS(), worst))
	}
	rate := fmt.Sprintf("%.0f FPS against a target of %.4g", e.m.AvgFPS, e.Pacing.Target.FPS)
	if len(but) == 0 {
		return rate + ", with no stutter or freeze to look into."
	}
	return rate + ", but for " + strings.Join(but, " and ") + "."
}

// Grade is a verdict at a glance.
type Grade int

// The grades.
const (
	Neither Grade = iota
	Good
	Bad
)

// Headline sums up a summary's verdict for a producer. It is empty without a diagnosis.
func Headline(s *summary.Summary) (Grade, string) {
	m, basis := s.Best()
	has := func(d summary.Diagnosis) bool { return slices.Contains(s.Diagnosis, d) }
	grade, word, play := Bad, "Needs work", "within"
	switch {
	case len(s.Failures) > 0:
		return Bad, "No verdict: the run is spoiled."
	case s.Unfinished:
		return Neither, "No verdict: this was saved before the run had ended."
	case m == nil || len(s.Diagnosis) == 0:
		return Neither, ""
	case has(Crashed):
		return Bad, "The game crashed."
	case has(Incomplete):
		return Neither, "No verdict: too much of the run is missing."
	case m.SlowSession20FPS:
		play = "over"
	case !has(Smooth):
	case len(s.Missing)+len(s.Exits) > 0:
		grade, word = Neither, "Good while it drew, which was not all the time"
	case len(s.SlowStretches) > 0 || m.SpikeFrames > 0:
		grade, word = Neither, "Mostly good"
	default:
		grade, word = Good, "Good"
	}
	longest := basis.FrameTime(m.MaxMs, 0)
	if open := s.OpenFrame; open != nil && 1000*open.DurationS > m.MaxMs {
		longest = fmt.Sprintf("%.1f s or more", open.DurationS)
	}
	return grade, fmt.Sprintf("%s: %.0f FPS on average against a target of %.4g, and the longest frame took %s. It is %s Google Play's limit for slow sessions.",
		word, m.AvgFPS, s.Aim(), longest, play) + map[bool]string{true: " " + unwatched}[s.Unwatched() && !has(Smooth)]
}
