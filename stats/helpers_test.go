package stats

import (
	"math"
	"slices"
	"testing"
	"time"
)

const (
	hz60  = time.Second / 60
	hz120 = time.Second / 120
	ms    = time.Millisecond

	game   = "SurfaceView[org.kite/org.kite.Main](BLAST)#10"
	game2  = "a1b2c3d SurfaceView[org.kite/org.kite.Main](BLAST)#11"
	window = "VRI-org.kite/org.kite.Main#7"
	splash = "VRI-Splash Screen org.kite#5"
	bar    = "StatusBar#2"
)

// buckets maps labels to counts.
type buckets map[int]int

func (b buckets) histogram() (h Histogram) {
	for label, n := range b {
		h[BucketOf(time.Duration(label)*ms)] = n
	}
	return h
}

func mustReport(t *testing.T, s *Session) Summary {
	t.Helper()
	run, err := s.Report()
	if err != nil {
		t.Fatal(err)
	}
	return run.Summary
}

func ofBuckets(t *testing.T, period time.Duration, b buckets) Summary {
	t.Helper()
	s := NewSession(Options{Source: FromTimestats})
	s.Add(Sample{Poll: &Poll{Layers: []Counts{{Surface: game, Period: period, Intervals: b.histogram()}}}})
	return mustReport(t, s)
}

func sessionOf(opts Options, parts ...Presents) *Session {
	s := NewSession(opts)
	var at time.Duration
	for _, p := range parts {
		p.Start = at
		for _, d := range p.Intervals {
			at += d
		}
		s.Add(Sample{At: at, Presents: []Presents{p}})
	}
	return s
}

func steady(period, each time.Duration, n int) Presents {
	return Presents{Period: period, Intervals: slices.Repeat([]time.Duration{each}, n)}
}

// script plays polls half a second apart.
type script struct {
	*Session
	at time.Duration
}

func newScript(opts Options) *script {
	opts.Source = FromPhone
	return &script{Session: NewSession(opts)}
}

func (s *script) poll(layers map[string]buckets) {
	s.at += 500 * ms
	p := &Poll{}
	for _, name := range []string{game, game2, window, splash, bar} {
		if b := layers[name]; b != nil {
			p.Layers = append(p.Layers, Counts{Surface: name, Period: hz60, Intervals: b.histogram()})
		}
	}
	s.Add(Sample{At: s.at, Period: hz60, Poll: p})
}

// draw has the layers draw at 60 FPS for that many polls.
func (s *script) draw(polls int, names ...string) {
	layers := map[string]buckets{}
	for _, name := range names {
		layers[name] = buckets{16: 30}
	}
	for range polls {
		s.poll(layers)
	}
}

func (s *script) event(kind EventKind, text string) {
	s.Add(Sample{At: s.at, Events: []Event{{Kind: kind, Text: text}}})
}

func (s *script) wants(t *testing.T, name string, frames int) {
	t.Helper()
	sum := mustReport(t, s.Session)
	if *sum.Layer.Name != name || sum.Timestats.Frames != frames {
		t.Fatalf("at %v: follows %s with %d frames, want %s with %d", s.at, *sum.Layer.Name, sum.Timestats.Frames, name, frames)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
