package source

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/internal/refresh"
	"frametop/device/internal/stitch"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/units"
)

var loaders = map[dumpsys.Kind]func(text []byte, opts sample.Options) (result.Summarized, error){
	dumpsys.TimestatsDump: loadTimestats,
	dumpsys.LatencyTable:  loadLatency,
	dumpsys.GfxinfoDump:   loadGfxinfo,
}

// sessionOf takes a file that is one sample.
func sessionOf(opts sample.Options, source sample.Source, only sample.Sample) *session.Session {
	opts.Source = source
	s := session.New(opts)
	s.Add(only)
	return s
}

func loadTimestats(text []byte, opts sample.Options) (result.Summarized, error) {
	dump, err := dumpsys.ParseTimestats(text)
	if err != nil {
		return result.Summarized{}, err
	}
	if err := cmp.Or(dump.Repeated, dump.Short); err != nil {
		return result.Summarized{}, err
	}
	if len(dump.Blocks) == 0 && dump.Cut != nil {
		return result.Summarized{}, dump.Cut
	}
	read := sample.Sample{Poll: &sample.Poll{Display: dump.Display}}
	if dump.Start > 0 && dump.End >= dump.Start {
		read.Started = time.Unix(int64(dump.Start), 0).UTC()
		read.At = time.Duration(dump.End-dump.Start) * time.Second
	}
	warn := func(text string) {
		if w := sample.Warning(text); !slices.Contains(read.Events, w) {
			read.Events = append(read.Events, w)
		}
	}
	if cut := cmp.Or(dump.Cut, dumpsys.Failure(text)); cut != nil {
		warn(fmt.Sprintf("The dump is cut short (%v), so blocks may be missing.", cut))
	}
	if dump.PoolUse >= dumpsys.PoolSize {
		warn("The phone's pool of 200 layer blocks was full, so it may have ignored layers.")
	}
	rated := slices.ContainsFunc(dump.Blocks, func(b *dumpsys.Block) bool { return b.RefreshRate > 0 })
	for _, b := range dump.Blocks {
		b.Period = refresh.NominalPeriod(b.RefreshRate)
		if hz := int(units.Hertz(cmp.Or(b.Period, time.Second))); b.Period > 0 && hz != b.RefreshRate {
			warn(fmt.Sprintf("The dump rounds refresh rates; its %d Hz is taken to be %d Hz.", b.RefreshRate, hz))
		}
		// Before Android 12 a block names no rate. Later, the display's list often lacks the one in use.
		if len(dump.ConfigRates) == 1 && !rated {
			b.Period = time.Duration(float64(time.Second) / dump.ConfigRates[0])
		}
		if slower := refresh.RenderPeriod(b.Period, b.RefreshRate, b.RenderRate); slower != b.Period {
			b.Display = b.Period
			b.Period = cmp.Or(refresh.NominalPeriod(int(math.Round(units.Hertz(slower)))), slower)
		}
		read.Poll.Layers = append(read.Poll.Layers, b.Counts)
	}
	return sessionOf(opts, sample.FromTimestats, read).Report()
}

func loadLatency(text []byte, opts sample.Options) (result.Summarized, error) {
	tables, err := dumpsys.ParseLatency(text)
	if err != nil {
		return result.Summarized{}, err
	}
	if err := stitch.CheckSaved(tables); err != nil {
		return result.Summarized{}, err
	}
	var read sample.Sample
	read.Presents, read.At = stitch.JoinSaved(tables)
	if len(read.Presents) == 0 {
		if !slices.ContainsFunc(tables, func(t dumpsys.Latency) bool { return len(t.Presents) > 0 }) {
			return result.Summarized{}, errors.New("no frames: the --latency table has a refresh period but no rows. " +
				"The layer name must equal timestats' layerName exactly, " +
				"and some Android 14 builds give no rows at all; use timestats there")
		}
		return result.Summarized{}, errors.New("no frames: the --latency table has fewer than two present times. " +
			"The layer had not drawn, or it is a container; for a game, name its SurfaceView ending in (BLAST)")
	}
	if opts.Filter != (sample.Filter{}) {
		read.Events = []sample.Event{sample.Warning(fmt.Sprintf("A --latency table names no layer, so %s was not applied.", opts.Filter))}
	}
	return sessionOf(opts, sample.FromLatency, read).Report()
}
