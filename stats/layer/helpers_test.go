package layer_test

import (
	"slices"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/layer"
	"frametop/stats/sample"
)

const (
	ms           = time.Millisecond
	hz60         = time.Second / 60
	pollInterval = 500 * ms

	game      = "SurfaceView[org.kite/org.kite.Main](BLAST)#10"
	recreated = "a1b2c3d SurfaceView[org.kite/org.kite.Main](BLAST)#11"
	window    = "VRI-org.kite/org.kite.Main#7"
	splash    = "VRI-Splash Screen org.kite#5"
	statusBar = "StatusBar#2"
	video     = "SurfaceView[org.tube/org.tube.Player](BLAST)#20"
	ownerless = "SurfaceView[](BLAST)#31"
)

// buckets maps labels to counts.
type buckets map[int]int

// block is what timestats counted for a surface at 60 Hz.
func block(surface string, b buckets) sample.Counts {
	c := sample.Counts{Surface: surface, Period: hz60}
	for label, n := range b {
		c.Intervals[frames.BucketOf(time.Duration(label)*ms)] = n
	}
	return c
}

// run feeds a Set as a session would.
type run struct {
	*layer.Set
	t   *testing.T
	now layer.Moment
}

func newRun(t *testing.T) *run { return newRunWith(t, sample.Options{Source: sample.FromPhone}) }

func newRunWith(t *testing.T, opts sample.Options) *run { return &run{Set: layer.NewSet(opts), t: t} }

// poll adds the next poll, half a second after the last.
func (r *run) poll(blocks ...sample.Counts) {
	r.now.At += pollInterval
	r.Add(&sample.Sample{Poll: &sample.Poll{Layers: blocks}}, r.now)
}

// draw has the surfaces draw at 60 FPS for a time. Without a surface, the time passes in silence.
func (r *run) draw(d time.Duration, surfaces ...string) {
	var blocks []sample.Counts
	for _, name := range surfaces {
		blocks = append(blocks, block(name, buckets{16: 30}))
	}
	for range d / pollInterval {
		r.poll(blocks...)
	}
}

// stamp adds timestamps of the game's frames, which begin now.
func (r *run) stamp(p sample.Presents) {
	p.Surface = game
	p.Period = hz60
	p.Start += r.now.Origin + r.now.At
	r.now.At = p.Start - r.now.Origin
	for _, d := range p.Intervals {
		r.now.At += d
	}
	r.Add(&sample.Sample{Presents: []sample.Presents{p}}, r.now)
}

func (r *run) reset(warmup bool) {
	r.Reset(r.now.At, warmup)
	r.now = layer.Moment{Origin: r.now.Origin + r.now.At}
}

func (r *run) course() layer.Course { return layer.Course{End: r.now.At} }

func (r *run) figures() frames.Figures {
	figures, _ := r.Totals().Whole.Figures(frames.ChooseTarget(0, 0))
	return figures
}

func (r *run) wantFollowed(surface string, wantFrames int) {
	r.t.Helper()
	choice := r.Choice()
	if choice == nil {
		r.t.Fatalf("at %v: follows nothing, want %s", r.now.At, surface)
	}
	if got := r.figures().Timestats.Frames; choice.Name != surface || got != wantFrames {
		r.t.Fatalf("at %v: follows %s with %d frames, want %s with %d", r.now.At, choice.Name, got, surface, wantFrames)
	}
}

func (r *run) wantWatched(surfaces ...string) {
	r.t.Helper()
	if got := r.Watch().Surfaces; !slices.Equal(got, surfaces) {
		r.t.Errorf("at %v: watches %q, want %q", r.now.At, got, surfaces)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}
