package device

import (
	"cmp"
	"context"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/link"
	"frametop/stats/render"
)

const renderRing = 120 // frames that gfxinfo keeps for each window

// renderReader reads gfxinfo. It never resets the counters, which are the app's.
type renderReader struct {
	conn     *link.Conn
	warnings *warningQueue

	next       time.Duration // when to read again
	nextSearch time.Duration // when to look for the app's processes again
	pkg        string
	drawing    []string                    // the app's processes that have had rows
	rows       map[string]dumpsys.FrameSet // of each one's previous reply
}

// renderRequest says whose frames to read, and how often there is a chance to.
type renderRequest struct {
	pkg      string
	at       time.Duration
	period   time.Duration // of the display's refresh
	interval time.Duration // between polls
}

func (r *renderReader) read(ctx context.Context, req renderRequest) (*render.Reading, error) {
	const (
		searchEvery  = 10 * time.Second
		maxProcesses = 4
	)
	if req.pkg != r.pkg {
		*r = renderReader{conn: r.conn, warnings: r.warnings, pkg: req.pkg, rows: map[string]dumpsys.FrameSet{}}
	}
	if req.pkg == "" || req.at < r.next {
		return nil, nil
	}
	processes := r.drawing
	if req.at >= r.nextSearch {
		// gfxinfo goes by the name of a process, and the app may draw in a child such as pkg:unity.
		r.next = req.at + searchEvery
		r.nextSearch = req.at + searchEvery
		out, err := r.conn.RunOptional(ctx, link.ListProcesses())
		if err != nil {
			return nil, err
		}
		processes = dumpsys.ParseProcessNames(out, req.pkg)
		if len(processes) == 0 {
			processes = []string{req.pkg}
		}
	}
	all := &render.Reading{Package: req.pkg}
	r.drawing = nil
	r.next = r.nextSearch
	for _, process := range processes[:min(len(processes), maxProcesses)] {
		if err := r.readProcess(ctx, process, req.period, all); err != nil {
			return nil, err
		}
	}
	if len(r.drawing) > 0 {
		// The read falls on the first poll after this, and three quarters of the ring must last until then.
		r.next = req.at + renderRing*req.period*3/4 - req.interval*9/10
	}
	return all, nil
}

func (r *renderReader) readProcess(ctx context.Context, process string, period time.Duration, into *render.Reading) error {
	asked := r.conn.Now()
	cmd := link.Dumpsys("gfxinfo", process, "framestats")
	reply, err := r.conn.Run(ctx, cmd)
	if err != nil {
		return err
	}
	seen := r.rows[process]
	g, err := dumpsys.ParseGfxinfo(reply.Output, period)
	if cmp.Or(err, reply.Err(cmd)) != nil {
		r.warnings.addOnce("A gfxinfo reply failed or could not be read, so some render stages are missing.")
		if len(seen) > 0 {
			r.drawing = append(r.drawing, process)
		}
		return nil // the run can do without stages
	}
	got, rows := g.Reading(process, g.Uptime-asked, seen)
	into.Frames = append(into.Frames, got.Frames...)
	if got.Totals != nil && (into.Totals == nil || got.Totals.Rendered > into.Totals.Rendered) {
		into.Totals = got.Totals
	}
	noOverlap := len(seen) > 0 && len(got.Frames) == len(rows)
	if noOverlap && len(rows) >= renderRing {
		r.warnings.addOnce("gfxinfo's ring of 120 frames overran between reads, so some render stages are missing.")
	}
	if len(rows) > 0 {
		r.rows[process] = rows
		r.drawing = append(r.drawing, process)
	}
	return nil
}
