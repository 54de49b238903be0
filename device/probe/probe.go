// Package probe takes the readings beside the frames. Each source is a file; All lists them.
package probe

import (
	"context"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/series"
)

// Shell runs commands on the phone. A command that fails there is no error: its complaint is its output.
type Shell interface {
	// Run returns what a command printed, on both streams. That is valid until the next call.
	Run(ctx context.Context, args ...string) ([]byte, error)
	// Now is the time since the start of the run.
	Now() time.Duration
}

// Game is the app whose layer is followed. Its Package is empty until there is one.
type Game struct{ Package string }

// Probe reads one source. What this phone does not have is an absence in the reading, with its reason.
// An error means that the shell broke.
type Probe interface {
	// Every is the time until the next reading, as things stand after the last.
	Every() time.Duration
	Read(ctx context.Context, sh Shell, game Game) (series.Reading, error)
}

// Options say how much to read.
type Options struct {
	SlowEvery time.Duration // for heat and battery
}

// All returns new probes for one run.
func All(o Options) []Probe {
	return []Probe{&thermal{pace{every: o.SlowEvery}}, &battery{pace: pace{every: o.SlowEvery}}}
}

// pace asks a source that keeps giving nothing only now and then.
type pace struct {
	every time.Duration
	empty int // readings in a row
}

func (p *pace) Every() time.Duration {
	const patience = 3
	if p.empty >= patience {
		return time.Minute
	}
	return p.every
}

func (p *pace) note(r *series.Reading) {
	p.empty++
	if len(r.Points) > 0 {
		p.empty = 0
	}
}

// askService has dumpsys give up by itself before we do, which keeps the shell alive.
func askService(ctx context.Context, sh Shell, args ...string) ([]byte, error) {
	return sh.Run(ctx, append([]string{"dumpsys", "-t", "2"}, args...)...)
}

// complaint is what the phone said in place of a dump, or else the given reason.
func complaint(out []byte, otherwise string) string {
	if err := dumpsys.Failure(out); err != nil {
		return err.Error()
	}
	return otherwise
}
