package device

import (
	"cmp"
	"context"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/render"
)

const renderRing = 120 // frames that gfxinfo keeps for each window

// renderReader reads gfxinfo. It never resets the counters, which are the app's.
type renderReader struct {
	next, nextSearch time.Duration
	pkg              string
	drawing          []string                      // the app's processes that have had rows
	rows             map[string]map[renderKey]bool // of each one's previous reply
}

// renderKey tells apart the frames that several windows draw for one vsync.
type renderKey struct{ at, delay, draw time.Duration }

// newRenders drops the frames that are in seen, and returns the keys of all.
func newRenders(frames []render.Frame, seen map[renderKey]bool) (fresh []render.Frame, all map[renderKey]bool) {
	all = make(map[renderKey]bool, len(frames))
	for _, f := range frames {
		key := renderKey{f.At, f.Stages[render.Delay], f.Stages[render.Draw]}
		if !seen[key] && !all[key] {
			fresh = append(fresh, f)
		}
		all[key] = true
	}
	return fresh, all
}

// RenderOf joins the parts of a dump that are one app's, on a clock that reads 0 at the phone's zero.
// It leaves out frames from before that.
func RenderOf(g *dumpsys.Gfxinfo, pkg string, zero time.Duration) *render.Reading {
	r, _ := renderOf(g, pkg, zero, nil)
	return r
}

func renderOf(g *dumpsys.Gfxinfo, pkg string, zero time.Duration, seen map[renderKey]bool) (*render.Reading, map[renderKey]bool) {
	r := &render.Reading{Package: pkg}
	var frames []render.Frame
	for _, process := range g.Processes {
		if process.Package == pkg {
			r.Totals, frames = cmp.Or(process.Totals, r.Totals), append(frames, process.Frames...)
		}
	}
	frames, all := newRenders(frames, seen)
	for _, f := range frames {
		f.At = (f.At - zero).Round(time.Microsecond)
		if f.At >= 0 {
			r.Frames = append(r.Frames, f)
		}
	}
	return r, all
}

// renderRequest says whose frames to read, and how often there is a chance to.
type renderRequest struct {
	pkg                  string
	at, period, interval time.Duration
}

func (r *renderReader) read(ctx context.Context, l *link, notes *notes, req renderRequest) (*render.Reading, error) {
	const searchEvery, mostProcesses = 10 * time.Second, 4
	if req.pkg != r.pkg {
		*r = renderReader{pkg: req.pkg, rows: map[string]map[renderKey]bool{}}
	}
	if req.pkg == "" || req.at < r.next {
		return nil, nil
	}
	processes := r.drawing
	if req.at >= r.nextSearch {
		// gfxinfo goes by the name of a process, and the app may draw in a child such as pkg:unity.
		r.next, r.nextSearch = req.at+searchEvery, req.at+searchEvery
		out, err := l.optional(ctx, listProcesses())
		if err != nil {
			return nil, err
		}
		processes = dumpsys.ParseProcessNames(out, req.pkg)
		if len(processes) == 0 {
			processes = []string{req.pkg}
		}
	}
	all := &render.Reading{Package: req.pkg}
	r.drawing, r.next = nil, r.nextSearch
	for _, process := range processes[:min(len(processes), mostProcesses)] {
		if err := r.readProcess(ctx, l, notes, process, req.period, all); err != nil {
			return nil, err
		}
	}
	if len(r.drawing) > 0 {
		// The read falls on the first poll after this, and three quarters of the ring must last until then.
		r.next = req.at + renderRing*req.period*3/4 - req.interval*9/10
	}
	return all, nil
}

func (r *renderReader) readProcess(ctx context.Context, l *link, notes *notes, process string, period time.Duration, into *render.Reading) error {
	asked, cmd := l.clock.now(), dumpsysCommand("gfxinfo", process, "framestats")
	reply, err := l.reply(ctx, cmd)
	if err != nil {
		return err
	}
	seen := r.rows[process]
	g, err := dumpsys.ParseGfxinfo(reply.Output, period)
	if cmp.Or(err, reply.failure(cmd)) != nil {
		notes.warnOnce("A gfxinfo reply failed or could not be read, so some render stages are missing.")
		if len(seen) > 0 {
			r.drawing = append(r.drawing, process)
		}
		return nil // the run can do without stages
	}
	got, rows := renderOf(g, process, g.Uptime-asked, seen)
	into.Frames = append(into.Frames, got.Frames...)
	if got.Totals != nil && (into.Totals == nil || got.Totals.Rendered > into.Totals.Rendered) {
		into.Totals = got.Totals
	}
	if len(seen) > 0 && len(got.Frames) == len(rows) && len(rows) >= renderRing {
		notes.warnOnce("gfxinfo's ring of 120 frames overran between reads, so some render stages are missing.")
	}
	if len(rows) > 0 {
		r.rows[process], r.drawing = rows, append(r.drawing, process)
	}
	return nil
}
