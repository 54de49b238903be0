package stats

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// Diagnosis names a pattern in the frame times.
type Diagnosis string

// The diagnoses. docs/metrics.md defines them.
const (
	Incomplete Diagnosis = "incomplete"
	Crashed    Diagnosis = "crashed"
	Throttling Diagnosis = "throttling"
	Stutter    Diagnosis = "stutter"
	Uneven     Diagnosis = "uneven"
	Locked     Diagnosis = "locked"
	LoadBound  Diagnosis = "load-bound"
	Freezes    Diagnosis = "freezes"
	Smooth     Diagnosis = "smooth"
)

// Heading is the word that a diagnosis's sentence begins with.
func (d Diagnosis) Heading() string {
	if d == "" {
		return ""
	}
	return strings.ToUpper(string(d[:1])) + string(d[1:]) + ":"
}

// Finding is a diagnosis in words. One without a Diagnosis says why there is none.
type Finding struct {
	Diagnosis Diagnosis
	Fact      string // what was seen
	Advice    string // what to look at; may be empty
}

func (f Finding) String() string {
	return strings.TrimSpace(f.Diagnosis.Heading() + " " + f.Fact + " " + f.Advice)
}

const (
	stutterPercent = 1
	unevenPercent  = 5
	// spikeBudget is how many ms of each second may go to spikes before they are stutter.
	spikeBudget = 5
)

// evidence is all that the rules go by.
type evidence struct {
	*Summary
	m      *Metrics
	basis  Basis
	frames distribution
	pacing pacing
	heat   slowdown
	// tail is the time without a frame at the end of the run, where that is too short for a pause.
	tail time.Duration
	// mayRest is set for a layer that may draw only when touched, unless its rests were left out.
	mayRest bool
}

// rules are in the order in which their findings are told. A rule gives no fact if its diagnosis does not hold.
var rules = []struct {
	Diagnosis
	apply func(*evidence) (fact, advice string)
}{
	{Incomplete, (*evidence).incomplete},
	{Crashed, (*evidence).crashed},
	{Throttling, (*evidence).throttling},
	{Stutter, (*evidence).stutter},
	{Uneven, (*evidence).uneven},
	{Locked, (*evidence).locked},
	{LoadBound, (*evidence).loadBound},
	{Freezes, (*evidence).freezes},
}

// diagnose is the one place where a run gets its verdict.
func (e *evidence) diagnose() (out []Finding) {
	if e.m == nil {
		return nil
	}
	for _, r := range rules {
		if fact, advice := r.apply(e); fact != "" {
			out = append(out, Finding{r.Diagnosis, fact, advice})
		}
	}
	switch {
	case len(out) > 0:
		return e.withCauses(out)
	case e.m.P99Ms == nil:
		return []Finding{{Fact: "Too few frames for a diagnosis: it takes 100 to tell smooth from stutter."}}
	}
	return e.withCauses([]Finding{{Smooth, e.smooth(), ""}})
}

func (s *Summary) setFindings(findings []Finding) {
	s.Diagnosis, s.Advice = []Diagnosis{}, []string{}
	for _, f := range findings {
		if f.Diagnosis != "" {
			s.Diagnosis = append(s.Diagnosis, f.Diagnosis)
		}
		s.Advice = append(s.Advice, f.String())
	}
}

// orRest allows for a screen at rest where long intervals are all that speaks against a run.
func (e *evidence) orRest(advice string) string {
	if e.mayRest {
		return strings.TrimSpace(advice + " " + restAdvice)
	}
	return advice
}

func (e *evidence) incomplete() (fact, advice string) {
	worst, _ := e.WorstMissing()
	if e.MissingPercent == nil || *e.MissingPercent <= MaxMissingPercent {
		return "", ""
	}
	fact = fmt.Sprintf("%.0f%% of the run has no frames; %s", *e.MissingPercent, worst)
	if others := len(e.Missing) - 1; others > 0 {
		fact += fmt.Sprintf(" (and %.1f s in %s)", e.missingS()-worst.DurationS, Plural(others, "other place"))
	}
	advice = "The figures are of the rest."
	if worst.Kind == MissingPause {
		advice = e.orRest(advice)
	}
	return fact + ".", advice
}

func (e *evidence) crashed() (fact, advice string) {
	if crash := e.FirstCrash(); crash != "" {
		return crash + ".", "adb logcat -b crash may say more."
	}
	return "", ""
}

// FirstCrash tells of the run's first crash, or is empty.
func (s *Summary) FirstCrash() string {
	for _, exit := range s.Exits {
		if exit.Reason.IsCrash() {
			return fmt.Sprintf("the game %s at %s", exit.Reason.Phrase(), Period{StartS: exit.AtS}.clock())
		}
	}
	return ""
}

func (e *evidence) throttling() (fact, advice string) {
	if h := e.heat; h.firstMs > 0 && h.lastMs >= throttledBy*h.firstMs {
		return fmt.Sprintf("the rate fell from %.0f to %.0f FPS as %s.", 1000/h.firstMs, 1000/h.lastMs, h.heat),
			"Lower the sustained load or cap the frame rate."
	}
	return "", ""
}

// rated reports whether there are enough frames to speak of a rate.
func (e *evidence) rated() bool { return e.m.P90Ms != nil }

func (e *evidence) usualFPS() float64 { return 1000 / *e.m.UsualMs }

func (e *evidence) tooSlow() bool { return e.rated() && FallsShort(e.usualFPS(), e.pacing.target.fps) }

