package session

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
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

func (b buckets) histogram() (h frames.Histogram) {
	for label, n := range b {
		h[frames.BucketOf(time.Duration(label)*ms)] = n
	}
	return h
}

func mustReport(t *testing.T, s *Session) summary.Summary {
	t.Helper()
	run, err := s.Report()
	if err != nil {
		t.Fatal(err)
	}
	return run.Summary
}

func ofBuckets(t *testing.T, period time.Duration, b buckets) summary.Summary {
	t.Helper()
	s := New(sample.Options{Source: sample.FromTimestats})
	s.Add(sample.Sample{Poll: &sample.Poll{Layers: []sample.Counts{{Surface: game, Period: period, Intervals: b.histogram()}}}})
	return mustReport(t, s)
}

func sessionOf(opts sample.Options, parts ...sample.Presents) *Session {
	s := New(opts)
	var at time.Duration
	for _, p := range parts {
		p.Start = at
		for _, d := range p.Intervals {
			at += d
		}
		s.Add(sample.Sample{At: at, Presents: []sample.Presents{p}})
	}
	return s
}

func steady(each time.Duration, n int) sample.Presents {
	return sample.Presents{Period: hz60, Intervals: slices.Repeat([]time.Duration{each}, n)}
}

// script plays polls half a second apart.
type script struct {
	*Session
	at time.Duration
}

func newScript(opts sample.Options) *script {
	opts.Source = sample.FromPhone
	return &script{Session: New(opts)}
}

func (s *script) poll(layers map[string]buckets) {
	s.at += 500 * ms
	p := &sample.Poll{}
	for _, name := range []string{game, game2, window, splash, bar} {
		if b := layers[name]; b != nil {
			p.Layers = append(p.Layers, sample.Counts{Surface: name, Period: hz60, Intervals: b.histogram()})
		}
	}
	s.Add(sample.Sample{At: s.at, Period: hz60, Poll: p})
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

func (s *script) event(kind sample.EventKind, text string) {
	s.Add(sample.Sample{At: s.at, Events: []sample.Event{{Kind: kind, Text: text}}})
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

type readings = map[series.Name]float64

func (s *script) read(values readings) {
	r := series.Reading{At: s.at}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		r.Add(name, values[name])
	}
	s.Add(sample.Sample{At: s.at, Series: []series.Reading{r}})
}
