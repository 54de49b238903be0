package dumpsys

import (
	"cmp"
	"time"

	"frametop/stats/render"
)

// FrameSet holds the frames of one gfxinfo dump, so that the next dump's can be told from them.
type FrameSet map[frameKey]bool

// frameKey tells apart the frames that several windows draw for one vsync.
type frameKey struct{ at, delay, draw time.Duration }

// Reading joins the parts of a dump that are one app's. Its times count from zero, which is a time on the phone's clock.
// It leaves out the frames from before zero, and those in seen. all holds the app's frames, whether left out or not.
func (g *Gfxinfo) Reading(pkg string, zero time.Duration, seen FrameSet) (r *render.Reading, all FrameSet) {
	r = &render.Reading{Package: pkg}
	var frames []render.Frame
	for _, process := range g.Processes {
		if process.Package == pkg {
			r.Totals = cmp.Or(process.Totals, r.Totals)
			frames = append(frames, process.Frames...)
		}
	}
	all = make(FrameSet, len(frames))
	for _, f := range frames {
		key := frameKey{at: f.At, delay: f.Stages[render.Delay], draw: f.Stages[render.Draw]}
		isNew := !seen[key] && !all[key]
		all[key] = true
		f.At = (f.At - zero).Round(time.Microsecond)
		if isNew && f.At >= 0 {
			r.Frames = append(r.Frames, f)
		}
	}
	return r, all
}
