package compare

import (
	"cmp"
	"slices"

	"frametop/stats/frames"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/summary"
)

// Entry is one run among those that stand side by side.
type Entry struct {
	Name    string          `json:"name"`
	Summary summary.Summary `json:"summary"`

	crash        *summary.Exit
	run          *result.Run // gives its other views; nil if Summary is all there is
	view         result.View // that Summary is of
	ownTargetFPS float64
}

// Enter takes a run as it loads, while its timeline is at hand. whole must be of all of the run.
func (o Options) Enter(name string, whole *result.Summarized) (Entry, error) {
	entry := Entry{Name: name, crash: whole.Summary.FirstCrash(), run: whole.Light(), ownTargetFPS: maybe.Value(whole.Summary.TargetFPS)}
	entry.view = o.Budget.View(o.Budget.For(whole.Summary.Device, ""), o.Part)
	entry.view.TakeBack = true

	part, err := whole.Run.Summarize(entry.view)
	// A benchmark's run that was spoiled may never have got to that part, and is kept to say so.
	if err != nil && whole.Summary.Bench != nil && (gate.Requirements{}).Spoiled(&whole.Summary) != "" {
		entry.view = result.View{Target: entry.view.Target, Detail: entry.view.Detail}
		part, err = whole.Run.Summarize(entry.view)
	}
	entry.Summary = part.Summary
	return entry, err
}

// FirstCrash is that of the whole run, also where Summary is of a part. It is nil if there was none.
func (e Entry) FirstCrash() *summary.Exit { return cmp.Or(e.Summary.FirstCrash(), e.crash) }

func (e Entry) hasFrames() bool { return e.Summary.HasFrames() }

func (e Entry) source() *result.Run {
	if e.run == nil {
		return result.Saved(e.Summary)
	}
	return e.run
}

// as gives another view of the same run.
func (e Entry) as(view result.View) (Entry, error) {
	e.run = e.source()
	part, err := e.run.Summarize(view)
	e.view = view
	e.Summary = part.Summary
	return e, err
}

// against judges the run by another target, unless it has that one.
func (e Entry) against(target frames.Target) Entry {
	isItsOwn := !target.Given && maybe.Value(e.Summary.TargetFPS) == target.FPS
	if isItsOwn || e.view.Target == target {
		return e
	}
	view := e.view
	view.Target = target
	if other, err := e.as(view); err == nil {
		return other
	}
	return e // its recording has gone since it was loaded
}

func (e Entry) withVerdictTarget(fps float64) Entry {
	if !e.hasFrames() || e.Summary.VerdictTarget() == fps {
		return e
	}
	view := e.view
	view.SharedTargetFPS = fps
	if other, err := e.as(view); err == nil {
		return other
	}
	return e
}

// isEstimate reports whether the run's view had to be worked out from a saved summary.
func (e Entry) isEstimate() bool {
	return slices.ContainsFunc(e.Summary.Warnings, func(w summary.Warning) bool { return w.Kind == summary.Estimated })
}

// asEstimate gives the run's view as if only its summary had been kept.
func (e Entry) asEstimate() Entry {
	if e.isEstimate() {
		return e
	}
	saved := e
	saved.run = result.Saved(e.source().Whole(result.WithoutOverview).Summary)
	if estimate, err := saved.as(e.view); err == nil {
		return estimate
	}
	return e
}

// atPace counts the run's frames by a pace that it shares with others.
func (e Entry) atPace(pace *result.SharedPacing) Entry {
	paced, _ := result.Saved(e.Summary).Summarize(result.View{Pace: pace}) // Summarize fails only for a part of a run
	e.Summary = paced.Summary
	return e
}

// byScene returns the entry with its summary standing in for the run. That has each scene's figures, so no recording is read again.
func (e Entry) byScene() Entry {
	e.run = result.Saved(e.Summary)
	e.view = result.View{MayBeEmpty: true, Detail: result.WithoutSoak}
	return e
}
