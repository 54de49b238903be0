package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/result"
	"frametop/stats/sample"
)

func loadGfxinfo(text []byte, opts sample.Options) (result.Summarized, error) {
	g, err := dumpsys.ParseGfxinfo(text, frames.DefaultPeriod)
	if err != nil {
		return result.Summarized{}, err
	}
	chosen, err := chooseProcess(g, opts.Filter)
	if err != nil {
		return result.Summarized{}, err
	}
	var dumps []*dumpsys.Process // of the chosen one
	others := map[string]bool{}
	for _, p := range g.Processes {
		if p.Package == chosen.Package {
			dumps = append(dumps, p)
		} else {
			others[p.Package] = true
		}
	}
	render, err := joinDumps(dumps)
	if err != nil {
		return result.Summarized{}, err
	}

	read := sample.Sample{Render: render}
	for _, f := range render.Frames {
		read.At = max(read.At, f.At+f.Total)
	}
	warn := func(text string) { read.Events = append(read.Events, sample.Warning(text)) }
	if len(others) > 0 && opts.Filter == (sample.Filter{}) {
		names := listed(slices.Sorted(maps.Keys(others)))
		warn(fmt.Sprintf("The dump has other processes too (%s). The figures are of %s; --package picks another.", names, chosen.Package))
	}
	if len(dumps) > 1 {
		warn(fmt.Sprintf("The file holds %d dumps of the app. "+
			"Each frame counts once, but a dump keeps only 120, so some between them may be missing.", len(dumps)))
	}
	profiled := len(chosen.Frames) == 0 && len(chosen.Profiled) > 0
	if profiled {
		warn("The profile table leaves out input, animation and layout, and has no times; add framestats to the command.")
	}
	if chosen.PeriodAssumed || profiled {
		warn("These rows state no deadline; one refresh at 60 Hz is assumed.")
	}
	for _, p := range dumps {
		if p.Failure != "" {
			warn(fmt.Sprintf("The phone failed in the dump at line %d, so frames may be missing.", p.Line))
		}
	}
	opts.Filter = sample.Filter{Package: chosen.Package}
	run, err := sessionOf(opts, sample.FromGfxinfo, read).Run()
	if err != nil {
		return result.Summarized{}, whyNoRenders(chosen)
	}
	run.Counters.Renders = render.Frames
	return run.Whole(result.Everything), nil
}

func listed(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// joinDumps takes the dumps of one process, on a clock that starts with its first frame.
func joinDumps(dumps []*dumpsys.Process) (*render.Reading, error) {
	var zero time.Duration
	for i, p := range dumps {
		switch {
		case i > 0 && (p.PID != dumps[i-1].PID || p.Uptime < dumps[i-1].Uptime):
			return nil, fmt.Errorf("line %d: a dump of another run of the app starts here; keep each run in a file of its own", p.Line)
		case len(dumps) > 1 && len(p.Frames) == 0 && len(p.Profiled) > 0:
			return nil, fmt.Errorf("line %d: a second dump starts here, "+
				"and its rows have no times to tell them from the first's; keep only one", dumps[1].Line)
		}
		for _, f := range p.Frames {
			zero = min(cmp.Or(zero, f.At), f.At)
		}
	}
	joined := dumpsys.Gfxinfo{Processes: dumps}
	render, _ := joined.Reading(dumps[0].Package, zero, nil)
	if len(render.Frames) == 0 {
		for i, f := range dumps[0].Profiled {
			f.At = time.Duration(i) * f.Period
			render.Frames = append(render.Frames, f)
		}
	}
	return render, nil
}

// whyNoRenders names a cause only where the dump shows it.
func whyNoRenders(p *dumpsys.Process) error {
	const useTimestats = "Use timestats: run frametop live, or save dumpsys SurfaceFlinger --timestats -dump"
	switch {
	case p.Failure != "":
		return fmt.Errorf("no frames: the phone failed to dump the app, and said %.200q. "+
			"It may have been frozen or hung; bring it to the front and try again", p.Failure)
	case p.SurfaceView:
		return errors.New("no frames: gfxinfo sees only the UI toolkit, and this app draws outside it, into a SurfaceView. " + useTimestats)
	}
	return errors.New("no frames: the dump lists none, and does not say why. " +
		"gfxinfo sees only what the UI toolkit drew since its counters were reset. " + useTimestats)
}

// chooseProcess takes the busiest process that the filter lets through, and an app before system UI.
func chooseProcess(g *dumpsys.Gfxinfo, f sample.Filter) (*dumpsys.Process, error) {
	if len(g.Processes) > sample.MaxLayers {
		return nil, fmt.Errorf("the file has more than the limit of %d processes", sample.MaxLayers)
	}
	var matching []*dumpsys.Process
	var names []string
	for _, p := range g.Processes {
		names = append(names, p.Package)
		if p.Package == "" || sample.OwnsProcess(cmp.Or(f.Package, p.Package), p.Package) && strings.Contains(p.Package, f.Layer) {
			matching = append(matching, p)
		}
	}
	switch {
	case len(names) == 0:
		return nil, whyNoRenders(&dumpsys.Process{})
	case len(matching) == 0:
		return nil, fmt.Errorf("no process matches %s. The dump has: %s", f, listed(names))
	}
	merit := func(p *dumpsys.Process) []int {
		rows := len(p.Frames) + len(p.Profiled)
		rendered := cmp.Or(p.Totals, &render.Totals{}).Rendered
		app := 0
		if pkg, _, _ := strings.Cut(p.Package, ":"); rows+rendered > 0 && (sample.Filter{}).Matches(sample.Identify(pkg+"/")) {
			app = 1
		}
		return []int{app, rows, rendered}
	}
	return slices.MaxFunc(matching, func(a, b *dumpsys.Process) int { return slices.Compare(merit(a), merit(b)) }), nil
}
