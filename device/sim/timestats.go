package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"frametop/stats/frames"
	"frametop/stats/units"
)

const poolSize = 200

type timestats struct {
	enabled           bool
	start             int64 // Unix seconds; 0 until it is first enabled
	frames, gpuFrames int
	blocks            []*block
}

type block struct {
	surface                     *surface
	rate                        int
	frames, dropped             int
	app, compositor, stuffing   int
	intervals, acquire, present frames.Histogram
}

// StatsdPull clears the layers' counters as Android's statsd does, leaving the display's.
func (p *Phone) StatsdPull() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	p.clearLayers()
}

func (p *Phone) clearLayers() {
	p.stats.blocks = nil
	for _, s := range p.surfaces {
		s.counted = s.counted && p.cfg.Android == 9 // it keeps the last present time
	}
}

// count keeps a layer's last present time while timestats is off, as the phone does.
func (p *Phone) count(s *surface, f frame) {
	t := &p.stats
	if !t.enabled {
		return
	}
	t.frames++
	if f.luck < 0.03 {
		t.gpuFrames++
	}
	// One dropped buffer blocks the layer's queue of records until that overflows, and the drop is never counted.
	stalls := p.cfg.Android >= 12 && !p.cfg.updated()
	dropped := slices.Contains(s.DropAt, f.n)
	if dropped && stalls && s.stalled == 0 {
		s.stalled = 64
	}
	if s.stalled > 0 {
		s.stalled--
		s.counted = false
		return
	}
	interval := f.at - s.last
	known := s.counted
	s.last = f.at
	s.counted = true
	if !known {
		return
	}
	rate := 0
	switch {
	case p.cfg.Android >= 14 && p.cfg.RenderHz > 0:
		rate = 30 * int(math.Round(p.cfg.RenderHz/30))
	case p.cfg.Android >= 12:
		rate = 30 * int(math.Round(units.Hertz(f.period)/30))
	}
	i := slices.IndexFunc(t.blocks, func(b *block) bool { return b.surface == s && b.rate == rate })
	if i < 0 {
		if len(t.blocks) >= poolSize {
			s.counted = false
			return
		}
		i = len(t.blocks)
		t.blocks = append(t.blocks, &block{surface: s, rate: rate})
	}
	b := t.blocks[i]
	b.frames++
	b.intervals[frames.BucketOf(interval)]++
	if whole := int(interval / time.Second); whole > 1 && (p.cfg.Android == 10 || p.cfg.Android == 11) {
		b.intervals[frames.OpenBucket] += whole - 1
	}
	gpu := time.Duration((0.85 + 0.3*f.luck) * float64(f.work.Fence))
	b.acquire[frames.BucketOf(gpu)]++
	b.present[frames.BucketOf(gpu+f.period*time.Duration(min(f.vsyncs+1, 3))*3/4)]++
	switch late := f.vsyncs > 1; {
	case late && f.luck < 0.85:
		b.app++
	case late:
		b.compositor++
	case !stalls && (dropped || f.luck > 0.995):
		b.dropped++
	case f.luck > 0.98:
		b.stuffing++
	}
}

// timestats runs its flags in the phone's order, whatever order they come in.
func (p *Phone) timestats(flags []string) (out []byte) {
	t := &p.stats
	unix := p.zero.Add(p.now).Unix()
	if slices.Contains(flags, "-disable") {
		t.enabled = false
	}
	if slices.Contains(flags, "-dump") && t.start != 0 {
		out = p.dump(unix)
	}
	if slices.Contains(flags, "-clear") {
		p.clearLayers()
		t.start = 0
		t.frames = 0
		t.gpuFrames = 0
		if t.enabled {
			t.start = unix
		}
	}
	if slices.Contains(flags, "-enable") && !t.enabled {
		t.enabled = true
		t.start = unix
	}
	return out
}

func appendHistogram(out []byte, name string, h *frames.Histogram) []byte {
	out = append(append(out, name...), " histogram is as below:\n"...)
	for b, n := range h {
		out = append(strconv.AppendInt(out, int64(frames.Bucket(b).Label()), 10), "ms="...)
		out = append(strconv.AppendInt(out, int64(n), 10), ' ')
	}
	out[len(out)-1] = '\n'
	return out
}

func (p *Phone) dump(unix int64) []byte {
	t := &p.stats
	slices.SortStableFunc(t.blocks, func(a, b *block) int { return cmp.Compare(b.frames, a.frames) })
	equals := " = "
	if p.cfg.Android == 9 {
		equals = "= "
	}
	out := append(make([]byte, 0, 5000*(len(t.blocks)+1)), "SurfaceFlinger TimeStats:\n"...)
	pair := func(since int, key, value string) {
		if p.cfg.Android >= since {
			out = append(append(append(append(out, key...), equals...), value...), '\n')
		}
	}
	count := func(since int, key string, n int) { pair(since, key, strconv.Itoa(n)) }

	count(9, "statsStart", int(t.start))
	count(9, "statsEnd", int(unix))
	count(9, "totalFrames", t.frames)
	count(9, "missedFrames", 0)
	count(9, "clientCompositionFrames", t.gpuFrames)
	if p.cfg.Android >= 10 && len(t.blocks) > 0 {
		out = appendHistogram(out, "presentToPresent", &t.blocks[0].intervals)
	}
	for _, b := range t.blocks {
		if p.cfg.Android >= 10 {
			out = append(out, '\n')
		}
		pair(12, "displayRefreshRate", fmt.Sprintf("%d fps", b.rate))
		pair(12, "renderRate", fmt.Sprintf("%d fps", b.rate))
		count(12, "uid", b.surface.uid())
		pair(9, "layerName", b.surface.Name)
		pair(9, "packageName", "")
		pair(12, "gameMode", "Standard")
		count(9, "totalFrames", b.frames)
		count(10, "droppedFrames", b.dropped)
		count(11, "lateAcquireFrames", b.compositor)
		count(11, "badDesiredPresentFrames", 0)
		blame := *b
		if !b.surface.Tokens && !b.surface.Toolkit {
			blame = block{}
		}
		count(12, "totalTimelineFrames", blame.frames)
		count(12, "jankyFrames", blame.app+blame.compositor)
		count(12, "sfLongCpuJankyFrames", 0)
		count(12, "sfLongGpuJankyFrames", blame.compositor)
		count(12, "sfUnattributedJankyFrames", 0)
		count(12, "appUnattributedJankyFrames", blame.app)
		count(12, "sfSchedulingJankyFrames", 0)
		count(12, "sfPredictionErrorJankyFrames", 0)
		count(12, "appBufferStuffingJankyFrames", blame.stuffing)
		pair(12, "frameRate", fmt.Sprintf("%.2f", b.surface.Vote))
		pair(9, "averageFPS", fmt.Sprintf("%.3f", b.intervals.PhoneFPS()))
		out = appendHistogram(out, "present2present", &b.intervals)
		for _, name := range []string{"latch2present", "desired2present", "acquire2present", "post2present"} {
			out = appendHistogram(out, name, &b.present)
		}
		if p.cfg.Android >= 10 {
			out = appendHistogram(out, "post2acquire", &b.acquire)
		}
	}
	return append(out, '\n')
}
