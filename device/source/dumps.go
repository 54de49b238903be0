package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/device"
	"frametop/device/dumpsys"
	"frametop/stats"
)

var loaders = map[dumpsys.Kind]func(text []byte, opts stats.Options) (stats.Run, error){
	dumpsys.TimestatsDump: loadTimestats,
	dumpsys.LatencyTable:  loadLatency,
	dumpsys.GfxinfoDump:   loadGfxinfo,
}

func summarize(opts stats.Options, source stats.Source, sample stats.Sample) (stats.Run, error) {
	opts.Source = source
	s := stats.NewSession(opts)
	s.Add(sample)
	return s.Report()
}

func loadTimestats(text []byte, opts stats.Options) (stats.Run, error) {
	dump, err := dumpsys.ParseTimestats(text)
	if err != nil {
		return stats.Run{}, err
	}
	if dump.Short != nil {
		return stats.Run{}, dump.Short
	}
	if len(dump.Blocks) == 0 && dump.Cut != nil {
		return stats.Run{}, dump.Cut
	}
	sample := stats.Sample{Poll: &stats.Poll{Display: dump.Display}}
	if dump.Start > 0 && dump.End >= dump.Start {
		sample.Started, sample.At = time.Unix(int64(dump.Start), 0).UTC(), time.Duration(dump.End-dump.Start)*time.Second
	}
	warn := func(text string) {
		if w := stats.Warning(text); !slices.Contains(sample.Events, w) {
			sample.Events = append(sample.Events, w)
		}
	}
	if cut := cmp.Or(dump.Cut, dumpsys.Failure(text)); cut != nil {
		warn(fmt.Sprintf("The dump is cut short (%v), so blocks may be missing.", cut))
	}
	if dump.PoolUse >= dumpsys.PoolSize {
		warn("The phone's pool of 200 layer blocks was full, so it may have ignored layers.")
	}
	for _, b := range dump.Blocks {
		b.Period = device.NominalPeriod(b.RefreshRate)
		if hz := int(stats.Hertz(cmp.Or(b.Period, time.Second))); b.Period > 0 && hz != b.RefreshRate {
			warn(fmt.Sprintf("The dump rounds refresh rates; its %d Hz is taken to be %d Hz.", b.RefreshRate, hz))
		}
		sample.Poll.Layers = append(sample.Poll.Layers, b.Counts)
	}
	return summarize(opts, stats.FromTimestats, sample)
}

func loadLatency(text []byte, opts stats.Options) (stats.Run, error) {
	tables, err := dumpsys.ParseLatency(text)
	if err != nil {
		return stats.Run{}, err
	}
	var sample stats.Sample
	if sample.Presents, sample.At = device.StitchSaved(tables); len(sample.Presents) == 0 {
		if !slices.ContainsFunc(tables, func(t dumpsys.Latency) bool { return len(t.Presents) > 0 }) {
			return stats.Run{}, errors.New("no frames: the --latency table has a refresh period but no rows. The layer name must equal " +
				"timestats' layerName exactly, and some Android 14 builds give no rows at all; use timestats there")
		}
		return stats.Run{}, errors.New("no frames: the --latency table has fewer than two present times. The layer had not drawn, " +
			"or it is a container; for a game, name its SurfaceView ending in (BLAST)")
	}
	if opts.Filter != (stats.Filter{}) {
		sample.Events = []stats.Event{stats.Warning(fmt.Sprintf("A --latency table names no layer, so %s was not applied.", opts.Filter))}
	}
	return summarize(opts, stats.FromLatency, sample)
}

func loadGfxinfo(text []byte, opts stats.Options) (stats.Run, error) {
	g, err := dumpsys.ParseGfxinfo(text, stats.DefaultPeriod)
	if err != nil {
		return stats.Run{}, err
	}
	p, err := chooseProcess(g, opts.Filter)
	if err != nil {
		return stats.Run{}, err
	}
	var zero time.Duration
	for _, other := range g.Processes {
		for _, f := range other.Frames {
			if other.Package == p.Package {
				zero = min(cmp.Or(zero, f.At), f.At)
			}
		}
	}
	sample := stats.Sample{Render: device.RenderOf(g, p.Package, zero)}
	for _, f := range sample.Render.Frames {
		sample.At = max(sample.At, f.At+f.Total)
	}
	if p.PeriodAssumed {
		sample.Events = []stats.Event{stats.Warning("These rows state no deadline; one refresh at 60 Hz is assumed.")}
	}
	opts.Filter = stats.Filter{Package: p.Package}
	run, err := summarize(opts, stats.FromGfxinfo, sample)
	if err != nil {
		return stats.Run{}, errNoRenders
	}
	run.Renders = sample.Render.Frames
	return run, nil
}

var errNoRenders = errors.New("no frames: gfxinfo sees only the UI toolkit, and this app draws outside it, as game engines do. " +
	"Use timestats: run frametop live, or save dumpsys SurfaceFlinger --timestats -dump")

// chooseProcess takes the busiest process that the filter lets through.
func chooseProcess(g *dumpsys.Gfxinfo, f stats.Filter) (*dumpsys.Process, error) {
	var matching []*dumpsys.Process
	var names []string
	for _, p := range g.Processes {
		names = append(names, p.Package)
		if p.Package == "" || cmp.Or(f.Package, p.Package) == p.Package && strings.Contains(p.Package, f.Layer) {
			matching = append(matching, p)
		}
	}
	switch {
	case len(names) == 0:
		return nil, errNoRenders
	case len(matching) == 0:
		return nil, fmt.Errorf("no process matches %s. The dump has: %s", f, strings.Join(names, ", "))
	}
	rendered := func(p *dumpsys.Process) int { return cmp.Or(p.Totals, &stats.RenderTotals{}).Rendered }
	return slices.MaxFunc(matching, func(a, b *dumpsys.Process) int {
		return cmp.Or(cmp.Compare(len(a.Frames), len(b.Frames)), cmp.Compare(rendered(a), rendered(b)))
	}), nil
}
