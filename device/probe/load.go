package probe

import (
	"cmp"
	"context"
	"slices"

	"frametop/stats/series"
)

// load reads the CPU, the clocks, the GPU's counter, memory and the game's threads, all with one command.
type load struct {
	schedule
	files    files
	cores    cores
	clusters clusters
	gpu      *gpu
	game     *processes
}

const memoryFile = "/proc/meminfo"

var loadSeries = []series.Name{
	series.SystemCPU, series.CPUClock, series.CPULimit, series.GPU, series.GPUClock, series.GPULimit, series.Available,
}

func (l *load) Read(ctx context.Context, sh Shell, game Game) (r Result, err error) {
	if err := cmp.Or(l.clusters.find(ctx, sh, l.cores.count), l.gpu.find(ctx, sh), l.game.find(ctx, sh, game)); err != nil {
		return r, err
	}
	paths := slices.Concat([]string{coresFile, memoryFile}, l.clusters.paths(), l.gpu.paths(), l.game.paths())
	c, err := l.files.read(ctx, sh, paths...)
	if err != nil {
		return r, err
	}
	if c == nil {
		r.At = sh.Now()
		r.Lack("the phone's /proc cannot be read", slices.Concat(loadSeries, processSeries)...)
		l.record(&r)
		return r, nil
	}
	r.At = c.at
	l.empty = 0
	allTicks := l.cores.read(c, &r.Reading)
	l.clusters.read(c, &r.Reading)
	l.gpu.read(c, &r.Reading)
	if kB, ok := namedNumber(c.byPath[memoryFile], "MemAvailable"); ok {
		r.Add(series.Available, float64(kB)/1024)
	} else {
		r.Lack(c.why(memoryFile), series.Available)
	}
	l.game.read(c, allTicks, &l.clusters, &r)
	return r, nil
}
