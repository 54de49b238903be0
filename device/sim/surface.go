package sim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// Layer is a surface that draws from Start until Stop.
type Layer struct {
	Name          string
	Start, Stop   time.Duration // a Stop of 0 is never
	Pace          Pace
	Vote          float64
	Tokens        bool          // its frames carry vsync tokens, so Android can lay blame
	Toolkit       bool          // the UI toolkit draws it, so gfxinfo and FrameTimeline see it
	InTextureView bool          // with Toolkit: it is a game all the same
	UID           int           // of its owner, where the name does not tell
	Cost          Cost          // default: Light
	Exit          int           // Android's number for the reason why the game's process ends at Stop; 0 if it lives on
	Status        int           // the signal or the exit code that goes with it
	Dialog        bool          // the process stays after its crash, as it does behind Android's dialog
	Dumping       time.Duration // how long Android takes over the report of a native crash, while the process stays
	Finishes      bool          // the game closes its activity at Stop, before any end of its process
	Activity      string        // if set, the layer is not the game's, and this activity has the focus from Start until Stop
	SplitScreen   bool          // with Activity: the game stays in front beside it
	ANRAt         time.Duration // when Android finds that it does not respond; 0 for never
	DropAt        []int         // the frames before which it drops a buffer
	// Log, if set, gives what the game logs as the frame that Pace was last asked about begins, or nothing.
	Log func() string
}

// Some of the reasons for Layer.Exit.
const (
	OwnExit     = 1
	Signalled   = 2
	LowMemory   = 3
	Exception   = 4
	NativeCrash = 5
	UserStopped = 10
)

// Pace returns the number of refresh periods that frame n, which begins at the given time, takes.
type Pace func(n int, at, period time.Duration, r *rand.Rand) int

// Every is a steady pace.
func Every(vsyncs int) Pace {
	return func(int, time.Duration, time.Duration, *rand.Rand) int { return vsyncs }
}

// ringSize is the most that a reply of --latency or gfxinfo can hold.
const ringSize = 128

type frame struct {
	n          int
	at, period time.Duration
	vsyncs     int
	work       Work
	luck       float64 // in [0, 1): the same frame gets the same details in every reply
}

type surface struct {
	Layer
	random  *rand.Rand
	noise   *rand.Rand // of the work, which leaves the frames as they are
	spent   spent
	vsync   time.Duration // of the next frame, without jitter
	next    frame
	ring    []frame
	counted bool // timestats knows its last present time
	last    time.Duration
	stalled int // frames that timestats has yet to pass over
}

func newSurface(l Layer, seed uint64, index int) *surface {
	return &surface{
		Layer: l, random: rand.New(rand.NewPCG(seed, uint64(index))), //nolint:gosec // it must be repeatable
		noise: rand.New(rand.NewPCG(^seed, uint64(index))), //nolint:gosec // likewise
		vsync: l.Start, next: frame{at: l.Start, vsyncs: 1},
	}
}

func (s *surface) uid() int {
	const systemUI = 10100
	if strings.Contains(s.Name, Package+"/") {
		return cmp.Or(s.UID, AppUID)
	}
	return cmp.Or(s.UID, systemUI)
}

// updated reports whether the phone has Android 15's first quarterly update.
func (c *Config) updated() bool { return c.Android > 15 || c.Android == 15 && !c.FirstRelease }

func (s *surface) stopped() bool { return s.Stop != 0 && s.next.at > s.Stop }

func (p *Phone) period(at time.Duration) time.Duration {
	return time.Duration(float64(time.Second)/p.cfg.Hz(max(at, 0)) + 0.5)
}

// advance presents the frames that are due.
func (p *Phone) advance() {
	if p.zero.IsZero() {
		p.zero = p.clock.Now()
	}
	now := p.clock.Now().Sub(p.zero)
	p.sampleUntil(now)
	p.drawUntil(now)
	p.logLife()
}

