package perfetto

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"frametop/stats/trace"
	"frametop/stats/words"
)

// WatchdogSession begins the name of a session that is meant to keep only its last moments.
const WatchdogSession = "frametop-watchdog"

// session is what a trace says of how it was recorded, and of what that lost.
type session struct {
	began, ended time.Duration
	limit        time.Duration // its configured length
	ring         bool          // it was meant to overwrite
	frameBuffer  *int64
	sampling     bool
	// By buffer. A ring loses its oldest data, and any other buffer its newest.
	overwritten, discarded []bool

	lastFrame map[int32]time.Duration // the latest time of a frame's packet, by sequence
	holes     []trace.Hole            // on the frames' own clock
}

func (s *session) visit(p *packet) {
	for m := fieldsOf(p.service); m.next(); {
		switch m.field {
		case serviceTracingStarted:
			s.began = p.time
		case serviceTracingStopped:
			s.ended = p.time
		}
	}
	s.readConfig(p.config)
	if p.stats != nil { // the counts are cumulative
		s.overwritten = nil
		s.discarded = nil
	}
	for m := fieldsOf(p.stats); m.next(); {
		if m.field == statsBuffer {
			s.overwritten = append(s.overwritten, numberIn(m.data, chunksOverwritten) > 0)
			s.discarded = append(s.discarded, numberIn(m.data, chunksDiscarded) > 0)
		}
	}
	if p.frameEvent == nil {
		return
	}
	// The first packet of a sequence is marked as after a loss, even if there was none.
	last := s.lastFrame[p.sequence]
	if p.afterLoss && last > 0 && p.time > last && len(s.holes) < maxUnmatched {
		s.holes = append(s.holes, trace.Hole{From: last, To: p.time})
	}
	if last > 0 || len(s.lastFrame) < maxUnmatched {
		s.lastFrame[p.sequence] = max(last, p.time)
	}
}

func (s *session) readConfig(config []byte) {
	for m := fieldsOf(config); m.next(); {
		switch m.field {
		case configDurationMs:
			s.limit = time.Duration(m.id()) * time.Millisecond
		case configSessionName:
			s.ring = s.ring || bytes.HasPrefix(m.data, []byte(WatchdogSession))
		case configTriggers:
			s.ring = s.ring || numberIn(m.data, triggerMode) > triggerStarts
		case configSource:
			switch source := nested(m.data, sourceConfig); string(nested(source, sourceName)) {
			case "android.surfaceflinger.frametimeline":
				s.frameBuffer = new(numberIn(source, sourceBuffer))
			case "linux.perf":
				s.sampling = true
			}
		}
	}
}

// ofFrames reports whether the frames' buffer is among the lossy ones. If the trace does not say which that is, any may be.
func (s *session) ofFrames(lossy []bool) bool {
	if b := s.frameBuffer; b != nil && *b >= 0 && *b < int64(len(lossy)) {
		return lossy[*b]
	}
	return slices.Contains(lossy, true)
}

// noteLosses needs the frames on the trace's clock.
func (f *File) noteLosses(watchdog bool) {
	s := &f.session
	var first, last time.Duration
	for _, d := range f.Display {
		if d.End > d.Start {
			first = min(cmp.Or(first, d.End), d.End)
			last = max(last, d.End)
		}
	}
	f.Began = s.began
	f.Ended = s.ended
	f.Overwritten = slices.Contains(s.overwritten, true)
	for _, h := range s.holes {
		f.addHole(f.clocks.toBoot(f.frameClock, h.From), f.clocks.toBoot(f.frameClock, h.To))
	}
	switch overwritten := s.ofFrames(s.overwritten); {
	case overwritten && (s.ring || watchdog):
		f.Began = 0
		held := words.Lasting((last - first).Seconds())
		f.Warnings = append(f.Warnings, "The trace is a ring that has been overwritten: it holds only the last "+held+" of frames.")
	case overwritten:
		began := cmp.Or(s.began, f.clocks.earliest(first))
		if began == 0 && s.limit > 0 {
			began = max(last-s.limit, 1)
		}
		if began == 0 {
			f.Failures = append(f.Failures, "the trace was overwritten, and does not say when it began")
		}
		f.addHole(began, first)
		f.Warnings = append(f.Warnings, "Perfetto's buffer wrapped, and frames were overwritten. "+
			"Record with write_into_file, as frametop trace does.")
	case s.ofFrames(s.discarded):
		f.addHole(last, cmp.Or(s.ended, s.began+s.limit))
		f.Warnings = append(f.Warnings, "Perfetto's buffer filled up, and later frames were discarded. "+
			"Record with write_into_file, as frametop trace does.")
	case f.Overwritten || slices.Contains(s.discarded, true):
		f.Warnings = append(f.Warnings, "A buffer of the trace was overwritten or full. "+
			"The frames are whole, but slices and call stacks cover only part of them.")
	}
	slices.SortFunc(f.Holes, func(a, b trace.Hole) int { return cmp.Compare(a.From, b.From) })
}

func (f *File) addHole(from, to time.Duration) {
	if from > 0 && to > from {
		f.Holes = append(f.Holes, trace.Hole{From: from, To: to})
	}
}
