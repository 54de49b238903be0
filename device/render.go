package device

import (
	"cmp"
	"context"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats"
)

const renderRing = 120 // frames that gfxinfo keeps for each window

// render is the state of reading gfxinfo, which is never reset: the counters are the app's.
type render struct {
	nextRender time.Duration
	rendered   map[renderKey]bool // the rows of the previous reply
}

// renderKey tells apart the frames that several windows draw for one vsync.
type renderKey struct{ at, delay, draw time.Duration }

// newRenders drops the frames that are in seen, and returns the keys of all.
func newRenders(frames []stats.RenderFrame, seen map[renderKey]bool) (fresh []stats.RenderFrame, all map[renderKey]bool) {
	all = make(map[renderKey]bool, len(frames))
	for _, f := range frames {
		key := renderKey{f.At, f.Stages[stats.StageDelay], f.Stages[stats.StageDraw]}
		if !seen[key] && !all[key] {
			fresh = append(fresh, f)
		}
		all[key] = true
	}
	return fresh, all
}

// RenderOf joins the parts of a dump that are one app's, on a clock that reads 0 at the phone's zero.
// It leaves out frames from before that.
func RenderOf(g *dumpsys.Gfxinfo, pkg string, zero time.Duration) *stats.Render {
	r, _ := renderOf(g, pkg, zero, nil)
	return r
}

func renderOf(g *dumpsys.Gfxinfo, pkg string, zero time.Duration, seen map[renderKey]bool) (*stats.Render, map[renderKey]bool) {
	r := &stats.Render{Package: pkg}
	var frames []stats.RenderFrame
	for _, process := range g.Processes {
		if process.Package == pkg {
			r.Totals, frames = cmp.Or(process.Totals, r.Totals), append(frames, process.Frames...)
		}
	}
	frames, all := newRenders(frames, seen)
	for _, f := range frames {
		if f.At = (f.At - zero).Round(time.Microsecond); f.At >= 0 {
			r.Frames = append(r.Frames, f)
		}
	}
	return r, all
}

func (p *Poller) readRender(ctx context.Context, sample *stats.Sample, pkg string) error {
	if !p.stages.Load() || pkg == "" || p.polledAt < p.nextRender || p.shell == nil {
		return nil
	}
	period := cmp.Or(p.rates.current, stats.DefaultPeriod)
	p.nextRender = p.polledAt + p.slowEvery()
	asked := p.now()
	out, err := p.optional(ctx, dumpsysCommand("gfxinfo", pkg, "framestats"))
	if err != nil {
		return err
	}
	g, err := dumpsys.ParseGfxinfo(out, period)
	if err != nil {
		p.warnOnce(sample, "A gfxinfo reply could not be read, so some render stages are missing.")
		return nil //nolint:nilerr // the run can do without stages
	}
	r, rows := renderOf(g, pkg, g.Uptime-asked, p.rendered)
	sample.Render = r
	if len(rows) == 0 {
		return nil
	}
	if len(p.rendered) > 0 && len(r.Frames) == len(rows) && len(rows) >= renderRing {
		p.warnOnce(sample, "gfxinfo's ring of 120 frames overran between reads, so some render stages are missing.")
	}
	// The read falls on the first poll after this, and three quarters of the ring must last until then.
	p.rendered, p.nextRender = rows, p.polledAt+renderRing*period*3/4-p.cfg.Interval*9/10
	return nil
}
