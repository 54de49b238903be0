package explain

import (
	"math"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/units"
)

// This file finds the rates that a game held and reached. They show what it aims for.

// RefreshCounts counts frames by how many refreshes they took. The last place has all longer ones too.
type RefreshCounts [16]int

// Add counts frames of one length.
func (c *RefreshCounts) Add(count int, length, period time.Duration) {
	refreshes := int(length.Round(period) / period)
	c[min(max(refreshes, 1), len(c)-1)] += count
}

// Fit says how a steady rate goes into the display's.
type Fit int

// The ways in which a rate can fit.
const (
	EveryRefresh     Fit = iota + 1
	WholeRefreshes       // as 30 FPS at 60 Hz
	BetweenRefreshes     // as 50 FPS at 60 Hz, where frames must differ in length
)

// Steady is a rate that the frames of some time keep to.
type Steady struct {
	FPS, Hz float64
	Fit     Fit
}

// Steady is false unless nearly all frames have one length, or scatter evenly around that or around a usual rate.
func (c *RefreshCounts) Steady(period time.Duration) (_ Steady, isSteady bool) {
	const (
		nearlyAll    = 0.9
		evenly       = 0.02 // how far the mean may be off
		furthestOver = 2    // refreshes over the commonest length: a longer frame is a hitch, and no part of the scatter
	)
	commonest := slices.Index(c[:], slices.Max(c[:]))
	var total, scattered, refreshes float64
	for length, count := range c {
		total += float64(count)
		if length <= commonest+furthestOver {
			scattered += float64(count)
			refreshes += float64(count * length)
		}
	}
	if total < FewestForRate || commonest == len(c)-1 || scattered < nearlyAll*total {
		return Steady{}, false
	}

	hz := math.Round(units.Hertz(period))
	mean := refreshes / scattered
	whole := math.Round(mean)
	isWhole := float64(c[int(whole)]) >= nearlyAll*total || math.Abs(mean-whole) <= evenly*whole
	switch {
	case isWhole && whole == 1:
		return Steady{FPS: hz, Hz: hz, Fit: EveryRefresh}, true
	case isWhole:
		return Steady{FPS: units.Round(hz/whole, 1), Hz: hz, Fit: WholeRefreshes}, true
	}
	rate, isUsual := frames.UsualRateNear(hz/mean, evenly)
	return Steady{FPS: rate, Hz: hz, Fit: BetweenRefreshes}, isUsual
}

// Hold is two seconds or more of one scene at a steady rate.
type Hold struct {
	span.Span
	Steady
	Load HoldLoad

	sceneStart time.Duration
}

// Peak is two seconds or more whose frame rate, rounded up to a usual one, is FPS.
type Peak struct {
	span.Span
	FPS float64
}

// Rates are a run's holds and peaks, each in order of time.
type Rates struct {
	Holds []*Hold // shared, and never changed: each snapshot of a long run copies this list
	Peaks []Peak

	roles roleHistory // which the changes between the rates show
	costs costWindows
}

// RateFinder finds them as a run goes on, window by window. The zero value is at the start.
type RateFinder struct {
	at   time.Duration
	done Rates

	// These can still grow. Their zero values are none.
	hold Hold
	peak Peak
	// previous is the last window, with the usual rate that it reached.
	previous Peak
	roles    roleFinder
	costs    []costWindow
}

// Reached is the time up to which the finder has looked.
func (f *RateFinder) Reached() time.Duration { return f.at }

// Clone returns a finder that goes on by itself.
func (f RateFinder) Clone() RateFinder {
	f.done = Rates{Holds: slices.Clip(f.done.Holds), Peaks: slices.Clip(f.done.Peaks)}
	f.roles = f.roles.clone()
	f.costs = slices.Clip(f.costs)
	return f
}

// Advance takes the windows that end by a time. Nothing may change in them afterwards.
func (f *RateFinder) Advance(in *Inputs, until time.Duration) {
	for w := in.cutWindow(f.at); w.To <= until; w = in.cutWindow(f.at) {
		f.at = w.To
		f.roles.observe(&w)
		if c, known := in.costWindowOf(&w); known {
			f.costs = append(f.costs, c)
		}
		f.addToHold(in, &w)
		f.addToPeak(&w)
		if w.frames.Count == 0 {
			f.at = in.skipSilence(f.at, until)
		}
	}
}

// Rates returns all of them, as they stand if the run ends at a time. Its Holds are never nil. It leaves the finder as it is.
func (f RateFinder) Rates(in *Inputs, end time.Duration) Rates {
	f = f.Clone()
	settledCosts := f.costs
	f.costs = nil
	f.Advance(in, end)
	f.endHold()
	f.endPeak()
	if f.done.Holds == nil {
		f.done.Holds = []*Hold{}
	}
	f.done.roles = f.roles.history
	f.done.costs = costWindows{settled: settledCosts, recent: f.costs}
	return f.done
}

func (f *RateFinder) addToHold(in *Inputs, w *window) {
	if w.frames.Count < FewestForRate {
		f.endHold()
		return
	}
	counts := in.Refreshes(w.From, w.To)
	steady, isSteady := counts.Steady(w.frames.Period)
	sceneStart := in.SceneStart(w.Middle())
	if !isSteady || steady != f.hold.Steady || sceneStart != f.hold.sceneStart {
		f.endHold()
	}
	if !isSteady {
		return
	}
	if f.hold.FPS == 0 {
		f.hold = Hold{Span: w.Span, Steady: steady, sceneStart: sceneStart}
	}
	f.hold.To = w.To
	if steady.Fit != EveryRefresh { // nothing could go faster than that, whatever its load
		f.hold.Load.Add(in.loadAt(w, steady))
	}
}

func (f *RateFinder) endHold() {
	if f.hold.Length() >= ShortestStretch {
		f.done.Holds = append(f.done.Holds, new(f.hold))
	}
	f.hold = Hold{}
}

// addToPeak goes by the slower of two windows, so that frames which only catch up after a hitch set no peak.
func (f *RateFinder) addToPeak(w *window) {
	own := Peak{Span: w.Span}
	if w.frames.Count >= FewestForRate {
		own.FPS = frames.UsualRateFrom(w.frames.usualFPS())
	}
	both := Peak{Span: span.Of(f.previous.From, w.To), FPS: min(f.previous.FPS, own.FPS)}
	f.previous = own
	if both.FPS != f.peak.FPS {
		f.endPeak()
		f.peak = both
	}
	f.peak.To = w.To
}

func (f *RateFinder) endPeak() {
	if f.peak.FPS > 0 {
		f.done.Peaks = append(f.done.Peaks, f.peak)
	}
	f.peak = Peak{}
}

// JoinHolds bridges the breaks that hitches make between holds of one rate and scene.
func JoinHolds(holds []*Hold) (joined []Hold) {
	const longestBreak = 3500 * time.Millisecond // two hitches, and a second between them that is too short for a hold
	for _, hold := range holds {
		n := len(joined)
		if n == 0 || joined[n-1].Steady != hold.Steady || joined[n-1].sceneStart != hold.sceneStart || hold.From-joined[n-1].To > longestBreak {
			joined = append(joined, *hold)
			continue
		}
		joined[n-1].To = hold.To
		joined[n-1].Load.Add(hold.Load)
	}
	return joined
}
