package plot

import (
	"math"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
)

// This file keeps the figures, which count every frame, from contradicting the verdict, which does not.

// Extra is something that figures include and that the verdict does not count. Its value is the words for a caption.
type Extra string

// The kinds of Extra.
const (
	OnlyPlay    Extra = ""
	WithLoads   Extra = "with loads"
	WithAway    Extra = "with time away"
	WithIgnored Extra = "with ignored time"
	WithCap     Extra = "with a cap"
	WithDisplay Extra = "with a slow display"
)

// ExtraIn is that of the whole run's figures.
func ExtraIn(s *summary.Summary) Extra { return ExtraBetween(s, 0, math.MaxInt64) }

// ExtraBetween names the first such thing in the figures of some time.
func ExtraBetween(s *summary.Summary, from, to time.Duration) Extra {
	const rounding = 2 * time.Millisecond // of a summary's times
	from += rounding
	to -= rounding
	for _, l := range s.LeftOut() {
		if extra := extraOf(s, l); extra != OnlyPlay && l.Overlaps(from, to) {
			return extra
		}
	}
	if !passes(s) { // the figures then agree with the verdict, whatever the caps
		return OnlyPlay
	}
	for _, lower := range s.LowerCaps() {
		middle := lower.Span().Middle()
		switch {
		case middle < from || middle > to:
		case lower.DisplayHz == nil:
			return WithCap
		case frames.FallsShort(lower.FPS, frames.DefaultTargetFPS):
			return WithDisplay
		}
	}
	return OnlyPlay
}

func extraOf(s *summary.Summary, l summary.LeftOut) Extra {
	ignored := maybe.Value(s.Part).Ignored // these count in no figure
	switch {
	case l.Kind == summary.Load:
		return WithLoads
	case l.Kind == summary.Ignored && !slices.Contains(ignored, l.Name):
		return WithIgnored
	case l.Kind == summary.Away && !slices.Contains(ignored, string(summary.Away)) && countsAsFrame(s, l.Interval):
		return WithAway
	}
	return OnlyPlay
}

// countsAsFrame holds for a silence that is over, and was too short for a pause.
func countsAsFrame(s *summary.Summary, silence summary.Interval) bool {
	during := silence.Span()
	stillLasts := s.OpenFrame != nil && s.OpenFrame.Overlaps(during.From, during.To)
	return !stillLasts && during.Length() <= frames.PauseLimit
}

// FigureShade keeps a figure from looking good where there is no verdict or the game crashed,
// and from looking bad, in a run that is not, because of what else it includes.
func FigureShade(s *summary.Summary, extra Extra, shade Shade) Shade {
	looksGood := shade == Shade(frames.OnPace)
	hasNoVerdict := s.Verdict == nil || s.Verdict.Grade == summary.NoGrade || s.FirstCrash() != nil
	isExcused := extra != OnlyPlay && passes(s)
	if looksGood && hasNoVerdict || !looksGood && isExcused {
		return Unjudged
	}
	return shade
}

// JankShade colours the share of janky frames. A game that is steadily too slow has none, and must not look good for that.
func JankShade(s *summary.Summary, m *frames.Metrics) Shade {
	band := m.JankBand()
	if band == frames.OnPace && !passes(s) && m.TooSlow(s.VerdictTarget()) {
		return Unjudged
	}
	return FigureShade(s, ExtraIn(s), Shade(band))
}