func (e *evidence) stutter() (fact, advice string) {
	advice = "Look at shader compilation, asset streaming and CPU spikes."
	if tail := e.frames.all.at(990); e.m.P99Ms != nil && e.m.JankyPercent >= stutterPercent && Millis(tail.time) >= 1.6**e.m.UsualMs {
		if tail.time > spikeLimit && e.m.FrozenFrames == 0 {
			advice = e.orRest(advice)
		}
		atLeast := tail.time
		if e.basis == Timestats {
			atLeast, _ = BucketOf(tail.label).Range()
		}
		return fmt.Sprintf("1 frame in 100 takes %.0f ms or more, where %.0f ms is usual.", Millis(atLeast), *e.m.UsualMs), advice
	}
	_, spikes := e.pacing.spikes(e.frames)
	if perSecond := 1000 * spikes.ms / e.frames.all.elapsedMs(); perSecond >= spikeBudget {
		if e.m.FrozenFrames == 0 {
			advice = e.orRest(advice)
		}
		return fmt.Sprintf("%s over 100 ms took %.0f ms of each second.", Plural(spikes.frames, "spike"), perSecond), advice
	}
	return "", ""
}

func (e *evidence) uneven() (fact, advice string) {
	if stutter, _ := e.stutter(); stutter != "" || !e.rated() || e.m.JankyPercent < unevenPercent {
		return "", ""
	}
	return fmt.Sprintf("%.0f%% of frames are late.", e.m.JankyPercent), "Use frame pacing, or cap the rate at a divisor of the refresh rate."
}

func (e *evidence) locked() (fact, advice string) {
	if lock := e.lock(); lock > 0 {
		return fmt.Sprintf("a steady %.0f FPS against a target of %.4g.", Hertz(lock), e.pacing.target.fps),
			"Look for a frame rate cap, or for frames that just miss a refresh."
	}
	return "", ""
}

// lock returns the frame time, a whole number of periods and too long for the target, that a slow run keeps to, or 0.
func (e *evidence) lock() time.Duration {
	if !e.tooSlow() {
		return 0
	}
	multiple := func(d, period time.Duration) (time.Duration, bool) {
		whole := d.Round(period)
		return whole, whole > 0 && (d-whole).Abs() <= period/5 && FallsShort(Hertz(whole), e.pacing.target.fps)
	}
	// Two periods at 60 Hz and four at 120 Hz are the same lock.
	const grain = 250 * time.Microsecond
	counts := map[time.Duration]int{}
	for _, r := range e.frames.rates {
		for _, b := range r.bins {
			if whole, ok := multiple(b.time, r.period); ok {
				counts[whole.Round(grain)] += b.count
			}
		}
	}
	for at, n := range counts {
		if 10*n >= 9*e.m.Frames {
			return at
		}
	}
	// Frames may also swing around a cap. The target given as the pace would say nothing of that.
	own := newPacing(e.frames, target{})
	for _, r := range e.frames.rates {
		whole, ok := multiple(own.pace(r.stated), r.period)
		if ok && 2*r.bins.count() >= e.m.Frames && math.Abs(*e.m.UsualMs-Millis(whole)) <= 0.03*Millis(whole) {
			return whole
		}
	}
	return 0
}

func (e *evidence) loadBound() (fact, advice string) {
	if !e.tooSlow() || e.lock() > 0 {
		return "", ""
	}
	advice = "The CPU or GPU cannot keep up: lower the settings or resolution."
	if !FallsShort(Hertz(e.frames.all.at(900).time), e.pacing.target.fps) {
		advice = "Most frames are on time, so fix the long ones before you lower the settings."
	}
	apart := ""
	if math.Round(e.usualFPS()) != math.Round(e.m.AvgFPS) {
		apart = ", spikes aside"
	}
	return fmt.Sprintf("%.0f FPS against a target of %.4g%s.", e.usualFPS(), e.pacing.target.fps, apart), advice
}

func (e *evidence) freezes() (fact, advice string) {
	if e.m.FrozenFrames == 0 {
		return "", ""
	}
	return Plural(e.m.FrozenFrames, "frame") + " over 700 ms.", e.orRest("Look for loading or blocking I/O on the game thread.")
}

// smooth names whatever was not, however little.
func (e *evidence) smooth() string {
	var but []string
	if n := *e.m.SpikeFrames; n == 1 {
		but = append(but, "1 spike of "+e.longest())
	} else if n > 1 {
		but = append(but, fmt.Sprintf("%d spikes, the longest of %s", n, e.longest()))
	}
	if n := len(e.SlowStretches); n > 0 {
		but = append(but, Plural(n, "slow stretch"))
	}
	if worst, found := e.WorstMissing(); found {
		but = append(but, fmt.Sprintf("%.1f s without frames (%s)", e.missingS(), worst))
	}
	if e.tail > 0 {
		but = append(but, fmt.Sprintf("%.0f s without frames at the end", e.tail.Seconds()))
	}
	rate := fmt.Sprintf("%.0f FPS against a target of %.4g", e.m.AvgFPS, e.pacing.target.fps)
	if len(but) == 0 {
		return rate + ", with no stutter or freeze to look into."
	}
	return rate + ", but for " + strings.Join(but, " and ") + "."
}

func (e *evidence) longest() string {
	if e.basis == Exact {
		return fmt.Sprintf("%.0f ms", e.m.MaxMs)
	}
	lo, hi := BucketOf(fromMillis(e.m.MaxMs)).Range()
	return fmt.Sprintf("%.0f to %.0f ms", Millis(lo), Millis(hi))
}