func (p *Phone) drawUntil(now time.Duration) {
	const jitter = 20 * time.Microsecond
	p.now = now
	for _, s := range p.surfaces {
		for s.next.at <= p.now && !s.stopped() {
			f := s.next
			period := p.period(s.vsync)
			if f.period == 0 {
				f.period = period
			}
			p.present(s, f)
			vsyncs := max(1, s.Pace(f.n+1, s.vsync, period, s.random))
			work := p.cost(s, s.vsync, time.Duration(vsyncs)*period)
			if s.Log != nil && s.Log() != "" {
				p.logAsUnity(s.vsync, s.Log())
				p.logAsUnity(s.vsync, "UnityEngine.Debug:Log(Object)")
			}
			p.logValues(s, time.Duration(vsyncs)*period)
			s.vsync += time.Duration(vsyncs) * period
			s.next = frame{
				n:      f.n + 1,
				at:     s.vsync - jitter + time.Duration(s.random.Int64N(int64(2*jitter))),
				period: period,
				vsyncs: vsyncs,
				work:   work,
				luck:   s.random.Float64(),
			}
		}
	}
}

// logValues has a game log its values with the first frame of each interval. length is that of the frame which begins now.
func (p *Phone) logValues(s *surface, length time.Duration) {
	every := cmp.Or(p.cfg.ValuesEvery, time.Second/4)
	isDue := (s.vsync+length)/every != s.vsync/every
	if p.cfg.Values == nil || !isDue || !p.ofGame(s) {
		return
	}
	if text := p.cfg.Values(s.vsync); text != "" {
		p.logAsUnity(s.vsync, "frametop-values: "+text)
	}
}

func (p *Phone) logAsUnity(at time.Duration, text string) {
	p.log = append(p.log, logLine{at: at, buffer: "main", pid: appPID, tag: "Unity", text: text})
}

func (p *Phone) present(s *surface, f frame) {
	if len(s.ring) == 2*ringSize {
		s.ring = append(s.ring[:0], s.ring[ringSize:]...)
	}
	s.ring = append(s.ring, f)
	s.spent = s.spent.plus(f.work, 1)
	p.count(s, f)
	if f.work.Shader != "" {
		const message = "Uploaded shader variant to the GPU driver: %s (instance 0x19C), " +
			"pass: Forward, stage: all, keywords FOG, time: %.1f ms"
		took := f.work.Main - f.period/2
		p.logAsUnity(f.at-f.period, fmt.Sprintf(message, f.work.Shader, 1000*took.Seconds()))
	}
	for _, t := range p.traces {
		t.record(s, f)
	}
	if p.cfg.Presented != nil {
		p.cfg.Presented(s.Name, f.at)
	}
}

func (s *surface) newest(n int) []frame { return s.ring[max(0, len(s.ring)-n):] }

func (p *Phone) latency(name string) []byte {
	period := p.period(p.now)
	if p.cfg.RenderHz > 0 && p.cfg.updated() {
		period = time.Duration(float64(time.Second) / p.cfg.RenderHz)
	}
	out := append(strconv.AppendInt(nil, int64(period), 10), '\n')
	row := func(desired, present, ready time.Duration) {
		out = append(strconv.AppendInt(out, int64(desired), 10), '\t')
		out = append(strconv.AppendInt(out, int64(present), 10), '\t')
		out = append(strconv.AppendInt(out, int64(ready), 10), '\n')
	}
	for _, s := range p.surfaces {
		hasRows := p.cfg.LatencyRows > 0 && len(s.ring) > 0 && s.next.n > p.cfg.RowsAfter
		if s.Name != name || !hasRows {
			continue
		}
		frames := s.newest(p.cfg.LatencyRows - 1)
		if padded := p.cfg.LatencyRows == fullRing; padded {
			for range fullRing - 1 - len(frames) {
				row(0, 0, 0)
			}
		}
		for _, f := range frames {
			at := p.uptime + f.at
			row(at-f.period-f.work.Fence, at, at-f.period)
		}
		if !s.stopped() {
			const pending = 1<<63 - 1
			row(p.uptime+p.now, pending, pending)
		}
		out = append(out, '\n')
	}
	return out
}
