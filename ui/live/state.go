// Package live holds a run while it goes on, between its source and whatever shows and saves it.
// The measurements live here and not in the screen, so they outlast a frozen, slow or crashed screen.
package live

import (
	"time"

	"frametop/device/adb"
	"frametop/stats/session"
	"frametop/stats/summary"
)

// State is what a screen shows.
type State struct {
	session.Snapshot
	Started   bool   // the phone has been reached
	Trouble   error  // why the phone cannot be read just now
	DiskError error  // why the summary or the recording cannot be written
	Notice    string // the latest warning
	Notices   int    // how many there have been
	Recording bool
	Ring      *Ring        // nil without the flight recorder
	Phones    []adb.Device // to choose from, while a choice is awaited
	Still     bool         // a file that is shown whole
	Replay    *Position    // nil for a live run
}

// Ring is the state of the flight recorder. The Timeline's Traces count the hitches that it has kept.
type Ring struct {
	Running bool // Perfetto records just now
}

// LeftOutNow is nil unless the run's newest moment is not play.
func (s *State) LeftOutNow() *summary.LeftOut {
	const lag = time.Second // by which a reading of the activity in front may be older than the frames
	return s.Summary.LeftOutBetween(s.Timeline.End-lag, s.Timeline.End)
}

// ExcusedSilence is the load or the time away that explains why the game draws nothing just now. It is nil if none does.
func (s *State) ExcusedSilence() *summary.LeftOut {
	if s.Silence == 0 {
		return nil
	}
	l := s.LeftOutNow()
	if l == nil || l.Kind != summary.Away && s.Silence > summary.LongestStall {
		return nil
	}
	return l
}

// TroubleLine says why nothing can be read, or is empty.
func (s *State) TroubleLine() string {
	if s.Replay != nil || s.Still {
		return faultLine("", s.Trouble)
	}
	return faultLine("Reconnecting, with all figures kept: ", s.Trouble)
}

// DiskLine says what cannot be written, or is empty.
func (s *State) DiskLine() string { return faultLine("Still measuring, but ", s.DiskError) }

func faultLine(lead string, err error) string {
	if err == nil {
		return ""
	}
	return lead + err.Error()
}

// Position is where a replay stands.
type Position struct {
	At, Length time.Duration
	Speed      float64
	Paused     bool
}

// signal wakes a reader at most once, however often it is raised in the meantime.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func snapshot(s *session.Session, withSegments bool) session.Snapshot {
	if withSegments {
		return s.SnapshotWithSegments()
	}
	return s.Snapshot()
}
