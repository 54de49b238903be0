package live

import (
	"errors"
	"sync"

	"frametop/stats/result"
	"frametop/stats/session"
)

// Still shows a file that has a timeline but cannot be played, such as a trace. Its methods are safe for concurrent use.
type Still struct {
	reload  func(Choices) (result.Summarized, error)
	changed signal

	mu     sync.Mutex
	state  State
	shown  Choices
	wanted Choices // differs from shown while the file is being read again
	asked  int     // how often it was to be read again
}

// Choices are what the viewer of a file has changed.
type Choices struct {
	Layer     string   // empty for the automatic choice
	TargetFPS *float64 // nil until the viewer sets one; 0 for the automatic target
}

// NewStill takes the file's run, and a way to read it again with other choices.
func NewStill(run result.Summarized, reload func(Choices) (result.Summarized, error)) (*Still, error) {
	if run.Timeline.Empty() {
		return nil, errors.New("it does not say when each frame came, so there is nothing to replay; " +
			"replay opens a recording, a trace or a --latency table, and report reads this file")
	}
	state := State{Snapshot: session.Snapshot{Summarized: run, Following: true}, Started: true, Still: true}
	return &Still{reload: reload, changed: newSignal(), state: state}, nil
}

// Follow shows another layer. An empty name returns to the automatic choice.
func (s *Still) Follow(name string) { s.change(func(c *Choices) { c.Layer = name }) }

// SetTarget judges the run against a frame rate. 0 returns to the automatic target.
func (s *Still) SetTarget(fps float64) { s.change(func(c *Choices) { c.TargetFPS = &fps }) }

// change reads the file again in the background, which for a trace takes a while.
func (s *Still) change(edit func(*Choices)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(&s.wanted)
	s.asked++
	go func(asked int, wanted Choices) {
		run, err := s.reload(wanted)
		s.mu.Lock()
		defer s.mu.Unlock()
		defer s.changed.raise()
		switch {
		case asked != s.asked:
		case err != nil:
			s.state.Notice = err.Error()
			s.state.Notices++
			s.wanted = s.shown
		default:
			s.state.Summarized = run
			s.state.Pinned = wanted.Layer != ""
			s.shown = wanted
		}
	}(s.asked, s.wanted)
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
