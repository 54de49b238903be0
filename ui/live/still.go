package live

import (
	"errors"
	"sync"

	"frametop/stats/result"
	"frametop/stats/session"
)

// Still shows a file that has a timeline but cannot be played, such as a trace. Its methods are safe for concurrent use.
type Still struct {
	reload  func(layer string) (result.Summarized, error)
	changed signal

	mu    sync.Mutex
	state State
	asked int // how often for another layer
}

// NewStill takes the file's run, and a way to read it again for another layer.
func NewStill(run result.Summarized, reload func(layer string) (result.Summarized, error)) (*Still, error) {
	if run.Timeline.Empty() {
		return nil, errors.New("it does not say when each frame came, so there is nothing to replay; " +
			"replay opens a recording, a trace or a --latency table, and report reads this file")
	}
	state := State{Snapshot: session.Snapshot{Summarized: run, Following: true}, Started: true, Still: true}
	return &Still{reload: reload, changed: newSignal(), state: state}, nil
}

// Follow reads the file again in the background, which for a trace takes a while.
func (s *Still) Follow(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked++
	go func(asked int) {
		run, err := s.reload(name)
		s.mu.Lock()
		defer s.mu.Unlock()
		defer s.changed.raise()
		switch {
		case asked != s.asked:
		case err != nil:
			s.state.Notice = err.Error()
			s.state.Notices++
		default:
			s.state.Summarized = run
			s.state.Pinned = name != ""
		}
	}(s.asked)
}

// Changed is signalled when State has something new.
func (s *Still) Changed() <-chan struct{} { return s.changed }

// State returns the whole file.
func (s *Still) State(bool) State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

// Report returns the file's result.
func (s *Still) Report() (result.Summarized, error) { return s.State(true).Summarized, nil }
