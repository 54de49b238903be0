package sim

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

const activity = Package + "/.MainActivity"

// launches are the game's launches and stops.
type launches struct {
	launches int
	began    time.Duration // the times of the last launch's layers count from here
	stopped  bool
	// The phone was as warm at heatedAt as after playing for heat.
	heat, heatedAt time.Duration
}

// playedFor is how long the game would have to play to warm the phone as it is. It cools twice as fast.
func (p *Phone) playedFor() time.Duration {
	if l := p.life; l.stopped {
		return max(l.heat-2*(p.now-l.heatedAt), 0)
	}
	return p.life.heat + p.now - p.life.heatedAt
}

// Playing reports whether the game's process lives.
func (p *Phone) Playing() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	return p.living() != nil
}

func (p *Phone) am(args []string) []byte {
	switch line := strings.Join(args, " "); {
	case line == "force-stop "+Package:
		p.forceStop()
		return nil
	case !strings.HasSuffix(line, "-n "+activity):
		return []byte("Error type 3\nError: Activity class does not exist.\n")
	case p.living() != nil:
		return []byte("Warning: Activity not started, its current task has been brought to the front\nStatus: ok\nComplete\n")
	}
	p.launch()
	return fmt.Appendf(nil, "Starting: Intent { cmp=%s }\nStatus: ok\nLaunchState: COLD\nActivity: %[1]s\n"+
		"TotalTime: %d\nWaitTime: 660\nComplete\n",
		activity, 630+p.surfaces[len(p.surfaces)-1].noise.IntN(20))
}

func (p *Phone) forceStop() {
	var last *surface
	for _, s := range p.surfaces {
		if s.uid() == AppUID && (s.Stop == 0 || s.Stop > p.now) {
			s.Stop = max(p.now, 1)
			s.Exit = 0
		}
		s.Dialog = false
		if p.ofGame(s) {
			last = s
		}
	}
	if last != nil && last.Exit == 0 {
		last.Stop = p.now - exitLag - 1
		last.Exit = UserStopped
	}
	p.life.heat = p.playedFor()
	p.life.heatedAt = p.now
	p.life.stopped = true
}

func (p *Phone) launch() {
	const loading = 700 * time.Millisecond
	layers := p.cfg.Layers
	if p.cfg.Launch != nil {
		layers = p.cfg.Launch(p.life.launches)
	}
	began := p.now + loading
	p.life = launches{launches: p.life.launches + 1, began: began, heat: p.playedFor(), heatedAt: p.now}
	for _, l := range layers {
		if !strings.Contains(l.Name, Package) {
			continue
		}
		name, _, _ := strings.Cut(l.Name, "#")
		l.Name = fmt.Sprintf("%s#%d", name, 300+len(p.surfaces))
		p.surfaces = append(p.surfaces, newSurface(l.from(began), p.cfg.Seed, len(p.surfaces)))
	}
}

// from moves a layer to a later launch.
func (l Layer) from(began time.Duration) Layer {
	if l.ANRAt != 0 {
		l.ANRAt += began
	}
	pace := l.Pace
	cost := l.Cost
	l.Start = began + max(l.Start, 0)
	if l.Stop != 0 {
		l.Stop += began
	}
	l.Pace = func(n int, at, period time.Duration, r *rand.Rand) int { return pace(n, at-began, period, r) }
	if cost != nil {
		l.Cost = func(at, length time.Duration) Work { return cost(at-began, length) }
	}
	return l
}

func packageDump(pkg string) []byte {
	if pkg != Package {
		return []byte("Unable to find package: " + pkg + "\n")
	}
	return []byte("Packages:\n  Package [" + Package + "] (4be1):\n    versionCode=140 minSdk=26 targetSdk=35\n    versionName=1.4.0\n")
}
