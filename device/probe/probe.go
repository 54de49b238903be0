// Package probe takes the readings beside the frames. Each source is a file; All lists them.
package probe

import (
	"context"
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/life"
	"frametop/device/link"
	"frametop/stats/sample"
	"frametop/stats/series"
)

// Shell runs commands on the phone. A command that fails there is no error: its complaint is its output.
type Shell interface {
	// Run returns what a command printed, on both streams. That is valid until the next call.
	Run(ctx context.Context, args ...string) ([]byte, error)
	// Cat prints files through the functions of Reader. A * in a path matches any name.
	Cat(ctx context.Context, paths ...string) ([]byte, error)
	// Now is the time since the start of the run.
	Now() time.Duration
}

var catFunctions = Reader()

// CatCommand returns the command behind a Shell's Cat.
func CatCommand(paths ...string) link.Command {
	return link.Command{Args: append([]string{"frametop_read"}, paths...), Functions: catFunctions}
}

// Game is the app whose layer is followed. Its Package is empty until there is one.
type Game struct {
	Package, Surface string
	UID              int     // of the surface, or 0
	FPS              float64 // lately, or 0
	Hz               float64 // of the display
	Starts           int     // rises when a process starts that may be the game's
}

// Result is a reading, and what else a probe learned of the game's process.
type Result struct {
	series.Reading
	Load *sample.Load
	Gone []life.Gone
	PIDs []int32 // of the game's processes, if they were read
}

// Probe reads one source. What this phone does not have is an absence in the reading, with its reason.
// An error means that the shell broke.
type Probe interface {
	// Every is the time until the next reading, as things stand after the last.
	Every() time.Duration
	Read(ctx context.Context, sh Shell, game Game) (Result, error)
}

// Options say how much to read.
type Options struct {
	SlowEvery  time.Duration // for heat and battery
	FramesOnly bool          // read only heat and battery
}

// All returns new probes for one run.
func All(o Options) []Probe {
	charge := &battery{schedule: schedule{every: o.SlowEvery}, noPower: o.FramesOnly}
	heat := &thermal{schedule: schedule{every: o.SlowEvery}, skinOnly: o.FramesOnly, battery: charge}
	if o.FramesOnly {
		return []Probe{charge, heat, off{}}
	}
	counter := &gpu{}
	game := &processes{}
	memory := &gpuMemory{schedule: schedule{every: gpuMemoryEvery}, game: game}
	return []Probe{
		&load{schedule: schedule{every: time.Second}, gpu: counter, game: game},
		charge,
		heat,
		&gpuWork{gpu: counter, game: game, memory: memory},
		memory,
	}
}

// notAgain is the wait of a probe that has nothing more to read.
const notAgain = 1000 * time.Hour

// off gives the reason for the series that are not read.
type off struct{}

func (off) Every() time.Duration { return notAgain }

func (off) Read(_ context.Context, sh Shell, _ Game) (r Result, _ error) {
	r.At = sh.Now()
	r.Lack("only frames were asked for",
		slices.Concat(loadSeries, processSeries, []series.Name{series.Power, series.CPUC, series.GPUC, series.Headroom})...)
	return r, nil
}

// schedule asks a source that keeps giving nothing only now and then.
type schedule struct {
	every time.Duration
	empty int // readings in a row
}

// maxFailures is how often in a row a source may give nothing before it is asked only once a minute.
const maxFailures = 3

func (s *schedule) Every() time.Duration {
	if s.empty >= maxFailures {
		return time.Minute
	}
	return s.every
}

func (s *schedule) record(r *Result) {
	s.empty++
	if len(r.Points) > 0 {
		s.empty = 0
	}
}

func askService(ctx context.Context, sh Shell, args ...string) ([]byte, error) {
	return sh.Run(ctx, link.Dumpsys(args...).Args...)
}

// complaint is what the phone said in place of a dump, or else the given reason.
func complaint(out []byte, otherwise string) string {
	if err := dumpsys.Failure(out); err != nil {
		return err.Error()
	}
	return otherwise
}
