package bench

import (
	"context"
	"time"

	"frametop/stats/sample"
	"frametop/ui/live"
)

const (
	// hungAfter is how long a game loop may stay open without a frame.
	hungAfter = time.Minute
	// overAfter stands in where the phone does not list its activities. It is just short of a pause.
	overAfter = 4 * time.Second
)

// ending watches a run for a reason to end it before its time.
type ending struct {
	*attempt
	warned   bool
	answered time.Time // when the phone last did
	asked    time.Time // whether the game loop is over
}

func (e *ending) reached(ctx context.Context, r *live.Monitor) bool {
	s := r.State(false)
	now := e.phone.Clock.Now()
	e.tell(Progress{Stage: "measuring", State: &s})
	if s.Warmup == 0 && !e.warned { // the end of the warm-up drops all warnings
		e.warned = true
		for _, w := range e.warnings {
			r.AddEvent(w)
		}
	}
	if s.Trouble == nil || e.answered.IsZero() {
		e.answered = now
	}
	switch {
	case s.Summary.FirstCrash() != nil:
		return true
	case e.Poll.Duration == 0 && e.since(e.answered) > lostAfter:
		return true
	case e.Launch.Loop == 0 || s.Silence == 0 || e.since(e.asked) < time.Second:
		return false
	}
	e.asked = now
	open, known := e.game.Open(ctx)
	cannotTell := !known && len(s.Summary.Exits) == 0
	switch {
	case open || cannotTell && s.Silence < overAfter:
		return s.Silence > hungAfter
	case cannotTell:
		r.AddEvent(sample.Warning("The phone does not list its activities, " +
			"so the game loop was taken to be over when it stopped drawing. A freeze would look the same."))
	}
	r.AddEvent(sample.Event{Kind: sample.EventFinished})
	return true
}
