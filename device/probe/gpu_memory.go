package probe

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"time"

	"frametop/stats/series"
)

const (
	gpuMemoryFlag  = "--gpumem"
	gpuMemoryEvery = 5 * time.Second
)

// gpuMemory reads what the GPU's driver holds for the game, such as textures. Android tells that from version 12.
// Where gpuWork asks the same service, its replies serve both, and this probe starts no process.
type gpuMemory struct {
	schedule
	game        *processes
	sharedUntil time.Duration // gpuWork is expected to have asked again by then
}

func (m *gpuMemory) Every() time.Duration {
	if len(m.game.all) == 0 {
		return time.Second // Waiting for the game takes no command.
	}
	return m.schedule.Every()
}

func (m *gpuMemory) Read(ctx context.Context, sh Shell, _ Game) (r Result, err error) {
	if len(m.game.all) == 0 || sh.Now() < m.sharedUntil {
		return r, nil
	}
	out, err := askService(ctx, sh, "gpu", gpuMemoryFlag)
	if err != nil {
		return r, err
	}
	r.At = sh.Now()
	m.read(out, &r.Reading)
	m.record(&r)
	return r, nil
}

// share takes a reply that gpuWork got.
func (m *gpuMemory) share(reply []byte, r *series.Reading) {
	if len(m.game.all) == 0 {
		return
	}
	m.sharedUntil = r.At + gpuMemoryEvery + time.Second
	m.read(reply, r)
}

var gpuMemoryRow = regexp.MustCompile(`(?m)^Proc (\d+) total: (\d+)\r?$`)

// read adds up the game's processes on all GPUs.
func (m *gpuMemory) read(reply []byte, r *series.Reading) {
	var total float64
	for _, row := range gpuMemoryRow.FindAllSubmatch(reply, -1) {
		pid, _ := number(row[1])
		held, _ := number(row[2])
		if slices.ContainsFunc(m.game.all, func(own *process) bool { return int64(own.pid) == pid }) {
			total += float64(held)
		}
	}
	switch {
	case total > 0:
		r.Add(series.GPUMemory, total/(1<<20))
	case bytes.Contains(reply, []byte("Memory snapshot for GPU")):
		r.Lack("the driver reports no GPU memory for the game", series.GPUMemory)
	default:
		r.Lack(complaint(reply, "it takes Android 12, and a driver that reports the GPU's memory"), series.GPUMemory)
	}
}
